#include "prover/guide/contingent/sketch.hpp"

#include <fmt/core.h>

#include "logic/preconditions.hpp"
#include "logic/state_rules.hpp"
#include "prover/guide/contingent/atoms.hpp"
#include "prover/kernel/event.hpp"

namespace hence::guide::contingent {
namespace {

// An action as the kernel reads it, where only what never changes is known.
struct Reading {
    Term action, precondition;
    TermList costs;
    Event event;
};

std::optional<Rational> fixed_cost(const Reading& reading, const Domain& domain) {
    Rational total = reading.costs.empty() ? domain.default_cost : 0;
    for (const Term cost : reading.costs) {
        if (!cost.is(Op::number) || cost.number() < 0) return std::nullopt;
        total += cost.number();
    }
    return total;
}

class Sketcher {
public:
    explicit Sketcher(Query& query)
        : query_(query), theory_(query.theory), terms_(query.terms), instances_(query), atoms_(query, instances_) {}

    Sketch run();

private:
    Reading read(Term occurs);
    TermList alternatives(Term formula);
    void add_state();
    void add_action(const Reading& reading);
    void add_write(const Write& write, const Firing& firing, ActionSketch& action);
    void add_setting(Term condition, Term fluent, Term value, ActionSketch& action);
    void add_sights(const Firing& firing, ActionSketch& action);
    Term outcome(std::size_t first_chance, std::size_t place, std::size_t count);
    bool follow_copies();
    Term both(Term a, Term b) {
        return a.is(Op::truth) ? b : b.is(Op::truth) ? a : terms_.make(Op::conjunction, {a, b});
    }

