// Acting and monitoring: what an agent does, and what makes it think again.
#include <random>

#include "tests/agent/game.hpp"

namespace hence::test {
namespace {

constexpr const char* quenched = "(not (thirsty npc))";

std::vector<std::string> quench(const Lore& lore) {
    Crowd crowd(lore);
    Agent jill(crowd, "jill");
    jill.want("(not (thirsty jill))");

    std::vector<std::string> done;
    for (int frame = 0; jill.status() != Agent::Status::idle; ++frame) {
        crowd.set_time(frame / 60.0);
        crowd.think({.seconds = 0.002});
        if (const std::optional<Order> order = jill.next()) {
            done.push_back(order->action);
            jill.succeed(order->id);  // a game would report once the action is over
        }
    }
    return done;
}

TEST_CASE("the manual's loop works") {
    CHECK(quench(lore_of(well())) == Texts{"(walk well)", "draw", "(walk home)", "drink"});
    const std::string manual = project_file("docs/agents.md");
    const std::size_t from = manual.find("```cpp") + 6;
    CHECK_THAT(project_file("tests/agent/acting_test.cpp"),
               ContainsSubstring(manual.substr(from, manual.find("```", from) - from)));
}

TEST_CASE("an agent hands out its plan a step at a time, and believes the effects") {
    Game game(well());
    game.npc.want(quenched);
    CHECK(game.npc.status() == Agent::Status::thinking);
    const Order first = game.order();
    CHECK(first.actor == "npc");
    CHECK(first.name == "walk");
    CHECK(first.arguments == Texts{"well"});
    CHECK(game.npc.status() == Agent::Status::acting);
    CHECK_FALSE(game.npc.next());
    CHECK(game.believed("(at npc)") == "home");
    game.npc.succeed(first.id);
    CHECK(game.believed("(at npc)") == "well");
    CHECK(play(game.npc) == Texts{"draw", "(walk home)", "drink"});
    CHECK(game.news() == "planned\nachieved\n");
    CHECK(game.npc.status() == Agent::Status::idle);
}

TEST_CASE("a theory loads from files, or from memory with its includes") {
    Crowd from_files(Lore::from_files({HENCE_SOURCE_DIR "/tal-examples/agents/well.tal"}), cold());
    Crowd from_memory(Lore::from_memory({{"main", "(include \"well.tal\")"}}, {{"well.tal", well()}}), cold());
    for (Crowd* crowd : {&from_files, &from_memory}) {
        Agent npc(*crowd, "npc");
        npc.want(quenched);
        CHECK(play(npc).size() == 4);
    }
    CHECK_THROWS_WITH(Lore::from_files({"missing.tal"}), ContainsSubstring("cannot read missing.tal"));
    CHECK_THROWS_WITH(lore_of("(goal"), ContainsSubstring("theory:1:1: error"));
}

TEST_CASE("bad input is refused and changes nothing") {
    Game game(well());
    game.npc.want(quenched);
    const Order order = game.order();
    const std::string before = game.npc.save();
    CHECK_THROWS_WITH(game.npc.observe("(= (water npc) 3) (thirsti npc)"), ContainsSubstring("did you mean 'thirsty'"));
    CHECK_THROWS_WITH(game.npc.observe("(thirsty ?who)"), ContainsSubstring("without variables"));
    CHECK_THROWS_WITH(game.npc.observe("(= (at npc) well) (= (at npc) home)"), ContainsSubstring("contradicts"));
    CHECK_THROWS_WITH(game.npc.observe("(thirsty npc)", {.time = 5}), ContainsSubstring("still to come"));
    CHECK_THROWS_AS(game.npc.want("(and"), InputError);
    CHECK_THROWS_AS(game.npc.want(quenched, {.priority = NAN}), InputError);
    CHECK_THROWS_WITH(game.npc.succeed(OrderId{7}), ContainsSubstring("not under way"));
    CHECK_THROWS_WITH(game.npc.succeed(order.id, Texts{"x"}), ContainsSubstring("learns 0 value(s)"));
    CHECK_THROWS_WITH(game.npc.drop(GoalId{7}), ContainsSubstring("no goal 7"));
    CHECK_THROWS_WITH(game.crowd.set_time(-1), ContainsSubstring("cannot go back"));
    CHECK_THROWS_WITH(Agent(game.crowd, "NPC"), ContainsSubstring("already an agent"));
    Game other(well());
    CHECK_THROWS_WITH(game.npc.observe(other.crowd.fact("(thirsty npc)")), ContainsSubstring("another crowd"));
    CHECK_THROWS_AS(game.npc.want(other.crowd.wish(quenched)), InputError);
    CHECK(game.npc.save() == before);
}

TEST_CASE("only an observation that breaks an assumption causes a replan, which names it") {
    Game game(drawbridges());
    game.npc.want("(caught hero)");
    CHECK(play(game.npc, 1) == Texts{"(go hall east)"});
    CHECK(game.npc.intention()->steps == Texts{"(cross east)", "seize"});
    CHECK(game.npc.intention()->watched == Texts{"(at npc)", "(caught hero)", "(down east)"});
    CHECK(game.news() == "planned\n");

    const std::uint64_t work = game.crowd.counts().work;
    game.npc.observe("(down west) alarm (down east) (= (at hero) gong)");
    CHECK(game.npc.status() == Agent::Status::acting);
    CHECK(game.news().empty());
    CHECK(game.crowd.counts().work == work);

    game.npc.observe("(not (down east))");
    CHECK_FALSE(game.npc.next());
    CHECK(game.news() == "broken: it assumed (down east), but (not (down east))\nplanned\n");
    CHECK(game.crowd.counts().replans == 1);
    CHECK(play(game.npc) == Texts{"(go east hall)", "(go hall west)", "(cross west)", "seize"});
}

TEST_CASE("a change to a closed table is checked, and a new fact of an open one need not be") {
    Game game(drawbridges() + "(predicate haunted)");
    game.npc.want("(caught hero)");
    game.crowd.think();
    game.npc.observe("(haunted gong)");
    CHECK(game.news() == "planned\n");
    CHECK(game.crowd.counts().rechecks == 0);
    game.npc.observe("(not (path hall gong))");
    CHECK(game.news().empty());
    CHECK(game.crowd.counts().rechecks == 1);
    game.npc.observe("(not (path hall east))");
    CHECK_THAT(game.news(), ContainsSubstring("broken: it learned (not (path hall east))"));
}

TEST_CASE("a fact that only finished steps needed is no longer watched") {
    Game game(drawbridges());
    game.npc.want("(caught hero)");
    play(game.npc, 2);
    game.npc.observe("(not (down east))");
    CHECK(play(game.npc) == Texts{"seize"});
    CHECK(game.crowd.counts().rechecks == 0);
}

TEST_CASE("a surprise that leaves the plan provable costs a check and no search") {
    Game game(well());
    game.npc.want(quenched);
    play(game.npc, 3);
    game.npc.observe("(= (water npc) 5)");
    CHECK(play(game.npc) == Texts{"drink"});
    CHECK(game.crowd.counts().searches == 1);
    CHECK(game.crowd.counts().rechecks == 1);
    CHECK(game.believed("(water npc)") == "4");
}

TEST_CASE("the game may show an action's effects before it reports the action") {
    Game game(well());
    game.npc.want(quenched);
    play(game.npc, 1);
    const Order draw = game.order();
    game.npc.observe("(= (water npc) 1)");
    game.npc.succeed(draw.id);
    CHECK(game.believed("(water npc)") == "1");
    CHECK(game.news() == "planned\n");
}

TEST_CASE("a plan whose goal comes true early is dropped, with its action") {
    Game game(well());
    game.npc.want(quenched);
    const Order walk = game.order();
    game.npc.observe(quenched);
    CHECK(game.news() == "planned\nachieved\naborted: its plan was dropped\n");
    CHECK(game.npc.under_way().empty());
    CHECK_THROWS_AS(game.npc.succeed(walk.id), InputError);
}

TEST_CASE("an aborted action is handed out again, however often") {
    Game game(well());
    game.npc.want(quenched);
    for (int i = 0; i < 20; ++i) game.npc.abort(game.order().id);
    CHECK(play(game.npc).size() == 4);
    CHECK(game.crowd.counts().searches == 1);
}

TEST_CASE("an action that keeps failing is done without") {
    Game game(drawbridges() + "(initially (down west))");
    game.npc.want("(caught hero)");
    play(game.npc, 1);
    const Order cross = game.order();
    game.npc.fail(cross.id);
    const Order again = game.order();
    CHECK(again.action == cross.action);
    game.npc.fail(again.id);
    const Texts rest = play(game.npc);
    CHECK(rest.size() == 4);
    CHECK(std::ranges::count(rest, cross.action) == 0);
}

TEST_CASE("with no other way, a goal rests before a failed action is tried again") {
    Game game(well(), {.attempts = 1, .retry_after = 10});
    game.npc.want(quenched);
    game.npc.fail(game.order().id);
    CHECK_THAT(game.news(), ContainsSubstring("broken: (walk well) failed\nstuck"));
    CHECK_THAT(game.npc.why_not(agent::GoalId{1}), ContainsSubstring("keeps failing: (walk well)"));
    game.crowd.set_time(9);
    CHECK(play(game.npc).empty());
    CHECK(game.npc.status() == Agent::Status::stuck);
    game.crowd.set_time(10);
    CHECK(play(game.npc).size() == 4);
}

// Answers the question of the next order through `whom`.
void answer(Game& game, const std::string& whom, const std::string& value) {
    const Order order = game.npc.bind(game.order().id, Texts{whom});
    game.npc.succeed(order.id, Texts{value}, {whom});
}

TEST_CASE("the game binds open arguments and gives the values that are learned") {
    Game game(lumber());
    game.npc.want(game.crowd.wish());
    const Order question = game.order();
    CHECK(question.open.size() == 1);
    CHECK_THROWS_WITH(game.npc.succeed(question.id, Texts{"agent-smith"}), ContainsSubstring("not bound"));
    const Order bound = game.npc.bind(question.id, Texts{"agent-ann"});
    CHECK(bound.action == "(ask-value agent-ann (agent-owner object-axe))");
    CHECK(bound.learns == Texts{"(agent-owner object-axe)"});

    SECTION("one who does not know is not asked again") {
        game.npc.fail(question.id);
        const Order second = game.order();
        CHECK(second.tried == Texts{"agent-ann"});
        CHECK_THROWS_WITH(game.npc.bind(second.id, Texts{"agent-ann"}), ContainsSubstring("already failed"));
    }
    SECTION("later steps name the values") {
        game.npc.succeed(question.id, Texts{"agent-smith"}, {"agent-ann"});
        CHECK(game.npc.belief("(agent-owner object-axe)")->provenance.source == "agent-ann");
        answer(game, "agent-ann", "(loc 4 2)");
        CHECK(play(game.npc) == Texts{"(walk (loc 4 2))", "(buy object-axe agent-smith)", "(walk (loc 1 -1))", "chop"});
        CHECK(game.believed("(tmoney-wealth npc)") == "2");
        CHECK(game.crowd.counts().replans == 0);
    }
    SECTION("a fluent that was named at run time is watched") {
        game.npc.succeed(question.id, Texts{"agent-smith"});
        answer(game, "agent-ann", "(loc 4 2)");
        play(game.npc, 1);
        game.npc.observe("(= (location agent-smith) (loc 9 9))");
        CHECK_THAT(game.news(), ContainsSubstring("broken: it assumed (= (location agent-smith) (loc 4 2)), but"));
        CHECK(game.order().action == "(walk (loc 9 9))");
    }
    SECTION("an assumption that two things differ is watched") {
        game.npc.succeed(question.id, Texts{"npc"});
        CHECK_THAT(game.news(), ContainsSubstring("broken: it assumed (not (= $p-value-1 npc)), but learned npc"));
        CHECK(play(game.npc) == Texts{"chop"});
    }
}

const std::string workshop = R"(
    (sort tool) (fluent (has ?tool - tool) built) (closed has built)
    (action (take ?tool - tool) :effect (has ?tool))
    (action (build ?tool - tool) :precondition (has ?tool) :effect built))";

TEST_CASE("objects appear and vanish") {
    Game game(workshop);
    const GoalId goal = game.npc.want("built");
    CHECK_THAT(game.news(), ContainsSubstring("stuck"));
    CHECK_THAT(game.npc.why_not(goal), ContainsSubstring("built"));
    game.npc.observe("(tool saw)");
    CHECK(play(game.npc, 1) == Texts{"(take saw)"});
    game.npc.observe("(tool adze) (not (has adze))");
    game.npc.vanish("saw");
    CHECK_THAT(game.news(), ContainsSubstring("broken: saw is gone"));
    CHECK(play(game.npc) == Texts{"(take adze)", "(build adze)"});
}

TEST_CASE("a callback gives costs and conditions, which the proof lists as trusted") {
    Game game(R"(
        (sort road high low) (fluent (toll ?r - road) - number (clear ?r - road) set-out arrived) (closed set-out arrived)
        (action pack :effect set-out)
        (action (ride ?r - road) :precondition set-out (clear ?r) :cost (toll ?r) :effect arrived))");
    Texts clear{"high", "low"};
    game.crowd.supply("toll", [](auto, auto road) { return road[0] == "high" ? 2.5 : 7; });
    game.crowd.supply("clear", [&](std::string_view asker, auto road) {
        CHECK(asker == "npc");
        return static_cast<double>(std::ranges::count(clear, road[0]));
    });
    CHECK_THROWS_WITH(game.crowd.supply("arrived", [](auto, auto) { return 1; }), ContainsSubstring("cannot"));
    game.npc.want("arrived");
    play(game.npc, 1);
    CHECK(game.npc.intention()->steps == Texts{"(ride high)"});
    CHECK(game.npc.intention()->trusted == Texts{"(clear high)", "(toll high)"});
    CHECK_THAT(game.npc.proof(), ContainsSubstring("trusted callback"));

    clear.clear();
    CHECK_FALSE(game.npc.next());
    CHECK_THAT(game.news(), ContainsSubstring("broken: it assumed (clear high), but (not (clear high))\nstuck"));
    clear = {"low"};
    game.crowd.set_time(1);
    CHECK(play(game.npc) == Texts{"(ride low)"});
}

const std::string courier = R"(
    (fluent packed delivered bridge) (closed packed delivered bridge) (initially bridge)
    (action pack :duration 2 :effect packed)
    (action walk :duration 6 :precondition packed :throughout bridge :effect delivered)
    (action fly :duration 1 :precondition packed :cost 50 :effect delivered))";

