// Spells out what a quantifier over sorts says about the initial state, so that it reads as if the author had listed
// it.
#pragma once

#include "logic/theory.hpp"

namespace hence {

// An `exists` becomes a disjunction. A `forall` becomes a conjunction if that only lists values and facts, or has such
// a disjunction in it. The theory must have its facts by now.
Term expand_sorts(Theory& theory, Term formula);

}  // namespace hence