    Query& query_;
    const Theory& theory_;
    Terms& terms_;
    Instances instances_;
    Atoms atoms_;
    const Term start_ = terms_.make(Op::start, {terms_.occurrence(1)});
    const Term finish_ = terms_.make(Op::finish, {terms_.occurrence(1)});
    Sketch sketch_;
    // For the action at hand: the chances used so far, and the first of each choice.
    std::size_t chances_used_ = 0;
    Map<std::pair<std::uint32_t, Term>, std::size_t> choices_;
};

Reading Sketcher::read(Term occurs) {
    const Action& action = *theory_.domain().action_named(occurs[2].head());
    Reading reading{occurs[2], instances_.simplify(precondition_of(terms_, action, occurs))};
    if (reading.precondition.is(Op::falsity)) return reading;
    for (const Cost& cost : action.costs) {
        Bindings bindings;
        if (match(cost.occurs, occurs, bindings))
            reading.costs.push_back(instances_.simplify_term(cost.amount, bindings));
    }
    EventReader(query_, instances_.evaluator, instances_).fire(reading.event, occurs, Phase::finish);
    return reading;
}

// To know one thing or another is more than to know that one or the other holds.
TermList Sketcher::alternatives(Term formula) {
    if (!formula.has(Op::knows) || (!formula.is(Op::conjunction) && !formula.is(Op::disjunction))) return {formula};
    TermList found;
    if (formula.is(Op::conjunction)) found.push_back(terms_.boolean(true));
    for (const Term part : formula.args()) {
        const TermList earlier =
            formula.is(Op::conjunction) ? std::exchange(found, {}) : TermList{terms_.boolean(true)};
        for (const Term option : alternatives(part)) {
            query_.budget.spend(earlier.size());
            for (const Term so_far : earlier) found.push_back(both(so_far, option));
        }
    }
    return found;
}

// The first of the chances that is true picks the outcome, and if none is, it is the last.
Term Sketcher::outcome(std::size_t first_chance, std::size_t place, std::size_t count) {
    chances_used_ = std::max(chances_used_, first_chance + count - 1);
    while (sketch_.chances.size() < chances_used_)
        sketch_.chances.push_back(terms_.name(fmt::format("chance {}", sketch_.chances.size())));
    TermList parts;
    for (std::size_t i = 0; i < place; ++i) parts.push_back(terms_.negation(sketch_.chances[first_chance + i]));
    if (place + 1 < count) parts.push_back(sketch_.chances[first_chance + place]);
    return terms_.conjunction(parts);
}

void Sketcher::add_setting(Term condition, Term fluent, Term value, ActionSketch& action) {
    if (value && value.is(Op::value) && value[0] == start_ && value[1].is_identifier() &&
        !theory_.domain().derived.contains(value[1].head())) {
        return action.settings.push_back({condition, fluent, terms_.value(terms_.now(), value[1])});
    }
    if (const auto results = value ? atoms_.cases(value, start_) : Cases(); !results.empty()) {
        TermList known;
        for (const auto& [given, result] : results) {
            if (!atoms_.list(fluent, result)) continue;
            action.settings.push_back({both(condition, given), fluent, result});
            known.push_back(given);
        }
        // The proof can work out the new value only from old ones that it knows.
        if (const Term listed = terms_.disjunction(known); !listed.is(Op::truth))
            action.precondition = both(action.precondition, terms_.implies(condition, listed));
        return;
    }
    TermList values = atoms_.listed(fluent);
    values.push_back(instances_.spare());
    const std::size_t first = chances_used_;
    for (std::size_t i = 0; i < values.size(); ++i)
        action.settings.push_back({both(condition, outcome(first, i, values.size())), fluent, values[i]});
    atoms_.gap = "an effect leaves a value that the search cannot list";
}

void Sketcher::add_write(const Write& write, const Firing& firing, ActionSketch& action) {
    const Term value = write.value ? instances_.simplify_term(write.value, firing.bindings) : Term();
    // This stands for the instances of a law that are about things without a name.
    if (write.fluent.has(Op::variable) || (value && value.has(Op::variable))) return;
    const Term condition = for_some(terms_, firing.condition);
    Term fires = atoms_.expand(condition, start_);
    if (write.effect->kind == Effect::Kind::choose) {
        const std::size_t first =
            choices_.try_emplace({write.firing, write.effect->formula}, chances_used_).first->second;
        fires = both(fires, outcome(first, write.outcome, write.effect->formula.size()));
    }
    if (!write.fluent.is_identifier())
        action.precondition = both(action.precondition, terms_.implies(fires, atoms_.is_listed(write.fluent, start_)));
    for (const auto& [given, fluent] : atoms_.cases(write.fluent, start_))
        add_setting(both(fires, given), fluent, value, action);
}

void Sketcher::add_sights(const Firing& firing, ActionSketch& action) {
    for (const Effect& effect : firing.law->effects) {
        if (!effect.agent || substitute(terms_, effect.agent, firing.bindings) != theory_.planner) continue;
        if (effect.kind == Effect::Kind::inform) atoms_.gap = "the search does not use what an effect says is known";
        if (effect.kind != Effect::Kind::observe && effect.kind != Effect::Kind::sense) continue;
        const Term seen = substitute(terms_, effect.fluent ? effect.fluent : effect.value, firing.bindings);
        // This stands for the instances that are about things without a name.
        if (!free_variables(seen).empty() || !free_variables(firing.condition).empty()) continue;
        const Term condition = atoms_.expand(firing.condition, start_);
        // What is looked at may be picked out by the state before, as in "the chest where I stand".
        TermList earlier;
        for_each_part(seen, Op::value, [&](Term value) {
            if (value[0] == start_) earlier.push_back(value);
        });
        for (const auto& [given, values] : atoms_.cases(terms_.apply(terms_.name("values"), earlier), start_)) {
            Term stated = seen;
            for (std::size_t i = earlier.size(); i-- > 0;) stated = replace(terms_, stated, earlier[i], values[i]);
            if (effect.kind == Effect::Kind::observe) {
                action.sights.push_back(
                    {both(condition, given), atoms_.expand(instances_.simplify(stated), finish_), stated});
                continue;
            }
            const Term value = instances_.simplify_term(terms_.value(finish_, stated));
            for (const auto& [test, result] : atoms_.cases(value, finish_))
                action.sights.push_back({both(condition, given), test, terms_.equal(value, result)});
        }
    }
}

void Sketcher::add_action(const Reading& reading) {
    ActionSketch action{reading.action, terms_.boolean(true), fixed_cost(reading, theory_.domain())};
    chances_used_ = 0;
    choices_.clear();
    for (const Term cost : reading.costs)
        action.precondition = both(action.precondition, atoms_.is_listed(cost, start_));
    for (const Write& write : reading.event.writes) add_write(write, reading.event.firings[write.firing], action);
    for (const Firing& firing : reading.event.firings) add_sights(firing, action);
    if (action.settings.empty() && action.sights.empty()) return;
    for (const Term option : alternatives(reading.precondition)) {
        const Term precondition = both(atoms_.expand(option, start_), action.precondition);
        sketch_.actions.emplace_back(action).precondition = precondition;
    }
}

void Sketcher::add_state() {
    const Domain& domain = theory_.domain();
    for (const std::span<const Axiom> axioms : {theory_.ground(), std::span(domain.general)}) {
        for (const Axiom& axiom : axioms) {
            if (!time_variables(axiom.formula).empty()) continue;
            for (const Term part : conjuncts(atoms_.expand(instances_.simplify(axiom.formula), terms_.now())))
                sketch_.initial.push_back(part);
        }
    }
    sketch_.invariant = terms_.boolean(true);
    for (const Constraint& constraint : domain.constraints) {
        const Term body = replace(terms_, constraint.body, constraint.time, start_);
        const Term closed = for_all(terms_, body);
        sketch_.invariant = both(sketch_.invariant, atoms_.expand(instances_.simplify(closed), start_));
    }
    const Term priced = theory_.metric ? atoms_.is_listed(instances_.simplify_term(theory_.metric), terms_.end())
                                       : terms_.boolean(true);
    for (const Term option : alternatives(instances_.simplify(theory_.goal()->formula)))
        sketch_.goals.push_back(both(atoms_.expand(option, terms_.end()), priced));
}

// A copy has whatever value its source has, and what is read of it must be read of the source. Says if that is news.
bool Sketcher::follow_copies() {
    const std::size_t before = atoms_.all().size();
    for (const ActionSketch& action : sketch_.actions) {
        for (const auto& [condition, fluent, value] : action.settings) {
            if (value.is_identifier() || value[1] == fluent) continue;
            for (const Term each : atoms_.listed(value[1])) atoms_.list(fluent, each);
            for (const Term each : atoms_.read(fluent)) atoms_.atom(value[1], each);
        }
    }
    return atoms_.all().size() > before;
}

Sketch Sketcher::run() {
    std::vector<Reading> readings;
    for (const Term occurs : instances_.occurrences()) {
        if (Reading reading = read(occurs); !reading.precondition.is(Op::falsity))
            readings.push_back(std::move(reading));
    }
    do {
        sketch_ = {};
        atoms_.gap.clear();
        add_state();
        for (const Reading& reading : readings) add_action(reading);
        do {
            query_.budget.spend(sketch_.actions.size());
            sketch_.exact.clear();
            for (const Term fluent : std::vector(atoms_.split()))
                sketch_.exact.push_back(atoms_.is_listed(terms_.value(terms_.now(), fluent), terms_.now()));
        } while (follow_copies() || sketch_.exact.size() < atoms_.split().size());
    } while (atoms_.grew());
    sketch_.atoms = atoms_.all();
    sketch_.gap = atoms_.gap;
    if (instances_.sampled_numbers()) sketch_.gap = "only some numbers were tried as arguments";
    if (terms_.find_name("committed")) sketch_.gap = "the search for a plan that branches gives other agents no steps";
    return std::move(sketch_);
}

}  // namespace

Sketch sketch(Query& query) { return Sketcher(query).run(); }

}  // namespace hence::guide::contingent
