#include <algorithm>

#include "logic/agenda.hpp"
#include "prover/guide/ground/formula_compiler.hpp"

namespace hence::guide {
namespace {

void add_heads(const LiftedChange& change, std::vector<Literal>& heads) {
    std::ranges::copy_if(change.literals, std::back_inserter(heads), &Literal::positive);
}

std::vector<Literal> heads_of(const LiftedEffect& effect) {
    std::vector<Literal> heads;
    add_heads(effect.change, heads);
    for (const auto& outcomes : effect.choices) {
        for (const LiftedChange& outcome : outcomes) add_heads(outcome, heads);
    }
    return heads;
}

template <class Test>
std::vector<Clause> cover_without(const Formula& formula, const Test& unwanted) {
    std::vector<Clause> clauses = cover(formula);
    for (Clause& clause : clauses) std::erase_if(clause, unwanted);
    return clauses;
}

// What must be reachable before the action starts. A later condition may be met by way of the start's own effects.
std::vector<Clause> cover_of_schema(const Schema& schema) {
    const auto started = [&](const Literal& literal) {
        return std::ranges::any_of(schema.start.effects, [&](const LiftedEffect& effect) {
            return std::ranges::contains(effect.change.literals, literal.relation, &Literal::relation);
        });
    };
    std::vector<Clause> clauses = cover(schema.start.precondition);
    if (!schema.durative) return clauses;
    clauses = cover_both(std::move(clauses), cover_without(schema.throughout, started));
    return cover_both(std::move(clauses), cover_without(schema.finish.precondition, std::mem_fn(&Literal::changes)));
}

class Lifter {
public:
    Lifter(Lifted& lifted, Query& query)
        : lifted_(lifted), theory_(query.theory), terms_(query.terms), compiler_(lifted, query.theory) {}

    void add_action(const Action& action);
    void add_definition(const Definition& definition);
    void add_narration(const Happening& happening, const Rational& period);
    void add_goal();
    void add_initial_state();

private:
    void begin(Schema& schema, Term pattern);
    void finish(Schema& schema);
    Formula bind_arguments(Term pattern);
    Formula enter(Term occurs, Op point);
    void enter_general(Term occurs, Op point);
    void add_law(Schema& schema, const Law& law, Phase phase);
    void add_narrated_law(Schema& schema, const Law& law, const Happening& happening);
    template <class Test>
    void add_effects(const Law& law, const Test& in_phase, LiftedEffect& lifted);
    Formula some_law_applies(const Action& action);
    void add_assignment(Term fluent, Term value, LiftedChange& change);
    void add_effect(const Effect& effect, LiftedEffect& lifted);
    Slot next_slot() const { return static_cast<Slot>(lifted_.frame.values.size()); }

