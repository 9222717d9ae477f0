// Grounds the goal. What it says of a time before the end becomes a milestone: a free step that does nothing but note
// that it has been so.
#pragma once

#include "prover/guide/open/conditions.hpp"

namespace hence::guide::open {

// The network's goal, its metric and its milestones.
Network ground_goal(Model& model, Reader& reader, Conditions& conditions);

}  // namespace hence::guide::open
