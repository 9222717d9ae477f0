// Grounds a theory backwards from its goal. A fluent matters once a condition reads it, and an action once it may
// change such a fluent or reveal a value that has to be named. Each piece of work is a job, which is done again when
// something that it went through has grown.
#pragma once

#include "prover/guide/open/model.hpp"

namespace hence::guide::open {

// Fills the model. Null if that takes more work than its effort allows.
std::optional<Network> ground(Model& model);

}  // namespace hence::guide::open
