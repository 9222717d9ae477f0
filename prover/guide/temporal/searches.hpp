// The searches through time. Each stops, undecided, when it has done the work that it is allowed.
#pragma once

#include "prover/guide/temporal/forecast.hpp"
#include "prover/options.hpp"

namespace hence::guide::temporal {

struct Solution {
    Sequence sequence;
    Merit merit;
};

struct Attempt {
    std::optional<Solution> solution;
    bool is_over = false;     // more work would change nothing
    bool is_certain = false;  // and there is no plan, or no better one, that it could have missed
};

struct Style {
    Forecast::Taste taste;
    bool curious;  // states with a fact that is new at their distance go first, which gets out of dead ends sooner
    bool leaps;    // it also tries as much of each relaxed plan at once as will work
};

constexpr std::uint64_t unlimited = UINT64_MAX;

// Finds some plan, by lazy greedy search on the forecast.
Attempt find_any(Course& course, const Style& style, std::uint64_t work, Statistics& statistics);

// Finds the best plan, if it is better than the `bar`. The cost must never fall as a plan goes on. Unlimited work is
// for certainty, so then it stops as soon as that is lost.
Attempt find_best(Course& course, const Merit* bar, std::uint64_t work, Statistics& statistics);

}  // namespace hence::guide::temporal
