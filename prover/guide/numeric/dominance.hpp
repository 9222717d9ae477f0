// Spots states that are no better than one met before: the same in all but amounts of which more, or less, is always
// better, and not ahead in any of those. It compares with a few recent states only, and approximately.
#pragma once

#include "prover/guide/numeric/view.hpp"
#include "prover/guide/search/search_tree.hpp"

namespace hence::guide::numeric {

class Dominance {
public:
    Dominance(const Subgoals& subgoals, Budget& budget);
    ~Dominance() { budget_.allocate(-charged_); }
    Dominance(const Dominance&) = delete;
    Dominance& operator=(const Dominance&) = delete;

    // False if the state is outdone already. Otherwise it may outdo earlier ones.
    bool record(Node node, const View& view);
    bool outdone(Node node) const { return index(node) < outdone_.size() && outdone_[index(node)]; }

private:
    // States that are alike, none of which outdoes another, with their amounts signed so that more is better.
    struct Front {
        std::vector<Node> nodes;
        std::vector<float> amounts;
    };

    Budget& budget_;
    std::vector<int> preferences_;
    Map<std::size_t, Front> fronts_;  // by hash of what they have in common
    std::vector<bool> outdone_;
    std::vector<float> amounts_;
    std::ptrdiff_t charged_ = 0;
};

}  // namespace hence::guide::numeric
