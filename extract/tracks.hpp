// What a proof shows of each fluent over time: the stretches through which it persists, and its value in them.
#pragma once

#include <vector>

#include "prover/kernel/theorem.hpp"

namespace hence {

struct Stretch {
    Term from, to;
    Term first_value, last_value;  // they differ only for a quantity with a rate; null if not known
    LineId line;
};

struct Track {
    Term fluent;
    std::vector<Stretch> stretches;  // in order, and of those from one point only the longest

    // Whether it is a quantity that takes several values.
    bool is_curve() const;
};

// For each stage, in the order in which the fluents are first held.
std::vector<std::vector<Track>> tracks_of(const Theorem& theorem);

}  // namespace hence
