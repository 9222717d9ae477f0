#include "prover/guide/ground/grounder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "logic/print.hpp"
#include "prover/guide/search/search.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

using namespace hence;
using namespace hence::guide;

namespace {

using Names = std::vector<std::string>;

struct Grounded {
    explicit Grounded(std::string text) : session(std::move(text)), grounding(ground_closed(session.query)) {}
    Grounded(const std::string& domain, const std::string& problem)
        : Grounded(fmt::format("(define (domain d) {}) (define (problem p) (:domain d) {})", domain, problem)) {}

    const Task& task() const {
        INFO(grounding.reason);
        REQUIRE(grounding.task);
        return *grounding.task;
    }

    std::string name(const Operator& event) { return print(step_of(event, session.query.terms).action); }

    Names operators() {
        Names names;
        for (const Operator& event : task().operators) names.push_back(name(event));
        std::ranges::sort(names);
        return names;
    }

    Names cheapest_plan() {
        Statistics statistics;
        const SearchResult result = find_plan(task(), {.optimal = true}, session.budget, statistics);
        if (result.kind != Guidance::Kind::found) return {result.reason};
        Names names;
        for (const OperatorId id : result.path) names.push_back(name(task()[id]));
        return names;
    }

    test::Session session;
    Grounding grounding;
};

const std::string roads = R"((:predicates (at ?x) (road ?x ?y) (sung ?x))
    (:action go :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y)) :effect (and (not (at ?x)) (at ?y)))
    (:action sing :parameters (?x) :precondition (at ?x) :effect (sung ?x)))";
const std::string valley = "(:objects a b c d e) (:init (at a) (road a b) (road b c) (road b e) (road d c))";

}  // namespace

TEST_CASE("only operators that are reachable and bear on the goal are made") {
    CHECK(Grounded(roads, valley + "(:goal (at c))").operators() == Names{"(go a b)", "(go b c)"});
    CHECK(Grounded(roads, valley + "(:goal (sung b))").operators() == Names{"(go a b)", "(sing b)"});
}

TEST_CASE("an operator bears on a negative goal if it deletes the fact") {
    CHECK(Grounded(roads, valley + "(:goal (not (at a)))").operators() == Names{"(go a b)"});
}

TEST_CASE("a goal out of reach is named") {
    const Grounded grounded(roads, valley + "(:goal (and (at c) (sung d)))");
    CHECK(grounded.grounding.verdict == Guidance::Kind::impossible);
    CHECK_THAT(grounded.grounding.reason, ContainsSubstring("(sung d)"));
}

TEST_CASE("an instance is made once, though one fact meets two of its conditions") {
    Grounded grounded(R"((:predicates (here ?x) (met))
        (:action come :parameters (?x) :effect (here ?x))
        (:action meet :parameters (?x ?y) :precondition (and (here ?x) (here ?y)) :effect (met)))",
                      "(:objects a b) (:init (here a)) (:goal (met))");
    CHECK(grounded.operators() == Names{"(come b)", "(meet a a)", "(meet a b)", "(meet b a)", "(meet b b)"});
}

TEST_CASE("a delete that yields to an add needs no conditional change") {
    Grounded grounded(roads, "(:objects a b) (:init (at a) (road a a) (road a b)) (:goal (at b))");
    CHECK(grounded.operators() == Names{"(go a b)"});
    CHECK(grounded.task().operators[0].conditional.empty());
    CHECK(grounded.task().operators[0].change.deletes.size() == 1);
}

TEST_CASE("quantifiers may nest inside disjunctions") {
    const std::string domain = R"((:predicates (lit ?x) (near ?x ?y) (torch ?x) (safe))
        (:action light :parameters (?x) :precondition (torch ?x) :effect (lit ?x))
        (:action rest :effect (safe)
          :precondition (forall (?x) (or (lit ?x) (exists (?y) (and (near ?x ?y) (lit ?y)))))))";
    Grounded grounded(domain, "(:objects a b c) (:init (torch a) (torch b) (near a b) (near c b)) (:goal (safe))");
    CHECK(grounded.cheapest_plan() == Names{"(light b)", "(rest)"});
}

TEST_CASE("a recursive definition can be made false") {
    const std::string domain = R"((:predicates (open ?x ?y) (source ?x) (wet ?x))
        (:derived (wet ?x) (or (source ?x) (exists (?y) (and (wet ?y) (open ?y ?x)))))
        (:action shut :parameters (?x ?y) :precondition (open ?x ?y) :effect (not (open ?x ?y))))";
    Grounded grounded(domain, R"((:objects a b c d) (:init (source a) (open a b) (open b c) (open c d) (open d c))
        (:goal (and (wet b) (not (wet c)) (not (wet d)))))");
    CHECK(grounded.cheapest_plan() == Names{"(shut b c)"});
}

TEST_CASE("an operator that reads an undefined number is left out") {
    const std::string domain = R"((:predicates (done)) (:functions (toll ?x) (total-cost))
        (:action pay :parameters (?x) :effect (and (done) (increase (total-cost) (toll ?x)))))";
    Grounded grounded(domain, R"((:objects a b c) (:init (= (toll a) 0.3) (= (toll b) 0.25)) (:goal (done))
        (:metric minimize (total-cost)))");
    CHECK(grounded.operators() == Names{"(pay a)", "(pay b)"});
    CHECK(grounded.cheapest_plan() == Names{"(pay b)"});
}

TEST_CASE("a durative action has two halves and bounds on its duration") {
    const Grounded grounded(R"((:predicates (hot) (baked)) (:durative-action bake :parameters ()
        :duration (and (>= ?duration 2) (<= ?duration 5)) :condition (over all (hot))
        :effect (and (at start (hot)) (at end (not (hot))) (at end (baked)))))",
                            "(:init) (:goal (baked))");
    const Task& task = grounded.task();
    REQUIRE(task.duratives.size() == 1);
    const Durative& bake = task.duratives[0];
    CHECK(describe(task[bake.throughout.required[0]]) == "(hot)");
    CHECK(describe(task[bake.finish.change.adds[0]]) == "(baked)");
    CHECK(std::ranges::any_of(bake.at_least, [&](Expression bound) { return task[bound].number == 2; }));
    CHECK(task[bake.at_most[0]].number == 5);
}

TEST_CASE("a closed TAL theory is grounded, and an action is ruled out where its effects clash") {
    Grounded grounded(R"((fluent (wet) (lit)) (closed wet lit) (initially (wet))
        (action strike :effect (lit) (when (wet) (not (lit))))
        (action dry :effect (not (wet)))
        (goal (lit)))");
    CHECK(grounded.cheapest_plan() == Names{"dry", "strike"});
}

TEST_CASE("two increments of one quantity must agree, and then count once") {
    Grounded grounded(R"((fluent (heap) - number (scoop) - number) (initially (= (heap) 0) (= (scoop) 2))
        (action dig :effect (increase (heap) 1) (increase (heap) (scoop)))
        (action file :effect (decrease (scoop) 1))
        (goal (>= (heap) 2)))");
    CHECK(grounded.cheapest_plan() == Names{"file", "dig", "dig"});
}

TEST_CASE("an open world is declined with the reason") {
    const Grounded grounded(R"((fluent (lit)) (action strike :effect (lit)) (goal (lit)))");
    CHECK_FALSE(grounded.grounding.task);
    CHECK(grounded.grounding.verdict == Guidance::Kind::undecided);
    CHECK_THAT(grounded.grounding.reason, ContainsSubstring("closed"));
}
