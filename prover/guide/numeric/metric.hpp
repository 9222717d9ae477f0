// A metric that only adds up what the steps spend is better stated as their costs. Heuristics then see it, and states
// that differ only in the running total become one.
#pragma once

#include "logic/budget.hpp"
#include "prover/guide/task.hpp"

namespace hence::guide::numeric {

// Does nothing to a timed task, or unless the metric is linear and no operator can lower it.
void turn_metric_into_costs(Task& task, Budget& budget);

}  // namespace hence::guide::numeric
