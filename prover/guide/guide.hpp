// The guide's front door: compiles a theory to a ground task, and picks a search by the task's structure.
#pragma once

#include "prover/advice.hpp"
#include "prover/guide/task.hpp"
#include "prover/kernel/query.hpp"
#include "prover/options.hpp"

namespace hence::guide {

// Undecided, with the reason, if no grounder takes the theory.
Guidance advise(Query& query, const Options& options, Statistics& statistics);

// Searches a task that is ground already. `impossible` is about the task, whatever it was made from.
Guidance solve(const Task& task, Query& query, const Options& options, Statistics& statistics);

}  // namespace hence::guide
