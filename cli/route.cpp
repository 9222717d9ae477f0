#include <fmt/core.h>

#include "agent/route/corners.hpp"
#include "agent/route/picture.hpp"
#include "agent/route/reader.hpp"
#include "cli/command.hpp"
#include "cli/files.hpp"

namespace hence::cli {
namespace {

struct RouteArguments {
    std::vector<std::string> files;
    std::optional<std::string> scenario, from, to;
    std::string creature, format = "text";
    double time = 0, time_limit = 300;
};

Source source_of(const std::string& path) {
    Text text = read_file(path);
    return {std::move(text.name), std::move(text.contents)};
}

Exit run_route(const RouteArguments& arguments) {
    if (arguments.scenario ? arguments.from || arguments.to : !arguments.from || !arguments.to) {
        throw InputError({}, "give either --scen, or both --from and --to");
    }
    Budget budget;
    budget.deadline =
        Budget::Clock::now() + std::chrono::milliseconds(static_cast<std::int64_t>(1000 * arguments.time_limit));
    route::Grid grid = route::read_map(source_of(arguments.files[0]));
    for (const std::string& overlay : std::span(arguments.files).subspan(1))
        route::apply_overlay(grid, source_of(overlay));
    const route::Creature creature = route::read_creature(grid, Source("--creature", arguments.creature));
    route::Router router;
    const auto find = [&](route::Cell start, const route::Destination& destination) {
        const bool can_stand = grid.is_floor(grid.index(start));
        return can_stand ? router.find(grid, creature, {start, arguments.time}, destination, budget) : std::nullopt;
    };
    if (arguments.scenario) {
        const auto queries = route::read_scenario(grid, source_of(*arguments.scenario));
        std::optional<route::CornerGraph> corners;
        if (grid.is_uniform()) corners.emplace(grid, budget);
        for (const auto& [start, goal] : queries) {
            const std::optional<route::Route> found = corners ? std::nullopt : find(start, goal);
            const double time = corners ? corners->length(start, goal) / creature.speed
                                : found ? found->back().arrival - arguments.time
                                        : route::forever;
            print_out(time == route::forever ? "inf\n" : route::format_time(time) + "\n");
        }
        return Exit::proved;
    }
    const route::Cell start = route::read_cell(grid, Source("--from", *arguments.from));
    const std::optional<route::Route> found = find(start, route::read_destination(grid, Source("--to", *arguments.to)));
    print_out(!found                      ? "no route\n"
              : arguments.format == "svg" ? route::render_svg(grid, creature, *found)
                                          : route::render_text(grid, creature, *found));
    return found ? Exit::proved : Exit::refuted;
}

}  // namespace

Command route_command() {
    const auto arguments = std::make_shared<RouteArguments>();
    return {
        "route",
        "Find the earliest arrival on a grid map",
        {
            {"FILE", &arguments->files, "A Moving AI map, and then any overlays", {}, true},
            {"--scen", &arguments->scenario, "A Moving AI scenario: print one length a line"},
            {"--from", &arguments->from, "\"X Y\" or the name of a place"},
            {"--to", &arguments->to, "The same, or a condition such as \"(not (oil))\""},
            {"--creature", &arguments->creature, "A creature of the overlay, or traits such as \"(flying) (speed 2)\""},
            {"--time", &arguments->time, "When the walk starts"},
            {"--format", &arguments->format, "How to draw the route", {"text", "svg"}},
            {"--time-limit", &arguments->time_limit, "Give up after this many seconds"},
        },
        [arguments] { return run_route(*arguments); }};
}

}  // namespace hence::cli
