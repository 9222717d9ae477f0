// The shape of a proof, for whoever shows it: how its lines nest, and which of them a reader can do without.
#pragma once

#include <vector>

#include "prover/kernel/theorem.hpp"

namespace hence {

class Outline {
public:
    struct Entry {
        std::uint32_t subproofs = 0;  // that are open at the line, its own included
        std::uint32_t steps = 0;      // that are assumed by then, which they stay to the end of their stage
        StageId stage = {};
        bool assumes = false;
        // It only instantiates a law, moves the story on, or carries a value to where another line can use it.
        bool bookkeeping = false;
        Position source;  // of the axiom, the action or the goal that the line states
    };

    // What a line rests on, if bookkeeping is seen through.
    struct Grounds {
        std::vector<LineId> lines;
        Position law;
    };

    Outline(const Proof& proof, const Theory& theory);

    const Entry& operator[](LineId line) const { return entries_[index(line)]; }
    Grounds grounds(LineId line) const;
    // For each line, whether it is this one or one that it rests on.
    std::vector<bool> slice(LineId line) const;

private:
    const Proof& proof_;
    std::vector<Entry> entries_;
};

// The lines of one stage, without `end`.
struct LineRange {
    std::size_t first, end;
};
std::vector<LineRange> lines_of_stages(const Proof& proof);

// What the line states, broken to fit `width` columns where it can be.
std::string statement(const Line& line, std::size_t width);

// Where the theory says when the occurrence can happen.
Position source_of_action(Term occurs, const Theory& theory);

// "NAME:LINE", without the file's folders.
std::string short_source(Position where);

}  // namespace hence
