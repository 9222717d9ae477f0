// Finds operators that no plan can have, by working out which pairs of facts can hold together on the way from the
// start, and on the way back from the goal (Alcazar and Torralba). They are often the ones that lead to dead ends.
#pragma once

#include <boost/dynamic_bitset.hpp>

#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

class PairAnalysis {
public:
    static bool suits(const StateSpace& space);
    explicit PairAnalysis(const Problem& problem);

    // Makes one pass over the operators, and says whether the analysis is over.
    bool advance();
    // The operators that have not been ruled out, in order.
    const Path& viable() const { return viable_; }

private:
    using FactBits = boost::dynamic_bitset<>;
    // For each fact, those that may hold with it. It is among them if it may hold at all.
    using Pairs = std::vector<FactBits>;

    void turn_round();
    bool fire(OperatorId id);
    void record(std::size_t fact);

    const Problem& problem_;
    const Task& task_;
    std::size_t size_;
    Lists<Fact> afterwards_;  // what is sure to hold after each operator
    Path viable_;
    bool forwards_ = false;
    Pairs allowed_;  // by the other direction
    Pairs reached_;
    FactBits singles_, with_, news_;
    bool grew_ = false;
};

}  // namespace hence::guide
