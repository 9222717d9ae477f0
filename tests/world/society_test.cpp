// What agents know, hear and ask of each other, through the public API.
#include <random>

#include "tests/agent/game.hpp"

namespace hence::test {
namespace {

const char* const hamlet = R"(
    (sort place home forge wood)
    (fluent (at ?who) - place  (coins ?who) - number  price - number  hoard - place  (strong ?who)  felled  rich
            (committed ?who ?action))
    (closed strong felled rich committed)
    (initially (= (at agent-self) home) (strong smith) (= (at smith) wood))
    (define (solvent ?who) (>= (coins ?who) price))
    (action (walk ?to - place) :effect (= (at ?agent) ?to))
    (action dig :precondition (= (at ?agent) hoard) :effect rich)
    (action chop :precondition (strong ?agent) (= (at ?agent) wood) :effect felled)
    (action hire :effect (committed smith chop)))";

struct Hamlet {
    Crowd crowd{lore_of(hamlet), cold()};
    Agent ann{crowd, "ann"}, bob{crowd, "bob"}, smith{crowd, "smith"};

    static std::string of(Agent& agent, std::string_view subject) {
        return agent.belief(subject).value_or(Belief{"unknown"}).value;
    }

    // Ann hires the smith, and is left waiting for him.
    GoalId hire() {
        ann.want("felled");
        crowd.think();
        const std::optional<Order> order = ann.next();
        REQUIRE(order.value_or(Order()).action == "hire");
        const GoalId favour = smith.request("ann", "chop");
        ann.succeed(order.value_or(Order()).id);
        crowd.think();
        return favour;
    }
};

TEST_CASE("agent-self means each agent itself, and one agent's facts are not another's") {
    Hamlet h;
    h.ann.observe("(= (at agent-self) forge) (= (coins ann) 3)");
    CHECK(h.of(h.ann, "(at ann)") == "forge");
    CHECK(h.of(h.ann, "(coins agent-self)") == "3");
    CHECK(h.of(h.bob, "(at bob)") == "home");
    CHECK(h.of(h.bob, "(at ann)") == "unknown");
    CHECK(h.of(h.smith, "(at agent-self)") == "wood");
}

TEST_CASE("a secret does not leak through a shared lemma") {
    Hamlet h;
    h.ann.observe("(= hoard wood)");
    h.ann.want("rich");
    CHECK(play(h.ann) == Texts{"(walk wood)", "dig"});
    h.bob.want("rich");
    CHECK(play(h.bob).empty());
    h.bob.observe("(= hoard wood)", {"ann"});
    CHECK(play(h.bob) == Texts{"(walk wood)", "dig"});
    CHECK(h.crowd.counts().reuses == 1);
}

TEST_CASE("newer replaces older, and seen beats heard until it is stale") {
    Hamlet h;
    h.crowd.set_time(10);
    h.ann.observe("(= price 3)", {"bob", 5});
    h.ann.observe("(= price 4)", {"smith", 4});
    CHECK(h.of(h.ann, "price") == "3");
    h.ann.observe("(= price 5)", {"smith", 6});
    const Belief heard = h.ann.belief("price").value_or(Belief());
    CHECK(std::tuple(heard.value, heard.provenance.source, heard.provenance.time) == std::tuple("5", "smith", 6));

    h.ann.observe("(= price 6)");
    CHECK_THAT(notices_of(h.ann), ContainsSubstring("revised: smith had said (= price 5)"));
    h.ann.observe("(= price 7)", {"bob"});
    CHECK(h.of(h.ann, "price") == "6");
    h.crowd.set_time(12);
    h.ann.observe("(= price 7)", {"bob"});
    CHECK(h.of(h.ann, "price") == "7");
}

TEST_CASE("a sighting displaces a rumoured bound, and a rumoured bound does not displace a sighting") {
    Hamlet h;
    h.ann.observe("(<= price 2) (= (coins ann) 2)", {"bob"});
    CHECK(h.ann.ask("(solvent ann)").verdict == Finding::Verdict::yes);
    h.ann.observe("(= price 5)");
    h.ann.observe("(<= price 1)", {"bob"});
    CHECK(h.of(h.ann, "price") == "5");
    CHECK(h.ann.ask("(<= price 2)").verdict == Finding::Verdict::no);
}

TEST_CASE("no run of sightings and lies makes an agent's theory contradictory") {
    const Texts claims{"felled",
                       "(not felled)",
                       "rich",
                       "(not rich)",
                       "(strong bob)",
                       "(not (strong bob))",
                       "(or felled rich)",
                       "(-> felled (strong bob))",
                       "(-> (strong bob) (not rich))",
                       "(<-> rich felled)",
                       "(= price 3)",
                       "(> price 4)",
                       "(< price (coins bob))",
                       "(= (coins bob) 1)",
                       "(or (= hoard wood) (= hoard forge))",
                       "(= hoard home)",
                       "(not (= hoard wood))"};
    Hamlet h;
    std::mt19937 random(1);
    for (int round = 0; round < 400; ++round) {
        h.crowd.set_time(round / 4.0);
        const std::string& claim = claims[random() % claims.size()];
        if (random() % 4 == 0) {
            h.ann.forget(claim);
        } else {
            h.ann.observe(claim, {random() % 2 == 0 ? "bob" : ""});
        }
        INFO(round << ": " << claim << '\n' << h.ann.dump());
        REQUIRE(h.ann.ask("(= (at ann) wood)").verdict == Finding::Verdict::no);
    }
}

TEST_CASE("what is forgotten is no longer planned with") {
    Hamlet h;
    h.ann.observe("(= hoard wood)");
    h.ann.want("rich");
    h.crowd.think();
    h.ann.forget("hoard");
    CHECK(h.of(h.ann, "hoard") == "unknown");
    CHECK(play(h.ann).empty());
    CHECK_THAT(notices_of(h.ann), ContainsSubstring("broken"));
}

TEST_CASE("a question is answered by deduction, or not at all") {
    Hamlet h;
    h.ann.observe("(or (= hoard wood) (= hoard forge)) (not (= hoard forge))");
    CHECK(h.ann.ask("(= hoard ?where)").answers == std::vector<Texts>{{"wood"}});
    CHECK(h.ann.ask("(= hoard home)").verdict == Finding::Verdict::no);
    CHECK(h.bob.ask("(= hoard home)").verdict == Finding::Verdict::unknown);
}

TEST_CASE("one who accepts a request takes it on as a goal") {
    Hamlet h;
    h.smith.observe("(= (at smith) forge)");
    h.hire();
    CHECK_THAT(notices_of(h.smith), ContainsSubstring("accepted"));
    const Order awaited = h.ann.next().value_or(Order());
    CHECK(std::pair(awaited.actor, awaited.action) == std::pair<std::string, std::string>("smith", "chop"));
    CHECK(play(h.smith) == Texts{"(walk wood)", "chop"});
    h.ann.succeed(awaited.id);
    h.crowd.think();
    CHECK(notices_of(h.ann) == "planned\nachieved\n");
}

TEST_CASE("a request is refused by one who cannot do it, or has something more pressing to do") {
    Hamlet h;
    h.bob.request("ann", "chop");
    h.smith.want("(= (at smith) home)", {.priority = 5});
    h.hire();
    CHECK_THAT(notices_of(h.bob), ContainsSubstring("refused"));
    CHECK_THAT(notices_of(h.smith), ContainsSubstring("refused: it has something more pressing"));
    CHECK(h.of(h.ann, "(committed smith chop)") == "false");
}

TEST_CASE("a second favour is taken on without disturbing the first, if it can be done") {
    Hamlet h;
    h.smith.observe("(= (at smith) forge)");
    h.hire();
    const Order walk = h.smith.next().value_or(Order());
    notices_of(h.smith);
    const GoalId second = h.smith.request("bob", "(walk home)");
    h.smith.request("bob", "dig");
    CHECK(h.smith.request("bob", "(walk home)") == second);
    h.crowd.think();
    CHECK_THAT(notices_of(h.smith), Catch::Matchers::StartsWith("accepted\nrefused"));
    CHECK(h.of(h.bob, "(committed smith (walk home))") == "true");
    h.smith.succeed(walk.id);
    CHECK(play(h.smith) == Texts{"chop", "(walk home)"});
    CHECK(h.of(h.bob, "(committed smith (walk home))") == "false");
}

TEST_CASE("an agent's reasons call it by its name") {
    Hamlet h;
    const GoalId goal = h.bob.want("(strong bob)");
    h.crowd.think();
    for (const std::string& reason : {notices_of(h.bob), h.bob.why_not(goal)}) {
        CHECK_THAT(reason, ContainsSubstring("(strong bob)"));
        CHECK_THAT(reason, !ContainsSubstring("agent-self"));
    }
}

TEST_CASE("a fact that another crowd has read is refused") {
    Hamlet here, there;
    const Fact foreign = there.crowd.fact("felled");
    CHECK_THROWS_AS(here.ann.observe(foreign), InputError);
    CHECK_THROWS_AS(here.ann.forget(foreign), InputError);
    CHECK_THROWS_AS(here.ann.belief(foreign), InputError);
}

TEST_CASE("the asker replans when a favour is abandoned") {
    Hamlet h;
    h.hire();
    REQUIRE(h.ann.next());
    h.smith.observe("(not (strong smith))");
    h.crowd.think();
    CHECK_THAT(notices_of(h.smith), ContainsSubstring("abandoned"));
    CHECK_THAT(notices_of(h.ann), ContainsSubstring("broken: it assumed (committed smith chop)"));
    CHECK(h.ann.next().value_or(Order()).action == "hire");
}

}  // namespace
}  // namespace hence::test
