// Shortens a plan by leaving out steps.
#pragma once

#include "prover/guide/search/state_space.hpp"

namespace hence::guide {

// Afterwards no step can be dropped, whether alone or with the later steps that then no longer apply.
void drop_needless_steps(Path& plan, StateSpace& space, State start, const Condition& goal);

}  // namespace hence::guide
