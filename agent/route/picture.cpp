#include "agent/route/picture.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace hence::route {
namespace {

struct Wait {
    Cell cell;
    double until;
};

std::vector<Wait> waits_of(const Grid& grid, const Creature& creature, const Route& route) {
    constexpr double rounding = 1e-7;
    std::vector<Wait> waits;
    for (std::size_t i = 1; i < route.size(); ++i) {
        const double leaves = route[i].arrival - step_time(grid, creature, route[i - 1].cell, route[i].cell);
        if (leaves > route[i - 1].arrival + rounding) waits.push_back({route[i - 1].cell, leaves});
    }
    return waits;
}

char look_of(const Grid& grid, Cell cell) {
    const Terrain& terrain = grid.terrain(grid.index(cell));
    if (!grid.is_floor(grid.index(cell))) return '#';
    if (std::ranges::any_of(terrain.schedules, [&](std::uint32_t id) { return !grid.schedules()[id].is_opening; }))
        return '!';
    if (!terrain.schedules.empty()) return '=';
    return terrain.cost != 1 || !terrain.marks.empty() ? '~' : '.';
}

std::vector<std::string> looks_of(const Grid& grid) {
    std::vector<std::string> rows(grid.height());
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) rows[y] += look_of(grid, {x, y});
    }
    return rows;
}

}  // namespace

std::string format_time(double time) {
    std::string text = fmt::format("{:.6f}", time);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
    return text;
}

std::string render_text(const Grid& grid, const Creature& creature, const Route& route) {
    std::vector<std::string> rows = looks_of(grid);
    const auto draw = [&](Cell cell, char look) { rows[cell.y][cell.x] = look; };
    std::string text, notes;
    for (const Stop& stop : route) draw(stop.cell, '*');
    for (const auto& [cell, until] : waits_of(grid, creature, route)) {
        draw(cell, 'w');
        notes += fmt::format("wait at {} {} until {}\n", cell.x, cell.y, format_time(until));
    }
    draw(route.front().cell, 'A');
    draw(route.back().cell, 'B');
    for (const std::string& row : rows) text.append(row).append("\n");
    return text + notes +
           fmt::format("arrive at {} {} at {}\n", route.back().cell.x, route.back().cell.y,
                       format_time(route.back().arrival));
}

std::string render_svg(const Grid& grid, const Creature& creature, const Route& route) {
    const int side = std::max(grid.width(), grid.height()), scale = std::clamp(900 / side, 1, 40);
    const double pen = std::max(0.15, side / 400.0);
    std::string text = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{2}" height="{3}">)"
        "\n<title>Arrives at {4}</title>\n"
        R"(<rect width="{0}" height="{1}" fill="#f6f3ea"/>)"
        "\n",
        grid.width(), grid.height(), grid.width() * scale, grid.height() * scale, format_time(route.back().arrival));
    const std::vector<std::string> rows = looks_of(grid);
    for (const auto& [look, colour] :
         {std::pair('#', "#3d4451"), {'!', "#f0a8a0"}, {'=', "#9fd0e8"}, {'~', "#d8c690"}}) {
        text += fmt::format(R"(<path shape-rendering="crispEdges" fill="{}" d=")", colour);
        for (std::size_t y = 0; y < rows.size(); ++y) {
            for (std::size_t x = rows[y].find(look), end = 0; x != std::string::npos; x = rows[y].find(look, end)) {
                end = std::min(rows[y].find_first_not_of(look, x), rows[y].size());
                text += fmt::format("M{0} {1}h{2}v1h-{2}z", x, y, end - x);
            }
        }
        text += "\"/>\n";
    }
    text += fmt::format(R"(<polyline fill="none" stroke="#1f6feb" stroke-width="{}" stroke-linejoin="round" points=")",
                        pen);
    for (const Stop& stop : route) text += fmt::format("{}.5,{}.5 ", stop.cell.x, stop.cell.y);
    text += "\"/>\n";
    const auto dot = [&](Cell cell, std::string_view colour, std::string_view title) {
        text += fmt::format(R"(<circle cx="{}.5" cy="{}.5" r="{}" fill="{}"><title>{}</title></circle>)"
                            "\n",
                            cell.x, cell.y, 2 * pen, colour, title);
    };
    dot(route.front().cell, "#2da44e", "start");
    dot(route.back().cell, "#1f6feb", "destination");
    for (const auto& [cell, until] : waits_of(grid, creature, route))
        dot(cell, "#bf8700", "wait until " + format_time(until));
    return text + "</svg>\n";
}

}  // namespace hence::route
