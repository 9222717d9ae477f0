#include "agent/route/corners.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "agent/route/router.hpp"

namespace hence::route {

CornerGraph::CornerGraph(const Grid& grid, Budget& budget)
    : grid_(grid), budget_(budget), steps_{1, -1, grid.stride(), -grid.stride()}, corner_at_(grid.size(), no_corner) {
    const Index down = grid.stride();
    for (Index here = down + 1; here < grid.size() - down - 1; ++here) {
        const auto rounds = [&](Index a, Index b) {
            return !grid.is_floor(here + a + b) && grid.is_floor(here + a) && grid.is_floor(here + b);
        };
        if (!grid.is_floor(here) || !(rounds(1, down) || rounds(1, -down) || rounds(-1, down) || rounds(-1, -down)))
            continue;
        corner_at_[here] = static_cast<Corner>(cells_.size());
        cells_.push_back(grid.cell(here));
    }
    measure_runs();
    first_link_.push_back(0);
    for (const Cell cell : cells_) {
        link(grid.index(cell), links_);
        budget.spend(links_.size() - first_link_.back() + 1);
        first_link_.push_back(links_.size());
    }
    bearings_.resize(cells_.size());
    to_nearest_landmark_.resize(cells_.size(), forever);
    visits_.resize(cells_.size());
}

void CornerGraph::measure_runs() {
    const Index first = grid_.stride(), count = grid_.size() - 2 * first;
    std::vector<std::uint8_t> is_clear(grid_.size());
    for (Index here = first; here < first + count; ++here)
        is_clear[here] = grid_.is_floor(here) && corner_at_[here] == no_corner;
    for (std::size_t way = 0; way < runs_.size(); ++way) {
        std::vector<std::uint16_t>& runs = runs_[way];
        runs.resize(grid_.size());
        const Index step = steps_[way], back = step > 0 ? -1 : 1;
        for (Index here = step > 0 ? first + count - 1 : first, left = count; left > 0; here += back, --left)
            runs[here] = static_cast<std::uint16_t>(is_clear[here + step] != 0 ? runs[here + step] + 1 : 1);
    }
}

// Appends the corners in plain view: those to which no route as short as on an empty map meets a wall or another
// corner.
void CornerGraph::link(Index from, std::vector<Link>& links) const {
    for (std::size_t way = 0; way < steps_.size(); ++way) {
        const int run = runs_[way][from];
        if (const Corner corner = corner_at_[from + run * steps_[way]]; corner != no_corner)
            links.push_back({corner, static_cast<double>(run)});
    }
    for (const int across : {0, 1}) {
        for (const int down : {2, 3}) sweep(from, across, down, links);
    }
}

// Goes along a diagonal, and looks out from it both ways. Whatever ends one look hides all that lies beyond from the
// next.
void CornerGraph::sweep(Index from, int across, int down, std::vector<Link>& links) const {
    std::array<std::pair<int, int>, 2> looks{{{across, runs_[across][from]}, {down, runs_[down][from]}}};
    for (double length = grid_.diagonal();; length += grid_.diagonal()) {
        if (!grid_.is_floor(from + steps_[across]) || !grid_.is_floor(from + steps_[down])) return;
        from += steps_[across] + steps_[down];
        if (!grid_.is_floor(from)) return;
        if (corner_at_[from] != no_corner) return links.push_back({corner_at_[from], length});
        for (auto& [way, limit] : looks) {
            const int run = runs_[way][from];
            if (run >= limit) continue;
            limit = run;
            if (const Corner corner = corner_at_[from + run * steps_[way]]; corner != no_corner)
                links.push_back({corner, length + run});
        }
    }
}

bool CornerGraph::is_in_view(Cell from, Cell to) const {
    while (from != to) {
        const Cell next{from.x + std::clamp(to.x - from.x, -1, 1), from.y + std::clamp(to.y - from.y, -1, 1)};
        if (!can_step(grid_, std::exchange(from, next), next)) return false;
    }
    return true;
}

// A*, which ends at the best of the last legs. With none, it leaves the distance of every corner that it can reach.
template <class Estimate>
double CornerGraph::search(std::span<const Link> starts, const Estimate& estimate) {
    // Breaks ties towards the goal, and is too little to show in a length.
    constexpr double lean = 1 + 1e-12, rounding = 1e-9;
    ++searches_;
    open_.clear();
    const auto reach = [&](Corner corner, double distance) {
        Visit& visit = visits_[corner];
        if (std::exchange(visit.search, searches_) != searches_) {
            visit.estimate = estimate(corner) * lean;
        } else if (distance >= visit.distance - rounding) {
            return;
        }
        visit.distance = distance;
        open_.push_back({distance + visit.estimate, corner});
        std::push_heap(open_.begin(), open_.end());
    };
    for (const auto& [corner, length] : starts) reach(corner, length);
    double best = forever;
    while (!open_.empty() && open_.front().key < best) {
        std::pop_heap(open_.begin(), open_.end());
        const auto [key, corner] = open_.back();
        open_.pop_back();
        const Visit visit = visits_[corner];
        if (key > visit.distance + visit.estimate) continue;
        budget_.spend(4);
        ++expanded_;
        best = std::min(best, visit.distance + visit.last_leg);
        for (std::size_t i = first_link_[corner]; i < first_link_[corner + 1]; ++i)
            reach(links_[i].corner, visit.distance + links_[i].length);
    }
    return best;
}

// As far from the others as can be, unless none can be reached from where it is needed.
void CornerGraph::add_landmark(Corner near) {
    Link landmark{near, 0};
    for (Corner corner = 0; to_nearest_landmark_[near] != forever && corner < std::ssize(cells_); ++corner) {
        const double distance = to_nearest_landmark_[corner];
        if (distance != forever && distance > to_nearest_landmark_[landmark.corner]) landmark.corner = corner;
    }
    search({&landmark, 1}, [](Corner) { return 0.0; });
    for (std::size_t corner = 0; corner < cells_.size(); ++corner) {
        if (visits_[corner].search != searches_) continue;
        bearings_[corner][landmarks_] = visits_[corner].distance;
        to_nearest_landmark_[corner] = std::min(to_nearest_landmark_[corner], visits_[corner].distance);
    }
    ++landmarks_;
    expanded_ = 0;
}

double CornerGraph::length(Cell from, Cell to) {
    if (!grid_.is_floor(grid_.index(from)) || !grid_.is_floor(grid_.index(to))) return forever;
    if (is_in_view(from, to)) return open_length(grid_, from, to);
    for (const auto& [cell, legs] : {std::pair(from, &first_legs_), std::pair(to, &last_legs_)}) {
        legs->clear();
        const Corner corner = corner_at_[grid_.index(cell)];
        if (corner == no_corner) {
            link(grid_.index(cell), *legs);
        } else {
            legs->push_back({corner, 0});
        }
        if (legs->empty()) return forever;
    }
    // A landmark costs one search of the whole graph, so one is added whenever the questions have cost as much.
    if (landmarks_ < most_landmarks && expanded_ > cells_.size()) add_landmark(last_legs_.front().corner);
    Bearings goal{};
    std::fill_n(goal.begin(), landmarks_, forever);
    for (const auto& [corner, length] : last_legs_) {
        visits_[corner].last_leg = length;
        for (std::size_t i = 0; i < landmarks_; ++i) goal[i] = std::min(goal[i], bearings_[corner][i] + length);
    }
    const double best = search(first_legs_, [&](Corner corner) {
        // Four running maxima, so that no comparison waits for the one before.
        std::array<double, 4> bounds{open_length(grid_, cells_[corner], to)};
        const Bearings& own = bearings_[corner];
        for (std::size_t i = 0; i < landmarks_; i += bounds.size()) {
            for (std::size_t j = 0; j < bounds.size(); ++j)
                bounds[j] = std::max(bounds[j], std::abs(own[i + j] - goal[i + j]));
        }
        return std::max(std::max(bounds[0], bounds[1]), std::max(bounds[2], bounds[3]));
    });
    for (const Link& leg : last_legs_) visits_[leg.corner].last_leg = forever;
    return best;
}

}  // namespace hence::route
