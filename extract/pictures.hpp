// Plans as pictures. Each is the whole text of a file, which refers to no other.
#pragma once

#include <string>

#include "prover/kernel/theorem.hpp"

namespace hence {

// Time runs down the page, and each occurrence and persistence interval is a bar.
std::string render_timeline(const Theorem& theorem);

// Time runs across: steps and their orderings, branches, and below them the fluents that persist.
std::string render_svg(const Theorem& theorem);

// The ordering graph for Graphviz, with the reason for each edge.
std::string render_dot(const Theorem& theorem, const Theory& theory);

// The timeline, the proof and the sources, which light each other up.
std::string render_html(const Theorem& theorem, const Theory& theory);

}  // namespace hence
