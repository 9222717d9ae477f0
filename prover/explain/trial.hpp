// Asks the planner itself, with little work, whether some conditions can be had together.
#pragma once

#include <optional>

#include "prover/advice.hpp"
#include "prover/kernel/query.hpp"

namespace hence::explain {

// A budget whose work counts against another, and which throws LimitReached once it has spent its share.
class Ration {
public:
    Ration(Budget& whole, std::uint64_t share);
    Ration(const Ration&) = delete;
    Ration& operator=(const Ration&) = delete;

    Budget budget;
};

// The conditions are about t-end. What is `found` has been proved, and is given in the query's terms, with
// no steps if it branches.
Guidance try_for(Query& query, std::span<const Term> conditions, std::uint64_t work);

// One of the conditions that has no plan even alone, if halving them finds one, or null. It counts on such a lack being
// quicker to show than a plan is to find.
Term lone_obstacle(Query& query, std::span<const Term> conditions, std::uint64_t work);

}  // namespace hence::explain
