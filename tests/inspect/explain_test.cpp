#include "prover/explain/lint.hpp"
#include "prover/explain/why_not.hpp"
#include "prover/prover.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {
namespace {

std::string why_no_plan(const std::vector<std::string>& texts) {
    Session session(texts);
    Statistics statistics;
    REQUIRE(plan(session.query, {}, statistics).status == Outcome::Status::no_plan);
    return to_text(explain::why_not(session.query));
}

std::string findings(const std::string& text) {
    Session session(text);
    std::string all;
    for (const auto& [where, message] : explain::lint(session.query)) all += where.to_string() + " " + message + "\n";
    return all;
}

bool says(const std::string& text, std::string_view words) { return text.contains(words); }

const std::string shop = R"((fluent (has ?thing) (coins) - number (price ?thing) - number) (closed has)
(action chop :precondition (has axe) :effect (has lumber))
(action (buy ?thing - ware) :precondition (>= (coins) (price ?thing))
  :effect (has ?thing) (decrease (coins) (price ?thing)))
(sort ware axe saw))";

}  // namespace

TEST_CASE("the chain leads from the goal to the values that stand in the way") {
    CHECK(why_no_plan({shop, "(initially (= (coins) 2))\n(initially (= (price axe) 3))\n(goal (has lumber))"}) ==
          "the goal needs (has lumber)  [text-2:3]\n"
          "only chop can give that, and it needs (has axe)  [text-1:2]\n"
          "only buy can give that, and (buy axe) needs (>= (coins) (price axe))  [text-1:3]\n"
          "but (coins) is 2, and no action of agent-self raises it  [text-2:1]\n"
          "while (price axe) is 3, and no action of agent-self lowers it  [text-2:2]\n");
}

