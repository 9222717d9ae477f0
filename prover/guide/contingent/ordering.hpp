// Decides which atoms the agent may ever be unsure of, and puts those in an order that keeps diagrams small.
#pragma once

#include <vector>

#include "prover/guide/contingent/sketch.hpp"

namespace hence::guide::contingent {

struct AtomOrder {
    std::vector<Term> certain;
    // Learning about one atom tells nothing of those in other clusters. Within each, related atoms stand close.
    std::vector<std::vector<Term>> clusters;
};

AtomOrder order_atoms(const Sketch& sketch, Query& query);

}  // namespace hence::guide::contingent
