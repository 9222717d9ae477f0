// The guide for tasks with clock times: durations, overlap, deadlines, narrated events and rates.
#pragma once

#include "prover/guide/task.hpp"
#include "prover/kernel/query.hpp"
#include "prover/options.hpp"

namespace hence::guide::temporal {

Guidance advise(const Task& task, Query& query, const Options& options, Statistics& statistics);

}  // namespace hence::guide::temporal
