// Direct proofs, by chaining back from the goal through the implications among the hypotheses, with unification.
#pragma once

#include <optional>

#include "prover/deduction/allowance.hpp"
#include "prover/deduction/scribe.hpp"
#include "prover/kernel/query.hpp"

namespace hence::deduction {

// Finds a proof with the fewest nested implications, and supposes nothing. It writes nothing if it fails.
std::optional<LineId> chain_back(Query& query, Scribe& scribe, std::span<const LineId> hypotheses, Term goal,
                                 const Allowance& allowance);

}  // namespace hence::deduction
