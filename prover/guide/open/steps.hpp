// Turns a ground occurrence into steps: one for each way in which its precondition can be proved.
#pragma once

#include "prover/guide/open/effects.hpp"

namespace hence::guide::open {

class StepMaker {
public:
    StepMaker(Model& model, Reader& reader, Conditions& conditions)
        : model_(model), terms_(model.terms), reader_(reader), conditions_(conditions) {}

    // The ground occurrences in which the law may fire with these values for some of its variables.
    std::vector<Term> occurrences(const Law& law, const Bindings& bindings);

    std::vector<Step> steps(Term occurs);

    // What a narrated occurrence or dated value writes in that phase.
    std::vector<Write> narrated(Term formula, Phase phase);

private:
    bool is_ignored(const Action& action, std::size_t place);
    bool commit(Term occurs, Way& way);
    bool is_declared(Term occurs) const;
    Ways required(Term occurs, Phase phase, Way start);
    bool is_implied(const Law& law) const;
    bool happen(Term occurs, Phase phase, const Law* proved, const Way& way, Event& event);
    void add_steps(Term occurs, const Law* proved, Way way, std::vector<Step>& steps);
    bool add_finishes(Term occurs, const Step& begun, std::vector<Step>& steps);
    std::optional<Term> cost(Term occurs, Way& way);

    Model& model_;
    Terms& terms_;
    Reader& reader_;
    Conditions& conditions_;
    const Action* action_ = nullptr;
};

}  // namespace hence::guide::open
