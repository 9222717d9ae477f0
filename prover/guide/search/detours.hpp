// Shortens a plan that goes somewhere for an errand which it could see to on an earlier or a later visit.
#pragma once

#include "prover/guide/search/costs.hpp"
#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

// The plan stays valid and gets no dearer. It may be left with needless steps. False if it is unchanged.
bool cut_detours(Path& plan, Problem& problem, Costs& costs, std::uint64_t work_limit);

}  // namespace hence::guide
