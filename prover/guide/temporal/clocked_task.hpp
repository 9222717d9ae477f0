// A task in which the clock and the duration are quantities like any other, so that states can hold them and all that
// evaluates or analyses expressions needs to know nothing of time.
#pragma once

#include "prover/guide/task.hpp"

namespace hence::guide::temporal {

struct ClockedTask : Task {
    explicit ClockedTask(const Task& task)
        : Task(task), time(make_quantity(clock())), length(make_quantity(duration())) {}

    Quantity time, length;
};

// Null unless the action always lasts the same.
inline const Rational* fixed_duration(const Task& task, const Durative& action) {
    const bool is_exact =
        action.at_least.size() == 1 && action.at_most.size() == 1 && action.at_least[0] == action.at_most[0];
    return is_exact && task[action.at_least[0]].op == Op::number ? &task[action.at_least[0]].number : nullptr;
}

// The least multiple of `scale` that makes `number` whole when multiplied by it.
inline Rational refined(const Rational& scale, const Rational& number) {
    return scale * (number * scale).denominator();
}

}  // namespace hence::guide::temporal
