// Takes steps in a model that has no quantities, and notes what they need of the state that they began in.
#pragma once

#include <set>

#include "prover/guide/open/naming.hpp"

namespace hence::guide::open {

using Valuation = std::vector<Term>;  // by variable

class Replay {
public:
    Replay(const Model& model, const Network& network, Valuation start)
        : state(std::move(start)), naming(model), model_(model), network_(network) {}

    void take(const Step& step);
    // Every variable that it rests on counts as needed.
    bool holds(const Case& condition);
    // Unless a step has set it.
    void need(VariableId id);

    Valuation state;
    std::vector<AdvisedStep> steps;
    Naming naming;
    std::set<VariableId> needed;

private:
    bool derives(Atom atom);

    const Model& model_;
    const Network& network_;
    Set<VariableId> written_;
    Set<Atom> deriving_;
};

}  // namespace hence::guide::open
