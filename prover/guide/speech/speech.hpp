// Plans in which it matters what other agents know.
#pragma once

#include <functional>
#include <optional>

#include "prover/advice.hpp"
#include "prover/kernel/query.hpp"

namespace hence::guide::speech {

// If a condition or the goal speaks of what others know, gives `search` a theory that says the same with ordinary
// fluents (see Topics), and puts its answer in the terms of this one.
std::optional<Guidance> advise(Query& query, const std::function<Guidance(Query&)>& search);

}  // namespace hence::guide::speech
