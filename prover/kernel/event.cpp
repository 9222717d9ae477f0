#include "prover/kernel/event.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"
#include "prover/kernel/evidence.hpp"

namespace hence {

std::optional<EventReader::Match> EventReader::match_occurrence(Term pattern, Term occurs) {
    Match found{.needs = terms_.boolean(true)};
    if (match(pattern, occurs, found.bindings)) return found;
    if (!may_equal(pattern[0], occurs[0]) || !may_equal(pattern[2], occurs[2])) return std::nullopt;
    found.bindings.truncate(0);
    found.bindings.bind(pattern[1], occurs[1]);
    found.needs =
        terms_.make(Op::conjunction, {terms_.equal(pattern[0], occurs[0]), terms_.equal(pattern[2], occurs[2])});
    return found;
}

void EventReader::fire(Event& event, Term occurs, Phase phase) {
    const Action* action = query_.theory.domain().action_named(occurs[2].head());
    if (!action) return;
    for (const Law& law : action->laws) {
        const auto is_due = [&](const Effect& effect) {
            return effect.phase == phase || effect.kind == Effect::Kind::occlude;
        };
        const std::optional<Match> found =
            std::ranges::any_of(law.effects, is_due) ? match_occurrence(law.occurs, occurs) : std::nullopt;
        if (!found) continue;
        const bool exact = found->needs.is(Op::truth);
        const Term condition = exact ? law.condition : terms_.make(Op::conjunction, {found->needs, law.condition});
        const std::span<const Term> variables = exact ? std::span(law.locals) : law.axiom.formula.bound();
        evaluator_.instances(variables, condition, given_, found->bindings, [&](const Bindings& bindings, Term met) {
            event.firings.push_back({&law, occurs, bindings, met, exact && met.is(Op::truth)});
            add_writes(event, phase);
            return true;
        });
    }
}

void EventReader::add_writes(Event& event, Phase phase) {
    const Firing& firing = event.firings.back();
    for (const Effect& effect : firing.law->effects) {
        const auto write = [&](Term fluent, Term value, std::size_t outcome) {
            event.writes.push_back({evaluator_.simplify_term(fluent, given_, firing.bindings), value, &effect,
                                    static_cast<std::uint32_t>(event.firings.size() - 1),
                                    static_cast<std::uint32_t>(outcome)});
        };
        if (effect.kind == Effect::Kind::occlude) write(effect.fluent, {}, 0);
        if (effect.phase != phase) continue;
        if (effect.kind == Effect::Kind::assign) write(effect.fluent, effect.value, 0);
        for (std::size_t i = 0; effect.kind == Effect::Kind::choose && i < effect.formula.size(); ++i) {
            for (const Term assignment : conjuncts(effect.formula[i])) write(assignment[0][1], assignment[1], i);
        }
    }
}

void EventReader::require_conditions(Term occurs, Phase phase) {
    const Action* action = query_.theory.domain().action_named(occurs[2].head());
    require(action != nullptr, "the theory has no such action");
    bool declared = false;
    for (const Requirement& requirement : action->requirements) {
        const std::optional<Match> found = match_occurrence(requirement.occurs, occurs);
        declared = declared || (found && found->needs.is(Op::truth));
        if (!found || requirement.phase != phase) continue;
        const Term needed =
            found->needs.is(Op::truth) ? requirement.condition : terms_.implies(found->needs, requirement.condition);
        if (!evaluator_.simplify(needed, given_, found->bindings).is(Op::truth))
            fail(needed, found->bindings, requirement.where);
    }
    if (declared || phase != Phase::start) return;
    const Law* nearest = nullptr;
    Bindings nearest_bindings;
    const std::size_t first = given_.mark();
    for (const Law& law : action->laws) {
        Bindings bindings;
        if (!match(law.occurs, occurs, bindings)) continue;
        const std::size_t latest = given_.mark();
        if (evaluator_.simplify(terms_.quantified(Op::exists, law.locals, law.condition), given_, bindings)
                .is(Op::truth)) {
            return given_.forget(first, latest);
        }
        if (!nearest) std::tie(nearest, nearest_bindings) = std::pair(&law, bindings);
    }
    require(nearest != nullptr, "no axiom says that it can be done with these arguments");
    fail(nearest->condition, nearest_bindings, nearest->axiom.where);
}

void EventReader::fail(Term condition, const Bindings& bindings, Position where) {
    while (condition.is(Op::exists)) condition = condition.body();
    TermList tried;
    for (const Term part : conjuncts(substitute(terms_, condition, bindings))) {
        tried.push_back(part);
        const Term so_far = terms_.conjunction(tried);
        const Term truth = evaluator_.simplify(for_some(terms_, so_far), given_);
        if (truth.is(Op::truth)) continue;
        throw Rejected(fmt::format("its condition {} {}{}{}", print_formula(part),
                                   truth.is(Op::falsity) ? "is false" : "is not known to hold",
                                   where.source ? ", at " : "", where.to_string()));
    }
    throw Rejected("its conditions are not known to hold");
}

TermList EventReader::throughout_conditions(Term occurs) {
    TermList conditions;
    for (const Requirement& requirement : query_.theory.domain().action_named(occurs[2].head())->requirements) {
        const std::optional<Match> found =
            requirement.phase == Phase::throughout ? match_occurrence(requirement.occurs, occurs) : std::nullopt;
        if (!found) continue;
        for (const Term part : conjuncts(substitute(terms_, requirement.condition, found->bindings)))
            conditions.push_back(part);
    }
    return conditions;
}

Rational EventReader::cost(Term occurs) {
    std::optional<Rational> total;
    for (const Cost& cost : query_.theory.domain().action_named(occurs[2].head())->costs) {
        Bindings bindings;
        if (!match(cost.occurs, occurs, bindings)) continue;
        const Term amount = evaluator_.simplify_term(cost.amount, given_, bindings);
        if (!amount.is(Op::number)) throw Rejected(fmt::format("its cost {} is not known", print(amount)));
        total = total.value_or(0) + amount.number();
    }
    return total.value_or(query_.theory.domain().default_cost);
}

void EventReader::require_consistent(const Event& event) {
    for (std::size_t i = 0; i < event.writes.size(); ++i) {
        query_.budget.spend(1 + i / 8);
        for (std::size_t j = 0; j < i; ++j) {
            if (may_equal(event.writes[i].fluent, event.writes[j].fluent) &&
                may_clash(event, event.writes[j], event.writes[i])) {
                throw Rejected(fmt::format("its effects may give {} two values", print(event.writes[j].fluent)));
            }
        }
    }
}

bool EventReader::may_clash(const Event& event, const Write& a, const Write& b) {
    if (!a.value || !b.value || (a.value == b.value && a.value.is_identifier())) return false;
    if (!a.effect || !b.effect) return true;
    if (a.effect == b.effect && a.firing == b.firing && a.outcome != b.outcome) return false;
    const Firing &first = event.firings[a.firing], &second = event.firings[b.firing];
    const auto is_general = [](const Firing& firing) {
        return !is_ground(firing.law->axiom.formula.body(), firing.bindings);
    };
    // An effect that clashes with itself, for values of its variables that no stated fact gives, is the theory's fault.
    if (a.effect == b.effect && a.firing != b.firing && (is_general(first) || is_general(second))) return false;
    if (a.firing != b.firing && is_general(first) && is_general(second)) return true;
    if (assumed_apart(a.fluent, b.fluent)) return false;
    const Term agree =
        terms_.equal(substitute(terms_, a.value, first.bindings), substitute(terms_, b.value, second.bindings));
    return !is_refuted({terms_.equal(a.fluent, b.fluent), first.condition, second.condition, terms_.negation(agree)});
}

bool EventReader::leaves_alone(const Event& event, const Write& write, Term fluent) {
    if (!may_equal(write.fluent, fluent)) return true;
    const Firing* firing = write.effect ? &event.firings[write.firing] : nullptr;
    const std::size_t mark = given_.mark();
    const Term hits = terms_.equal(write.fluent, fluent), fires = firing ? firing->condition : terms_.boolean(true);
    if (is_refuted({hits, fires})) return true;
    // Setting a fluent to the value that it has changes nothing.
    if (const Term value = firing && write.value ? substitute(terms_, write.value, firing->bindings) : Term();
        value && !value.has(Op::value)) {
        if (is_refuted({hits, fires, terms_.negation(terms_.equal(value, terms_.value(event.before, fluent)))}))
            return true;
    }
    given_.forget(mark, given_.mark());
    return assumed_apart(write.fluent, fluent) || (firing && assumed_apart(firing->law->occurs[2], firing->occurs[2]));
}

// Whether the parts cannot all hold, for any values of their variables.
bool EventReader::is_refuted(std::initializer_list<Term> parts) {
    const Term all = terms_.make(Op::conjunction, parts);
    const Term rest = evaluator_.simplify(for_some(terms_, all), given_);
    if (!rest.is(Op::conjunction)) return rest.is(Op::falsity);
    // What is left may still deny itself, as (and A (not A)) does.
    Evidence together(evaluator_, terms_);
    together.add(rest);
    return together.contradictory();
}

bool EventReader::assumed_apart(Term a, Term b) {
    if (a == b || a.is(Op::variable) || b.is(Op::variable)) return false;
    if (a.is(Op::fresh) || b.is(Op::fresh)) {
        return (a.is(Op::fresh) && given_.assumed_distinct(a, b)) || (b.is(Op::fresh) && given_.assumed_distinct(b, a));
    }
    for (std::size_t i = 0; a.is(Op::symbol) && b.is(Op::symbol) && i < std::min(a.size(), b.size()); ++i) {
        if (assumed_apart(a[i], b[i])) return true;
    }
    return false;
}

}  // namespace hence
