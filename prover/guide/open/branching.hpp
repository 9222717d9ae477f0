// Plans that branch and also need what only the open-world guide has: run-time arguments, and unknown numbers.
//
// It searches as though the agent could choose how each test turns out, keeps the steps up to the first test, and
// plans again for each of its two outcomes. So the plan is a tree, and to find none shows nothing.
#pragma once

#include <optional>

#include "prover/advice.hpp"
#include "prover/kernel/query.hpp"
#include "prover/options.hpp"

namespace hence::guide::open {

// Stops after a fixed amount of work.
std::optional<Advice> find_branching_plan(Query& query, Statistics& statistics);

}  // namespace hence::guide::open
