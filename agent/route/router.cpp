#include "agent/route/router.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "agent/route/safety.hpp"
#include "logic/containers.hpp"

namespace hence::route {
namespace {

using Index = Grid::Index;
constexpr std::uint32_t no_node = ~std::uint32_t{0};

int sign(int number) { return (number > 0) - (number < 0); }

// A cell during one of its safe intervals.
struct Node {
    Cell cell;
    double arrival, until;
    std::uint32_t parent;
    std::int8_t across, down;  // the direction of the last step
    bool expanded;
};

struct Waiting {
    double estimate;
    std::uint32_t node;
    friend bool operator<(const Waiting& a, const Waiting& b) { return a.estimate > b.estimate; }
};

}  // namespace

bool is_destination(const Grid& grid, const Destination& destination, Cell cell) {
    if (const Cell* goal = std::get_if<Cell>(&destination)) return cell == *goal;
    const std::vector<std::string>& marks = grid.terrain(grid.index(cell)).marks;
    return std::get<Condition>(destination).holds([&](const std::string& name) {
        return static_cast<double>(std::ranges::count(marks, name));
    });
}

bool can_step(const Grid& grid, Cell from, Cell to) {
    if (!grid.is_floor(grid.index(to))) return false;
    if (from.x == to.x || from.y == to.y) return true;
    return grid.diagonal() != forever && grid.is_floor(grid.index({from.x, to.y})) &&
           grid.is_floor(grid.index({to.x, from.y}));
}

double step_time(const Grid& grid, const Creature& creature, Cell from, Cell to) {
    return (from.x != to.x && from.y != to.y ? grid.diagonal() : 1) * grid.terrain(grid.index(to)).cost /
           creature.speed;
}

double least_time(const Grid& grid, const Creature& creature, Cell from, Cell to) {
    return open_length(grid, from, to) * grid.least_cost() / creature.speed;
}

struct Router::Memory {
    std::vector<Node> nodes;
    std::vector<Waiting> open;
    // Most intervals never end, and those are found by cell. An entry is stale unless its node points back.
    std::vector<std::uint32_t> endless;
    Map<std::pair<Index, double>, std::uint32_t> bounded;
    Map<std::pair<Index, double>, double> most_slack;
};

class Router::Search {
public:
    Search(Memory& memory, const Grid& grid, const Creature& creature, const Cell* goal, Budget& budget)
        : memory_(memory), grid_(grid), creature_(creature), goal_(goal), budget_(budget), safety_(grid, creature) {
        memory.nodes.clear();
        memory.open.clear();
        memory.endless.resize(grid.size());
        memory.bounded.clear();
        memory.most_slack.clear();
    }

    // Shows `is_last` each cell where the creature can stop, in order of arrival, and gives the route to the one that
    // it accepts.
    template <class IsLast>
    std::optional<Route> run(Stop start, const IsLast& is_last) {
        const std::optional<SafeInterval> here = safety_.next(grid_.index(start.cell), start.arrival);
        reach({start.cell, start.arrival, here && here->from == start.arrival ? here->to : start.arrival, no_node});
        // A creature may find that a wall has risen under it, and there are no jumps from a wall.
        const bool jumps = goal_ && grid_.is_uniform() && grid_.is_floor(grid_.index(start.cell));
        while (!memory_.open.empty()) {
            std::pop_heap(memory_.open.begin(), memory_.open.end());
            current_ = memory_.open.back().node;
            memory_.open.pop_back();
            if (std::exchange(memory_.nodes[current_].expanded, true)) continue;
            budget_.spend(8);
            const Node node = memory_.nodes[current_];
            if (node.arrival < node.until && is_last(Stop{node.cell, node.arrival})) return trace();
            if (jumps) {
                jump_on(node);
            } else if (!repeats(node)) {
                step_on(node);
            }
        }
        return std::nullopt;
    }

private:
    void reach(const Node& node) {
        const Index cell = grid_.index(node.cell);
        std::vector<Node>& nodes = memory_.nodes;
        std::uint32_t& id = node.until == forever
                                ? memory_.endless[cell]
                                : memory_.bounded.try_emplace({cell, node.until}, no_node).first->second;
        if (id >= nodes.size() || nodes[id].cell != node.cell || nodes[id].until != node.until) {
            id = static_cast<std::uint32_t>(nodes.size());
            nodes.push_back(node);
        } else if (!nodes[id].expanded && node.arrival < nodes[id].arrival) {
            nodes[id] = node;
        } else {
            return;
        }
        memory_.open.push_back({node.arrival + (goal_ ? least_time(grid_, creature_, node.cell, *goal_) : 0), id});
        std::push_heap(memory_.open.begin(), memory_.open.end());
    }

    // Whether the same interval was reached, some whole periods ago, with as much time to spare. This ends the search.
    bool repeats(const Node& node) {
        if (node.until == forever || node.arrival < safety_.settled()) return false;
        constexpr double grain = 1e-6;
        const double phase = std::round(std::fmod(node.until, safety_.period()) / grain),
                     slack = node.until - node.arrival;
        const auto [entry, is_new] = memory_.most_slack.try_emplace({grid_.index(node.cell), phase}, slack);
        if (!is_new && slack <= entry->second + grain) return true;
        entry->second = slack;
        return false;
    }

