// The searches that want any plan, soon.
#pragma once

#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

struct GreedyFeatures {
    bool lookahead = false;
    bool landmarks = false;
    bool novelty = false;
    bool trusting = false;  // whether it keeps to the relaxed plans' own steps for as long as they lead anywhere
};

// Best-first search on the relaxed plan's length, and on whatever else is asked for, in queues that take turns. A state
// is made and judged only when its turn comes, and steps of the relaxed plan are preferred. It is complete.
std::unique_ptr<Strategy> lazy_search(Problem& problem, GreedyFeatures features);

struct WidthFeatures {
    bool pairs = false;  // whether a new pair of facts counts as novel
    bool dives = false;  // whether ties go to progress along the relaxed plan, which is faster, and not to short paths
};

// Best-first width search, which keeps only novel states and needs few relaxed plans. It is not complete.
std::unique_ptr<Strategy> width_search(Problem& problem, WidthFeatures features);

}  // namespace hence::guide
