// A proof as text in Fitch's style.
#pragma once

#include <string>

#include "prover/kernel/theorem.hpp"

namespace hence {

// Numbered lines, with a bar for each open assumption, and on each line its rule and premises or its source line.
std::string render_fitch(const Theorem& theorem, const Theory& theory, std::size_t width = 120);

}  // namespace hence
