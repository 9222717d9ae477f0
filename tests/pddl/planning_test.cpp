#include <fmt/core.h>

#include "logic/print.hpp"
#include "logic/tal/writer.hpp"
#include "prover/plan_file.hpp"
#include "tests/pddl/tasks.hpp"
#include "tests/support/catch.hpp"

using namespace hence;
using test::cheapest;
using test::pddl_task;

namespace {

// "valid", or why the plan is not.
std::string validation(const std::string& task, const std::string& plan) {
    test::Session session(task);
    const Source source("plan", plan);
    Statistics statistics;
    try {
        const Outcome outcome = validate(session.query, read_plan(source, session.query), statistics);
        return outcome.theorem ? "valid" : outcome.reason;
    } catch (const InputError& error) {
        return error.what();
    }
}

const std::string purses = "(:constants a b) (:functions (gold ?x) (total))";

}  // namespace

TEST_CASE("a task, and its translation to TAL, cost what PDDL says") {
    const auto [name, domain, problem, cost] = GENERATE(table<std::string, std::string, std::string, std::string>({
        {"an add beats a delete of the same atom",
         "(:predicates (at ?x) (moved)) (:action go :parameters (?x ?y) :precondition (at ?x) :effect (and (not (at "
         "?x)) (at ?y) (moved)))",
         "(:objects a) (:init (at a)) (:goal (and (moved) (at a)))", "1"},
        {"a quantified add beats a quantified delete",
         "(:predicates (lit ?x) (next ?x ?y)) (:action shift :effect (forall (?x ?y) (when (and (lit ?x) (next ?x ?y)) "
         "(and (not (lit ?x)) (lit ?y)))))",
         "(:objects a b c) (:init (lit a) (lit b) (next a b) (next b c)) (:goal (and (not (lit a)) (lit b) (lit c)))",
         "1"},
        {"increments of what turns out to be one value add up",
         purses + "(:action tip :parameters (?x ?y) :effect (and (increase (gold ?x) 2) (increase (gold ?y) 3)))",
         "(:init (= (gold a) 0) (= (gold b) 0)) (:goal (and (= (gold a) 5) (= (gold b) 0)))", "1"},
        {"quantified and conditional increments add up",
         purses + "(:action tax :effect (forall (?x) (when (> (gold ?x) 0) (increase (total) (gold ?x)))))",
         "(:init (= (gold a) 3) (= (gold b) 4) (= (total) 0)) (:goal (= (total) 14))", "2"},
        {"two assignments to one value must agree",
         purses + "(:action set :parameters (?x ?y) :effect (and (assign (gold ?x) 1) (assign (gold ?y) 2)))",
         "(:init (= (gold a) 0) (= (gold b) 0)) (:goal (and (= (gold a) 2) (= (gold b) 0)))", "no plan"},
        {"an undefined value cannot be read", purses + "(:action earn :parameters (?x) :effect (increase (gold ?x) 1))",
         "(:init (= (gold a) 0)) (:goal (> (gold b) 0))", "no plan"},
        {"subtypes and either",
         "(:types orc elf - being chief - orc) (:predicates (met ?x)) (:action meet :parameters (?x - (either orc "
         "elf)) :effect (met ?x))",
         "(:objects a - chief b - elf c - being) (:init) (:goal (and (forall (?x - orc) (met ?x)) (met b)))", "2"},
        {"a type keeps other objects out",
         "(:types orc elf) (:predicates (met ?x)) (:action meet :parameters (?x - orc) :effect (met ?x))",
         "(:objects a - orc b - elf) (:init) (:goal (met b))", "no plan"},
        {"one name for a type, a predicate, a function, an action and an object",
         "(:types x) (:predicates (x ?x) (done)) (:functions (x)) (:action x :parameters (?x - x) :precondition (and "
         "(x ?x) (> (x) 0)) :effect (done))",
         "(:objects x y - x) (:init (x y) (= (x) 1)) (:goal (done))", "1"},
        {"names that are TAL's keywords or look like values",
         "(:predicates (goal ?t) (holds ?i)) (:functions (value)) (:action start :parameters (?i) :precondition (goal "
         "?i) :effect (and (holds ?i) (increase (value) 1)))",
         "(:objects 1 true finish) (:init (goal 1) (goal true) (goal finish) (= (value) 0)) (:goal (and (forall (?t) "
         "(holds ?t)) (= (value) 3)))",
         "3"},
        {"a negated derived predicate",
         "(:predicates (link ?x ?y) (reach ?x ?y)) (:derived (reach ?x ?y) (or (link ?x ?y) (exists (?z) (and (link ?x "
         "?z) (reach ?z ?y))))) (:action cut :parameters (?x ?y) :effect (not (link ?x ?y)))",
         "(:objects a b c) (:init (link a b) (link b c) (link a c)) (:goal (not (reach a c)))", "2"},
        {"costs count only under a metric",
         "(:predicates (p)) (:functions (total-cost)) (:action a :effect (and (p) (increase (total-cost) 7)))",
         "(:init) (:goal (p))", "1"},
        {"a conditional cost",
         "(:predicates (p) (wet)) (:functions (total-cost)) (:action dry :effect (and (not (wet)) (increase "
         "(total-cost) 2))) (:action a :effect (and (p) (increase (total-cost) 1) (when (wet) (increase (total-cost) "
         "5))))",
         "(:init (wet)) (:goal (p)) (:metric minimize (total-cost))", "3"},
        {"total-time counts the steps",
         "(:predicates (p) (q)) (:functions (fuel)) (:action rush :effect (and (q) (increase (fuel) 5))) (:action a "
         ":effect (p)) (:action b :precondition (p) :effect (q))",
         "(:init (= (fuel) 1)) (:goal (q)) (:metric minimize (+ (* 2 (total-time)) (fuel)))", "5"},
    }));
    CAPTURE(name);
    const std::string task = pddl_task(domain, problem);
    CHECK(cheapest(task) == cost);
    CHECK(cheapest(write_tal(test::load_texts({task}).theory)) == cost);
}

