// What the events narrated before t-now leave true at t-now. A plan starts from the present, and sees only that.
#pragma once

#include <optional>
#include <vector>

#include "logic/theory.hpp"

namespace hence {

// Both are about the fluents of which the theory says nothing at t-now.
struct Legacy {
    std::vector<InitialValue> values;  // those that were last set outright
    std::optional<Position> doubt;     // an event whose effect on another depends on the state that it met
};

// The theory must be finished, and `terms` must be its own or lie over them.
Legacy legacy_of(const Theory& theory, Terms& terms);

}  // namespace hence
