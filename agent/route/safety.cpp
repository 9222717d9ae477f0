#include "agent/route/safety.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "logic/budget.hpp"

namespace hence::route {
namespace {

// Whether the time is inside the window, and when that next changes.
std::pair<bool, double> within(const Window& window, double time) {
    if (time < window.from) return {false, window.from};
    if (window.period == 0) return time < window.to ? std::pair(true, window.to) : std::pair(false, forever);
    const auto period = static_cast<double>(window.period);
    double shift = std::floor((time - window.from) / period) * period;
    // The division may round a time that is just on the edge down.
    if (time >= window.from + (shift + period)) shift += period;
    return time < window.to + shift ? std::pair(true, window.to + shift)
                                    : std::pair(false, window.from + (shift + period));
}

}  // namespace

Safety::Safety(const Grid& grid, const Creature& creature) : grid_(grid), creature_(creature) {
    std::int64_t period = 1;
    for (const Schedule& schedule : grid.schedules()) {
        std::vector<double>& crossings = crossings_.emplace_back();
        schedule.condition.gather_crossings(creature, crossings);
        std::ranges::sort(crossings);
        const Window& window = schedule.window;
        settled_ = std::max(
            {settled_, window.to == forever ? window.from : window.to, crossings.empty() ? 0 : crossings.back()});
        period = std::lcm(period, std::max<std::int64_t>(window.period, 1));
        if (period > max_period)
            throw LimitReached(fmt::format("the map's periods repeat only after more than {}", max_period));
    }
    period_ = static_cast<double>(period);
}

Safety::Spell Safety::threatens(std::uint32_t hazard, double time) const {
    const Schedule& schedule = grid_.schedules()[hazard];
    if (std::ranges::contains(creature_.ignores, schedule.name)) return {false, forever};
    const auto crossing = std::ranges::upper_bound(crossings_[hazard], time);
    const double until = crossing == crossings_[hazard].end() ? forever : *crossing;
    // The condition is the same all the way to the next crossing, and is safest to read away from both ends.
    const double sample = until == forever ? time + 1 : (time + until) / 2;
    const bool applies = schedule.condition.holds([&](const std::string& name) {
        const auto trait = creature_.traits.find(name);
        return trait == creature_.traits.end() ? 0 : trait->second.at(sample);
    });
    if (!applies) return {false, until};
    const auto [is_on, switches] = within(schedule.window, time);
    return {is_on, std::min(until, switches)};
}

Safety::Spell Safety::is_safe(const Terrain& terrain, double time) const {
    bool has_opening = false, is_open = false, is_threatened = false;
    double until = forever;
    for (const std::uint32_t id : terrain.schedules) {
        if (grid_.schedules()[id].is_opening) {
            const auto [inside, switches] = within(grid_.schedules()[id].window, time);
            has_opening = true;
            is_open = is_open || inside;
            until = std::min(until, switches);
        } else {
            const Spell threat = threatens(id, time);
            is_threatened = is_threatened || threat.holds;
            until = std::min(until, threat.until);
        }
    }
    return {!is_threatened && is_open == has_opening, until};
}

std::optional<SafeInterval> Safety::scheduled(const Terrain& terrain, double time) const {
    // What lasts a whole period, once things have settled, lasts for ever.
    const auto end_of = [&](bool safe, double from) {
        const double horizon = std::max(from, settled_) + period_;
        while (from <= horizon) {
            const Spell spell = is_safe(terrain, from);
            if (spell.holds != safe) return from;
            from = spell.until;
        }
        return from != forever && is_safe(terrain, from).holds != safe ? from : forever;
    };
    const double from = end_of(false, time);
    return from == forever ? std::nullopt : std::optional(SafeInterval{from, end_of(true, from)});
}

}  // namespace hence::route
