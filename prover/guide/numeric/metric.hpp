// A metric that only adds up what the steps spend is better stated as their costs. Heuristics then see it, and states
// that differ only in the running total become one.
#pragma once

#include "logic/budget.hpp"
#include "prover/guide/task.hpp"

namespace hence::guide::numeric {

// Whether the task's metric is linear, and sure not to be lowered by any operator.
bool metric_never_falls(const Task& task, Budget& budget);

// Does nothing to a timed task, or if the metric may fall or a conditional effect changes it.
void turn_metric_into_costs(Task& task, Budget& budget);

}  // namespace hence::guide::numeric