TEST_CASE("a value that is only bounded is said to be unknown, with its bound") {
    const std::string why = why_no_plan({R"((fluent (coins) - number (price) - number (armed))
        (initially (= (coins) 5) (<= (price) 6)) (goal (armed))
        (action buy :precondition (>= (coins) (price)) :effect (armed) (decrease (coins) (price))))"});
    CAPTURE(why);
    CHECK(says(why, "(price) is not known beyond (<= (price) 6)"));
}

TEST_CASE("goals that compete for one purse are explained from after the first is had") {
    const std::string why = why_no_plan(
        {shop, "(initially (= (coins) 5) (= (price axe) 3) (= (price saw) 3)) (goal (and (has axe) (has saw)))"});
    CAPTURE(why);
    CHECK(says(why, "needs (has saw) at once with (has axe), and no plan has that"));
    CHECK(says(why, "(coins) is 2 after (buy axe)"));
}

TEST_CASE("income that runs out is not called no income") {
    const std::string why = why_no_plan({shop, R"((initially (= (coins) 0) (= (price axe) 3) (has gem)) (goal (has axe))
        (action sell :precondition (has gem) :effect (not (has gem)) (increase (coins) 2)))"});
    CAPTURE(why);
    CHECK(says(why, "(has gem) is false after sell"));
    CHECK_FALSE(says(why, "raises it"));
}

TEST_CASE("an effect that may fire is named with its condition") {
    const std::string why = why_no_plan({R"((fluent (alive) (rich) (trapped)) (initially (alive))
        (action open :effect (rich) (when (trapped) (not (alive)))) (goal (and (rich) (alive))))"});
    CAPTURE(why);
    CHECK(says(why, "(alive) is not known: open may change it if (trapped)"));
}

TEST_CASE("an argument that cannot be learned is a lack of knowledge") {
    const std::string why = why_no_plan({R"((fluent (code) (open))
        (action (dial ?n) :precondition (= (code) ?n) :effect (open)) (goal (open)))"});
    CAPTURE(why);
    CHECK(says(why, "(dial ?n) needs (known (code))"));
    CHECK(says(why, "reveals it"));
}

TEST_CASE("along a road the chain goes to the gate, and not down a side road") {
    const std::string why = why_no_plan({R"((fluent (at) (open ?a ?b)) (closed road open)
        (road island vault) (road a b) (road b c) (road c d) (road d e) (road e vault) (road d c)
        (initially (= (at) a) (open island vault) (open b c) (open c d) (open d e) (open e vault))
        (action (go ?x ?y) :precondition (= (at) ?x) (road ?x ?y) (open ?x ?y) :effect (= (at) ?y))
        (goal (= (at) vault)))"});
    CAPTURE(why);
    CHECK(says(why, "and so on, until (go a b) needs (open a b)"));
    CHECK_FALSE(says(why, "island"));
}

TEST_CASE("definitions, other agents, constraints and deadlines are obstacles too") {
    const std::string dark = why_no_plan({R"((fluent (lit) (torch) (day)) (closed torch day)
        (define (lit) (or (torch) (day))) (action forge :agent smith :effect (torch)) (goal (lit)))"});
    CAPTURE(dark);
    CHECK(says(dark, "needs (committed smith forge)"));
    CHECK(says(dark, "(day) is false"));
    CHECK(says(why_no_plan({R"((fluent (inside) (pass)) (closed inside pass) (always (-> (inside) (pass)))
        (action enter :effect (inside)) (goal (inside)))"}),
               "trying enter fails"));
    CHECK(says(why_no_plan({R"((fluent (done)) (action work :duration 10 :effect (done))
        (goal (and (done) (<= (clock ?t) 5))))"}),
               "the clock is at 10"));
}

TEST_CASE("PDDL and resource tasks are explained in their own names and lines") {
    CHECK(why_no_plan({"(define (domain d) (:predicates (at ?x) (moved))\n(:action move :parameters (?a ?b)"
                       " :precondition (and (at ?a) (not (= ?a ?b))) :effect (and (at ?b) (moved))))",
                       "(define (problem p) (:domain d) (:objects cell) (:init (at cell)) (:goal (moved)))"})
              .ends_with("needs (not (= ?a ?b)), which the facts rule out for all values that its other conditions "
                         "allow  [text-1:2]\n"));
    const std::string idle =
        why_no_plan({"action mine\n duration 3\n borrow 1 peasant\n produce 1 gold\ngoal 5 gold\n"});
    CAPTURE(idle);
    CHECK(says(idle, "peasant is 0, and no action of agent-self raises it"));
    CHECK_FALSE(says(idle, "lowers it"));
}

TEST_CASE("an explanation keeps to its work, and stops quietly at the query's limit") {
    std::string road =
        "(fluent (at)) (closed road) (initially (= (at) nowhere)) (goal (= (at) p0))"
        "(action (go ?x ?y) :precondition (= (at) ?x) (road ?x ?y) :effect (= (at) ?y))";
    for (int i = 0; i < 3000; ++i) road += "(road p" + std::to_string(i + 1) + " p" + std::to_string(i) + ")";
    Session session(road);
    explain::why_not(session.query, 20'000);
    CHECK(session.budget.spent() > 5'000);
    CHECK(session.budget.spent() < 40'000);
    session.budget.on_poll = [] { throw LimitReached("interrupted"); };
    CHECK(explain::why_not(session.query).empty());
}

TEST_CASE("lint finds nothing in a sound theory") {
    CHECK(findings(shop + "(initially (= (coins) 5) (= (price axe) 3)) (goal (has lumber))").empty());
    CHECK(findings(project_file("tal-examples/lumber.tal")).empty());
    CHECK(findings(shop).empty());
}

TEST_CASE("lint tells a condition that nothing provides from one whose providers cannot happen") {
    CHECK(findings("(fluent (key) (open) (inside) (gold)) (closed key open inside gold) (goal true)\n"
                   "(action unlock :precondition (key) :effect (open))\n"
                   "(action enter :precondition (open) :effect (inside))\n"
                   "(action dig :effect (when (key) (gold)))") ==
          "text-1:2 'unlock' can never happen: nothing provides (key)\n"
          "text-1:3 'enter' can never happen: nothing that can happen provides (open)\n"
          "text-1:4 an effect of 'dig' is never sure to happen: nothing provides (key)\n");
}

TEST_CASE("lint counts on the narrative, on other agents and on what may be learned") {
    CHECK(findings(R"((fluent (day) (torch) (code) (a) (b) (c)) (closed day torch) (at 6 (day)) (goal true)
        (action forge :agent smith :effect (torch)) (action peek :effect (learn (code)))
        (action one :precondition (day) :effect (a)) (action two :precondition (torch) :effect (b))
        (action three :precondition (= (code) 7) :effect (c)))")
              .empty());
}

TEST_CASE("lint points at a name that is used once and is a slip away from another") {
    CHECK(findings("(likes smith apples) (likes smith pears)\n(likes simth plums)") ==
          "text-1:2 'simth' is used only once; did you mean 'smith'?\n");
    CHECK(findings("(door room1 hall) (door room1 yard) (door room2 attic)").empty());
}

TEST_CASE("lint points at a variable that only an effect mentions, unless a forall says so") {
    CHECK(says(findings("(-> (occurs ?a ?i (walk ?to)) (= (value (finish ?i) (place ?a)) ?where))"),
               "only an effect of 'walk' mentions ?where"));
    CHECK(findings("(-> (occurs ?a ?i rain) (forall (?x) (holds (finish ?i) (wet ?x))))").empty());
}

}  // namespace hence::test
