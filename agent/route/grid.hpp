// A map: walls, terrain, and the times at which cells are unsafe. Routers on many threads may read one that is not
// being changed.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <deque>
#include <functional>
#include <numbers>
#include <optional>
#include <span>

#include "agent/route/creature.hpp"

namespace hence::route {

struct Cell {
    int x = 0, y = 0;  // from the top left corner
    friend bool operator==(Cell, Cell) = default;
};

struct Box {
    Cell first, last;  // both included
};

// From `from` up to and not including `to`, and again after each whole `period`, if there is one.
struct Window {
    double from = 0, to = forever;
    std::int64_t period = 0;
};

// An opening makes its cells safe only during the windows of their openings. A hazard makes its cells unsafe during
// its window, for a creature that meets its condition.
struct Schedule {
    std::string name;
    bool is_opening = false;
    Window window;
    Condition condition;
};

// All that is said of a cell beside being a wall. Cells that are alike share one.
struct Terrain {
    double cost = 1;
    std::vector<std::string> marks;
    std::vector<std::uint32_t> schedules;
    friend auto operator<=>(const Terrain&, const Terrain&) = default;
};

class Grid {
public:
    static constexpr int max_side = 8192;
    static constexpr std::string_view letters = ".GS@OTW";

    // Rows of Moving AI letters, all of one length. `.`, `G` and `S` are floor, and the rest are walls.
    explicit Grid(std::span<const std::string_view> rows);

    int width() const { return width_; }
    int height() const { return height_; }
    bool contains(Cell cell) const { return cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_; }

    // Cells are also numbered, with a border of walls all round, so that a neighbour is an offset away.
    using Index = std::int32_t;
    Index stride() const { return width_ + 2; }
    Index size() const { return stride() * (height_ + 2); }
    Index index(Cell cell) const { return (cell.y + 1) * stride() + cell.x + 1; }
    Cell cell(Index index) const { return {index % stride() - 1, index / stride() - 1}; }

    bool is_floor(Index index) const { return floor_[index] != 0; }
    char letter(Cell cell) const { return letters_[cell.y * width_ + cell.x]; }
    const Terrain& terrain(Index index) const { return terrains_[terrain_of_.empty() ? 0 : terrain_of_[index]]; }
    const std::vector<Schedule>& schedules() const { return schedules_; }
    double least_cost() const { return least_cost_; }
    // The length of a diagonal step, or `forever` if there are none.
    double diagonal() const { return diagonal_; }

    // Whether every floor cell is like every other at all times, and diagonal steps are of use, so that a search may
    // jump along straight lines.
    bool is_uniform() const { return uneven_cells_ == 0 && diagonal_ > 1 && diagonal_ < 2; }
    // Going east, west, south or north (0 to 3): the distance to the next cell where a path may have to turn, or if a
    // wall comes first, minus the distance to the last cell before it. It means nothing for a wall.
    int jump(Index index, int direction) const { return jumps_[index][direction]; }

    void set_floor(std::span<const Box> boxes, bool is_floor);
    void set_diagonal(double length);
    void edit(Box box, const std::function<void(Terrain&)>& change);
    std::uint32_t add_schedule(Schedule schedule);
    // Takes away every mark, opening and hazard of that name.
    void remove(const std::string& name);

    // Counts changes. What changed since a version is null once that is too long ago to remember.
    std::uint64_t version() const { return version_; }
    std::optional<std::vector<Box>> changes_since(std::uint64_t version) const;

    std::map<std::string, Cell> places;
    std::map<std::string, Creature> creatures;

private:
    Box whole() const { return {{0, 0}, {width_ - 1, height_ - 1}}; }
    void note_change(Box box);
    void refresh_jumps(Box box);
    void sweep(Box box, Index step, Index side, int direction);

    int width_, height_;
    std::string letters_;
    std::vector<std::uint8_t> floor_;
    std::vector<std::array<std::int16_t, 4>> jumps_;
    std::vector<std::uint32_t> terrain_of_;  // empty while all is plain
    std::vector<Terrain> terrains_{Terrain()};
    std::map<Terrain, std::uint32_t> terrain_ids_{{Terrain(), 0}};
    std::vector<Schedule> schedules_;  // one with no name is a free slot
    double least_cost_ = 1;
    double diagonal_ = std::numbers::sqrt2;
    std::size_t uneven_cells_ = 0;
    std::uint64_t version_ = 0;
    std::deque<Box> changes_;
};

}  // namespace hence::route
