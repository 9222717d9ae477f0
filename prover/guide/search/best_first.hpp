// The textbook searches, which differ only in which state they take next.
#pragma once

#include "prover/guide/pruning/symmetry.hpp"
#include "prover/guide/search/costs.hpp"
#include "prover/guide/search/search_tree.hpp"
#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

class Estimator {
public:
    virtual ~Estimator() = default;

    // The cost from the node's state to the goal, or `infinite_cost` at a dead end. It is asked once for each node.
    virtual Cost estimate(const SearchTree& tree, Node node) = 0;

    // One that is slow is asked only when a node's turn comes. Until then the node goes by `bound_after`.
    virtual bool deferred() const { return false; }
    virtual void focus(Node /*expanded*/) {}
    virtual Cost bound_after(OperatorId /*step*/) { return 0; }
};

struct BestFirst {
    Search order;  // bfs, dfs, astar or greedy
    std::unique_ptr<Estimator> estimator = nullptr;
    Cost bound = infinite_cost;  // for astar, only plans that cost less are looked for
    // If set, only canonical states are searched, and only stubborn sets of their operators.
    const Symmetry* symmetry = nullptr;
};

// Complete. With an estimator that never overestimates, astar finds a cheapest plan.
std::unique_ptr<Strategy> best_first_search(Problem& problem, Costs& costs, BestFirst settings);

}  // namespace hence::guide
