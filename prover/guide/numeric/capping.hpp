// A finite stand-in for a task whose quantities can grow without bound, so that exhausting it shows there is no plan.
#pragma once

#include "prover/guide/numeric/intervals.hpp"

namespace hence::guide::numeric {

// A quantity that gets well past all that it is compared with counts from then on as inexhaustible, and what cannot be
// tracked that way is taken to be as the plan needs. So each plan of `task` is a plan of the result, but not the
// reverse. Null if every quantity is bounded already, or if an unbounded one decides what the effects are.
std::optional<Task> capped(const Task& task, const Envelope& envelope, Budget& budget);

}  // namespace hence::guide::numeric
