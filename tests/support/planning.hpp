// Text in, and a plan out.
#pragma once

#include <string>

#include "extract/text.hpp"
#include "prover/prover.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {

inline Outcome planned(Session& session) {
    Statistics statistics;
    return plan(session.query, {}, statistics);
}

// The plan, or "no plan" or "gave up" with the reason.
inline std::string plan_text(const std::string& theory) {
    Session session(theory);
    const Outcome outcome = planned(session);
    if (outcome.theorem) return render_steps(Plan(*outcome.theorem));
    return (outcome.status == Outcome::Status::no_plan ? "no plan: " : "gave up: ") + outcome.reason;
}

}  // namespace hence::test
