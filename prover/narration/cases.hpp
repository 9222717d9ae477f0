// Reasoning by cases: over disjunctive knowledge, and over effects that may or may not have happened.
#pragma once

#include <optional>

#include "prover/narration/writer.hpp"

namespace hence::narration {

class Reasoner;

class Cases {
public:
    explicit Cases(Reasoner& reasoner) : reasoner_(reasoner) {}

    // A line that states the closed formula, if it holds in every case.
    std::optional<LineId> prove(Term formula);
    // Proves those parts of a condition that hold in every case, so that it then evaluates further.
    void secure(Term condition);

    // Takes in what may have set each unknown value that the formula depends on. Says whether that is news.
    bool trace_back(Term formula);
    // Leaves an axiom about t-now aside until nothing else will do.
    void defer(Term axiom) { deferred_.push_back(axiom); }

private:
    bool account_for(Term use);
    LineId for_test(LineId frame, Term test);
    std::optional<LineId> derive(Term formula, bool with_rules);

    Reasoner& reasoner_;
    std::vector<Term> deferred_;
    Set<Term> accounted_;  // values, tests of values, and instances of laws
};

}  // namespace hence::narration
