// Makes a plan better without searching again.
#pragma once

#include "prover/guide/temporal/searches.hpp"

namespace hence::guide::temporal {

// Afterwards no move can be left out, whether alone or with those that then fail, but at a higher cost.
void drop_needless_moves(Solution& solution, Course& course);

}  // namespace hence::guide::temporal
