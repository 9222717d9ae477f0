// The short chain of reasons for one line of a proof: what was stated, assumed and concluded, without the bookkeeping.
#pragma once

#include <string>
#include <vector>

#include "prover/kernel/theorem.hpp"

namespace hence {

struct Reason {
    Term formula;
    std::string_view how;  // such as "stated", "by the rule" or "persists"
    Position where;        // of the axiom behind it, if there is one
};

// In the order of the proof. The line `last` must stand outside all subproofs.
std::vector<Reason> reasons_for(const Theorem& theorem, const Theory& theory, LineId last);

// One reason to a line, each after `margin`.
std::string render_reasons(const std::vector<Reason>& reasons, std::string_view margin);

}  // namespace hence
