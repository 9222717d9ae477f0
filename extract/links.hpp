// What each step of a plan is for, read from the lines that its proof cites.
#pragma once

#include <optional>
#include <vector>

#include "extract/outline.hpp"

namespace hence {

// An effect of one step that a later step, or the goal, relies on.
struct CausalLink {
    enum class Kind : std::uint8_t {
        gives,
        raises,  // a quantity, on which other steps may build before it is read
        lowers,
        returns,  // a quantity that the step only borrowed
    };
    StepId from;
    std::optional<StepId> to;  // empty for the goal, or for the stages that follow
    Kind kind;
    Term fact;
    Position law;
};

struct CausalLinks {
    std::vector<CausalLink> links;
    // For each line of the stage, the step whose occurrence or effects it is about.
    std::vector<std::optional<StepId>> owners;
};

CausalLinks causal_links(const Theorem& theorem, const Theory& theory, StageId stage, LineRange lines);

}  // namespace hence