TEST_CASE("lateness causes a replan only if it threatens the deadline") {
    Game game(courier);
    game.npc.want("(and delivered (<= (clock ?t) 10))");
    const Order pack = game.order();
    CHECK(pack.duration == 2);
    CHECK(game.npc.due() == 2);
    const auto [finish, next] = GENERATE(table<double, std::string>({{2, "walk"}, {4, "walk"}, {5, "fly"}}));
    game.crowd.set_time(finish);
    game.npc.succeed(pack.id);
    CHECK(game.order().action == next);
    CHECK(game.crowd.counts().replans == (next == "fly" ? 1 : 0));
}

TEST_CASE("an action is called off when what it needs throughout stops holding") {
    Game game(courier + "(initially packed)");
    game.npc.want("delivered");
    CHECK(game.order().action == "walk");
    game.crowd.set_time(3);
    game.npc.observe("(not bridge)");
    CHECK_THAT(game.news(), ContainsSubstring("aborted: "));
    CHECK(game.order().action == "fly");
}

TEST_CASE("an economy's orders go to idle workers, and a replan keeps what is under way") {
    Game game("action mine\nduration 10\nborrow 1 peasant\nproduce 100 gold\nhave 3 peasant\ngoal 500 gold\n");
    for (const char* name : {"ann", "bob", "cai"}) game.npc.enlist(name, "peasant");
    game.npc.want(game.crowd.wish());
    CHECK(game.order().workers == Texts{"ann"});
    CHECK(game.order().workers == Texts{"bob"});
    CHECK(game.order().workers == Texts{"cai"});
    CHECK_FALSE(game.npc.next());

    game.crowd.set_time(4);
    game.npc.dismiss("bob");
    game.npc.observe("(= peasant 2)");
    CHECK_THAT(game.news(), ContainsSubstring("aborted: bob is gone"));
    CHECK(game.npc.under_way().size() == 2);
    for (const double time : {10, 20, 30}) {
        game.crowd.set_time(time);
        for (const Order& order : game.npc.under_way()) game.npc.succeed(order.id);
        game.crowd.think();
        while (const std::optional<Order> order = game.npc.next()) CHECK(order->workers.size() == 1);
    }
    CHECK(game.believed("gold") == "500");
    CHECK_THAT(game.news(), ContainsSubstring("achieved"));
}

