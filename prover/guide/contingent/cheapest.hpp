// Finds the plan whose dearest branch costs least. It goes through every belief that can be reached for less than some
// known plan costs, so it suits small tasks only.
#pragma once

#include "prover/guide/contingent/lemmas.hpp"

namespace hence::guide::contingent {

// Every move must have a cost. Nothing if no plan costs less than `bar`.
std::optional<Advice> find_cheaper_plan(Model& model, const Rational& bar);

}  // namespace hence::guide::contingent
