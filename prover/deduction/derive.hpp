// Proves a formula from given lines in classical first-order logic with equality. It works as a person would, by
// introduction rules and by chaining back through implications, and turns to refutation for what that leaves open.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "prover/kernel/proof.hpp"
#include "prover/kernel/query.hpp"

namespace hence::deduction {

struct Derivation {
    std::optional<LineId> line;  // the one that states the goal
    bool saturated = false;      // there is no line because the goal does not follow, and not for want of work
};

// Appends lines that end in the closed formula `goal`, or appends nothing. They cite no earlier line but the
// hypotheses, and leave no subproof open. It stops after about `work` units of the query's budget. In the proof
// of a plan it makes no use of a contradiction among the hypotheses.
Derivation derive(Query& query, Proof& proof, std::span<const LineId> hypotheses, Term goal, std::uint64_t work);

}  // namespace hence::deduction
