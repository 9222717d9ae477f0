// What the prover can show to be so at t-now, or after some steps.
#pragma once

#include "prover/narration/narrator.hpp"

namespace hence::explain {

class Situation {
public:
    // The last step that may have changed a fluent.
    struct Cause {
        Term action;
        Position law;
        Term condition;  // on which it did, unless that is certain
    };

    // Throws Rejected if the steps cannot be taken.
    Situation(Query& query, const Advice& done);

    bool is_initial() const { return present_.is(Op::now); }
    // These take t-end for the situation's own time. Free variables are existential.
    Term truth(Term formula);
    Term value(Term term);
    std::optional<Cause> cause(Term fluent);

private:
    Query& query_;
    narration::Narrator narrator_;
    Term present_;
};

}  // namespace hence::explain
