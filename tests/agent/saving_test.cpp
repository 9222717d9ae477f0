// Saves and dumps.
#include "prover/prover.hpp"
#include "tests/agent/game.hpp"

namespace hence::test {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    REQUIRE(text.contains(from));
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

// At the well, with the order to draw under way.
std::string saved_at_the_well() {
    Game game(well());
    game.npc.want("(not (thirsty npc))", {.standing = true});
    play(game.npc, 1);
    game.npc.observe("(= (at jack) home)", {"jill"});
    game.order();
    return game.npc.save();
}

TEST_CASE("a restored agent goes on from mid-plan with no search") {
    Crowd crowd(lore_of(well()), cold());
    Agent npc = Agent::restore(crowd, saved_at_the_well());
    CHECK(npc.name() == "npc");
    CHECK(npc.belief("(at jack)")->provenance.source == "jill");
    REQUIRE(npc.under_way().size() == 1);
    if (GENERATE(false, true)) crowd.think();
    npc.succeed(npc.under_way()[0].id);
    CHECK(play(npc) == Texts{"(walk home)", "drink"});
    CHECK(crowd.counts().searches == 0);
    npc.observe("(thirsty npc)");
    CHECK(play(npc).size() == 4);
}

TEST_CASE("a save keeps run-time values and open arguments, at every step") {
    const Lore lore = lore_of(lumber());
    const Texts answers{"agent-smith", "(loc 4 2)"};
    std::string saved;
    {
        Game game(lumber());
        game.npc.want(game.crowd.wish());
        game.crowd.think();
        saved = game.npc.save();
    }
    for (std::size_t step = 0; step < 6; ++step) {
        Crowd crowd(lore, cold());
        Agent npc = Agent::restore(crowd, saved);
        crowd.think();
        const Order order = npc.next().value();
        if (step < 2) npc.bind(order.id, Texts{"agent-ann"});
        npc.succeed(order.id, step < 2 ? Texts{answers[step]} : Texts());
        crowd.think();
        CHECK(notices_of(npc) == (step < 5 ? "" : "achieved\n"));
        CHECK(crowd.counts().searches == 0);
        saved = npc.save();
    }
}

TEST_CASE("an order from a hopeful or a branching plan is still under way after a restore") {
    const std::string theory =
        GENERATE(as<std::string>(), "(fluent won) (closed won) (goal won) (action bet :effect (oneof won (not won)))",
                 "(fluent won shut) (closed won) (goal won) (action bet :effect (observe shut))"
                 "(action push :precondition shut :effect won) (action enter :precondition (not shut) :effect won)");
    Game game(theory);
    game.npc.want("won");
    const Order order = game.order();
    Crowd crowd(lore_of(theory), cold());
    Agent npc = Agent::restore(crowd, game.npc.save());
    crowd.think();
    CHECK(notices_of(npc).empty());
    npc.succeed(order.id, Texts(order.learns.size(), "true"));
    if (order.learns.empty()) npc.observe("(not won)");
    CHECK(play(npc, 1) == Texts{order.learns.empty() ? "bet" : "push"});
}

TEST_CASE("an effect that the game showed before a save is not counted again after it") {
    Game game(well());
    game.npc.want("(>= (water npc) 2)");
    play(game.npc, 1);
    const Order draw = game.order();
    game.npc.observe("(= (water npc) 1)");
    Crowd crowd(lore_of(well()), cold());
    Agent npc = Agent::restore(crowd, game.npc.save());
    crowd.think();
    npc.succeed(draw.id);
    CHECK(npc.belief("(water npc)")->value == "1");
    CHECK(play(npc) == Texts{"draw"});
}

const std::string mine =
    "action mine\nduration 10\nborrow 1 peasant\nproduce 100 gold\nhave 2 peasant\ngoal 300 gold\n";

std::string saved_at_the_mine() {
    Game game(mine);
    for (const char* name : {"ann", "bob"}) game.npc.enlist(name, "peasant");
    game.npc.want(game.crowd.wish());
    game.order();
    game.order();
    game.crowd.set_time(4);
    return game.npc.save();
}

TEST_CASE("a save keeps the clock, the workers and what they are doing") {
    Crowd crowd(lore_of(mine), cold());
    CHECK_THROWS_WITH(Agent::restore(crowd, saved_at_the_mine()), ContainsSubstring("set that first"));
    crowd.set_time(4);
    Agent npc = Agent::restore(crowd, saved_at_the_mine());
    crowd.think();
    CHECK(npc.under_way().at(1).workers == Texts{"bob"});
    CHECK(npc.due() == 10);
    crowd.set_time(10);
    for (const Order& order : npc.under_way()) npc.succeed(order.id);
    crowd.think();
    CHECK(npc.next().value().workers == Texts{"ann"});
    CHECK(npc.belief("gold")->value == "200");
    CHECK(crowd.counts().searches == 0);
}

TEST_CASE("what depends on an order that began late waits for it, before a save and after") {
    const std::string theory = mine + "action feast\nduration 1\nconsume 100 gold\nproduce 1 joy\n";
    Game game(theory, {.slack = 1});
    game.npc.want("(>= joy 1)");
    game.crowd.think();
    game.crowd.set_time(0.5);
    const Order mining = game.order();
    game.crowd.set_time(10);
    Crowd crowd(lore_of(theory), cold({.slack = 1}));
    crowd.set_time(10);
    Agent restored = Agent::restore(crowd, game.npc.save());
    for (const auto& [clock, npc] : {std::pair(&game.crowd, &game.npc), std::pair(&crowd, &restored)}) {
        CHECK(play(*npc).empty());
        clock->set_time(10.5);
        npc->succeed(mining.id);
        CHECK(play(*npc, 1) == Texts{"(feast)"});
        CHECK(clock->counts().replans == 0);
    }
}

TEST_CASE("a save survives an edit to the theory") {
    const auto rest_under = [](const std::string& theory, std::uint64_t searches) {
        Crowd crowd(lore_of(theory), cold());
        Agent npc = Agent::restore(crowd, saved_at_the_well());
        for (const Order& order : npc.under_way()) npc.succeed(order.id);
        Texts rest = play(npc);
        CHECK(crowd.counts().searches == searches);
        return rest;
    };
    CHECK(rest_under("(sort mood glad sad)" + replaced(well(), "home well", "inn well home"), 0) ==
          Texts{"(walk home)", "drink"});
    CHECK(rest_under(replaced(well(), "(>= (water ?agent) 1)", "(>= (water ?agent) 2)"), 1) ==
          Texts{"draw", "(walk home)", "drink"});
    CHECK(rest_under(replaced(well(), "action draw", "action pump"), 1) == Texts{"pump", "(walk home)", "drink"});
    CHECK(rest_under(replaced(well(), "thirsty", "parched"), 1).empty());
}

TEST_CASE("a malformed save is refused where it is wrong, and leaves no agent behind") {
    Crowd crowd(lore_of(well()), cold());
    const auto [text, complaint] = GENERATE(table<std::string, std::string>({
        {"", "1:1: error: expected a saved agent"},
        {"(hence-agent 2 npc 0 0 0 more)", "1:14: error: expected version 1"},
        {"(hence-agent 1 7 0 0 0)", "1:16: error: expected a name"},
        {"(hence-agent 1 npc 0 0 0)\n(belief", "2:1: error"},
        {"(hence-agent 1 npc 0 0 0)\n(dream)", "2:1: error: expected a record"},
        {"(hence-agent 1 npc 0 0 0)\n(plan 1 ())", "2:7: error: expected the number of a goal"},
        {"(hence-agent 1 npc 0 1 0)\n(goal 1 (= @x 1) 1 0 0)", "2:9: error: expected a goal"},
        {"(hence-agent 1 npc 0 0 0)\n(by ann)", "2:1: error"},
        {"(hence-agent 1 npc 0 1 0)\n(goal 1 true 1 1 0)\n(favour ann draw 0)", "3:1: error: a favour cannot"},
        {"(hence-agent 1 npc 0 0 0)\n(belief 3 true () 0)", "2:9: error: expected a fluent or a fact"},
        {"(hence-agent 1 npc 0 0 0)\n(belief (place inn) 4 () 0)", "2:21: error: expected a truth value"},
        {"(hence-agent 1 npc 0 0 0)\n(order 1 1 npc draw draw 0 ())", "2:8: error: expected a new order's number"},
    }));
    CHECK_THROWS_WITH(Agent::restore(crowd, text), ContainsSubstring("saved agent:" + complaint));
    CHECK_NOTHROW(Agent(crowd, "npc"));
}

TEST_CASE("a save with any word changed is refused or can be played") {
    const auto [theory, saved] =
        GENERATE(table<std::string, std::string>({{well(), saved_at_the_well()}, {mine, saved_at_the_mine()}}));
    Crowd crowd(lore_of(theory), cold({.work_limit = 20'000}));
    crowd.set_time(4);
    int played = 0;
    for (std::size_t at = 0; (at = saved.find(' ', at + 1)) != std::string::npos;) {
        if (saved[at + 1] == '(') continue;
        for (const char* word : {" ()", " -1", " 2", " ?x", " $x-1", " t-end", " (not true)", " (value t-now gold)"}) {
            const std::string changed = saved.substr(0, at) + word + saved.substr(saved.find_first_of(" )", at + 1));
            INFO(changed);
            try {
                Agent npc = Agent::restore(crowd, changed);
                npc.think();
                for (const Order& order : npc.under_way()) npc.succeed(order.id);
                play(npc, 3);
                npc.save();
                ++played;
            } catch (const InputError&) {
            }
        }
    }
    CHECK(played > 10);
}

// The actions of the plan for a theory.
std::size_t steps_planned(const std::string& theory) {
    INFO(theory);
    Session session(theory);
    Statistics statistics;
    const Outcome outcome = plan(session.query, {}, statistics);
    REQUIRE(outcome.theorem);
    return outcome.theorem->assumptions().occurrences.size();
}

TEST_CASE("a dump is a theory with the agent's beliefs, failures and goal") {
    Game game(drawbridges(), {.attempts = 1});
    game.npc.want("(caught hero)");
    play(game.npc, 1);
    CHECK(steps_planned(game.npc.dump()) == 2);
    game.npc.observe("(down west)");
    game.npc.fail(game.order().id);
    CHECK(steps_planned(game.npc.dump()) == 4);
}

TEST_CASE("a dump can be read although the agent has seen the undoing of what was due just now") {
    Game game(
        "(fluent open fed) (closed open fed) (every 24 (at 7 (open))) (action eat :precondition open :effect fed)");
    game.npc.want("fed");
    game.crowd.set_time(7);
    game.npc.observe("(not open)");
    CHECK(steps_planned(game.npc.dump()) == 1);
}

TEST_CASE("a dump has the clock and what is under way") {
    Crowd crowd(lore_of(mine), cold());
    crowd.set_time(4);
    CHECK(steps_planned(Agent::restore(crowd, saved_at_the_mine()).dump()) == 1);
}

}  // namespace
}  // namespace hence::test
