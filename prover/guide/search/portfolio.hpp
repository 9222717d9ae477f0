// What `auto` does with a sequential task: which searches run, and how much work goes into a better plan.
#pragma once

#include "prover/guide/search/costs.hpp"
#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

// At least one of them is complete.
std::vector<Entrant> greedy_entrants(Problem& problem);

// The race's next plan, without needless steps.
RaceResult find_any(Race& race, Problem& problem, std::uint64_t work_limit);

// A first plan soon, and then a cheaper one if a little more work finds it. The limit is on finding the first.
RaceResult find_good(Problem& problem, std::vector<Entrant> entrants, Costs& costs, std::uint64_t work_limit);

}  // namespace hence::guide
