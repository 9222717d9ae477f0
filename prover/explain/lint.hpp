// Likely mistakes in a theory that loads.
#pragma once

#include <string>
#include <vector>

#include "prover/kernel/query.hpp"

namespace hence::explain {

struct Finding {
    Position where;
    std::string message;
};

// Actions that can never happen, conditions that nothing provides, names that look misspelt, and variables that only an
// effect mentions, in the order of the sources.
std::vector<Finding> lint(Query& query);

}  // namespace hence::explain
