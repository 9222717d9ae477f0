// Takes the needless steps out of a schedule.
#pragma once

#include "logic/budget.hpp"
#include "prover/guide/economy/economy.hpp"

namespace hence::guide::economy {

// Afterwards the schedule fails without any one of its steps. The others keep their times.
void prune(const Economy& economy, Schedule& schedule, Budget& budget);

// The start or the finish of a batch.
struct Moment {
    Tick time;
    bool starts;
    std::size_t batch;
    friend auto operator<=>(const Moment&, const Moment&) = default;
};

// In the order in which they happen.
std::vector<Moment> moments(const Economy& economy, const std::vector<Batch>& batches);

}  // namespace hence::guide::economy
