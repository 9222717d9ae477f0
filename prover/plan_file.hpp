// Reads a plan in the IPC format: one `(name args)` for each step, or `TIME: (name args) [DURATION]`.
#pragma once

#include "prover/advice.hpp"
#include "prover/kernel/query.hpp"

namespace hence {

// The steps come in the order of their times. Times that the theory has no use for serve only for that.
// A fixed duration that is written to within the theory's separation is made exact, and later steps are put off to
// suit. Throws InputError at bad syntax, or at an action that the theory does not have.
Advice read_plan(const Source& source, Query& query);

}  // namespace hence
