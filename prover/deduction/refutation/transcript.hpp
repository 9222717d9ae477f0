// Writes what a solver found as natural deduction. Each learned clause that it rests on is proved once, as a lemma,
// so the proof is no longer than the search was.
#pragma once

#include "prover/deduction/refutation/encoding.hpp"
#include "prover/deduction/scribe.hpp"

namespace hence::deduction {

// Gives a line for each result, which is one of the solver's facts or its refutation.
std::vector<LineId> transcribe(Encoding& encoding, Scribe& scribe, std::span<const ClauseId> results);

}  // namespace hence::deduction
