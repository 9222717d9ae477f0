// Cuts a task down to what bears on its goal. No plan is lost but those with useless steps.
#pragma once

#include "logic/budget.hpp"
#include "prover/guide/task.hpp"

namespace hence::guide {

// Drops the operators and rules that cannot help. Unless the task is timed, where any two effects may interfere, also
// drops each mention of a fact that nothing reads or that never changes. Facts and quantities keep their ids.
// The task must not be uncertain.
void keep_relevant(Task& task, Budget& budget);

}  // namespace hence::guide
