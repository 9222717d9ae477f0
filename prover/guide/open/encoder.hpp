// Writes a network as the guide's ground task.
#pragma once

#include "prover/guide/open/model.hpp"
#include "prover/guide/task.hpp"

namespace hence::guide::open {

// Numbers for the unknowns that quantities depend on.
using World = Map<Term, Rational>;

// Each operator's name is the number of its step. The task has a copy of each quantity for each of the worlds, and
// its comparisons must hold in all. Null if rules depend on their own negation.
std::optional<Task> encode(Model& model, const Network& network, std::span<const World> worlds);

inline std::size_t step_number(Term name) { return static_cast<std::size_t>(*name.number().to_integer()); }

// Gives a step whose writes all depend on one fluent a copy for each of its values, which the searches do better on.
void split_by_cases(Network& network);

}  // namespace hence::guide::open
