// A plan that works if things turn out well. It is proved like any other, from a theory that also states the hopes.
#pragma once

#include "agent/beliefs.hpp"
#include "prover/kernel/theorem.hpp"

namespace hence::agent {

struct HopefulPlan {
    Theory theory;
    Theorem theorem;
    std::vector<std::string> hopes;
};

// For a query about these beliefs. Nothing if there is nothing to hope for, or no hope would do.
std::optional<HopefulPlan> hopeful_plan(Query& query, const Beliefs& beliefs);

}  // namespace hence::agent
