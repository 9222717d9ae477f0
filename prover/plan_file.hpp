// Reads a plan in the IPC format: one `(name args)` for each step, or `TIME: (name args) [DURATION]`.
#pragma once

#include "logic/theory.hpp"
#include "prover/advice.hpp"

namespace hence {

// The steps come in the order of their times. Times that the theory has no use for serve only for that.
// Throws InputError at bad syntax, or at an action that the theory does not have.
Advice read_plan(const Source& source, const Theory& theory, Terms& terms);

}  // namespace hence