    Lifted& lifted_;
    const Theory& theory_;
    Terms& terms_;
    FormulaCompiler compiler_;
    Slots parameters_;  // of the schema at hand
    Slot first_parameter_ = 0;
};

void Lifter::begin(Schema& schema, Term pattern) {
    if (!pattern.is(Op::symbol)) outside("not the name of an action or a fluent: ", pattern);
    schema.name = pattern.head();
    first_parameter_ = next_slot();
    parameters_.clear();
    while (parameters_.size() < pattern.size()) parameters_.push_back(lifted_.frame.add());
}

// Names the parameters as the pattern does. The result says that they match it.
Formula Lifter::bind_arguments(Term pattern) {
    if (pattern.size() != parameters_.size()) outside("the number of arguments varies: ", pattern);
    Formula matches;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const auto same = [&](const auto& entry) { return entry.first == pattern[i]; };
        if (pattern[i].is(Op::variable) && std::ranges::none_of(compiler_.scope, same)) {
            compiler_.scope.emplace_back(pattern[i], parameters_[i]);
        } else {
            attach(matches, {Formula::Kind::literal, {}, {nullptr, {parameters_[i], compiler_.slot_of(pattern[i])}}});
        }
    }
    return matches;
}

Formula Lifter::enter(Term occurs, Op point) {
    compiler_.scope.clear();
    compiler_.time = terms_.make(point, {occurs[1]});
    if (occurs[0].is(Op::variable)) {
        compiler_.scope.emplace_back(occurs[0], compiler_.slot_of(theory_.planner));
    } else if (occurs[0] != theory_.planner) {
        outside("an action is another agent's: ", occurs);
    }
    return bind_arguments(occurs[2]);
}

void Lifter::enter_general(Term occurs, Op point) {
    if (!enter(occurs, point).is_true()) outside("a precondition or cost is for only some arguments: ", occurs);
}

void Lifter::add_assignment(Term fluent, Term value, LiftedChange& change) {
    Literal target = compiler_.fluent(fluent);
    if (compiler_.is_boolean(fluent)) {
        if (!value.is(Op::truth) && !value.is(Op::falsity)) outside("neither true nor false: ", value);
        target.positive = value.is(Op::truth);
        return change.literals.push_back(std::move(target));
    }
    const bool shifts = (value.is(Op::add) || value.is(Op::subtract)) && value[0].is(Op::value) &&
                        value[0][0] == compiler_.time && value[0][1] == fluent;
    if (shifts) value = value.is(Op::add) ? value[1] : terms_.make(Op::subtract, {terms_.number(0), value[1]});
    change.updates.push_back({shifts ? Update::Kind::increase : Update::Kind::assign, target, compiler_.amount(value)});
}

void Lifter::add_effect(const Effect& effect, LiftedEffect& lifted) {
    if (effect.kind == Effect::Kind::assign) return add_assignment(effect.fluent, effect.value, lifted.change);
    if (effect.kind == Effect::Kind::choose) {
        auto& outcomes = lifted.choices.emplace_back();
        for (const Term outcome : effect.formula.args()) {
            LiftedChange& change = outcomes.emplace_back();
            for (const Term part : conjuncts(outcome)) {
                const auto assignment = std::ranges::find(effect.outcomes, part, &Effect::formula);
                if (assignment == effect.outcomes.end()) outside("an outcome is not an assignment: ", part);
                add_assignment(assignment->fluent, assignment->value, change);
            }
        }
        return;
    }
    const Term seen = effect.value;
    if (effect.kind != Effect::Kind::observe || !seen.is(Op::equal) || !seen[0].is(Op::value) ||
        !compiler_.is_boolean(seen[0][1])) {
        outside("an effect is not an assignment: ", effect.formula);
    }
    lifted.observed.push_back(compiler_.fluent(seen[0][1]));
}

template <class Test>
void Lifter::add_effects(const Law& law, const Test& in_phase, LiftedEffect& lifted) {
    Slots locals;
    for (const Term local : law.locals) locals.push_back(compiler_.declare(local));
    attach(lifted.condition, compiler_.formula(law.condition));
    if (!locals.empty()) lifted.locals = compiler_.generator(locals, locals[0], cover(lifted.condition), law.condition);
    for (const Effect& effect : law.effects) {
        if (in_phase(effect)) add_effect(effect, lifted);
    }
}

void Lifter::add_law(Schema& schema, const Law& law, Phase phase) {
    const auto in_phase = [&](const Effect& effect) { return !schema.durative || effect.phase == phase; };
    if (std::ranges::none_of(law.effects, in_phase)) return;
    LiftedEffect& lifted = (phase == Phase::start ? schema.start : schema.finish).effects.emplace_back();
    lifted.condition = enter(law.occurs, tested_at(phase));
    add_effects(law, in_phase, lifted);
}

Formula Lifter::some_law_applies(const Action& action) {
    Formula some{Formula::Kind::any};
    for (const Law& law : action.laws) {
        Formula applies = enter(law.occurs, Op::start);
        attach(applies, compiler_.formula(terms_.quantified(Op::exists, law.locals, law.condition)));
        if (action.laws.size() == 1) return applies;
        some.parts.push_back(std::move(applies));
    }
    return some;
}

void Lifter::finish(Schema& schema) {
    std::vector<Clause> clauses = cover_of_schema(schema);
    for (const LiftedEvent* event : {&schema.start, &schema.finish}) {
        for (const LiftedEffect& effect : event->effects) {
            std::vector<Literal> heads = heads_of(effect);
            if (effect.condition.is_true()) {
                std::ranges::move(heads, std::back_inserter(schema.reach.heads));
            } else if (!heads.empty()) {
                auto both = cover_both(clauses, cover(effect.condition));
                schema.reach_conditional.push_back(
                    {compiler_.generator(effect.locals.variables, first_parameter_, std::move(both), schema.name),
                     std::move(heads)});
            }
        }
    }
    schema.reach.body = compiler_.generator(parameters_, first_parameter_, std::move(clauses), schema.name);
    // Every instance has passed these tests already.
    std::erase_if(schema.start.precondition.parts,
                  [](const Formula& part) { return part.kind == Formula::Kind::literal && !part.literal.changes(); });
}

void Lifter::add_action(const Action& action) {
    // With no commitments about, another agent's action happens only where it is narrated.
    const auto is_anothers = [&](const Law& law) {
        return law.occurs[0].is_identifier() && law.occurs[0] != theory_.planner;
    };
    if (std::ranges::all_of(action.laws, is_anothers)) return;
    Schema& schema = lifted_.actions.emplace_back();
    begin(schema, action.laws[0].occurs[2]);
    schema.durative = action.durative;
    for (const Requirement& requirement : action.requirements) {
        const bool first = requirement.phase == Phase::start;
        const bool last = requirement.phase == Phase::finish;
        enter_general(requirement.occurs, tested_at(requirement.phase));
        attach(first  ? schema.start.precondition
               : last ? schema.finish.precondition
                      : schema.throughout,
               compiler_.formula(requirement.condition));
    }
    if (action.requirements.empty()) attach(schema.start.precondition, some_law_applies(action));
    for (const Cost& cost : action.costs) {
        enter_general(cost.occurs, Op::start);
        schema.costs.push_back(compiler_.amount(cost.amount));
    }
    for (const Law& law : action.laws) {
        add_law(schema, law, Phase::start);
        if (schema.durative) add_law(schema, law, Phase::finish);
    }
    finish(schema);
}

void Lifter::add_definition(const Definition& definition) {
    Schema& schema = lifted_.definitions.emplace_back();
    begin(schema, definition.fluent);
    compiler_.scope.clear();
    compiler_.time = definition.time;
    schema.start.precondition = bind_arguments(definition.fluent);
    attach(schema.start.precondition, compiler_.formula(definition.body));
    schema.defined = compiler_.fluent(definition.fluent);
    schema.stratum = static_cast<std::uint32_t>(definition.stratum);
    schema.reach.heads.push_back(schema.defined);
    finish(schema);
}

void Lifter::add_narration(const Happening& happening, const Rational& period) {
    const Term formula = happening.formula;
    Schema& schema = lifted_.narrative.emplace_back(LiftedNarration{happening.time, period}).schema;
    begin(schema, (formula.is(Op::occurs) ? formula[2] : formula[0][1]).head());
    compiler_.scope.clear();
    if (!formula.is(Op::occurs)) {
        add_assignment(formula[0][1], formula[1], schema.start.effects.emplace_back().change);
    } else if (const Action* action = theory_.domain().action_named(schema.name)) {
        for (const Law& law : action->laws) add_narrated_law(schema, law, happening);
    }
    finish(schema);
}

void Lifter::add_narrated_law(Schema& schema, const Law& law, const Happening& happening) {
    Bindings given;
    if (!match(law.occurs[0], happening.formula[0], given) || !match(law.occurs[2], happening.formula[2], given))
        return;
    compiler_.scope.clear();
    compiler_.time = terms_.make(tested_at(happening.phase), {law.occurs[1]});
    for (const Term variable : free_variables(law.occurs)) {
        if (given[variable]) compiler_.scope.emplace_back(variable, compiler_.slot_of(given[variable]));
    }
    const auto in_phase = [&](const Effect& effect) { return effect.phase == happening.phase; };
    if (std::ranges::any_of(law.effects, in_phase)) add_effects(law, in_phase, schema.start.effects.emplace_back());
}

void Lifter::add_goal() {
    compiler_.scope.clear();
    compiler_.time = terms_.end();
    for (const Term goal : conjuncts(theory_.goal()->formula))
        lifted_.goals.emplace_back(goal, compiler_.formula(goal));
    if (theory_.metric) lifted_.metric.push_back(compiler_.amount(theory_.metric));
}

void Lifter::add_initial_state() {
    for (const Term unknown : theory_.unknowns()) {
        if (!compiler_.is_boolean(unknown)) outside("a value is unknown: ", unknown);
        if (theory_.stated_value(unknown) == nullptr) lifted_.unknown.push_back(compiler_.fluent(unknown));
    }
    for (const InitialValue& initial : theory_.initial_values()) {
        Relation* relation = compiler_.relation_of_fluent(initial.fluent);
        if (relation == nullptr) continue;
        const bool boolean = initial.value.is(Op::truth) || initial.value.is(Op::falsity);
        if (boolean ? !compiler_.is_boolean(initial.fluent)
                    : !initial.value.is(Op::number) || compiler_.is_boolean(initial.fluent)) {
            outside("neither numeric nor of a closed world: ", initial.fluent);
        }
        if (initial.value.is(Op::truth)) relation->append(initial.fluent);
    }
}

}  // namespace

Lifted lift(Query& query) {
    Lifted lifted;
    Lifter lifter(lifted, query);
    const Domain& domain = query.theory.domain();
    lifted.actions.reserve(domain.actions.size());
    lifter.add_goal();
    for (const Action& action : domain.actions) {
        query.budget.spend(16 * action.laws.size());
        lifter.add_action(action);
    }
    for (const Definition& definition : domain.definitions) lifter.add_definition(definition);
    for (Agenda agenda(query.theory, query.terms); agenda.next(); agenda.drop()) {
        lifter.add_narration(*agenda.next(), agenda.period());
    }
    query.budget.spend(query.theory.initial_values().size() + query.theory.facts().size());
    lifter.add_initial_state();
    return lifted;
}

}  // namespace hence::guide
