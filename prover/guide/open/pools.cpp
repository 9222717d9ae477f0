#include "prover/guide/open/pools.hpp"

namespace hence::guide::open {

std::vector<Term> Pools::candidates(Term scope, Term variable) {
    if (sorts_.empty()) infer();
    const Place drawn = place(scope, variable_places + variable.id());
    if (sort(drawn).argument) see_stated();
    update();
    Sort& found = sort(drawn);
    if (found.drawers.empty() || found.drawers.back() != model_.running) found.drawers.push_back(model_.running);
    std::vector<Term> values = found.values;
    if (found.numeric) {
        add_numerals(values);
    } else {
        values.push_back(model_.values.spare);
    }
    for (const auto& [where, shape] : shapes_) {
        if (root(where) != root(drawn)) continue;
        see_stated();
        add_instances(shape, values);
    }
    model_.query.budget.spend(values.size());
    return values;
}

void Pools::add(Term scope, Term fresh, Term value) {
    if (sorts_.empty()) infer();
    see(place(scope, variable_places + fresh.id()), value);
}

bool Pools::is_stated(Term value) const { return value.id() < theory_.shared_terms()->size(); }

// The guesses are small whole numbers, those next to the stated ones, and the differences between those.
void Pools::add_numerals(std::vector<Term>& values) {
    std::vector<Rational> stated;
    const auto note = [&](Term value) {
        const bool is_new = value && value.is(Op::number) && !std::ranges::contains(stated, value.number());
        if (is_new && is_stated(value) && stated.size() < model_.effort.values) stated.push_back(value.number());
    };
    std::ranges::for_each(values, note);
    for (const auto& [where, constant] : constants_) {
        if (sort(where).numeric) note(constant);
    }
    std::ranges::for_each(model_.variables, note, &Variable::initial);

    const auto guess = [&](const Rational& number) {
        if (const Term numeral = model_.terms.number(number); !std::ranges::contains(values, numeral))
            values.push_back(numeral);
    };
    const Rational largest = stated.empty() ? 0 : std::ranges::max(stated);
    for (std::int64_t whole = 0; std::cmp_less(2 * whole, model_.effort.values) && largest + 1 >= whole; ++whole)
        guess(whole);
    model_.summarised = true;
    if (model_.effort.hopeful) return values.push_back(model_.values.numerals({}));
    constexpr std::size_t most_paired = 6;
    for (std::size_t i = 0; i < stated.size(); ++i) {
        for (const int step : {-1, 0, 1}) guess(stated[i] + step);
        for (std::size_t j = 0; j < i && i < most_paired; ++j)
            guess(std::max(stated[i] - stated[j], stated[j] - stated[i]));
    }
}

// A condition such as (= location (loc ?x ?y)) may call for a value that is seen nowhere, but is made of parts that
// are.
void Pools::add_instances(Term shape, std::vector<Term>& values) {
    model_.summarised = true;
    if (model_.effort.hopeful) {
        if (!std::ranges::contains(values, model_.values.anything)) values.push_back(model_.values.anything);
        return;
    }
    constexpr std::size_t most = 1000;
    std::vector<TermList> rows(1);
    for (std::uint32_t i = 0; i < shape.size(); ++i) {
        std::vector<Term> parts{shape[i]};
        if (!shape[i].is_identifier()) {
            const Sort& source = sort(place(shape.head(), i));
            parts = source.values;
            std::erase_if(parts, [&](Term part) { return !is_stated(part); });
            if (source.numeric) add_numerals(parts);
        }
        for (const TermList& row : std::exchange(rows, {})) {
            for (std::size_t j = 0; j < parts.size() && rows.size() < most; ++j)
                rows.emplace_back(row).push_back(parts[j]);
        }
    }
    for (const TermList& row : rows) {
        model_.query.budget.spend(1 + values.size() / 16);
        if (const Term made = model_.terms.with_args(shape, row); !std::ranges::contains(values, made))
            values.push_back(made);
    }
}

void Pools::update() {
    if (sorts_.empty()) return;
    for (; variables_seen_ < model_.variables.size(); ++variables_seen_) {
        const Term subject = model_.variables[variables_seen_].subject;
        if (subject) see_arguments(subject.is(Op::conjunction) || subject.is(Op::negation) ? subject[0] : subject);
    }
    for (; atoms_seen_ < model_.atoms.size(); ++atoms_seen_) {
        const AtomInfo& atom = model_.atoms[atoms_seen_];
        const Term subject = model_[atom.variable].subject;
        if (subject && subject.is(Op::symbol)) see(subject.head(), value_place, atom.value);
    }
}

Pools::Place Pools::place(Term owner, std::uint32_t position) {
    const auto [entry, is_new] = places_.try_emplace({owner, position}, static_cast<Place>(sorts_.size()));
    if (is_new) sorts_.push_back({entry->second});
    return entry->second;
}

Pools::Place Pools::root(Place place) {
    while (sorts_[index(place)].parent != place) {
        Place& parent = sorts_[index(place)].parent;
        place = parent = sorts_[index(parent)].parent;
    }
    return place;
}

Pools::Place Pools::join(Place a, Place b) {
    if (a == Place::none || b == Place::none) return std::min(a, b);
    const Sort absorbed = sort(b);
    sort(b).parent = root(a);
    sort(a).numeric |= absorbed.numeric;
    sort(a).argument |= absorbed.argument;
    return a;
}

void Pools::infer() {
    const Domain& domain = theory_.domain();
    const Term goal = theory_.goal()->formula;
    place(goal, value_place);
    infer(goal, goal);
    for (const Action& action : domain.actions) infer_action(action);
    for (const HornRule& rule : domain.rules) infer(rule.axiom.formula, rule.axiom.formula);
    for (const Constraint& constraint : domain.constraints) infer(constraint.body, constraint.axiom.formula);
    for (const Definition& definition : domain.definitions) {
        infer(definition.fluent, definition.fluent);
        infer(definition.body, definition.fluent);
    }
    for (const auto& [where, constant] : constants_) see(where, constant);
}

void Pools::infer_action(const Action& action) {
    const Term scope = action.name, committed = model_.achievers.commitment();
    const auto infer_occurrence = [&](Term occurs) {
        const Place agent = place(scope, agent_place);
        fill(agent, occurs[0], scope);
        constants_.emplace_back(agent, theory_.planner);
        if (committed) sort(join(agent, place(committed, 0))).argument = true;
        for (std::uint32_t i = 0; i < occurs[2].size(); ++i) fill(place(scope, i), occurs[2][i], scope);
    };
    for (const Law& law : action.laws) {
        infer_occurrence(law.occurs);
        infer(law.condition, scope);
        for (const Effect& effect : law.effects) infer(effect.formula, scope);
    }
    for (const Requirement& requirement : action.requirements) {
        infer_occurrence(requirement.occurs);
        infer(requirement.condition, scope);
    }
    for (const hence::Cost& cost : action.costs) {
        infer_occurrence(cost.occurs);
        infer(cost.amount, scope);
    }
}

// Gives the place that the term's value comes from, if there is one.
Pools::Place Pools::infer(Term term, Term scope) {
    model_.query.budget.spend();
    if (term.is(Op::variable) || term.is(Op::fresh)) return place(scope, variable_places + term.id());
    if (term.is(Op::value)) {
        infer(term[1], scope);
        return term[1].is(Op::symbol) ? place(term[1].head(), value_place) : Place::none;
    }
    if (term.is(Op::symbol)) {
        for (std::uint32_t i = 0; i < term.size(); ++i) {
            const Place argument = place(term.head(), i);
            sort(argument).argument = true;
            fill(argument, term[i], scope);
        }
    } else if (is_arithmetic(term.op()) || is_comparison(term.op()) || term.is(Op::equal)) {
        const Place sides = place(scope, variable_places + term.id());
        for (const Term side : term.args()) fill(sides, side, scope);
        if (!term.is(Op::equal)) sort(sides).numeric = true;
        for (const Term side : term.args()) {
            const bool is_set = term[0].is(Op::value) && term[0][0].is(Op::finish);
            if (side.is(Op::symbol) && side.has(Op::variable) && !is_set) shapes_.emplace_back(sides, side);
        }
        return sides;
    } else if (term.is(Op::knows)) {
        infer(term[2], scope);
    } else if (is_connective(term.op()) || term.is(Op::standard_id)) {
        for (const Term part : term.args()) infer(part, scope);
    }
    return Place::none;
}

void Pools::fill(Place place, Term term, Term scope) {
    if (term.is_identifier()) {
        constants_.emplace_back(place, term);
    } else {
        join(place, infer(term, scope));
    }
}

void Pools::see(Place place, Term value) {
    model_.query.budget.spend();
    if (value == model_.values.spare || !seen_.emplace(root(place), value).second) return;
    Sort& grown = sort(place);
    grown.values.push_back(value);
    model_.stale.append_range(grown.drawers);
    grown.drawers.clear();
    see_arguments(value);
}

void Pools::see(Term owner, std::uint32_t position, Term value) {
    const auto found = places_.find(std::pair(owner, position));
    if (found != places_.end()) see(found->second, value);
}

void Pools::see_arguments(Term term) {
    if (!term.is(Op::symbol)) return;
    for (std::uint32_t i = 0; i < term.size(); ++i) see(term.head(), i, term[i]);
}

// Stated facts count only for sorts that they are about, so those that the goal has no use for often cost nothing.
void Pools::see_stated() {
    if (std::exchange(stated_seen_, true)) return;
    for (const Axiom& fact : theory_.facts()) see_arguments(fact.formula);
    for (const InitialValue& stated : theory_.initial_values()) see_arguments(stated.fluent);
    for (const Term fluent : model_.premises.mentioned()) see_arguments(fluent);
    for (const Axiom& premise : theory_.ground()) {
        for_each_part(premise.formula, Op::symbol, [&](Term part) {
            if (part.is_identifier()) see_arguments(part);
        });
    }
}

}  // namespace hence::guide::open
