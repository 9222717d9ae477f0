// PDDL text in, and what planning makes of it out.
#pragma once

#include <string>

#include "extract/plan.hpp"
#include "prover/prover.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {

inline std::string pddl_task(const std::string& domain, const std::string& problem) {
    return "(define (domain d) " + domain + ")\n(define (problem p) (:domain d) " + problem + ")\n";
}

struct Planned {
    std::string verdict;  // the cost, "no plan" or "gave up"
    std::string reason;
    std::uint64_t work = 0;
};

// A search that would not end gives up after a fixed amount of work.
inline Planned planned(const std::string& text, const Options& options = {}) {
    constexpr std::uint64_t work_limit = 50'000'000;
    Session session(text);
    session.budget.on_poll = [&] {
        if (session.budget.spent() > work_limit) throw LimitReached("too much work");
    };
    Statistics statistics;
    const Outcome outcome = plan(session.query, options, statistics);
    const char* failure = outcome.status == Outcome::Status::no_plan ? "no plan" : "gave up";
    return {outcome.theorem ? Plan(*outcome.theorem).cost().to_string() : failure, outcome.reason,
            session.budget.spent()};
}

inline std::string cheapest(const std::string& text) { return planned(text, {.optimal = true}).verdict; }

}  // namespace hence::test
