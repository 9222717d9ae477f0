// Interval relaxation: bounds that each quantity keeps in every reachable state, and whether the goal lies within them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/budget.hpp"
#include "prover/guide/task.hpp"

namespace hence::guide::numeric {

// A missing end is infinite.
struct Interval {
    std::optional<Rational> low, high;
    friend bool operator==(const Interval&, const Interval&) = default;
};

struct Envelope {
    std::vector<std::optional<Interval>> ranges;  // for each quantity; null if it never gets a value
    std::string obstacle;                         // why the goal is out of reach, or empty if it may not be
};

// Takes time near-linear in the task.
Envelope envelope_of(const Task& task, Budget& budget);

// Null if the expression is never defined.
std::optional<Interval> range_of(const Task& task, Expression expression, const Envelope& envelope);

}  // namespace hence::guide::numeric
