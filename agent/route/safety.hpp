// When each cell is safe for one creature.
#pragma once

#include "agent/route/grid.hpp"

namespace hence::route {

// From `from` up to and not including `to`.
struct SafeInterval {
    double from, to;
};

class Safety {
public:
    static constexpr std::int64_t max_period = 1'000'000;

    // Throws LimitReached if the grid's periods together repeat only after more than `max_period`.
    Safety(const Grid& grid, const Creature& creature);

    // The cell's first safe interval that has not ended by `time`, cut to start no earlier.
    std::optional<SafeInterval> next(Grid::Index cell, double time) const {
        const Terrain& terrain = grid_.terrain(cell);
        return terrain.schedules.empty() ? SafeInterval{time, forever} : scheduled(terrain, time);
    }

    // From `settled` on, everything repeats with `period`.
    double settled() const { return settled_; }
    double period() const { return period_; }

private:
    // A truth, and a later time up to which it lasts.
    struct Spell {
        bool holds;
        double until;
    };
    std::optional<SafeInterval> scheduled(const Terrain& terrain, double time) const;
    Spell is_safe(const Terrain& terrain, double time) const;
    Spell threatens(std::uint32_t hazard, double time) const;

    const Grid& grid_;
    const Creature& creature_;
    std::vector<std::vector<double>> crossings_;  // for each schedule, in order
    double settled_ = 0, period_ = 1;
};

}  // namespace hence::route
