// Tells the theories whose plans may need to reason by cases.
#pragma once

#include "logic/theory.hpp"

namespace hence {

// Whether it has disjunctive knowledge, observations, chance, or exceptions to a closed world, and no clock.
bool has_cases(const Theory& theory);

}  // namespace hence
