// Planning by backward deduction alone. It chains from the goal through the theory's laws and rules by unification,
// and assumes the occurrences, persistence and orderings that the chain needs. Nothing is grounded beforehand.
#pragma once

#include "prover/advice.hpp"
#include "prover/kernel/query.hpp"
#include "prover/options.hpp"

namespace hence::deduction {

// Tries plans in order of their number of steps, and gives up after a fixed amount of work.
Guidance abduce(Query& query, const Options& options, Statistics& statistics);

}  // namespace hence::deduction
