// Lengths of shortest routes on a uniform grid, for when there are many questions and the map stays as it is.
//
// Some shortest route turns only at the convex corners of walls, so the search is over a graph of those: Uras, Koenig
// and Hernández's simple subgoal graph. Distances to a few landmarks steer it, by the triangle inequality.
#pragma once

#include "agent/route/grid.hpp"
#include "logic/budget.hpp"

namespace hence::route {

class CornerGraph {
public:
    // The grid must be uniform, and must not change while this lives.
    CornerGraph(const Grid& grid, Budget& budget);

    // `forever` if there is no route.
    double length(Cell from, Cell to);

private:
    using Index = Grid::Index;
    using Corner = std::int32_t;
    static constexpr Corner no_corner = -1;
    static constexpr std::size_t most_landmarks = 16;
    using Bearings = std::array<double, most_landmarks>;  // 0 for a landmark that cannot be reached

    struct Link {
        Corner corner;
        double length;
    };
    struct Visit {
        double distance = 0, estimate = 0;
        double last_leg = forever;  // to the goal, if that is in plain view
        std::uint32_t search = 0;   // the rest is stale unless this is the present one
    };
    struct Candidate {
        double key;
        Corner corner;
        friend bool operator<(const Candidate& a, const Candidate& b) { return a.key > b.key; }
    };

    void measure_runs();
    void link(Index from, std::vector<Link>& links) const;
    void sweep(Index from, int across, int down, std::vector<Link>& links) const;
    bool is_in_view(Cell from, Cell to) const;
    void add_landmark(Corner near);
    template <class Estimate>
    double search(std::span<const Link> starts, const Estimate& estimate);

    const Grid& grid_;
    Budget& budget_;
    const std::array<Index, 4> steps_;                // east, west, south and north
    std::array<std::vector<std::uint16_t>, 4> runs_;  // how many of each lead to a wall or a corner
    std::vector<Corner> corner_at_;
    std::vector<Cell> cells_;
    std::vector<Link> links_;
    std::vector<std::size_t> first_link_;

    std::vector<Bearings> bearings_;
    std::vector<double> to_nearest_landmark_;
    std::size_t landmarks_ = 0, expanded_ = 0;  // the second counts from the last landmark

    std::vector<Visit> visits_;
    std::vector<Candidate> open_;
    std::vector<Link> first_legs_, last_legs_;
    std::uint32_t searches_ = 0;
};

}  // namespace hence::route
