// Carries terms from one arena to another.
#pragma once

#include "logic/term.hpp"

namespace hence {

// The same term, made by `terms`. Null stays null.
Term transfer(Terms& terms, Term term);

}  // namespace hence
