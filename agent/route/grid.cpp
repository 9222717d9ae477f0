#include "agent/route/grid.hpp"

#include <algorithm>

namespace hence::route {
namespace {

bool is_uneven(const Terrain& terrain) { return terrain.cost != 1 || !terrain.schedules.empty(); }

}  // namespace

Grid::Grid(std::span<const std::string_view> rows)
    : width_(static_cast<int>(rows[0].size())), height_(static_cast<int>(rows.size())), floor_(size()), jumps_(size()) {
    for (int y = 0; y < height_; ++y) {
        letters_ += rows[y];
        for (int x = 0; x < width_; ++x)
            floor_[index({x, y})] = rows[y][x] == '.' || rows[y][x] == 'G' || rows[y][x] == 'S';
    }
    refresh_jumps(whole());
}

void Grid::set_floor(std::span<const Box> boxes, bool is_floor) {
    // Each box has at least three rows and three columns swept, so for many it is quicker to sweep all once.
    const bool are_many = 3 * std::ssize(boxes) > std::min(width_, height_);
    for (const Box& box : boxes) {
        for (int y = box.first.y; y <= box.last.y; ++y) {
            for (int x = box.first.x; x <= box.last.x; ++x) floor_[index({x, y})] = is_floor;
        }
        if (!are_many) refresh_jumps(box);
        note_change(box);
    }
    if (are_many) refresh_jumps(whole());
}

void Grid::set_diagonal(double length) {
    diagonal_ = length;
    note_change(whole());
}

void Grid::refresh_jumps(Box box) {
    const Box rows{{0, std::max(box.first.y - 1, 0)}, {width_ - 1, std::min(box.last.y + 1, height_ - 1)}};
    const Box columns{{std::max(box.first.x - 1, 0), 0}, {std::min(box.last.x + 1, width_ - 1), height_ - 1}};
    sweep(rows, 1, stride(), 0);
    sweep(rows, -1, stride(), 1);
    sweep(columns, stride(), 1, 2);
    sweep(columns, -stride(), 1, 3);
}

// Fills in lines from their far ends, row by row for the cache's sake. A path may have to turn where a wall beside it
// has just ended.
void Grid::sweep(Box box, Index step, Index side, int direction) {
    const Index back = step > 0 ? -1 : 1, length = box.last.x - box.first.x + 1;
    Index row = index(step > 0 ? box.last : box.first);
    for (int y = box.first.y; y <= box.last.y; ++y, row += back * stride()) {
        for (Index here = row; here != row + back * length; here += back) {
            if (!is_floor(here)) continue;
            const Index next = here + step;
            const int beyond = jumps_[next][direction];
            const bool turns =
                (is_floor(next + side) && !is_floor(here + side)) || (is_floor(next - side) && !is_floor(here - side));
            const int distance = turns ? 1 : beyond + (beyond > 0 ? 1 : -1);
            jumps_[here][direction] = static_cast<std::int16_t>(is_floor(next) ? distance : 0);
        }
    }
}

void Grid::edit(Box box, const std::function<void(Terrain&)>& change) {
    terrain_of_.resize(size());
    std::map<std::uint32_t, std::uint32_t> becomes;
    std::optional<Box> changed;
    for (int y = box.first.y; y <= box.last.y; ++y) {
        for (int x = box.first.x; x <= box.last.x; ++x) {
            std::uint32_t& id = terrain_of_[index({x, y})];
            const auto [entry, is_new] = becomes.try_emplace(id);
            if (is_new) {
                Terrain edited = terrains_[id];
                change(edited);
                least_cost_ = std::min(least_cost_, edited.cost);
                entry->second = terrain_ids_.try_emplace(edited, terrains_.size()).first->second;
                if (entry->second == terrains_.size()) terrains_.push_back(std::move(edited));
            }
            if (entry->second == id) continue;
            uneven_cells_ += is_uneven(terrains_[entry->second]) - is_uneven(terrains_[id]);
            id = entry->second;
            if (!changed) changed = {{x, y}, {x, y}};
            changed = {{std::min(changed->first.x, x), changed->first.y}, {std::max(changed->last.x, x), y}};
        }
    }
    if (changed) note_change(*changed);
}

std::uint32_t Grid::add_schedule(Schedule schedule) {
    auto slot = std::ranges::find(schedules_, "", &Schedule::name);
    if (slot == schedules_.end()) slot = schedules_.emplace(slot);
    *slot = std::move(schedule);
    return static_cast<std::uint32_t>(slot - schedules_.begin());
}

void Grid::remove(const std::string& name) {
    edit(whole(), [&](Terrain& terrain) {
        std::erase(terrain.marks, name);
        std::erase_if(terrain.schedules, [&](std::uint32_t id) { return schedules_[id].name == name; });
    });
    for (Schedule& schedule : schedules_) {
        if (schedule.name == name) schedule = {};
    }
}

void Grid::note_change(Box box) {
    constexpr std::size_t remembered = 1024;
    ++version_;
    changes_.push_back(box);
    if (changes_.size() > remembered) changes_.pop_front();
}

std::optional<std::vector<Box>> Grid::changes_since(std::uint64_t version) const {
    if (version_ - version > changes_.size()) return std::nullopt;
    return std::vector(changes_.end() - static_cast<std::ptrdiff_t>(version_ - version), changes_.end());
}

}  // namespace hence::route
