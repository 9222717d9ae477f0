// Tells an economy by its structure. Each weighted sum that some condition bounds from below is a resource, so it
// makes no odds whether a task counts idle workers, or all workers and busy ones.
#pragma once

#include "logic/budget.hpp"
#include "prover/guide/economy/economy.hpp"
#include "prover/guide/temporal/clocked_task.hpp"

namespace hence::guide::economy {

struct Recognised {
    Economy economy;          // its first recipes are the task's duratives, in order
    std::vector<Term> names;  // by resource, the fluent that it is mostly about
    Rational tick;
    std::optional<Rational> deadline;
};

// Nothing unless steps may overlap, every action has a fixed duration, no condition is on a fact, and each resource
// only falls at starts and rises at finishes, by fixed amounts.
std::optional<Recognised> recognise(const temporal::ClockedTask& task, Budget& budget);

}  // namespace hence::guide::economy
