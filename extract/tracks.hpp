// What a proof shows of each fluent over time: the stretches through which it persists, and its value in them.
#pragma once

#include <vector>

#include "prover/kernel/theorem.hpp"

namespace hence {

struct Stretch {
    Term fluent, from, to;
    std::size_t first, last;  // the places of the two among the stage's time points
    LineId line;
    Term first_value = {}, last_value = {};  // they differ only for a quantity with a rate; null if not known
};

struct Track {
    std::vector<Stretch> stretches;  // in order, and of those from one point only the longest
    bool is_shared = false;          // by the fluents of one name

    // Whether it is a quantity that takes several values.
    bool is_curve() const;
};

// For each stage, in the order in which the fluents are first held.
std::vector<std::vector<Track>> tracks_of(const Theorem& theorem);

// If there are more than `most`, makes the fluents of each name share a few. Says how many stretches found no room.
std::size_t condense(std::vector<Track>& tracks, std::size_t most);

}  // namespace hence
