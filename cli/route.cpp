#include <cstdio>

#include "agent/route/corners.hpp"
#include "agent/route/picture.hpp"
#include "agent/route/reader.hpp"
#include "cli/files.hpp"
#include "cli/session.hpp"
#include "cli/signals.hpp"

namespace hence::cli {
namespace {

struct RouteArguments {
    std::vector<std::string> files;
    std::optional<std::string> scenario, from, to;
    std::string creature, format = "text";
    double time = 0, time_limit = 300;
};

// A map with its overlays, and who walks on it.
struct Ground {
    explicit Ground(const RouteArguments& arguments) : grid(route::read_map(read_source(arguments.files[0]))) {
        for (const std::string& overlay : std::span(arguments.files).subspan(1))
            route::apply_overlay(grid, read_source(overlay));
        creature = route::read_creature(grid, Source("--creature", arguments.creature));
    }

    std::optional<route::Route> find(route::Stop start, const route::Destination& destination, Budget& budget) {
        if (!grid.is_floor(grid.index(start.cell))) return std::nullopt;
        return router.find(grid, creature, start, destination, budget);
    }

    route::Grid grid;
    route::Creature creature;
    route::Router router;
};

Exit answer_scenario(const RouteArguments& arguments, Ground& ground, Budget& budget) {
    const auto queries = route::read_scenario(ground.grid, read_source(*arguments.scenario));
    std::optional<route::CornerGraph> corners;
    if (ground.grid.is_uniform()) corners.emplace(ground.grid, budget);
    const auto time_between = [&](route::Cell start, route::Cell goal) {
        if (corners) return corners->length(start, goal) / ground.creature.speed;
        const std::optional<route::Route> found = ground.find({start, arguments.time}, goal, budget);
        return found ? found->back().arrival - arguments.time : route::forever;
    };
    for (const auto& [start, goal] : queries) {
        const double time = time_between(start, goal);
        print_out(time == route::forever ? "inf\n" : route::format_time(time) + "\n");
    }
    return Exit::proved;
}

Exit draw_route(const RouteArguments& arguments, Ground& ground, Budget& budget) {
    const route::Cell start = route::read_cell(ground.grid, Source("--from", *arguments.from));
    const route::Destination destination = route::read_destination(ground.grid, Source("--to", *arguments.to));
    const std::optional<route::Route> found = ground.find({start, arguments.time}, destination, budget);
    const bool is_picture = arguments.format == "svg";
    if (!found) {
        std::fputs("no route\n", is_picture ? stderr : stdout);
        return Exit::refuted;
    }
    print_out((is_picture ? route::render_svg : route::render_text)(ground.grid, ground.creature, *found));
    return Exit::proved;
}

Exit run_route(const RouteArguments& arguments) {
    if (arguments.scenario ? arguments.from || arguments.to : !arguments.from || !arguments.to)
        throw InputError({}, "give either --scen, or both --from and --to");
    Budget budget;
    budget.deadline = deadline_after(arguments.time_limit);
    budget.on_poll = stop_if_interrupted;
    Ground ground = [&] {
        const ReadingGuard guard(arguments.time_limit);
        return Ground(arguments);
    }();
    return arguments.scenario ? answer_scenario(arguments, ground, budget) : draw_route(arguments, ground, budget);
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
