// Writes a solver's refutation as natural deduction. Each learned clause that it rests on is proved once, as a lemma,
// so the proof is no longer than the search was.
#pragma once

#include "prover/deduction/refutation/encoding.hpp"
#include "prover/deduction/scribe.hpp"

namespace hence::deduction {

// The encoding's solver must be refuted. Gives the line that says `false`.
LineId transcribe(Encoding& encoding, Scribe& scribe);

}  // namespace hence::deduction
