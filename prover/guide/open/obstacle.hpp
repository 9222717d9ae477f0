// Says in one line, and in the author's terms, why a goal is out of reach.
#pragma once

#include <string>

#include "prover/guide/open/reach.hpp"

namespace hence::guide::open {

// For a goal that cannot hold even if nothing is ever undone: the chain of needs down to one that nothing meets.
std::string trace_obstacle(const Model& model, const Network& network, const Reach& reach);

// For a goal that a search found no way to: what reaching one part of it does to another, if that is plain to see, as
// a clause to append.
std::string find_conflict(const Model& model, const Network& network);

}  // namespace hence::guide::open
