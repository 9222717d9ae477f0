#include <fmt/core.h>

#include <cmath>
#include <random>

#include "agent/route/corners.hpp"
#include "agent/route/picture.hpp"
#include "agent/route/reader.hpp"
#include "agent/route/walk.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

namespace hence::route {
namespace {

struct Scene {
    Scene(const std::string& map, const std::string& overlay) : grid(read_map(Source("map", map))) { change(overlay); }

    static Scene example(const std::string& map, const std::string& overlay) {
        return {test::project_file("tal-examples/routes/" + map + ".map"),
                test::project_file("tal-examples/routes/" + overlay + ".overlay")};
    }

    void change(const std::string& overlay) { apply_overlay(grid, Source("overlay", overlay)); }

    Walk walk(const std::string& from, const std::string& to, const std::string& creature = "", double time = 0) {
        return {grid,
                read_creature(grid, Source("creature", creature)),
                {read_cell(grid, Source("from", from)), time},
                read_destination(grid, Source("to", to)),
                router,
                budget};
    }

    Walk::Status advance(Walk& walk, double time) { return walk.advance(time, grid, router, budget); }

    double arrival(const std::string& from, const std::string& to, const std::string& creature = "", double time = 0) {
        Walk planned = walk(from, to, creature, time);
        return advance(planned, time) == Walk::Status::failed ? forever : planned.route().back().arrival;
    }

    Grid grid;
    Router router;
    Budget budget;
};

std::string map_of(const std::vector<std::string>& rows) {
    std::string text = fmt::format("type octile\nheight {}\nwidth {}\nmap\n", rows.size(), rows[0].size());
    for (const std::string& row : rows) text += row + "\n";
    return text;
}

TEST_CASE("the flyer crosses the pit, the cautious go round, and the reckless walk in") {
    Scene hall = Scene::example("hall", "pit");
    CHECK(hall.arrival("west", "east", "bat") == 12);
    CHECK(hall.arrival("west", "east", "goblin") == 20);
    CHECK(hall.arrival("west", "east", "zombie") == 24);
}

TEST_CASE("a mage passes the symbol only if its mana will still be low on the far side") {
    Scene hall = Scene::example("hall", "symbols");
    CHECK(hall.arrival("west", "east", "spent-mage") == 12);
    CHECK(hall.arrival("west", "east", "tired-mage") == 20);
}

TEST_CASE("the platform is worth waiting for only sometimes") {
    Scene hall = Scene::example("hall", "platform");
    CHECK(hall.arrival("west", "east") == 14);
    CHECK(hall.arrival("west", "east", "", 3) == 23);
    CHECK(hall.arrival("west", "east", "", 15) == 34);
    CHECK_THAT(render_text(hall.grid, {}, hall.walk("west", "east").route()), ContainsSubstring("wait at 5 1 until 6"));
}

TEST_CASE("a monster turns back from a raised drawbridge, but not for one that is only a little nearer") {
    Scene hall = Scene::example("hall", "drawbridges");
    Walk walk = hall.walk("lair", "player");
    hall.advance(walk, 3);
    hall.change("(wall (cell 7 1)) (floor (cell 7 5))");
    CHECK(hall.advance(walk, 3) == Walk::Status::under_way);
    CHECK(walk.route().back().arrival == 22);
    hall.advance(walk, 5);
    hall.change("(floor (cell 7 1))");
    hall.advance(walk, 5);
    CHECK(walk.route().back().arrival == 22);
    hall.change("(wall (cell 7 1) (cell 7 5))");
    CHECK(hall.advance(walk, 6) == Walk::Status::failed);
}

TEST_CASE("a clearly better route replaces one that works, and a distant change causes no search") {
    Scene hall = Scene::example("hall", "pit");
    Walk round = hall.walk("west", "east"), near = hall.walk("1 5", "3 5");
    hall.change("(remove pit)");
    hall.advance(round, 0);
    hall.advance(near, 0);
    CHECK(round.route().back().arrival == 12);
    CHECK(near.searches() == 1);
    CHECK(hall.advance(near, 2) == Walk::Status::arrived);
}

TEST_CASE("a creature under which a wall has risen does not walk on through it") {
    Scene lane(map_of({"........"}), "");
    Walk walk = lane.walk("0 0", "7 0");
    lane.change("(wall (box 2 0 4 0))");
    CHECK(lane.advance(walk, 2) == Walk::Status::failed);
}

TEST_CASE("a walk takes in that diagonal steps have ended") {
    Scene yard(map_of({"...", "...", "..."}), "");
    Walk walk = yard.walk("0 0", "2 2");
    yard.change("(diagonal none)");
    yard.advance(walk, 0);
    CHECK(walk.route().back().arrival == 4);
}

TEST_CASE("in the flooded room, a monster presses on or retreats according to where it stands") {
    Scene room = Scene::example("room", "oil");
    CHECK(room.arrival("9 3", "player") == 8);
    CHECK(room.arrival("5 3", "player") == forever);
    CHECK(room.walk("5 3", "(not (oil))").route().back().cell == Cell{1, 3});
}

TEST_CASE("one search for many cells gives the arrivals of a search for each") {
    Scene hall = Scene::example("hall", GENERATE("platform", "pit", "drawbridges"));
    const std::vector<Cell> cells{{13, 1}, {0, 0}, {7, 1}, {1, 1}, {13, 5}, {13, 1}};
    const std::vector<double> times = hall.router.arrivals(hall.grid, {}, {{1, 1}, 3}, cells, hall.budget);
    for (std::size_t i = 0; i < cells.size(); ++i)
        CHECK(times[i] == hall.arrival("1 1", fmt::format("{} {}", cells[i].x, cells[i].y), "", 3));
}

TEST_CASE("a goal behind a wall is given up, although the schedules go on for ever") {
    Scene scene(map_of({"....@."}), "(opening gate (cell 1 0) (cell 2 0) :from 0 :to 3 :every 7)");
    CHECK(scene.arrival("0 0", "5 0") == forever);
    CHECK(scene.budget.spent() < 1000);
}

TEST_CASE("bad input is located, and changes nothing") {
    CHECK_THROWS_WITH(Scene("type octile\nheight 2\nwidth 2\nmap\n..\n.\n", ""),
                      ContainsSubstring("map:6:1") && ContainsSubstring("2 cells"));
    CHECK_THROWS_WITH(Scene(map_of({".x"}), ""), ContainsSubstring("map:5:2"));
    CHECK_THROWS_WITH(Scene("height 99999\n", ""), ContainsSubstring("to 8192"));
    Scene scene("\xEF\xBB\xBFTYPE octile\r\nwidth 3\r\nheight 1\r\nmap\r\n..W",
                "(floor (letter W)) (cost 4 (letter w))");
    CHECK_THROWS_WITH(scene.arrival("3 0", "0 0"),
                      ContainsSubstring("from:1:1") && ContainsSubstring("a column from 0 to 2"));
    CHECK_THROWS_WITH(read_scenario(scene.grid, Source("scen", "version 1\n0\tm\t3\t1\t0\t1\t2\t0\t2\n")),
                      ContainsSubstring("scen:2:11"));
    CHECK_THROWS_WITH(scene.change("(wall (cell 1 0))\n(hazard fire (cell 0 0) :evry 3)"),
                      ContainsSubstring("overlay:2:25"));
    CHECK(scene.arrival("0 0", "2 0") == 5);
}

// A random map, kept in a form of its own for a search that knows nothing of intervals.
struct TickWorld {
    static constexpr int side = 6, ticks = 400;
    struct Rule {
        int x, y, reach, from, to, period, threshold;
        bool is_opening, when_above;
    };

