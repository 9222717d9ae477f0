#include <fmt/core.h>

#include "tests/pddl/tasks.hpp"
#include "tests/support/catch.hpp"

using namespace hence;
using test::pddl_task;
using test::planned;

namespace {

// The pattern once for each number from 1 to `count`, with {0} for the number and {1} for the one before.
std::string repeated(std::size_t count, std::string_view pattern) {
    std::string text;
    for (std::size_t i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1) + " ";
    return text;
}

// Each link of a chain is bought in its own shop, for 2, and needs the link before.
std::string errands(std::size_t count, std::size_t gold, const std::string& more_actions = "") {
    return pddl_task(R"((:constants home) (:predicates (at ?p) (has ?p) (after ?p ?q)) (:functions (gold))
        (:action out :parameters (?p) :precondition (at home) :effect (and (not (at home)) (at ?p)))
        (:action back :parameters (?p) :precondition (at ?p) :effect (and (not (at ?p)) (at home)))
        (:action buy :parameters (?p ?q) :precondition (and (at ?p) (after ?p ?q) (has ?q) (>= (gold) 2))
                     :effect (and (has ?p) (decrease (gold) 2))))" +
                         more_actions,
                     fmt::format("(:objects s0 {}) (:init (at home) (has s0) (= (gold) {}) {}) (:goal (has s{}))",
                                 repeated(count, "s{0}"), gold, repeated(count, "(after s{0} s{1})"), count));
}

const std::string work = "(:action work :precondition (at home) :effect (increase (gold) 1))";

}  // namespace

TEST_CASE("a small task with numbers gets a cheapest plan, and every search finds some plan") {
    const std::string brewery = test::project_file("tal-examples/pddl/brewery.pddl");
    CHECK(planned(brewery).verdict == "8");
    CHECK(test::cheapest(brewery) == "8");
    for (const Search search : {Search::bfs, Search::astar}) CHECK(planned(brewery, {search}).verdict == "8");
    for (const Search search : {Search::dfs, Search::greedy}) CHECK(planned(brewery, {search}).reason.empty());
}

TEST_CASE("decimals are exact in the search") {
    const std::string domain = "(:functions (x)) (:action drip :precondition (< (x) 1) :effect (increase (x) 0.1))";
    CHECK(planned(pddl_task(domain, "(:init (= (x) 0)) (:goal (= (x) 0.3))")).verdict == "3");
    CHECK(planned(pddl_task(domain, "(:init (= (x) 0)) (:goal (> (x) 0.3))")).verdict == "4");
    CHECK(planned(pddl_task(domain, "(:init (= (x) 0)) (:goal (>= (x) 0.300000000001))")).verdict == "4");
    CHECK(planned(pddl_task(domain, "(:init (= (x) 0)) (:goal (> (x) 1))")).verdict == "no plan");
}

TEST_CASE("a goal outside the bounds of its numbers has no plan") {
    const auto outcome =
        planned(pddl_task("(:functions (x) (age)) (:action fill :precondition (<= (x) 8) :effect (increase (x) 2)) "
                          "(:action wait :effect (increase (age) 1))",
                          "(:init (= (x) 0) (= (age) 0)) (:goal (and (> (age) 3) (> (x) 10)))"));
    CHECK(outcome.verdict == "no plan");
    CHECK_THAT(outcome.reason, ContainsSubstring("(x) stays between 0 and 10"));
}

TEST_CASE("endless income does not hide that there is no plan") {
    const std::string domain = R"((:predicates (in-mine) (sword)) (:functions (gold))
        (:action descend :effect (in-mine)) (:action dig :precondition (in-mine) :effect (increase (gold) 3))
        (:action buy :precondition (and (not (in-mine)) (>= (gold) 10)) :effect (and (sword) (decrease (gold) 10))))";
    const std::string problem = "(:init (= (gold) 4)) (:goal (sword))";
    CHECK(planned(pddl_task(domain, problem)).verdict == "no plan");
    CHECK(test::cheapest(pddl_task(domain, problem)) == "no plan");
    CHECK(planned(pddl_task(domain, problem), {Search::bfs}).verdict == "no plan");
    CHECK(test::cheapest(pddl_task(domain + "(:action climb :effect (not (in-mine)))", problem)) == "5");
}

TEST_CASE("a purse that is one coin short is found out without trying every order") {
    const auto outcome =
        planned(errands(60, 119, "(:action browse :parameters (?p) :precondition (has ?p) :effect (not (has ?p)))"));
    CHECK(outcome.verdict == "no plan");
    CHECK_THAT(outcome.reason, ContainsSubstring("lower (gold) by at least 120"));
    CHECK(planned(errands(60, 120)).verdict == "179");
}

