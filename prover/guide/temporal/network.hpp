// Difference constraints between points in time, with their earliest solution kept up to date. Constraints are added
// one at a time and taken back in the reverse order.
#pragma once

#include <cstdint>
#include <vector>

#include "logic/budget.hpp"
#include "logic/containers.hpp"
#include "logic/rational.hpp"

namespace hence::guide::temporal {

enum class Point : std::uint32_t { origin };  // the origin is at time 0, and stays there

class Network {
public:
    struct Mark {
        std::size_t points, edges, delays;
    };

    explicit Network(Budget& budget) : budget_(budget), points_(1) {}

    Point add_point(const Rational& earliest);
    const Rational& time(Point point) const { return points_[index(point)].time; }

    // Demands that `to` is at least `gap` after `from`. After a failure, only `undo` may be called.
    bool require(Point from, Point to, const Rational& gap);

    Mark mark() const { return {points_.size(), edges_.size(), delays_.size()}; }
    void undo(const Mark& mark);

private:
    static constexpr std::uint32_t no_edge = UINT32_MAX;
    struct Node {
        Rational time;
        std::uint32_t last_edge = no_edge;
    };
    struct Edge {
        Point from, to;
        std::uint32_t previous;  // from the same point
        Rational gap;
    };
    struct Delay {
        Point point;
        Rational was;
    };

    Budget& budget_;
    std::vector<Node> points_;
    std::vector<Edge> edges_;
    std::vector<Delay> delays_;  // both the trail for `undo` and the queue of points to propagate from
};

}  // namespace hence::guide::temporal
