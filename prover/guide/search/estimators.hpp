// The heuristics that the textbook searches can steer by.
#pragma once

#include "prover/guide/search/best_first.hpp"

namespace hence::guide {

// Null for `blind`. The heuristic must not be `automatic`.
std::unique_ptr<Estimator> make_estimator(Heuristic heuristic, Problem& problem, const Costs& costs);

std::unique_ptr<Estimator> custom_estimator(const Options& options, const Problem& problem, const Costs& costs);

// Helmert and Domshlak's LM-cut. A node starts from those of its parent's cuts that the step did not use, which is
// several times as fast as starting afresh.
std::unique_ptr<Estimator> landmark_cut(const Problem& problem, const Costs& costs);

}  // namespace hence::guide
