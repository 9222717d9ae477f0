// Reads the axioms that mention occurrences as laws. Only Theory uses this.
#pragma once

#include "logic/domain.hpp"

namespace hence {

// The entry for the action that `occurs` is about, made if need be. Throws InputError if it names no action.
Action& action_for(Domain& domain, Term occurs, Position where);

// Adds the laws that the axiom amounts to. If it has no such reading, adds nothing and returns false.
bool add_laws(Terms& terms, Domain& domain, const Axiom& axiom);

// Settles what depends on all of an action's laws. `undisturbed` says that nothing happens during an occurrence.
void finish_laws(Terms& terms, Domain& domain, bool undisturbed);

// Turns an equation so that a `value` is on the left, and (not (= (value t f) true)) into (= (value t f) false).
Term as_assignment(Terms& terms, Term formula);

}  // namespace hence
