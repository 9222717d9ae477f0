// Plans with numbers that are unknown but bounded, such as a price of at most 4, by trying sample worlds. A plan is
// sought that works in each world so far. If it can fail in another, that one joins them. So a plan that passes is as
// cheap as any, and if the samples have none there is none.
#pragma once

#include "prover/guide/open/encoder.hpp"

namespace hence::guide::open {

class Worlds {
public:
    Worlds(Model& model, const Network& network);

    // False if what a step does, and not only whether it can be taken, depends on the unknown numbers.
    static bool can_sample(const Model& model, const Network& network);
    std::span<const World> samples() const { return samples_; }

    // The sample that was added last, for a model of that one world.
    Guesses latest() const;
    // Whether the steps work in every world. If not, adds one in which they fail, if one can be found.
    bool admit(std::span<const Step* const> plan);

private:
    bool holds(const Case& condition, const Map<Term, Term>& state);
    Term in_state(Term value, const Map<Term, Term>& state) const;
    void add_sample(Term failing);

    Model& model_;
    const Network& network_;
    std::vector<Term> unknowns_;

    std::vector<World> samples_;
};

}  // namespace hence::guide::open
