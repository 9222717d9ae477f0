// A map, then an overlay or a scenario.
#include "agent/route/picture.hpp"
#include "agent/route/reader.hpp"
#include "tests/fuzz/fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace hence;
    return fuzz::survive(data, size, [](const std::string& input) {
        const std::vector<Text> texts = fuzz::texts_in(input);
        route::Grid grid = route::read_map(Source("map", texts.front().contents));
        const Source second("second", texts.back().contents);
        std::vector<std::pair<route::Cell, route::Cell>> queries{{{1, 1}, {grid.width() - 2, 1}}};
        if (second.text().starts_with("version")) {
            queries = route::read_scenario(grid, second);
        } else {
            route::apply_overlay(grid, second);
        }
        const route::Creature creature = grid.creatures.empty() ? route::Creature() : grid.creatures.begin()->second;
        fuzz::ShortBudget budget;
        for (const auto& [start, goal] : queries) {
            if (const auto found = route::Router().find(grid, creature, {start, 0}, goal, budget))
                route::render_svg(grid, creature, *found);
        }
    });
}