// Doors d0 to d5 must be opened in turn, and a lock keeps one from opening.
TEST_CASE("under random disturbance, sliced thinking and shared lemmas, no order is ever impossible") {
    Crowd crowd(lore_of(R"(
        (sort door d0 d1 d2 d3 d4 d5) (fluent (open ?d - door) (locked ?d - door)) (closed open locked follows)
        (follows d0 d1) (follows d1 d2) (follows d2 d3) (follows d3 d4) (follows d4 d5) (initially (open d0))
        (action (unlock ?d - door) :effect (not (locked ?d)))
        (action (push ?d ?last - door) :precondition (follows ?last ?d) (open ?last) (not (locked ?d)) :effect (open ?d)))"),
                cold({.patience = 1000}));
    std::mt19937 dice(1);
    for (int life = 0; life < 60; ++life) {
        Agent npc(crowd);
        npc.want("(open d5)");
        std::array<bool, 6> open{true}, locked{};
        std::optional<Order> order;
        for (int frame = 0; npc.status() != Agent::Status::idle; ++frame) {
            REQUIRE(frame < 2000);
            if (order && !npc.under_way().empty() && dice() % 2 == 0) {
                const std::size_t door = order->arguments[0][1] - '0';
                order->name == "push" ? open[door] = true : locked[door] = false;
                npc.succeed(order->id);
            }
            if (const std::size_t door = 1 + dice() % 16; door < 5 && npc.under_way().empty()) {
                const bool locks = dice() % 2 == 0;
                locks ? locked[door] = true : open[door] = false;
                npc.observe((locks ? "(locked d" : "(not (open d") + std::to_string(door) + (locks ? ")" : "))"));
            }
            crowd.think({.work = 1 + dice() % 3000});
            const std::optional<Order> next = npc.next();
            if (!next) continue;
            order = next;
            const std::size_t door = order->arguments[0][1] - '0';
            REQUIRE((order->name != "push" || (open[door - 1] && !locked[door])));
        }
        REQUIRE(open[5]);
    }
    CHECK(crowd.counts().reuses > 0);
    CHECK(crowd.counts().replans > 0);
}

}  // namespace
}  // namespace hence::test
