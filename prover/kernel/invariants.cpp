#include "prover/kernel/invariants.hpp"

#include <utility>

namespace hence {

void Invariants::begin(Term interval, const TermList& conditions) {
    for (const Term condition : conditions) {
        const Term general = replace(terms_, condition, terms_.make(Op::started, {interval}), any_time());
        conditions_[interval].push_back(general);
        if (holders_[general]++ == 0) begun_.push_back(general);
    }
}

void Invariants::end(Term interval) {
    for (const Term condition : conditions_[interval]) {
        if (--holders_[condition] == 0) holders_.erase(condition);
    }
    conditions_.erase(interval);
}

void Invariants::review(const Event& event) {
    for (const Constraint& constraint : query_.theory.domain().constraints)
        review(constraint.body, constraint.time, event);
    if (holders_.empty()) return;
    const Term time = any_time();
    Bindings now;
    now.bind(time, event.after);
    for (const Term condition : std::exchange(begun_, {})) doubt(condition, now);
    for (const auto& [condition, holders] : holders_) review(condition, time, event);
}

void Invariants::review(Term body, Term time, const Event& event) {
    const Domain& domain = query_.theory.domain();
    query_.budget.spend();
    Bindings bindings;
    bindings.bind(time, event.after);
    require(!body.has(Op::clock), "a condition on the clock cannot be kept throughout; state it at the finish");
    for_each_part(body, Op::value, [&](Term value) {
        const Term read = value[1];
        require(!domain.rate_of(read), "a condition on a quantity that changes at a rate cannot be kept throughout");
        const bool is_derived = !read.is(Op::symbol) || domain.derived.contains(read.head());
        for (const Write& write : event.writes) {
            if (!is_derived && !may_equal(read, write.fluent)) continue;
            // Only the instance that reads this fluent can have changed, unless an inner quantifier reads it too.
            const bool narrows =
                !is_derived && !body.has(Op::forall) && !body.has(Op::exists) && !write.fluent.has(Op::variable);
            if (!narrows || !match(read, write.fluent, bindings)) bindings.truncate(1);
            doubt(body, bindings);
            bindings.truncate(1);
        }
    });
    // A predicate with a time is given by rules, which may read any fluent.
    for_each_part(body, Op::symbol, [&](Term atom) {
        if (std::ranges::contains(atom.args(), time) && !event.writes.empty()) doubt(body, bindings);
    });
}

void Invariants::doubt(Term body, const Bindings& bindings) {
    const Term instance = substitute(terms_, body, bindings);
    const Term closed = for_all(terms_, instance);
    if (!std::ranges::contains(in_doubt_, closed)) in_doubt_.push_back(closed);
}

void Invariants::settle(Term formula) { require(std::erase(in_doubt_, formula) > 0, "this is not in doubt"); }

}  // namespace hence
