// What a plan that branches can find out. A finding is a variable for one statement about unknowns. It is undecided
// until the plan branches on that statement, and from then on is true or false.
#pragma once

#include "prover/guide/open/model.hpp"

namespace hence::guide::open {

// The literal that an atom, an equation or an inequality has been found to hold. Null if no plan can branch on it.
std::optional<Literal> found_to_hold(Model& model, Term statement, bool positive);
Literal undecided(Model& model, VariableId finding);
inline Term statement_of(const Variable& finding) { return finding.subject[2]; }

// Statements that say the same, or the opposite, share a finding.
struct Question {
    Term statement;
    bool positive;
};
Question question_for(Terms& terms, Term statement, bool positive);

// The cases in which the agent can tell if the statement holds: it has observed that, or can name both sides.
std::vector<Case> ways_to_tell(Model& model, Term statement);

}  // namespace hence::guide::open
