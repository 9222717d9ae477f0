#include "prover/kernel/explanation.hpp"

namespace hence {
namespace {

bool is_plain_value(Term formula) {
    return formula.is(Op::equal) && formula[0].is(Op::value) && formula[0][1].is(Op::symbol) &&
           formula[0][1].is_identifier() && formula[1].is_identifier();
}

// The conditions of the narrated effects between two places, or none unless each may give the value.
TermList narrated_causes(Terms& terms, const Timeline& timeline, Place from, Place to, Term fluent, Term value) {
    TermList causes;
    for (const History& history : timeline.histories(fluent)) {
        for (const WriteId id : history.between(from.next_event(), to.next_event())) {
            const Write& write = timeline[id];
            if (!may_equal(write.fluent, fluent) || (!write.effect && id.event == to.event)) continue;
            if (!write.effect) return {};
            const Firing& firing = timeline[id.event].firings[write.firing];
            if (write.value && !may_equal(substitute(terms, write.value, firing.bindings), value)) return {};
            causes.push_back(for_some(terms, substitute(terms, firing.law->condition, firing.bindings)));
        }
    }
    return causes;
}

// That the law applied to an occurrence between two clock times, and had this write on the fluent.
Term occurrence_of(Terms& terms, const Law& law, const Effect& write, Term fluent, Term from, Term to) {
    const auto clock = [&](Op end) { return terms.make(Op::clock, {terms.make(end, {law.occurs[1]})}); };
    TermList parts = conjuncts(law.condition);
    parts.insert(parts.end(), {law.occurs, terms.make(Op::at_most, {from, clock(Op::finish)}),
                               terms.make(Op::at_most, {clock(Op::start), to})});
    Bindings bindings;
    if (!match(write.fluent, fluent, bindings)) bindings.truncate(0);
    return for_some(terms, substitute(terms, terms.conjunction(parts), bindings));
}

}  // namespace

Term explain_change(Query& query, const Timeline& timeline, Term earlier, Term later) {
    Terms& terms = query.terms;
    const Domain& domain = query.theory.domain();
    require(is_plain_value(earlier) && is_plain_value(later) && earlier[0][1] == later[0][1] && earlier[1] != later[1],
            "expected two different values of one fluent");
    const Term fluent = later[0][1], value = later[1];
    require(!domain.derived.contains(fluent.head()) && !domain.rate_of(fluent), "the fluent can change by itself");
    const Place from = timeline.place(earlier[0][0]), to = timeline.place(later[0][0]);
    require(from < to && timeline[to.event].clock && *timeline[to.event].clock <= query.theory.now,
            "the change is not in the past");

    TermList causes = narrated_causes(terms, timeline, from, to, fluent, value);
    if (!causes.empty()) return terms.disjunction(causes);
    const Term first = terms.number(*timeline[from.event].clock), last = terms.number(*timeline[to.event].clock);
    const auto consider = [&](const Law& law, const Effect& write) {
        const bool writes = write.kind == Effect::Kind::assign || write.kind == Effect::Kind::occlude;
        if (!writes || !may_equal(write.fluent, fluent) || (write.value && !may_equal(write.value, value))) return;
        causes.push_back(occurrence_of(terms, law, write, fluent, first, last));
    };
    for (const Action& action : domain.actions) {
        for (const Law& law : action.laws) {
            query.budget.spend(law.effects.size());
            for (const Effect& effect : law.effects) {
                consider(law, effect);
                for (const Effect& outcome : effect.outcomes) consider(law, outcome);
            }
        }
    }
    require(!causes.empty(), "no action could have made the change");
    return terms.disjunction(causes);
}

}  // namespace hence
