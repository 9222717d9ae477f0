// The heuristics that the textbook searches can steer by.
#pragma once

#include "prover/guide/search/best_first.hpp"

namespace hence::guide {

// Null for `blind`. The heuristic must not be `automatic`.
std::unique_ptr<Estimator> make_estimator(Heuristic heuristic, Problem& problem, const Costs& costs);

std::unique_ptr<Estimator> custom_estimator(const Options& options, const Problem& problem, const Costs& costs);

// Helmert and Domshlak's LM-cut. If it `inherits`, a node starts from those of its parent's landmarks that the step
// did not use, which is several times as fast, but needs each node's state to be just what that step leads to.
std::unique_ptr<Estimator> landmark_cut(const Problem& problem, const Costs& costs, bool inherits);

}  // namespace hence::guide
