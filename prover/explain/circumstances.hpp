// How things stand with a condition that does not hold: the values that it reads, and that nothing mends them.
#pragma once

#include "logic/explanation.hpp"
#include "prover/explain/achievers.hpp"
#include "prover/explain/situation.hpp"

namespace hence::explain {

Explanation circumstances(Query& query, Achievers& achievers, Situation& situation, Term condition);

}  // namespace hence::explain
