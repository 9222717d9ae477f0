// Reasoning from a change to its cause. It is the counterpart of persistence: that assumes that a fluent keeps its
// value unless something sets it, and this that what set it in the past was an action of the theory.
#pragma once

#include "prover/kernel/timeline.hpp"

namespace hence {

// Takes (= (value t f) v) and (= (value u f) w), for two identifiers that differ and t before u, no later than t-now.
// If every narrated effect on f between them may give it the value w, the condition of one of those held. Otherwise
// some occurrence, narrated or not, met the condition of a law that may. Throws Rejected if there is no such law.
Term explain_change(Query& query, const Timeline& timeline, Term earlier, Term later);

}  // namespace hence
