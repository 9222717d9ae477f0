// A walk under way on a grid that may change. It searches again only after a change that touches it, and keeps a route
// that still works unless another is clearly better, so that a creature does not dither.
#pragma once

#include "agent/route/router.hpp"

namespace hence::route {

class Walk {
public:
    enum class Status { under_way, arrived, failed };

    // A new route replaces one that works only if it saves this share of the time that is left.
    double margin = 0.2;

    Walk(const Grid& grid, Creature creature, Stop start, Destination destination, Router& router, Budget& budget);

    // Moves the creature on to where it is at `time`, and then takes in what has changed on the grid.
    Status advance(double time, const Grid& grid, Router& router, Budget& budget);

    Cell position() const { return route_.front().cell; }
    // What is left of it, from the position.
    const Route& route() const { return route_; }
    bool has_failed() const { return failed_; }
    std::size_t searches() const { return searches_; }
    // How often its route stopped working.
    int detours() const { return detours_; }

private:
    bool is_touched(const Grid& grid, double time) const;
    bool still_works(const Grid& grid, double time) const;

    Creature creature_;
    Destination destination_;
    Route route_;
    bool failed_ = false;
    std::uint64_t version_;
    std::size_t searches_ = 1;
    int detours_ = 0;
};

}  // namespace hence::route
