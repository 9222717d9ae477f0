// Sorts what a theory says about all states into rules, which give fluents their values, and constraints, which plans
// must keep. Only Theory uses this.
#pragma once

#include <optional>

#include "logic/domain.hpp"

namespace hence {

// The variables that stand for the time of a value.
TermList time_variables(Term formula);

std::optional<HornRule> as_horn_rule(Terms& terms, const Axiom& axiom);

// Adds each axiom as a rule, as a constraint, or as unsupported. `primitive` names the fluents that have stated values.
void add_state_axioms(Terms& terms, Domain& domain, std::span<const Axiom> axioms, const Set<Term>& primitive);

// Numbers the definitions' strata. Throws InputError if one depends on its own negation or defines a primitive fluent.
void stratify(Domain& domain, const Set<Term>& primitive);

// Calls `visit(atom, positive, negative)` on each atomic formula, with the polarities in which it appears.
template <class Visit>
void for_each_atom(Term formula, const Visit& visit, bool positive = true, bool negative = false) {
    if (!is_connective(formula.op())) return visit(formula, positive, negative);
    if (is_quantifier(formula.op())) return for_each_atom(formula.body(), visit, positive, negative);
    for (std::size_t i = 0; i < formula.size(); ++i) {
        const bool flips = formula.is(Op::negation) || (formula.is(Op::implies) && i == 0);
        const bool both = formula.is(Op::iff);
        for_each_atom(formula[i], visit, both || (flips ? negative : positive), both || (flips ? positive : negative));
    }
}

}  // namespace hence
