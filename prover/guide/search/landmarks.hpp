// Things that every plan must make true at some time, and a count of those that a path has still to see to, as in LAMA.
#pragma once

#include "prover/guide/search/search_tree.hpp"
#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

struct Landmark {
    std::vector<Relaxation::Proposition> options;  // one of them will do
    bool goal = false;
    std::vector<std::uint32_t> enables = {};  // the landmarks that first come true straight after this one holds
};

// The goal must be reachable in the relaxation.
std::vector<Landmark> find_landmarks(const Problem& problem);

class LandmarkCount {
public:
    explicit LandmarkCount(const Problem& problem);

    std::size_t bytes_per_node() const { return row_size_ * sizeof(std::uint64_t); }
    // Nodes must be counted once each, in the order of their making.
    std::uint32_t count(Node node, Node parent, State state);

private:
    const Relaxation& relaxation_;
    std::vector<Landmark> landmarks_;
    std::size_t row_size_;
    std::vector<std::uint64_t> reached_;  // a row of bits for each node
    std::vector<std::uint32_t> lapsed_;
};

}  // namespace hence::guide
