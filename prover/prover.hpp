// The prover's front door. Whatever it returns as proved has passed the kernel.
#pragma once

#include <optional>
#include <string>

#include "prover/advice.hpp"
#include "prover/kernel/theorem.hpp"
#include "prover/options.hpp"

namespace hence {

struct Outcome {
    enum class Status : std::uint8_t { proved, no_plan, gave_up };
    Status status = Status::gave_up;
    std::optional<Theorem> theorem;
    std::string reason;  // one line, unless proved
};

// Finds and proves a plan for the theory's goal. A limit ends in `gave_up`. Rejected escapes only through a bug.
Outcome plan(Query& query, const Options& options, Statistics& statistics);

// Proves the plan given, or ends in `no_plan` with the step and the condition that fail.
Outcome validate(Query& query, const Advice& advice, Statistics& statistics);

}  // namespace hence
