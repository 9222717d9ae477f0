// What tasks with quantities add to the race of searches.
#pragma once

#include <vector>

#include "prover/guide/numeric/intervals.hpp"
#include "prover/guide/search/strategy.hpp"

namespace hence::guide::numeric {

// The entrant that is soonest done, and one whose plans are often shorter.
constexpr std::string_view hasty_entrant = "means-ends";
constexpr std::string_view thrifty_entrant = "subgoals";

// Adds searches that count how often an operator must be taken, ahead of the others where that is likely to matter, and
// one that may show there is no plan even though the states are endless. That one may leave its reason in the envelope.
// The problem must be its task's own.
void add_entrants(std::vector<Entrant>& entrants, Problem& problem, Envelope& envelope);

// Gives the last of those a little work by itself, for the sake of searches that would otherwise never end.
bool soon_refuted(Problem& problem, Envelope& envelope);

}  // namespace hence::guide::numeric
