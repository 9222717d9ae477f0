#include <cmath>

#include "agent/c/boundary.hpp"
#include "agent/hence_route.h"
#include "agent/route/reader.hpp"
#include "agent/route/walk.hpp"

using namespace hence::c;
namespace route = hence::route;

namespace {

// Walks keep it alive, so that handles may be freed in any order.
struct Ground {
    explicit Ground(const hence::Source& map) : grid(route::read_map(map)) {}

    route::Grid grid;
    route::Router router;
    hence::Budget budget;
};

hence::Source source_of(const char* name, const char* text) { return {name, std::string(text_of(text))}; }

double checked_time(double time) {
    constexpr double latest = 1e9;
    if (!(std::abs(time) <= latest)) throw hence::InputError({}, "expected a time between -1e9 and 1e9");
    return time;
}

route::Walk walk_of(Ground& ground, const hence_journey& journey) {
    const route::Grid& grid = ground.grid;
    return {grid,
            route::read_creature(grid, source_of("creature", journey.creature ? journey.creature : "")),
            {route::read_cell(grid, source_of("from", journey.from)), checked_time(journey.time)},
            route::read_destination(grid, source_of("to", journey.to)),
            ground.router,
            ground.budget};
}

bool lend(const route::Walk& walk, std::vector<hence_stop>& stops, hence_route& out) {
    stops.clear();
    for (const auto& [cell, arrival] : walk.route()) stops.push_back({cell.x, cell.y, arrival});
    out = {stops.data(), stops.size(), walk.has_failed() ? NAN : stops.back().arrival};
    return !walk.has_failed();
}

}  // namespace

struct hence_map {
    std::shared_ptr<Ground> ground;
    std::vector<hence_stop> stops;
};

struct hence_walk : hence_map {
    route::Walk walk;
};

hence_status hence_map_new(const char* text, hence_map** map) {
    return guarded([&] {
        hence_map*& out = required(map);
        out = new hence_map{std::make_shared<Ground>(source_of("map", text))};
    });
}

void hence_map_free(hence_map* map) { delete map; }

hence_status hence_map_change(hence_map* map, const char* overlay) {
    return guarded([&] { route::apply_overlay(required(map).ground->grid, source_of("overlay", overlay)); });
}

hence_status hence_map_route(hence_map* map, const hence_journey* journey, hence_route* found) {
    return guarded([&] {
        hence_map& chosen = required(map);
        return lend(walk_of(*chosen.ground, required(journey)), chosen.stops, required(found));
    });
}

hence_status hence_walk_new(hence_map* map, const hence_journey* journey, hence_walk** walk) {
    return guarded([&] {
        hence_walk*& out = required(walk);
        const std::shared_ptr<Ground>& ground = required(map).ground;
        out = new hence_walk{{ground}, walk_of(*ground, required(journey))};
    });
}

void hence_walk_free(hence_walk* walk) { delete walk; }

hence_status hence_walk_advance(hence_walk* walk, double time, hence_route* left) {
    return guarded([&] {
        hence_route& out = required(left);
        Ground& ground = *required(walk).ground;
        walk->walk.advance(checked_time(time), ground.grid, ground.router, ground.budget);
        return lend(walk->walk, walk->stops, out);
    });
}
