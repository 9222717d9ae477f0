#include "agent/route/creature.hpp"

#include <algorithm>

namespace hence::route {

double Quantity::at(double time) const {
    const double moved = value + rate * std::max(time - since, 0.0);
    if (bound == forever) return moved;
    return rate > 0 ? std::max(value, std::min(moved, bound)) : std::min(value, std::max(moved, bound));
}

void Condition::gather_crossings(const Creature& creature, std::vector<double>& times) const {
    for (const Condition& part : parts) part.gather_crossings(creature, times);
    const auto trait = creature.traits.find(name);
    if (trait == creature.traits.end() || trait->second.rate == 0) return;
    times.push_back(trait->second.since + (threshold - trait->second.value) / trait->second.rate);
}

}  // namespace hence::route