    explicit TickWorld(unsigned seed) : random(seed), mana(pick(0, 9)), rate(pick(-1, 1)), diagonal(pick(1, 3)) {
        overlay = fmt::format("(diagonal {}) (creature walker (mana {} :rate {} :until {}))", diagonal, mana, rate,
                              rate > 0 ? 15 : -5);
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                rows[y] += x + y > 0 && pick(0, 5) == 0 ? '@' : '.';
                overlay += fmt::format("(cost {} (cell {} {}))", cost[y][x] = pick(1, 2), x, y);
            }
        }
        for (int count = pick(3, 14); count-- > 0;) add_rule();
    }

    int pick(int least, int most) { return least + static_cast<int>(random() % (most - least + 1)); }

    void add_rule() {
        Rule rule{pick(2, side - 1), pick(0, side - 1), pick(0, 1),      pick(0, 12),    0,
                  pick(0, 3) * 3,    pick(-6, 16),      pick(0, 1) == 0, pick(0, 1) == 0};
        rule.to = rule.from + pick(1, rule.period > 0 ? rule.period : 25);
        overlay += fmt::format(
            "({} rule (cell {} {}) :reach {} :from {} :to {} {} {})", rule.is_opening ? "opening" : "hazard", rule.x,
            rule.y, rule.reach, rule.from, rule.to, rule.period > 0 ? fmt::format(":every {}", rule.period) : "",
            rule.is_opening ? "" : fmt::format(":when ({} mana {})", rule.when_above ? ">" : "<=", rule.threshold));
        rules.push_back(rule);
    }

    bool is_floor(int x, int y) const { return x >= 0 && y >= 0 && x < side && y < side && rows[y][x] == '.'; }

