// Finds the earliest arrival, waiting where that is best: A* over cells and their safe intervals.
//
// A step takes its length times the cost of the cell entered, over the creature's speed. The creature is in a cell from
// the moment it arrives until it arrives in the next. It may not cut the corner of a wall.
#pragma once

#include <algorithm>
#include <memory>
#include <variant>

#include "agent/route/grid.hpp"
#include "logic/budget.hpp"

namespace hence::route {

struct Stop {
    Cell cell;
    double arrival;
};

// Every cell on the way, from the start.
using Route = std::vector<Stop>;

// A cell, or the nearest whose marks meet a condition.
using Destination = std::variant<Cell, Condition>;

bool is_destination(const Grid& grid, const Destination& destination, Cell cell);

// For neighbouring cells.
bool can_step(const Grid& grid, Cell from, Cell to);
double step_time(const Grid& grid, const Creature& creature, Cell from, Cell to);

// The length of a shortest route if there were no walls.
inline double open_length(const Grid& grid, Cell from, Cell to) {
    const int across = std::abs(to.x - from.x), down = std::abs(to.y - from.y);
    return std::abs(across - down) + std::min(across, down) * std::min(grid.diagonal(), 2.0);
}

// No route between the two takes less.
double least_time(const Grid& grid, const Creature& creature, Cell from, Cell to);

// Keeps its memory from one search to the next. One thread at a time may use it.
class Router {
public:
    Router();
    ~Router();

    // A creature whose start is unsafe may still step out of it, but not wait there.
    std::optional<Route> find(const Grid& grid, const Creature& creature, Stop start, const Destination& destination,
                              Budget& budget);
    // The earliest arrival at each of the cells, or `forever`.
    std::vector<double> arrivals(const Grid& grid, const Creature& creature, Stop start, std::span<const Cell> cells,
                                 Budget& budget);

private:
    class Search;
    struct Memory;
    std::unique_ptr<Memory> memory_;
};

}  // namespace hence::route
