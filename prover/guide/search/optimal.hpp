// The search for a cheapest plan.
#pragma once

#include "prover/guide/search/costs.hpp"
#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

// Looks only for plans that cost less than `bound`.
RaceResult find_cheapest(Problem& problem, Costs& costs, Cost bound, std::uint64_t work_limit);

}  // namespace hence::guide
