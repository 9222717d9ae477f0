// The (action ...) form, which stands for a declared precondition, a cost and laws.
#pragma once

#include "logic/tal/formula_reader.hpp"
#include "logic/theory.hpp"

namespace hence {

void read_action(const SExpr& form, FormulaReader& formulas, const Vocabulary& vocabulary, Theory& theory);

}  // namespace hence
