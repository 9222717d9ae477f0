// What agents know, and since when.
#pragma once

#include <vector>

#include "prover/kernel/event.hpp"
#include "prover/narration/writer.hpp"

namespace hence::narration {

class Reasoner;

class Knowledge {
public:
    explicit Knowledge(Reasoner& reasoner) : reasoner_(reasoner) {}

    // Takes in what the event that has just happened reveals, and the choices that it leaves open.
    void note_event();
    // Takes in a line that states (knows AGENT TIME FORMULA).
    void note(LineId line);

    Found recall(Term knows);

    // The term with a run-time variable in place of each value that has been sensed.
    Term named(Term term);
    // The test in terms of what has been observed or sensed. Adds the lines that say what is observed.
    Term as_observed(Term test, SmallVector<LineId>& lines);

private:
    // An observation with variables: of everything that fits.
    struct Survey {
        const Firing* firing;
        Term formula;
    };

    void sense(LineId equation);
    void instantiate_surveys(Term test);

    Reasoner& reasoner_;
    std::vector<LineId> observations_;
    std::vector<Survey> surveys_;
    Map<std::pair<Term, Term>, LineId> earliest_;  // by agent and formula
    Map<Term, SmallVector<Term, 1>> sensed_;       // for each fluent, (= (value TIME FLUENT) $x) in order of time
};

}  // namespace hence::narration
