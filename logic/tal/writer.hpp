// Writes a theory as TAL text that loads back to a theory with the same plans.
#pragma once

#include <string>

#include "logic/theory.hpp"

namespace hence {

// Uses declarations and `(action ...)` forms wherever they can say the same, and plain axioms elsewhere.
std::string write_tal(const Theory& theory);

}  // namespace hence
