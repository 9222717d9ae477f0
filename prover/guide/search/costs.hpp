// Costs as whole numbers of a common unit, so that searches add and compare them exactly and fast.
#pragma once

#include <cstdint>
#include <limits>

#include "prover/guide/search/state_space.hpp"

namespace hence::guide {

using Cost = std::int64_t;
constexpr Cost infinite_cost = std::numeric_limits<Cost>::max() / 4;

class Costs {
public:
    explicit Costs(StateSpace& space);

    // For each operator, a cost that it never goes below.
    const std::vector<Cost>& least() const { return least_; }
    Cost of(OperatorId id, State before, State after) {
        return varies_ ? measure(id, before, after) : least_[index(id)];
    }
    Cost of(const Path& path, State start);
    // Rounds an estimate down to whole units.
    Cost from_estimate(double amount) const;

    // False once a cost has been met that is negative, undefined or too fine for the unit, and so was rounded.
    bool exact() const { return exact_; }

private:
    Cost measure(OperatorId id, State before, State after);
    Cost in_units(const std::optional<Rational>& amount);

    StateSpace& space_;
    std::int64_t scale_ = 1;  // units in 1
    bool varies_;
    bool exact_ = true;
    std::vector<Cost> least_;
};

}  // namespace hence::guide