    void step_on(const Node& node) {
        for (const auto& [across, down] : directions) {
            const Cell next{node.cell.x + across, node.cell.y + down};
            if (!can_step(grid_, node.cell, next)) continue;
            const double earliest = node.arrival + step_time(grid_, creature_, node.cell, next);
            const double horizon = std::max(earliest, safety_.settled()) + safety_.period();
            const double latest = node.until == node.arrival ? earliest : std::min(node.until, horizon);
            for (double time = earliest; time <= latest;) {
                budget_.spend();
                const std::optional<SafeInterval> safe = safety_.next(grid_.index(next), time);
                if (!safe || safe->from > latest) break;
                reach({next, safe->from, safe->to, current_});
                time = safe->to;
            }
        }
    }

    // On a uniform grid, some shortest path goes diagonally first and turns only at the corners of walls.
    void jump_on(const Node& node) {
        const Index here = grid_.index(node.cell);
        const Index behind = here - node.across - node.down * grid_.stride();
        for (const auto& [across, down] : directions) {
            const int ahead = across * node.across + down * node.down;
            const int side_across = node.across == 0 ? across : 0, side_down = node.down == 0 ? down : 0;
            const bool is_forced = !grid_.is_floor(behind + side_across + side_down * grid_.stride());
            const bool is_straight_on = across == node.across && down == node.down;
            if (node.parent != no_node && (ahead < 0 || !(is_straight_on || is_forced))) continue;
            if (across == 0 || down == 0) {
                jump_straight(node.cell, node.arrival, across, down);
                continue;
            }
            double time = node.arrival;
            for (Cell cell = node.cell; can_step(grid_, cell, {cell.x + across, cell.y + down});) {
                cell = {cell.x + across, cell.y + down};
                time += grid_.diagonal() / creature_.speed;
                if (cell == *goal_) reach({cell, time, forever, current_});
                jump_straight(cell, time, across, 0);
                jump_straight(cell, time, 0, down);
            }
        }
    }

    void jump_straight(Cell from, double time, int across, int down) {
        int distance = grid_.jump(grid_.index(from), across != 0 ? (1 - across) / 2 : 2 + (1 - down) / 2);
        if (across != 0 ? from.y == goal_->y : from.x == goal_->x) {
            const int to_goal = (goal_->x - from.x) * across + (goal_->y - from.y) * down;
            if (to_goal > 0 && to_goal <= std::abs(distance)) distance = to_goal;
        }
        if (distance <= 0) return;
        reach({{from.x + distance * across, from.y + distance * down},
               time + distance / creature_.speed,
               forever,
               current_,
               static_cast<std::int8_t>(across),
               static_cast<std::int8_t>(down)});
    }

    Route trace() const {
        std::vector<const Node*> turns;
        for (std::uint32_t id = current_; id != no_node; id = memory_.nodes[id].parent)
            turns.push_back(&memory_.nodes[id]);
        Route route{{turns.back()->cell, turns.back()->arrival}};
        for (auto turn = turns.rbegin() + 1; turn != turns.rend(); ++turn) {
            for (Cell at = route.back().cell; at != (*turn)->cell; at = route.back().cell) {
                const Cell next{at.x + sign((*turn)->cell.x - at.x), at.y + sign((*turn)->cell.y - at.y)};
                route.push_back({next, route.back().arrival + step_time(grid_, creature_, at, next)});
            }
            route.back().arrival = (*turn)->arrival;
        }
        return route;
    }

    static constexpr std::array<std::pair<int, int>, 8> directions{
        {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};

    Memory& memory_;
    const Grid& grid_;
    const Creature& creature_;
    const Cell* goal_;  // null if the search is to spread evenly
    Budget& budget_;
    Safety safety_;
    std::uint32_t current_ = no_node;
};

Router::Router() : memory_(std::make_unique<Memory>()) {}
Router::~Router() = default;

std::optional<Route> Router::find(const Grid& grid, const Creature& creature, Stop start,
                                  const Destination& destination, Budget& budget) {
    const Cell* goal = std::get_if<Cell>(&destination);
    if (!grid.contains(start.cell) || (goal && (!grid.contains(*goal) || !grid.is_floor(grid.index(*goal)))))
        return std::nullopt;
    const auto arrives = [&](Stop stop) { return is_destination(grid, destination, stop.cell); };
    return Search(*memory_, grid, creature, goal, budget).run(start, arrives);
}

std::vector<double> Router::arrivals(const Grid& grid, const Creature& creature, Stop start,
                                     std::span<const Cell> cells, Budget& budget) {
    std::vector<double> times(cells.size(), forever);
    if (grid.is_uniform()) {
        // Jumping to each is quicker than spreading out to all.
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (const std::optional<Route> route = find(grid, creature, start, cells[i], budget))
                times[i] = route->back().arrival;
        }
        return times;
    }
    Map<Index, SmallVector<std::size_t, 1>> unreached;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (grid.contains(cells[i]) && grid.is_floor(grid.index(cells[i])))
            unreached[grid.index(cells[i])].push_back(i);
    }
    const auto completes = [&](Stop stop) {
        if (const auto found = unreached.find(grid.index(stop.cell)); found != unreached.end()) {
            for (const std::size_t i : found->second) times[i] = stop.arrival;
            unreached.erase(found);
        }
        return unreached.empty();
    };
    if (grid.contains(start.cell)) Search(*memory_, grid, creature, nullptr, budget).run(start, completes);
    return times;
}

}  // namespace hence::route
