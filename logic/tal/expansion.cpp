#include "logic/tal/expansion.hpp"

#include <fmt/core.h>

#include "logic/budget.hpp"
#include "logic/laws.hpp"

namespace hence {
namespace {

class Expansion {
public:
    explicit Expansion(Theory& theory) : theory_(theory), terms_(theory.terms()) {}

    Term formula(Term whole) {
        if (is_quantifier(whole.op())) return quantifier(whole);
        if (!is_connective(whole.op())) return whole;
        TermList parts;
        for (const Term part : whole.args()) parts.push_back(formula(part));
        return terms_.with_args(whole, parts);
    }

private:
    static constexpr std::size_t max_instances = 1'000'000;

    Term quantifier(Term whole) {
        const bool all = whole.is(Op::forall);
        TermList guards = all ? TermList() : conjuncts(whole.body());
        Term claim = all ? whole.body() : Term();
        for (; claim && claim.is(Op::implies); claim = claim[1]) {
            for (const Term guard : conjuncts(claim[0])) guards.push_back(guard);
        }
        if (!std::ranges::all_of(whole.bound(), [&](Term variable) { return bool(sort_of(variable, guards)); }))
            return whole;
        if (all && !std::ranges::all_of(guards, [&](Term guard) { return is_test(guard); })) return whole;
        if (all && !claim.has(Op::exists) &&
            !std::ranges::all_of(conjuncts(claim), [&](Term part) { return lists(part); }))
            return whole;
        std::vector<Term> instances;
        Bindings bindings;
        add_instances(whole.bound(), guards, claim, bindings, instances);
        return all ? terms_.conjunction(instances) : terms_.disjunction(instances);
    }

    // Without a claim, an instance is the guards that are not tests.
    void add_instances(std::span<const Term> variables, const TermList& guards, Term claim, Bindings& bindings,
                       std::vector<Term>& instances) {
        if (!variables.empty()) {
            for (const Term fact : theory_.facts_of(sort_of(variables[0], guards))) {
                if (fact.size() != 1) continue;
                bindings.bind(variables[0], fact[0]);
                add_instances(variables.subspan(1), guards, claim, bindings, instances);
                bindings.truncate(bindings.size() - 1);
            }
            return;
        }
        if (++tried_ > max_instances)
            throw LimitReached(fmt::format("a quantifier over sorts has more than {} instances", max_instances));
        TermList rest;
        for (const Term guard : guards) {
            const Term instance = substitute(terms_, guard, bindings);
            if (!is_test(instance) || instance.has(Op::variable)) {
                rest.push_back(formula(instance));
            } else if (!passes(instance)) {
                return;
            }
        }
        const Term given = terms_.conjunction(rest);
        const Term claimed = claim ? formula(substitute(terms_, claim, bindings)) : given;
        instances.push_back(claim && !rest.empty() ? terms_.implies(given, claimed) : claimed);
    }

    Term sort_of(Term variable, const TermList& guards) const {
        for (const Term guard : guards) {
            if (guard.is(Op::symbol) && guard.size() == 1 && guard[0] == variable && is_test(guard))
                return guard.head();
        }
        return {};
    }

    // Whether the closed tables and the identifiers decide it, once its variables have values.
    bool is_test(Term guard) const {
        if (guard.is(Op::negation)) return is_test(guard[0]);
        const bool is_closed = guard.is(Op::symbol) && theory_.domain().closed_predicates.contains(guard.head());
        return (is_closed || guard.is(Op::equal)) && std::ranges::all_of(guard.args(), is_plain);
    }

    bool passes(Term test) const {
        if (test.is(Op::negation)) return !passes(test[0]);
        return test.is(Op::equal) ? test[0] == test[1] : theory_.is_fact(test);
    }

    static bool is_plain(Term term) {
        return term.is_identifier() || term.is(Op::variable) ||
               (term.is(Op::symbol) && std::ranges::all_of(term.args(), is_plain));
    }

    // Whether each instance is a fact or a stated value.
    bool lists(Term claim) {
        const Term stated = as_assignment(terms_, claim);
        if (!stated.is(Op::equal)) return stated.is(Op::symbol) && is_plain(stated);
        return stated[0].is(Op::value) && is_plain(stated[0][1]) && is_plain(stated[1]);
    }

    Theory& theory_;
    Terms& terms_;
    std::size_t tried_ = 0;
};

}  // namespace

Term expand_sorts(Theory& theory, Term formula) { return Expansion(theory).formula(formula); }

}  // namespace hence