TEST_CASE("TAL can add to a PDDL task, or replace its goal, in the task's own words") {
    const std::string task =
        pddl_task("(:predicates (coin) (food)) (:action buy :precondition (coin) :effect (and (food) (not (coin))))",
                  "(:init) (:goal (food))");
    CHECK(cheapest(task) == "no plan");
    test::Session session({task, std::string("(action beg :effect (coin))")});
    Statistics statistics;
    CHECK(plan(session.query, {}, statistics).status == Outcome::Status::proved);

    CHECK(print(load({{"task", task}}, {.goal = "(coin)"}).theory.goal()->formula) == "(= (value t-end (coin)) true)");
    CHECK_THROWS_WITH(load({{"task", task}}, {.goal = "(cion)"}), ContainsSubstring("did you mean 'coin'?"));
}

TEST_CASE("a plan file is read in the forms that planners write") {
    const std::string task = test::project_file("tal-examples/pddl/dungeon-domain.pddl") +
                             test::project_file("tal-examples/pddl/dungeon-problem.pddl");
    const std::string middle = "(walk yard hall) (drop brand hall) (take brass hall) (unlock brass hall vault)";
    CHECK(validation(task, "(TAKE brand yard)\n" + middle + "(walk hall vault )\n; cost = 8") == "valid");
    CHECK(validation(task,
                     "5: (walk hall vault) [1]\n0.0 : (take brand yard)\n1:(walk yard hall)\n2: (drop brand hall)\n"
                     "3: (take brass hall)\n4: (unlock brass hall vault)") == "valid");
    CHECK_THAT(validation(task, middle), ContainsSubstring("step 2") && ContainsSubstring("(carried brand)"));
    CHECK_THAT(validation(task, "(take brand yard)\n(wakl yard hall)"),
               ContainsSubstring("plan:2:2") && ContainsSubstring("did you mean 'walk'?"));
    CHECK_THAT(validation(task, "(walk yard)"), ContainsSubstring("takes 2 arguments"));
    CHECK_THAT(validation(task, "walk yard hall"), ContainsSubstring("expected a step"));
    CHECK_THAT(validation(task, "0: (take brand yard) (walk yard hall)"), ContainsSubstring("every step has a time"));
}

TEST_CASE("a timed plan must keep its conditions throughout, in PDDL and in its translation") {
    const std::string pddl = pddl_task(R"((:predicates (lit) (read) (open))
        (:durative-action burn :duration (= ?duration 5) :effect (and (at start (lit)) (at end (not (lit)))))
        (:durative-action study :duration (>= ?duration 3) :condition (and (at start (open)) (over all (lit))) :effect (at end (read))))",
                                       "(:init (at 10 (open))) (:goal (read))");
    for (const std::string& task : {pddl, write_tal(test::load_texts({pddl}).theory)}) {
        CHECK(validation(task, "10.5: (study) [3]\n9: (burn) [ 5 ]") == "valid");
        CHECK_THAT(validation(task, "8: (burn) [5] 10.5: (study) [3]"), ContainsSubstring("(lit)"));
        CHECK_THAT(validation(task, "8: (burn) [5] 9: (study) [3]"), ContainsSubstring("(open)"));
        CHECK_THAT(validation(task, "9: (burn) [5] 10.5: (study) [2]"), ContainsSubstring("duration"));
        CHECK_THAT(validation(task, "9: (burn)"), ContainsSubstring("[DURATION]"));
    }
}

TEST_CASE("a duration may be rounded as planners print it, but no further") {
    const std::string task = pddl_task(R"((:predicates (dug) (sown)) (:functions (pace))
        (:durative-action dig :duration (= ?duration (/ 10 (pace))) :effect (at end (dug)))
        (:durative-action sow :duration (= ?duration 1) :condition (at start (dug)) :effect (at end (sown))))",
                                       "(:init (= (pace) 3)) (:goal (sown))");
    CHECK(validation(task, "0: (dig) [3.333] 3.334: (sow) [1]") == "valid");
    CHECK_THAT(validation(task, "0: (dig) [3.33] 3.334: (sow) [1]"), ContainsSubstring("duration"));
    CHECK_THAT(validation(task, "0: (dig) [3.333] 3.332: (sow) [1]"), ContainsSubstring("(dug)"));
}

TEST_CASE("a function without brackets is not taken for an undeclared object") {
    CHECK(cheapest(pddl_task("(:functions (x)) (:action a :effect (increase x 1))",
                             "(:init (= x 0)) (:goal (= x 2))")) == "2");
}
