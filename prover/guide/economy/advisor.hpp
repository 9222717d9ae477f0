// The guide for economies, which plans for the shortest makespan that it can find.
#pragma once

#include "prover/guide/temporal/clocked_task.hpp"
#include "prover/kernel/query.hpp"
#include "prover/options.hpp"

namespace hence::guide::economy {

// Nothing if the task is not an economy, or if what it wants least of is not time.
std::optional<Guidance> advise(const temporal::ClockedTask& task, Query& query, const Options& options,
                               Statistics& statistics);

}  // namespace hence::guide::economy
