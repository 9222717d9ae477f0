// Variations on the lumber quest, in the published dialect: each has a cheapest plan, or is shown to have none.
#include <fmt/core.h>

#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/planning.hpp"

namespace hence::test {
namespace {

// Asking, walking, buying and chopping.
std::string village_actions() {
    std::istringstream lumber(project_file("tal-examples/lumber.tal"));
    std::string actions;
    for (std::string line; std::getline(lumber, line);) {
        if (!line.starts_with("(= ") && !line.starts_with("(goal ")) actions += line + "\n";
    }
    return actions;
}

std::string value_at(const char* time, const std::string& fluent, const std::string& value) {
    return fmt::format("(= (value {} {}) {})", time, fluent, value);
}
std::string now(const std::string& fluent, const std::string& value) { return value_at("t-now", fluent, value); }
std::string first(const std::string& fluent, const std::string& value) { return value_at("(start ?i)", fluent, value); }
std::string then(const std::string& fluent, const std::string& value) { return value_at("(finish ?i)", fluent, value); }
std::string finally(const std::string& fluent, const std::string& value) { return value_at("?t", fluent, value); }

std::string law(const std::string& conditions, const std::string& action, const std::string& effects) {
    return fmt::format("(-> (and {} (occurs ?agent ?i {})) (and {}))", conditions, action, effects);
}
std::string goal(const std::string& parts) { return "(goal (and " + parts + "))"; }
std::string purse(int coins) { return now("(tmoney-wealth agent-self)", std::to_string(coins)); }
std::string owning(const std::string& object) { return finally("(agent-owner " + object + ")", "agent-self"); }
std::string gaining(const std::string& coins) {
    return then("(tmoney-wealth ?agent)", "(+ (value (start ?i) (tmoney-wealth ?agent)) " + coins + ")");
}
std::string learning(const std::string& fluent, const std::string& name) {
    return fmt::format("(knows ?agent (finish ?i) (and {} (standard-id {})))", then(fluent, name), name);
}

const std::string axe_price = "(value t-now (tmoney-price object-axe))";
const std::string cheap_axe = now("(tmoney-price object-axe)", "3");
const std::string lumber = goal(owning("object-lumber"));
const std::string mill = law(first("(location ?agent)", "(loc 5 5)"), "work", gaining("2"));

// "N steps", "branches", "no plan", or why it gave up.
std::string verdict_on(const std::string& theory) {
    Session session(theory);
    const Outcome outcome = planned(session);
    if (!outcome.theorem) return outcome.status == Outcome::Status::no_plan ? "no plan" : outcome.reason;
    if (outcome.theorem->stages().size() > 1) return "branches";
    return fmt::format("{} steps", outcome.theorem->assumptions().occurrences.size());
}

std::string quest(const std::string& rest) {
    return verdict_on(village_actions() + now("(location agent-self)", "(loc 1 -1)") + rest);
}

TEST_CASE("the agent asks only for what it does not know") {
    const std::string smith = now("(agent-owner object-axe)", "agent-smith");
    CHECK(quest(purse(3) + cheap_axe + smith + lumber) == "5 steps");
    CHECK(quest(purse(3) + cheap_axe + smith + now("(location agent-smith)", "(loc 1 -1)") + lumber) == "2 steps");
    CHECK(quest(now("(agent-owner object-lumber)", "agent-self") + lumber) == "0 steps");
}

TEST_CASE("each answer may be the subject of the next question") {
    const std::string boss = "(value ?t (boss (value ?t (father (value ?t (father (value ?t (mayor town))))))))";
    CHECK(quest(goal(finally("(location agent-self)", "(value ?t (location " + boss + "))"))) == "6 steps");
}

TEST_CASE("one answer may name both a person and that person's place") {
    const std::string gossip =
        law("", "(gossip ?object)", learning("(agent-owner ?object)", "$who") + learning("(location $who)", "$where"));
    CHECK(quest(purse(3) + cheap_axe + gossip + lumber) == "5 steps");
}

TEST_CASE("an answer goes stale when its subject moves") {
    const std::string wares = now("(agent-owner object-axe)", "agent-smith") + cheap_axe +
                              now("(agent-owner object-saw)", "agent-smith") + now("(tmoney-price object-saw)", "3");
    const std::string flees = law("", "(buy ?object ?agent-seller)", then("(location ?agent-seller)", "$loc"));
    CHECK(quest(purse(6) + wares + flees + goal(owning("object-axe") + owning("object-saw"))) == "6 steps");
}

TEST_CASE("a thing that a step makes can be used by a later one") {
    CHECK(verdict_on(
              law("", "forge", then("(sharp $blade)", "true") + "(knows ?agent (finish ?i) (standard-id $blade))") +
              law(first("(sharp ?blade)", "true"), "(cut ?blade)", then("freed", "true")) +
              goal(finally("freed", "true"))) == "2 steps");
}

TEST_CASE("an argument may be a value that the theory names nowhere") {
    const std::string far_east = first("(location ?agent)", "(loc ?x ?y)") + "(> ?x 50) (< ?y -20)";
    CHECK(quest(law(far_east, "fish", then("fed", "true")) + goal(finally("fed", "true"))) == "2 steps");
    CHECK(verdict_on(purse(23) + law("(> ?sum 0)", "(borrow ?sum)", gaining("?sum")) +
                     goal(finally("(tmoney-wealth agent-self)", "700"))) == "1 steps");
}

TEST_CASE("a sum with an unknown in it can be found out") {
    CHECK(quest(purse(5) + "(<= " + axe_price + " 4)" +
                goal(owning("object-axe") + "(knows agent-self ?t (and " +
                     finally("(tmoney-wealth agent-self)", "?left") + "(standard-id ?left)))")) == "5 steps");
}

TEST_CASE("what is stated of an unknown holds of whoever it turns out to be") {
    const std::string lending = law("(trusts ?whom ?agent)" + first("(agent-owner ?object)", "?whom"),
                                    "(borrow ?object ?whom)", then("(agent-owner ?object)", "?agent"));
    CHECK(quest(lending + "(trusts (value t-now (agent-owner object-axe)) agent-self)" + lumber) == "3 steps");
    CHECK(quest(lending + "(trusts agent-smith agent-self)" + lumber) == "no plan");
}

TEST_CASE("another agent's step cannot be planned where nobody commits to anything") {
    CHECK(quest(goal("(occurs agent-smith ?i (walk (loc 0 0)))")) == "no plan");
}

TEST_CASE("a price need only be known to be low enough") {
    const auto either = [](const std::string& high) {
        return fmt::format("(or (= {0} 2) (= {0} {1}))", axe_price, high);
    };
    CHECK(quest(purse(5) + "(< " + axe_price + " 5)" + lumber) == "6 steps");
    CHECK(quest(purse(5) + "(<= " + axe_price + " 6)" + lumber) == "no plan");
    CHECK(quest(purse(5) + either("4") + lumber) == "6 steps");
    CHECK(quest(purse(5) + either("7") + lumber) == "no plan");
}

TEST_CASE("two prices may be bounded only together") {
    const std::string rope_price = "(value t-now (tmoney-price object-rope))";
    const std::string both = fmt::format("(>= {0} 0) (>= {1} 0) (<= (+ {0} {1}) 5)", axe_price, rope_price) +
                             goal(owning("object-axe") + owning("object-rope"));
    CHECK(quest(purse(5) + both) == "8 steps");
    CHECK(quest(purse(4) + both) == "no plan");
}

TEST_CASE("a price may follow from rules that chain") {
    const std::string rules =
        "(axe object-axe) (-> (axe ?x) (tool ?x))"
        "(-> (tool ?x) (<= (value t-now (tmoney-price ?x)) 2))";
    CHECK(quest(purse(2) + rules + lumber) == "6 steps");
    CHECK(quest(purse(1) + rules + lumber) == "no plan");
}

TEST_CASE("work pays for any price that has a bound, and for no other") {
    CHECK(quest(purse(0) + mill + "(<= " + axe_price + " 5)" + lumber) == "10 steps");
    CHECK(quest(purse(0) + mill + lumber) == "no plan");
}

TEST_CASE("a side effect counts even where it is of no use") {
    const std::string tiring =
        now("(tired agent-self)", "false") + law("", "(walk ?loc)", then("(tired ?agent)", "true"));
    const std::string fresh = goal(owning("object-lumber") + finally("(tired agent-self)", "false"));
    CHECK(quest(purse(3) + cheap_axe + tiring + fresh) == "no plan");
    CHECK(quest(purse(3) + cheap_axe + tiring + law("", "rest", then("(tired ?agent)", "false")) + fresh) == "7 steps");
    CHECK(quest(purse(3) + cheap_axe + law("", "(walk ?loc)", gaining("-1")) + lumber) == "no plan");
}

TEST_CASE("what has no bearing on an impossible goal does not hide that it is impossible") {
    const std::string poor = purse(2) + cheap_axe + lumber;
    const std::string owner = "(value t-now (agent-owner object-axe))";
    CHECK(quest(poor + law("", "look", "(knows-whether ?agent (finish ?i) " + then("raining", "true") + ")")) ==
          "no plan");
    CHECK(quest(poor + law("(knows ?agent (start ?i) " + first("?p", "?v") + ")", "(tell ?whom ?p ?v)",
                           "(knows ?whom (finish ?i) " + then("?p", "?v") + ")")) == "no plan");
    CHECK(quest(poor + fmt::format("(or (= {0} agent-ann) (= {0} agent-bob))", owner)) == "no plan");
}

TEST_CASE("a condition may be a fluent that a rule or an equivalence gives") {
    const std::string slaying = purse(3) + cheap_axe + goal(finally("slain", "true")) +
                                law(first("(armed ?agent)", "true"), "slay", then("slain", "true"));
    const std::string owns = finally("(agent-owner object-axe)", "?agent"), armed = finally("(armed ?agent)", "true");
    CHECK(quest(slaying + "(-> " + owns + armed + ")") == "5 steps");
    CHECK(quest(slaying + "(<-> " + armed + owns + ")") == "5 steps");
}

TEST_CASE("a defined fluent that is in doubt before a step is not taken to be false there") {
    const std::string theory = "(define (armed) (holds ?t loaded)) (precondition (occurs ?agent ?i load) true)" +
                               law(first("(armed)", "false"), "load", then("loaded", "true")) +
                               goal(finally("(armed)", "true"));
    CHECK_NOTHROW(verdict_on(theory));
    CHECK(verdict_on(theory + now("loaded", "false")) == "1 steps");
}

TEST_CASE("a condition may take classical reasoning") {
    const auto casting = [](const std::string& condition) {
        return law(condition, "cast", then("lit", "true")) + goal(finally("lit", "true"));
    };
    CHECK(verdict_on("(-> (cursed ?x) (pale ?x)) (not (pale agent-self))" + casting("(not (cursed ?agent))")) ==
          "1 steps");
    CHECK(verdict_on("(-> (cursed ?x) (pale ?x))" + casting("(not (cursed ?agent))")) == "no plan");
    CHECK(verdict_on("(or (elf agent-self) (imp agent-self)) (-> (elf ?x) (magic ?x)) (-> (imp ?x) (magic ?x))" +
                     casting("(magic ?agent)")) == "1 steps");
}

TEST_CASE("steps about single things meet a universal goal only if there are known to be no others") {
    const std::string lamps = "(lamp a) (lamp b)" + law("", "(light ?x)", then("(lit ?x)", "true")) +
                              goal("(forall (?x) (-> (lamp ?x) " + finally("(lit ?x)", "true") + "))");
    CHECK(verdict_on(lamps) == "no plan");
    CHECK(verdict_on(lamps + "(-> (lamp ?x) (or (= ?x a) (= ?x b)))") == "2 steps");
}

TEST_CASE("there is a plan if one can branch on an answer") {
    const std::string locked = first("locked", "true"), opens = then("open", "true");
    CHECK(quest(law(locked, "smash", opens) + law("(not " + locked + ")", "lift", opens) +
                goal(finally("open", "true"))) == "branches");
}

TEST_CASE("the agent need not ask where someone is who is known to be going somewhere") {
    const std::string smith =
        now("(agent-owner object-axe)", "agent-smith") + "(occurs agent-smith (interval 5 6) (walk (loc 1 -1)))";
    CHECK(quest(purse(3) + cheap_axe + smith + lumber) == "2 steps");
}

TEST_CASE("the work for a map grows with its roads, however the author says where one is") {
    const auto work = [](std::string_view action, int places) {
        std::string text = fmt::format("(fluent (here)) (closed road) (initially (= (here) p0)) {}", action);
        for (int i = 0; i < places; ++i) text += fmt::format("(road p{0} p{1}) (road p{1} p{0})", i, i + 1);
        Session session(text + "(goal (= (here) p9))");
        const Outcome outcome = planned(session);
        REQUIRE(outcome.theorem);
        CHECK(outcome.theorem->assumptions().occurrences.size() == 9);
        return session.budget.spent();
    };
    for (const auto* action : {"(action (go ?a ?b) :precondition (= (here) ?a) (road ?a ?b) :effect (= (here) ?b))",
                               "(action (go ?b) :precondition (road (here) ?b) :effect (= (here) ?b))"}) {
        CHECK(work(action, 1000) < 15 * work(action, 100));
    }
}

TEST_CASE("rules are followed through a large family, and bound the prices of a large shop") {
    std::string family = "(-> (parent ?x ?y) (elder ?x ?y)) (-> (and (parent ?x ?y) (elder ?y ?z)) (elder ?x ?z))";
    std::string wares;
    for (int i = 1; i < 2000; ++i) {
        family += fmt::format("(parent a{} a{})", i / 2, i);
        wares += fmt::format(" w{}", i);
    }
    CHECK(verdict_on(family + law("(elder a0 a1999)", "bless", then("blessed", "true")) +
                     goal(finally("blessed", "true"))) == "1 steps");
    CHECK(verdict_on("(sort ware" + wares + R"() (fluent (price ?x) (gold) (has ?x)) (closed has)
        (initially (= (gold) 0) (forall (?x - ware) (<= (price ?x) 5))) (action dig :effect (increase (gold) 4))
        (action (buy ?x) :precondition (>= (gold) (price ?x)) :effect (has ?x) (decrease (gold) (price ?x)))
        (goal (and (has w7) (has w1999))))") == "5 steps");
}

TEST_CASE("the work for a chain of recipes grows with its length, though their table is not closed") {
    const auto work = [](int length) {
        const std::string has_both = "(makes ?a ?tool ?b)" + first("(has ?a)", "true") + first("(has ?tool)", "true");
        std::string text = law(has_both, "(craft ?b)", then("(has ?b)", "true")) + now("(has g0)", "true");
        for (int i = 0; i < length; ++i)
            text += fmt::format("(makes g{0} t{0} g{1})", i, i + 1) + now(fmt::format("(has t{})", i), "true");
        Session session(text + goal(finally(fmt::format("(has g{})", length), "true")));
        REQUIRE(planned(session).theorem);
        return session.budget.spent();
    };
    CHECK(work(500) < 15 * work(50));
}

TEST_CASE("a table may give an action its duration") {
    CHECK(verdict_on(R"((fluent (here)) (closed way) (way a b 2) (way b c 3) (initially (= (here) a))
        (action (ride ?a ?b ?d) :duration ?d :precondition (= (here) ?a) (way ?a ?b ?d) :effect (= (here) ?b))
        (goal (and (= (here) c) (<= ?t 4))))") == "no plan");
}

TEST_CASE("a plan may branch on one of all the things that a step observes") {
    CHECK(verdict_on(R"((fluent (lit ?room) (done)) (closed lit done) (unknown (lit cellar))
        (action look :effect (forall (?room) (observe (lit ?room))))
        (action read :precondition (lit cellar) :effect (done))
        (action grope :precondition (not (lit cellar)) :effect (done)) (goal (done)))") == "branches");
}

TEST_CASE("goals may have deadlines and dates, and facts may have dates") {
    const std::string slow = purse(3) + cheap_axe + "(-> (occurs ?agent ?i (walk ?loc)) (= (duration ?i) 10))";
    CHECK(quest(slow + goal(owning("object-lumber") + "(<= ?t 20)")) == "6 steps");
    CHECK(quest(slow + goal(owning("object-lumber") + "(<= ?t 19)")) == "no plan");
    CHECK(quest(goal(value_at("20", "(location agent-self)", "(loc 3 3)"))) == "1 steps");
    CHECK(quest(purse(3) + now("(tmoney-price object-axe)", "8") + value_at("10", "(tmoney-price object-axe)", "3") +
                lumber) == "6 steps");
}

}  // namespace
}  // namespace hence::test
