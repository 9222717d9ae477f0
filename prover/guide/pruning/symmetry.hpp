// Objects that the operators and the goal cannot tell apart. States that differ only by swapping them are equally far
// from the goal, so a search needs only one of them.
#pragma once

#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

class Symmetry {
public:
    // The task must be plain.
    explicit Symmetry(Problem& problem);

    bool empty() const { return swaps_.empty(); }

    // Swaps objects for as long as that makes the state smaller in a fixed order.
    void canonicalize(Word* state) const { canonicalize(state, nullptr); }
    // The real plan, given one that leads from each canonical state to the next.
    Path restore(const Path& plan) const;

private:
    // The facts that trade places when two objects do, each pair and the whole in increasing order.
    using Swap = std::vector<std::pair<Fact, Fact>>;
    class Finder;

    // `origins` is kept telling which real fact each fact of the state stands for.
    void canonicalize(Word* state, std::vector<Fact>* origins) const;

    Problem& problem_;
    std::vector<Swap> swaps_;
};

}  // namespace hence::guide