TEST_CASE("a long quest takes work in proportion to its length") {
    for (const bool earns : {false, true}) {
        const auto small = planned(earns ? errands(100, 0, work) : errands(100, 200));
        const auto large = planned(earns ? errands(400, 0, work) : errands(400, 800));
        CHECK(large.verdict == (earns ? "1999" : "1199"));
        CHECK(large.work < 8 * small.work);
    }
}

TEST_CASE("goals that disturb each other are settled") {
    const std::string task =
        pddl_task(R"((:functions (height ?x))
        (:action raise :parameters (?x) :precondition (< (height ?x) 40) :effect (increase (height ?x) 1))
        (:action lower :parameters (?x) :precondition (> (height ?x) 0) :effect (decrease (height ?x) 1)))",
                  fmt::format("(:objects p0 {}) (:init (= (height p0) 0) {}) (:goal (and {}))", repeated(20, "p{0}"),
                              repeated(20, "(= (height p{0}) {0})"), repeated(20, "(< (height p{0}) (height p{1}))")));
    CHECK(planned(task).reason.empty());
}

TEST_CASE("an effect that depends on the state is first made to help") {
    const std::string task =
        pddl_task(R"((:functions (place) (speed))
        (:action glide :effect (increase (place) (speed)))
        (:action push :precondition (< (speed) 3) :effect (increase (speed) 1))
        (:action brake :precondition (> (speed) -3) :effect (decrease (speed) 1)))",
                  "(:init (= (place) 0) (= (speed) 2)) (:goal (and (<= (place) -900) (= (speed) 0)))");
    CHECK(planned(task).reason.empty());
}

TEST_CASE("a battery is charged before it runs out") {
    const std::string task =
        pddl_task(R"((:predicates (seen ?p)) (:functions (x) (charge) (spot ?p))
        (:action east :precondition (>= (charge) 1) :effect (and (increase (x) 1) (decrease (charge) 1)))
        (:action west :precondition (>= (charge) 1) :effect (and (decrease (x) 1) (decrease (charge) 1)))
        (:action scan :parameters (?p) :precondition (and (= (x) (spot ?p)) (>= (charge) 5))
                      :effect (and (seen ?p) (decrease (charge) 5)))
        (:action dock :precondition (= (x) 0) :effect (assign (charge) 70)))",
                  fmt::format("(:objects {}) (:init (= (x) 0) (= (charge) 70) {}) (:goal (forall (?p) (seen ?p)))",
                              repeated(25, "p{0}"), repeated(25, "(= (spot p{0}) {0})")));
    CHECK(planned(task).reason.empty());
}

TEST_CASE("trade is timed so as to buy cheap and sell dear") {
    const std::string task = pddl_task(
        R"((:predicates (now ?t) (next ?t ?u)) (:functions (cash) (stock) (price ?t))
        (:action wait :parameters (?t ?u) :precondition (and (now ?t) (next ?t ?u)) :effect (and (not (now ?t)) (now ?u)))
        (:action buy :parameters (?t) :precondition (and (now ?t) (< (stock) 8) (>= (cash) (price ?t)))
                     :effect (and (increase (stock) 1) (decrease (cash) (* 1.05 (price ?t)))))
        (:action sell :parameters (?t) :precondition (and (now ?t) (> (stock) 0))
                      :effect (and (decrease (stock) 1) (increase (cash) (price ?t)))))",
        fmt::format("(:objects t0 {}) (:init (now t0) (= (cash) 100) (= (stock) 0) {}) (:goal (>= (cash) 250))",
                    repeated(20, "t{0}"),
                    repeated(20, "(next t{1} t{0}) (= (price t{0}) {0}.5)") + "(= (price t0) 1)"));
    CHECK(planned(task).reason.empty());
}

TEST_CASE("a condition need not be linear") {
    const std::string task = pddl_task(R"((:functions (width) (height))
        (:action widen :effect (increase (width) 1)) (:action raise :effect (scale-up (height) 1.5)))",
                                       "(:init (= (width) 0) (= (height) 1)) (:goal (and (> (* (width) (height)) 5000) "
                                       "(< (/ (height) (width)) 0.5)))");
    CHECK(planned(task).reason.empty());
}

TEST_CASE("numbers may outgrow a machine word") {
    const std::string task = pddl_task("(:functions (x)) (:action square :effect (assign (x) (* (x) (x))))",
                                       "(:init (= (x) 2)) (:goal (> (x) 1e30))");
    CHECK(planned(task).verdict == "7");
}
