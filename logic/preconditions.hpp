// What must hold for an occurrence to start, as one formula.
#pragma once

#include "logic/domain.hpp"

namespace hence {

// The declared conditions that match the ground occurrence, or if there are none, that those of some law hold.
Term precondition_of(Terms& terms, const Action& action, Term occurs);

}  // namespace hence
