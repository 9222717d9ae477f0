// Why a plan is as it is, or why there is none, as sentences in the author's own terms.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "logic/term.hpp"

namespace hence {

struct Remark {
    std::string text;
    std::string source;     // "FILE:LINE", or nothing
    std::size_t depth = 0;  // a remark enlarges on the last one of smaller depth
};

using Explanation = std::vector<Remark>;

// One line for each remark, indented as if it were deeper by `depth`, with its source in square brackets.
std::string to_text(const Explanation& explanation, std::size_t depth = 0);

// A formula about one state as an (action ...) form would have it: without times, and with `known` for what the
// planning agent can name.
std::string print_timeless(Term formula, Term planner);

// "a", "a and b", "a, b and c", or the first few and how many more.
std::string enumeration(const std::vector<std::string>& items);

}  // namespace hence
