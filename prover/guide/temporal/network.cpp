#include "prover/guide/temporal/network.hpp"

#include <utility>

namespace hence::guide::temporal {

Point Network::add_point(const Rational& earliest) {
    points_.push_back({earliest});
    return static_cast<Point>(points_.size() - 1);
}

// The network was consistent, so any cycle that gains time runs through the new edge, and comes round to delay `from`.
bool Network::require(Point from, Point to, const Rational& gap) {
    const auto id = static_cast<std::uint32_t>(edges_.size());
    edges_.push_back({from, to, std::exchange(points_[index(from)].last_edge, id), gap});
    const auto relax = [&](const Edge& edge) {
        budget_.spend(2);
        Rational earliest = time(edge.from) + edge.gap;
        if (earliest <= time(edge.to)) return true;
        delays_.push_back({edge.to, std::exchange(points_[index(edge.to)].time, std::move(earliest))});
        return edge.to != from && edge.to != Point::origin;
    };
    std::size_t next = delays_.size();
    if (!relax(edges_[id])) return false;
    for (; next < delays_.size(); ++next) {
        for (auto edge = points_[index(delays_[next].point)].last_edge; edge != no_edge; edge = edges_[edge].previous) {
            if (!relax(edges_[edge])) return false;
        }
    }
    return true;
}

void Network::undo(const Mark& mark) {
    for (; delays_.size() > mark.delays; delays_.pop_back()) {
        points_[index(delays_.back().point)].time = std::move(delays_.back().was);
    }
    for (; edges_.size() > mark.edges; edges_.pop_back()) {
        points_[index(edges_.back().from)].last_edge = edges_.back().previous;
    }
    points_.resize(mark.points);
}

}  // namespace hence::guide::temporal
