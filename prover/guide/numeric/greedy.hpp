// The numeric searches. They steer by approximate numbers, so none claims that there is no plan.
#pragma once

#include "prover/guide/numeric/subgoals.hpp"
#include "prover/guide/search/strategy.hpp"

namespace hence::guide::numeric {

// Lazy best-first search that prefers the steps of the relaxed plan, each also repeated as often as that plan has it.
// One that `pursues` also tries means-ends analysis from the states that it expands.
std::unique_ptr<Strategy> subgoal_search(Problem& problem, const Subgoals& subgoals, bool pursues);

// Needs no relaxed plans: prefers states with a new value, or a new pair of values, and then those nearest the goal.
std::unique_ptr<Strategy> value_width_search(Problem& problem, const Subgoals& subgoals);

}  // namespace hence::guide::numeric
