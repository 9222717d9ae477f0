// Timed plans from text, in a form that tests can compare.
#pragma once

#include <algorithm>

#include "logic/print.hpp"
#include "prover/prover.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {

class Scheduled {
public:
    explicit Scheduled(std::vector<std::string> texts, const Options& options = {}) : session_(std::move(texts)) {
        Statistics statistics;
        outcome_ = plan(session_.query, options, statistics);
    }
    explicit Scheduled(const std::string& text, const Options& options = {}) : Scheduled(std::vector{text}, options) {}

    // "ACTION START+DURATION, ..., end TIME", or "no plan: REASON", or "gave up: REASON".
    std::string text() const {
        if (!outcome_.theorem)
            return (outcome_.status == Outcome::Status::no_plan ? "no plan: " : "gave up: ") + outcome_.reason;
        std::string all;
        for (const Occurrence& step : steps()) {
            all += print(step.action) + " " + step.start.value_or(0).to_string();
            all += (step.duration ? "+" + step.duration->to_string() : "") + ", ";
        }
        return all + "end " + assumed().end.value_or(0).to_string();
    }
    double end() const { return assumed().end.value_or(0).to_double(); }
    const std::vector<Occurrence>& steps() const { return assumed().occurrences; }
    std::ptrdiff_t count(std::string_view name) const {
        return std::ranges::count(steps(), name, [](const Occurrence& step) { return step.action.name(); });
    }

    // How many of the steps the plan would work without.
    std::size_t needless_steps() {
        std::size_t found = 0;
        for (const Occurrence& dropped : steps()) {
            Advice advice;
            for (const Occurrence& step : steps()) {
                if (&step != &dropped) advice.steps.push_back({step.action, {}, step.start, step.duration});
            }
            Statistics statistics;
            if (validate(session_.query, advice, statistics).theorem) ++found;
        }
        return found;
    }

private:
    const Assumptions& assumed() const {
        if (!outcome_.theorem) throw std::runtime_error(outcome_.reason);
        return outcome_.theorem->assumptions();
    }

    Session session_;
    Outcome outcome_;
};

}  // namespace hence::test
