// Shows that a quantity which only ever moves one way, as a purse with no income does, will not last to the goal.
#pragma once

#include "prover/guide/numeric/intervals.hpp"

namespace hence::guide::numeric {

// Why the quantity rules out every plan, or nothing if that cannot be shown.
std::string overspending(const Task& task, Quantity quantity, const Envelope& envelope, Budget& budget);

// The quantities that every update moves by a constant, and in the same direction.
std::vector<Quantity> one_way_quantities(const Task& task);

}  // namespace hence::guide::numeric
