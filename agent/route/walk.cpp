#include "agent/route/walk.hpp"

#include <algorithm>

#include "agent/route/safety.hpp"

namespace hence::route {

Walk::Walk(const Grid& grid, Creature creature, Stop start, Destination destination, Router& router, Budget& budget)
    : creature_(std::move(creature)), destination_(std::move(destination)), route_{start}, version_(grid.version()) {
    std::optional<Route> found = router.find(grid, creature_, start, destination_, budget);
    failed_ = !found;
    if (found) route_ = std::move(*found);
}

Walk::Status Walk::advance(double time, const Grid& grid, Router& router, Budget& budget) {
    const auto ahead = std::ranges::upper_bound(route_.begin() + 1, route_.end(), time, {}, &Stop::arrival);
    route_.erase(route_.begin(), ahead - 1);
    if (!failed_ && route_.size() > 1 && is_touched(grid, time)) {
        ++searches_;
        std::optional<Route> found = router.find(grid, creature_, {position(), time}, destination_, budget);
        const bool is_better = found && found->back().arrival - time < (route_.back().arrival - time) * (1 - margin);
        const bool is_blocked = !still_works(grid, time);
        detours_ += is_blocked ? 1 : 0;
        if (is_better || is_blocked) {
            failed_ = !found;
            route_ = found ? std::move(*found) : Route{route_.front()};
        }
    }
    version_ = grid.version();
    if (failed_) return Status::failed;
    return route_.size() == 1 ? Status::arrived : Status::under_way;
}

// A change touches the walk if it is on or beside the route, or near enough for a better route to pass through it.
bool Walk::is_touched(const Grid& grid, double time) const {
    const std::optional<std::vector<Box>> changes = grid.changes_since(version_);
    return !changes || std::ranges::any_of(*changes, [&](const Box& box) {
        const auto time_from = [&](Cell cell) {
            const Cell nearest{std::clamp(cell.x, box.first.x - 1, box.last.x + 1),
                               std::clamp(cell.y, box.first.y - 1, box.last.y + 1)};
            return least_time(grid, creature_, cell, nearest);
        };
        const Cell* goal = std::get_if<Cell>(&destination_);
        return time_from(position()) + (goal ? time_from(*goal) : 0) < (route_.back().arrival - time) * (1 - margin) ||
               std::ranges::any_of(route_, [&](const Stop& stop) { return time_from(stop.cell) == 0; });
    });
}

bool Walk::still_works(const Grid& grid, double time) const {
    constexpr double rounding = 1e-9;
    const Safety safety(grid, creature_);
    for (std::size_t i = 0; i < route_.size(); ++i) {
        const auto& [cell, arrival] = route_[i];
        const double from = std::max(arrival, time);
        const std::optional<SafeInterval> safe = safety.next(grid.index(cell), from);
        if (!safe || safe->from > from) return false;
        if (i + 1 == route_.size()) break;
        const Stop& next = route_[i + 1];
        if (safe->to < next.arrival || arrival + step_time(grid, creature_, cell, next.cell) > next.arrival + rounding)
            return false;
        if (!can_step(grid, cell, next.cell)) return false;
    }
    return is_destination(grid, destination_, route_.back().cell);
}

}  // namespace hence::route
