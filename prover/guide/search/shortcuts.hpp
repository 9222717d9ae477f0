// Shortens a plan by a cheapest-first search of the states within a few steps of it (Nakhost and Mueller).
#pragma once

#include "prover/guide/search/costs.hpp"
#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

// The plan stays valid and gets no dearer. It may be left with needless steps. False if it is unchanged.
bool take_shortcuts(Path& plan, Problem& problem, Costs& costs, std::uint64_t work_limit);

}  // namespace hence::guide
