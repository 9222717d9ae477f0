#include "prover/explain/achievers.hpp"

namespace hence::explain {

Achievers::Achievers(Query& query, bool lenient)
    : conditions(query),
      query_(query),
      terms_(query.terms),
      theory_(query.theory),
      unifier_(conditions.unifier),
      lenient_(lenient),
      counts_on_others_(theory_.shared_terms()->find_name("committed")) {}

std::optional<std::vector<Way>> Achievers::ways_to(Term condition) {
    std::vector<Way> ways;
    const deduction::Unifier::Mark mark = unifier_.mark();
    const Term wanted = conditions.renamed(with_constant_side(condition));
    const std::vector<Change> changes = changes_for(wanted);
    const auto is_derived = [&](const Change& change) {
        return change.fluent.is(Op::symbol) && theory_.domain().derived.contains(change.fluent.head());
    };
    if (wanted.is(Op::disjunction)) {
        for (const Term option : wanted.args()) {
            const deduction::Unifier::Mark untried = unifier_.mark();
            conditions.add_ways(ways, {}, option);
            unifier_.undo(untried);
        }
    } else if (wanted.is(Op::symbol) && !wanted.has(Op::value)) {
        if (conditions.is_reasoned_about(wanted.head())) return std::nullopt;
        add_rules(ways, wanted);
    } else if (changes.size() == 1 && is_derived(changes[0]) && changes[0].value == terms_.boolean(true)) {
        add_rules(ways, wanted);
    } else if (changes.empty() || (wanted.has(Op::knows) && !is_naming(wanted)) ||
               std::ranges::any_of(changes, [&](const Change& c) { return is_beyond_actions(c.fluent); })) {
        return std::nullopt;
    } else {
        for (const Change& change : changes) add_actions(ways, change);
    }
    unifier_.undo(mark);
    return ways;
}

// Of two values that are to be equal, one that never changes says what the other must become.
Term Achievers::with_constant_side(Term condition) const {
    if (!condition.is(Op::equal) || !condition[0].is(Op::value) || !condition[1].is(Op::value)) return condition;
    for (const std::size_t side : {0, 1}) {
        const Term fluent = condition[side][1], initial = theory_.initial_value(fluent);
        if (initial && is_constant(fluent)) return terms_.equal(condition[1 - side], initial);
    }
    return condition;
}

bool Achievers::is_constant(Term fluent) const {
    return !is_beyond_actions(fluent) && !theory_.domain().may_write(fluent);
}

bool Achievers::can_make(const Change& change) {
    if (is_beyond_actions(change.fluent)) return true;
    std::vector<Way> ways;
    const Term both = conditions.renamed(terms_.equal(change.fluent, change.value ? change.value : change.fluent));
    add_actions(ways, {change.kind, both[0], both[1], /*on_balance=*/false});
    return !ways.empty();
}

// Whether the fluent may get a value other than from a step.
bool Achievers::is_beyond_actions(Term fluent) const {
    const Domain& domain = theory_.domain();
    if (!fluent.is(Op::symbol) || domain.derived.contains(fluent.head()) || domain.rate_of(fluent)) return true;
    query_.budget.spend(theory_.narrative().size());
    return std::ranges::any_of(theory_.narrative(), [&](const Narrated& narrated) {
        const Term told = narrated.axiom.formula;
        if (!told.is(Op::occurs)) return may_equal(told[0][1], fluent);
        const Action* action = domain.action_named(told[2].head());
        bool mentions = false;
        for (std::size_t i = 0; action && i < action->laws.size(); ++i) {
            for_each_part(action->laws[i].axiom.formula, Op::value,
                          [&](Term value) { mentions = mentions || may_equal(value[1], fluent); });
        }
        return mentions;
    });
}

void Achievers::add_rules(std::vector<Way>& ways, Term condition) {
    const auto add = [&](Term head, Term body, Position where) {
        const deduction::Unifier::Mark mark = unifier_.mark();
        const Term rule = conditions.renamed(terms_.implies(body, head));
        const bool fits = condition.is(Op::symbol)
                              ? may_be(rule[1], condition)
                              : head.is(Op::equal) && head[0].is(Op::value) && may_be(rule[1][0][1], condition[0][1]) &&
                                    may_be(rule[1][1], condition[1]) && unifier_.unify(rule[1][0][0], terms_.end());
        if (fits) conditions.add_ways(ways, {.kind = Way::Kind::rule, .where = where}, rule[0]);
        unifier_.undo(mark);
    };
    for (const HornRule& rule : theory_.domain().rules) {
        if (rule.head.op() == condition.op()) add(rule.head, rule.body, rule.axiom.where);
    }
    for (const Definition& definition : theory_.domain().definitions) {
        if (condition.is(Op::equal))
            add(terms_.holds(definition.time, definition.fluent), definition.body, definition.where);
    }
}

void Achievers::add_actions(std::vector<Way>& ways, const Change& change) {
    for (const Action& action : theory_.domain().actions) {
        for (const Law& law : action.laws) {
            const auto consider = [&](const Effect& effect) {
                query_.budget.spend();
                if (!effect.fluent || !effect.value || !may_equal(effect.fluent, change.fluent)) return;
                add_effect(ways, law, effect, change, /*own=*/true);
                if (!lenient_ && (counts_on_others_ || !may_equal(law.occurs[0], theory_.planner)))
                    add_effect(ways, law, effect, change, /*own=*/false);
            };
            for (const Effect& effect : law.effects) {
                consider(effect);
                std::ranges::for_each(effect.outcomes, consider);
            }
        }
    }
}

void Achievers::add_effect(std::vector<Way>& ways, const Law& law, const Effect& effect, const Change& change,
                           bool own) {
    const deduction::Unifier::Mark mark = unifier_.mark();
    Bindings renaming;
    unifier_.rename(law.axiom.formula.bound(), renaming);
    query_.budget.spend(8 * renaming.size());
    const Term occurs = substitute(terms_, law.occurs, renaming);
    if ((lenient_ || !own || unifier_.unify(occurs[0], theory_.planner)) && helps(law, effect, renaming, change)) {
        Term condition = substitute(terms_, law.condition, renaming);
        if (!own) {
            const Term commitment = terms_.apply(terms_.name("committed"), {occurs[0], occurs[2]});
            condition = terms_.make(Op::conjunction, {terms_.holds(terms_.end(), commitment), condition});
        }
        conditions.add_occurrence(ways, occurs, effect.phase, condition, law.axiom.where);
    }
    unifier_.undo(mark);
}

// Binds what must be bound for the effect to make the change.
bool Achievers::helps(const Law& law, const Effect& effect, const Bindings& renaming, const Change& change) {
    const auto instance = [&](Term term) { return unifier_.resolve(substitute(terms_, term, renaming)); };
    if (effect.kind == Effect::Kind::sense) {
        const bool is_open = !change.fluent.is_identifier() || !theory_.initial_value(change.fluent);
        return (change.kind == Change::Kind::reveal || (lenient_ && is_open)) &&
               may_be(instance(effect.fluent), change.fluent);
    }
    if (!may_be(instance(effect.fluent), change.fluent)) return false;
    if (change.kind == Change::Kind::set) return may_be(instance(effect.value), change.value);
    const int sign = sign_of_increment(effect.fluent, effect.value);
    const bool is_directed = change.kind == Change::Kind::raise || change.kind == Change::Kind::lower;
    if (!is_directed || sign == 0) return true;
    const Term amount = instance(effect.value[1]);
    if ((sign > 0) != (change.kind == Change::Kind::raise)) return !is_never_negative(amount);
    // It gains nothing by handing back what it has taken.
    return std::ranges::none_of(law.effects, [&](const Effect& other) {
        const bool counts = change.on_balance ? other.phase <= effect.phase : other.phase == effect.phase;
        return other.kind == Effect::Kind::assign && counts && sign_of_increment(other.fluent, other.value) == -sign &&
               instance(other.fluent) == instance(effect.fluent) && instance(other.value[1]) == amount;
    });
}

// As far as a plan can rely on: an amount that nothing is said of never shows a comparison to hold.
bool Achievers::is_never_negative(Term amount) const {
    if (amount.is(Op::number)) return amount.number() >= 0;
    if (amount.is(Op::add) || amount.is(Op::multiply))
        return is_never_negative(amount[0]) && is_never_negative(amount[1]);
    if (!amount.is(Op::value) || !is_constant(amount[1])) return false;
    query_.budget.spend(theory_.initial_values().size() / 4);
    const auto is_negative = [&](const InitialValue& initial) {
        return may_equal(initial.fluent, amount[1]) && !is_never_negative(initial.value);
    };
    return std::ranges::none_of(theory_.initial_values(), is_negative) &&
           std::ranges::none_of(theory_.unknowns(), [&](Term fluent) { return may_equal(fluent, amount[1]); });
}

bool Achievers::may_be(Term a, Term b) { return unifier_.unify(loosened(a), loosened(b)); }

// With an unknown for each part that only a state gives a value to.
Term Achievers::loosened(Term term) {
    if (term.is_identifier() || term.is(Op::variable)) return term;
    if (!term.is(Op::symbol)) return unifier_.unknown(terms_.variable("value"));
    TermList args;
    for (const Term arg : term.args()) args.push_back(loosened(arg));
    return terms_.with_args(term, args);
}

}  // namespace hence::explain