    bool is_safe(int x, int y, int tick) const {
        int openings = 0, open = 0;
        for (const Rule& rule : rules) {
            if (std::abs(rule.x - x) > rule.reach || std::abs(rule.y - y) > rule.reach) continue;
            const int since = tick - rule.from;
            const bool is_on = since >= 0 && (rule.period > 0 ? since % rule.period : since) < rule.to - rule.from;
            const bool is_above = std::clamp(mana + rate * (tick + 0.5), -5.0, 15.0) > rule.threshold;
            if (!rule.is_opening && is_on && is_above == rule.when_above) return false;
            openings += rule.is_opening;
            open += rule.is_opening && is_on;
        }
        return openings == 0 || open > 0;
    }

    double earliest_arrival() const {
        std::vector<std::array<std::array<bool, side>, side>> reached(ticks + 7);
        reached[0][0][0] = true;
        for (int tick = 0; tick < ticks; ++tick) {
            for (int place = 0; place < side * side; ++place) {
                const int x = place % side, y = place / side;
                if (!reached[tick][y][x] || !is_safe(x, y, tick)) continue;
                if (place == side * side - 1) return tick;
                for (int move = 0; move < 9; ++move) {
                    const int to_x = x + move % 3 - 1, to_y = y + move / 3 - 1;
                    bool is_possible = is_floor(to_x, to_y) && is_floor(x, to_y) && is_floor(to_x, y);
                    const int time = !is_possible || move == 4 ? 1 : cost[to_y][to_x] * (move % 2 == 0 ? diagonal : 1);
                    for (int stay = 1; stay < time; ++stay) is_possible = is_possible && is_safe(x, y, tick + stay);
                    if (is_possible) reached[tick + time][to_y][to_x] = true;
                }
            }
        }
        return forever;
    }

    std::mt19937 random;
    int mana, rate, diagonal;
    std::vector<std::string> rows{side};
    std::array<std::array<int, side>, side> cost{};
    std::vector<Rule> rules;
    std::string overlay;
};

TEST_CASE("arrival times equal those of a search over every tick") {
    int reachable = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
        const TickWorld world(seed);
        INFO(map_of(world.rows) << world.overlay);
        const double expected = world.earliest_arrival();
        REQUIRE(Scene(map_of(world.rows), world.overlay).arrival("0 0", "5 5", "walker") == expected);
        reachable += expected != forever;
    }
    CHECK(reachable > 100);
}

TEST_CASE("jumping finds routes as short as stepping does, also after walls have moved") {
    std::mt19937 random(1);
    for (int round = 0; round < 300; ++round) {
        std::vector<std::string> rows(16);
        for (std::string& row : rows)
            std::generate_n(std::back_inserter(row), 16, [&] { return random() % (3 + round % 9) == 0 ? '@' : '.'; });
        const auto somewhere = [&] { return fmt::format("{} {}", random() % 16, random() % 16); };
        const std::string from = somewhere(), to = somewhere();
        Scene scene(map_of(rows), fmt::format("(wall (cell {0})) (floor (cell {1}) (cell {2})) (mark goal (cell {2}))",
                                              somewhere(), from, to));
        const double jumped = scene.arrival(from, to), stepped = scene.arrival(from, "(goal)");
        REQUIRE((jumped == stepped || std::abs(jumped - stepped) < 1e-9));
    }
}

TEST_CASE("the graph of corners gives the router's lengths, however many landmarks it has come to have") {
    std::mt19937 random(2);
    for (int round = 0; round < 60; ++round) {
        std::vector<std::string> rows(20);
        for (std::string& row : rows)
            std::generate_n(std::back_inserter(row), 24, [&] { return random() % (2 + round / 2) == 0 ? '@' : '.'; });
        Scene scene(map_of(rows), round % 3 == 0 ? "(diagonal 1.25)" : "");
        CornerGraph corners(scene.grid, scene.budget);
        const auto somewhere = [&] { return Cell{static_cast<int>(random() % 24), static_cast<int>(random() % 20)}; };
        for (int query = 0; query < 300; ++query) {
            const Cell from = somewhere(), to = somewhere();
            const std::optional<Route> found = scene.router.find(scene.grid, {}, {from, 0}, to, scene.budget);
            const double expected = found && rows[from.y][from.x] == '.' ? found->back().arrival : forever;
            const double length = corners.length(from, to);
            if (length != expected && !(std::abs(length - expected) < 1e-9))
                FAIL(map_of(rows) << from.x << ' ' << from.y << " to " << to.x << ' ' << to.y << ": " << length);
        }
    }
    SUCCEED();
}

}  // namespace
}  // namespace hence::route
