// The last resort, for plans in which a step must be put off, or a duration chosen, for the sake of what comes later.
// It tries sequences of events with their times and durations left as unknowns, and has Z3 solve for them.
#pragma once

#include "prover/guide/temporal/repertoire.hpp"
#include "prover/kernel/query.hpp"

namespace hence::guide::temporal {

// Tries a fixed number of sequences, shortest first, so to find nothing shows nothing. Times that are multiples of
// `grain` are preferred for the end.
std::optional<Advice> solve_for_times(Repertoire& repertoire, const Rational& grain, Query& query);

}  // namespace hence::guide::temporal
