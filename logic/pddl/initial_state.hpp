// The (:init ...) of a problem: facts, numbers, timed literals, and what is left uncertain.
#pragma once

#include "logic/pddl/scope.hpp"

namespace hence::pddl {

// Makes a fluent of each predicate that the section leaves uncertain or changes later.
void mark_initial_fluents(const SExpr& section, Signature& signature);

void read_initial_state(const SExpr& section, Scope& scope, Theory& theory, Warnings& warnings);

// Makes a fluent of each predicate that heads an atom of this formula or effect, other than in the test of a `when`.
void mark_fluents(const SExpr& form, Signature& signature);

}  // namespace hence::pddl
