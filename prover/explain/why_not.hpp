// Why there is no plan: a chain of needs from the goal down to the nearest obstacle, with source lines.
#pragma once

#include "logic/explanation.hpp"
#include "prover/kernel/query.hpp"

namespace hence::explain {

// For a query whose goal has been shown to have no plan. It stops after about `work` units, or at a limit of the
// query's own, and gives what it has by then, which may be nothing.
Explanation why_not(Query& query, std::uint64_t work = 6'000'000);

}  // namespace hence::explain
