// Choosing goals and finding plans: priorities, hopes, slices, lemmas and threads.
#include <thread>

#include "tests/agent/game.hpp"

namespace hence::test {
namespace {

TEST_CASE("the most pressing goal comes first, and a rival must beat it by the commitment") {
    Game game(drawbridges());
    const GoalId chase = game.npc.want("(caught hero)", {.priority = 2});
    const GoalId warn = game.npc.want("alarm", {.priority = 1});
    CHECK(game.order().goal == chase);
    game.npc.set_priority(warn, 2.4);
    CHECK(game.news() == "planned\n");
    game.npc.set_priority(warn, 2.6);
    CHECK(game.news() == "aborted: its plan was dropped\nplanned\n");
    CHECK(play(game.npc) ==
          Texts{"(go hall gong)", "strike-gong", "(go gong hall)", "(go hall east)", "(cross east)", "seize"});
}

TEST_CASE("a goal without a plan gives way, and is taken up when there is news") {
    Game game(drawbridges());
    game.npc.observe("(not (down east))");
    game.npc.want("(caught hero)", {.priority = 2});
    game.npc.want("alarm");
    CHECK(play(game.npc) == Texts{"(go hall gong)", "strike-gong"});
    CHECK(game.npc.status() == Agent::Status::stuck);
    game.npc.observe("(down west)");
    CHECK(play(game.npc).size() == 4);
}

TEST_CASE("a standing goal re-arms until it is dropped") {
    Game game(well());
    const GoalId goal = game.npc.want("(not (thirsty npc))", {.standing = true});
    for (int day = 0; day < 3; ++day) {
        CHECK(play(game.npc).size() == 4);
        CHECK(game.news() == "planned\nachieved\n");
        game.npc.observe("(thirsty npc)");
    }
    game.npc.drop(goal);
    CHECK(play(game.npc).empty());
}

TEST_CASE("a goal that keeps being thwarted is given up, and a standing one only for a while") {
    Game game(drawbridges(), {.patience = 3, .retry_after = 10});
    const bool standing = GENERATE(false, true);
    game.npc.want("(caught hero)", {.standing = standing});
    int tricks = 0;
    while (!play(game.npc, 1).empty()) {
        const std::string place = game.believed("(at npc)"), other = place == "east" ? "west" : "east";
        if (place == "hall") continue;
        REQUIRE(++tricks <= 3);
        game.npc.observe("(not (down " + place + "))");
        game.npc.observe("(down " + other + ")");
    }
    CHECK_THAT(game.news(), ContainsSubstring("abandoned: 3 plans broke with no progress"));
    game.npc.observe("alarm");
    CHECK(play(game.npc).empty());
    game.crowd.set_time(10);
    CHECK(play(game.npc).size() == (standing ? 4 : 0));
}

const std::string archer = R"(
    (fluent (hit ?who)) (initially (not (hit agent-self)))
    (action (shoot ?arrow) :precondition (= ?arrow flint) :effect (oneof (not (hit ?agent)) (hit ?agent))))";

TEST_CASE("where no plan is sure, the agent acts on a hopeful one and replans when a hope fails") {
    Game game(archer);
    game.npc.want("(hit npc)");
    const Order shot = game.order();
    CHECK(game.npc.intention()->hopes == Texts{"(hit npc) after (shoot flint)"});
    CHECK_THAT(game.npc.proof(), ContainsSubstring("; hoping for (hit npc) after (shoot flint)"));
    game.npc.succeed(shot.id);
    game.npc.observe("(not (hit npc))");
    CHECK_THAT(game.news(), ContainsSubstring("broken"));
    game.npc.succeed(game.order().id);
    game.npc.observe("(hit npc)");
    CHECK(game.news() == "achieved\n");
    CHECK(game.crowd.counts().reuses == 0);
}

TEST_CASE("a hope is never taken for a fact") {
    Game game(archer);
    game.npc.want("(hit npc)");
    play(game.npc);
    CHECK(game.believed("(hit npc)") == "unknown");
    CHECK_THAT(game.news(), !ContainsSubstring("achieved"));
}

TEST_CASE("hopeful plans can be turned off") {
    Game game(archer, {.hopeful = false});
    game.npc.want("(hit npc)");
    CHECK(play(game.npc).empty());
    CHECK(game.npc.status() == Agent::Status::stuck);
}

TEST_CASE("a hope about a fact is dropped when the fact is seen") {
    Game game(R"(
        (sort chest oak elm) (fluent key - chest near rich) (closed near rich) (initially (or (= key oak) (= key elm)))
        (action approach :effect near)
        (action (loot ?c - chest) :precondition near (= key ?c) :effect rich))");
    game.npc.want("rich");
    play(game.npc, 1);
    const bool hopes_for_oak = game.npc.intention()->steps == Texts{"(loot oak)"};
    CHECK(game.npc.intention()->hopes.size() == 1);
    game.npc.observe(hopes_for_oak ? "(= key elm)" : "(= key oak)");
    CHECK(play(game.npc) == Texts{hopes_for_oak ? "(loot elm)" : "(loot oak)"});
}

TEST_CASE("a plan that branches is followed by what is observed") {
    Game game(project_file("tal-examples/locked-door.tal"));
    const std::string locked = GENERATE("true", "false");
    game.npc.want(game.crowd.wish());
    const Order handle = game.order();
    CHECK(game.npc.intention()->hopes.empty());
    CHECK(handle.learns == Texts{"(locked)"});
    game.npc.succeed(handle.id, Texts{locked});
    CHECK(game.order().name == (locked == "true" ? "walk" : "enter"));
    CHECK(game.crowd.counts().replans == 0);
}

TEST_CASE("thinking in slices of work gives the same plan for the same work") {
    Game whole(lumber()), sliced(lumber());
    for (Game* game : {&whole, &sliced}) game->npc.want(game->crowd.wish());
    whole.crowd.think();
    int slices = 1;
    while (!sliced.crowd.think({.work = 100})) ++slices;
    CHECK(slices > 3);
    CHECK(sliced.npc.intention()->steps == whole.npc.intention()->steps);
    CHECK(sliced.crowd.counts().work == whole.crowd.counts().work);
}

TEST_CASE("a plan that was overtaken while it was being found is not acted on") {
    std::uint64_t work = 16;
    for (bool is_done = false; !is_done; work += 200) {
        Game game(drawbridges());
        game.npc.want("(caught hero)");
        is_done = game.crowd.think({.work = work});
        game.npc.observe("(not (down east)) (down west)");
        CHECK(game.order().action == "(go hall west)");
    }
}

TEST_CASE("an endless search holds nobody up, and can be stopped") {
    Settings settings;
    const std::string limit = GENERATE("", "work-limit", "memory-limit");
    if (!limit.empty()) settings.set(limit, 1 << 20);
    Game game(switches(), settings);
    game.npc.want(game.crowd.wish());
    CHECK_FALSE(game.crowd.think({.seconds = 1e-4}));
    if (!limit.empty()) {
        CHECK_THAT(game.news(), ContainsSubstring("undecided: the " + limit.substr(0, limit.find('-')) + " limit"));
        return;
    }
    Agent other(game.crowd);
    other.want("(and (on s1) (on s2))");
    while (!other.intention()) REQUIRE_FALSE(game.crowd.think({.work = 100'000}));
    game.npc.cancel();
    CHECK(game.news() == "undecided: planning was cancelled\n");
    game.crowd.set_time(1);
    CHECK_FALSE(game.npc.think({.work = 1000}));
}

TEST_CASE("a callback that throws leaves the crowd usable") {
    Game game("(fluent sunny dry) (closed dry) (action hang-out :precondition sunny :effect dry)");
    bool fails = true;
    game.crowd.supply("sunny", [&](auto, auto) { return fails ? throw std::logic_error("no weather") : 1; });
    game.npc.want("dry");
    CHECK_THROWS_WITH(game.crowd.think(), "no weather");
    fails = false;
    CHECK(play(game.npc) == Texts{"hang-out"});
}

TEST_CASE("a lemma serves any agent that believes its premises, and no other") {
    Game game(drawbridges());
    const Wish wish = game.crowd.wish("(caught hero)");
    game.npc.want(wish);
    const Texts first = play(game.npc);
    const auto plan_after = [&](const char* facts) {
        Agent other(game.crowd, "other");
        other.observe(facts);
        other.want(wish);
        return play(other);
    };
    CHECK(plan_after("alarm") == first);
    CHECK(game.crowd.counts().searches == 1);
    CHECK(game.crowd.counts().reuses == 1);
    CHECK(plan_after("(not (down east)) (down west)") == Texts{"(go hall west)", "(cross west)", "seize"});
    CHECK(plan_after("(= (at other) east)") == Texts{"(cross east)", "seize"});
    CHECK(plan_after("(not (path hall east))").empty());
    CHECK(game.crowd.counts().reuses == 1);
}

TEST_CASE("a lemma's premises include what keeps other effects from firing") {
    Game game(R"((fluent trapped alive rich) (closed trapped alive rich) (initially alive)
                 (action loot :effect rich (when trapped (not alive))))");
    game.npc.want("(and rich alive)");
    CHECK(play(game.npc) == Texts{"loot"});
    Agent wary(game.crowd);
    wary.observe("trapped");
    wary.want("(and rich alive)");
    CHECK(play(wary).empty());
}

TEST_CASE("a lemma that rests on a bound needs that bound") {
    Game game("(fluent price - number fed) (closed fed) (action buy :precondition (<= price 5) :effect fed)",
              {.hopeful = false});
    const auto buys = [&](const char* bound) {
        Agent shopper(game.crowd);
        shopper.observe(bound);
        shopper.want("fed");
        return !play(shopper).empty();
    };
    CHECK(buys("(< price 4)"));
    CHECK(buys("(< price 4)"));
    CHECK(game.crowd.counts().reuses == 1);
    CHECK_FALSE(buys("(< price 6)"));
}

TEST_CASE("a timed lemma is used at a later time only if it can still be proved") {
    Game game(
        "(fluent baked) (closed baked) (action bake :duration 4 :effect baked) (goal (and baked (<= (clock ?t) 10)))");
    for (const double time : {0, 5, 7}) {
        game.crowd.set_time(time);
        Agent baker(game.crowd);
        baker.want(game.crowd.wish());
        baker.think();
        CHECK(baker.next().has_value() == (time < 7));
    }
    CHECK(game.crowd.counts().reuses == 1);
}

TEST_CASE("crowds on different threads share a theory") {
    const Lore lore = lore_of(project_file("tal-examples/budget.tal"));
    std::array<Texts, 2> plans;
    const auto run = [&](Texts& plan) {
        Crowd crowd(lore, {.reuse_lemmas = false});
        for (int i = 0; i < 3; ++i) {
            Agent miner(crowd);
            miner.want(crowd.wish());
            while (!crowd.think({.work = 500})) std::this_thread::yield();
            plan = miner.intention().value_or(Intention()).steps;
        }
    };
    std::thread other(run, std::ref(plans[1]));
    run(plans[0]);
    other.join();
    CHECK(plans[0].size() == 4);
    CHECK(plans[0] == plans[1]);
}

}  // namespace
}  // namespace hence::test
