// What an agent goes on knowing while nothing changes.
#pragma once

#include "logic/bindings.hpp"

namespace hence {

// The formula with `to` for `from`. Throws Rejected unless all that it says of `from` is who knows what about the
// fluents that are `kept`. Ignorance is not retained, since a step may end it.
Term retained(Terms& terms, Term formula, Term from, Term to, const TermList& kept, bool may_know = true);

}  // namespace hence
