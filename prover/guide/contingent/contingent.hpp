// Plans for theories in which facts or outcomes are uncertain. A plan covers every case, and may branch on what the
// agent sees.
#pragma once

#include "prover/advice.hpp"
#include "prover/kernel/query.hpp"
#include "prover/options.hpp"

namespace hence::guide {

// `impossible` if no plan covers every case, and undecided after so much work.
Guidance advise_by_cases(Query& query, Statistics& statistics, std::uint64_t work = UINT64_MAX);

// The same for the plan whose dearest branch costs least.
Guidance advise_cheapest_by_cases(Query& query, Statistics& statistics, std::uint64_t work);

}  // namespace hence::guide
