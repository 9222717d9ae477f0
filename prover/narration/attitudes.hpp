// What other agents know. They go on knowing a fluent's value for as long as nothing may have changed it.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "prover/narration/writer.hpp"

namespace hence::narration {

class Reasoner;

class Attitudes {
public:
    explicit Attitudes(Reasoner& reasoner) : reasoner_(reasoner) {}

    // Takes note of a line, if all that it says is what one other agent knows at one time.
    void note(LineId line);
    // For (knows AGENT TIME FORMULA), or a disjunction of those.
    Found find(Term formula);

private:
    struct Held {
        LineId line;
        Term agent, time;
        TermList brought_to = {};
    };

    void instantiate_axioms(Term knows);
    std::optional<LineId> bring_forward(const Held& held, Term time);
    void generalise(LineId line);
    Found conclude(Term knows);

    Reasoner& reasoner_;
    std::deque<Held> held_;
    std::vector<LineId> current_;  // the simplified lines that bringing others forward has led to
    Set<Term> seen_;
    bool is_busy_ = false;
};

}  // namespace hence::narration
