#include "prover/guide/search/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "logic/print.hpp"
#include "prover/guide/ground/grounder.hpp"
#include "prover/guide/guide.hpp"
#include "prover/guide/search/detours.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

using namespace hence;

namespace {

struct Searched {
    Guidance::Kind kind;
    std::string reason;
    std::size_t length;
    std::string first;
    Statistics statistics;
    std::uint64_t work;
};

Searched search(const std::string& domain, const std::string& problem, const Options& options = {}) {
    test::Session session(fmt::format("(define (domain d) {}) (define (problem p) (:domain d) {})", domain, problem));
    Statistics statistics;
    const Guidance guidance = guide::advise(session.query, options, statistics);
    const auto& steps = guidance.advice.steps;
    const std::string first = steps.empty() ? "" : print(steps[0].action);
    return {guidance.kind, guidance.reason, steps.size(), first, statistics, session.budget.spent()};
}

// The pattern once for each number below `count`, with {0} as the number and {1} as the next.
std::string each(int count, std::string_view pattern) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1) + " ";
    return text;
}

const std::string journey = R"((:predicates (there) (saddled)) (:functions (total-cost))
    (:action teleport :effect (and (there) (increase (total-cost) 9)))
    (:action saddle :effect (and (saddled) (increase (total-cost) 1)))
    (:action ride :precondition (saddled) :effect (and (there) (increase (total-cost) 2))))";
const std::string get_there = "(:init) (:goal (there)) (:metric minimize (total-cost))";

const std::string ferry =
    R"((:types sheep bank) (:predicates (at ?s - sheep ?b - bank) (in ?s - sheep) (boat ?b - bank) (room))
    (:action row :parameters (?a ?b - bank) :precondition (boat ?a) :effect (and (not (boat ?a)) (boat ?b)))
    (:action board :parameters (?s - sheep ?b - bank) :precondition (and (at ?s ?b) (boat ?b) (room))
      :effect (and (in ?s) (not (at ?s ?b)) (not (room))))
    (:action land :parameters (?s - sheep ?b - bank) :precondition (and (in ?s) (boat ?b))
      :effect (and (at ?s ?b) (room) (not (in ?s)))))";

std::string flock(int count, const std::string& further_goal = "") {
    return fmt::format("(:objects {} - sheep near far - bank) (:init (room) (boat near) {}) (:goal (and {} {}))",
                       each(count, "s{0}"), each(count, "(at s{0} near)"), each(count, "(at s{0} far)"), further_goal);
}

Searched quest(int links) {
    const std::string domain = R"((:predicates (has ?x) (makes ?x ?y) (inside))
        (:action enter :effect (inside))
        (:action make :parameters (?x ?y) :precondition (and (inside) (has ?x) (makes ?x ?y))
          :effect (and (has ?y) (not (has ?x)))))";
    return search(domain, fmt::format("(:objects {}) (:init (has g0) {}) (:goal (has g{}))", each(links + 1, "g{0}"),
                                      each(links, "(makes g{0} g{1})"), links));
}

}  // namespace

TEST_CASE("bfs finds the fewest steps, and auto the least cost") {
    CHECK(search(journey, get_there, {Search::bfs}).first == "(teleport)");
    CHECK(search(journey, get_there).first == "(saddle)");
    CHECK(search(journey, get_there, {Search::bfs, true}).first == "(saddle)");
}

TEST_CASE("a search that cannot promise the least cost says so") {
    CHECK(search(journey, get_there, {Search::dfs, true}).kind == Guidance::Kind::undecided);
    CHECK_THAT(search(journey, get_there, {Search::astar, true, Heuristic::ff}).reason, ContainsSubstring("lmcut"));
}

TEST_CASE("the user's own heuristic steers the search") {
    const auto avoiding = [](const std::string& fluent) {
        return [fluent](const StateView& state) {
            const auto is_avoided = [&](const auto& fact) { return print(fact.first) == fluent; };
            return std::ranges::any_of(state.facts, is_avoided) ? std::numeric_limits<double>::infinity() : 0;
        };
    };
    CHECK(search(journey, get_there, {.search = Search::astar, .estimate = avoiding("nothing")}).first == "(saddle)");
    CHECK(search(journey, get_there, {.search = Search::astar, .estimate = avoiding("(saddled)")}).first ==
          "(teleport)");
}

TEST_CASE("a goal whose parts exclude each other has no plan") {
    const Search order = GENERATE(Search::automatic, Search::bfs, Search::dfs, Search::astar, Search::greedy);
    const Searched searched = search(ferry, flock(3, "(in s0)"), {order});
    CHECK(searched.kind == Guidance::Kind::impossible);
    CHECK_THAT(searched.reason, ContainsSubstring("whole goal"));
}

TEST_CASE("interchangeable objects do not multiply the states of an optimal search") {
    const Searched searched = search(ferry, flock(24), {.optimal = true});
    CHECK(searched.length == 4 * 24 - 1);
    CHECK(searched.statistics.expanded < 5000);
}

TEST_CASE("work grows in proportion to the length of an easy plan") {
    const Searched small = quest(300);
    const Searched large = quest(3000);
    CHECK(large.length == 3001);
    CHECK(large.work < 20 * small.work);
}

TEST_CASE("steps that can only lead to dead ends do not stall the search") {
    // A painted tile cannot be trodden on, and the painter must end on the bottom row, so she may only paint upwards.
    const std::string domain = R"((:predicates (at ?x) (bare ?x) (painted ?x) (above ?x ?y) (beside ?x ?y))
        (:action step :parameters (?x ?y) :precondition (and (at ?x) (bare ?y) (beside ?x ?y))
          :effect (and (at ?y) (bare ?x) (not (at ?x)) (not (bare ?y))))
        (:action paint :parameters (?x ?y) :precondition (and (at ?x) (bare ?y) (above ?x ?y))
          :effect (and (painted ?y) (not (bare ?y)))))";
    constexpr int side = 7;
    std::string tiles;
    std::string floor;
    std::string goal;
    for (int i = 0; i < side * side; ++i) {
        tiles += fmt::format(" t{}", i);
        floor += fmt::format(fmt::runtime(i == 0 ? "(at t{})" : "(bare t{})"), i);
        if (i % side > 0) floor += fmt::format("(beside t{0} t{1}) (beside t{1} t{0})", i, i - 1);
        if (i < side) continue;
        floor += fmt::format("(beside t{0} t{1}) (beside t{1} t{0}) (above t{0} t{1}) (above t{1} t{0})", i, i - side);
        goal += fmt::format("(painted t{})", i);
    }
    const Searched searched =
        search(domain, fmt::format("(:objects {}) (:init {}) (:goal (and {}))", tiles, floor, goal));
    CHECK(searched.kind == Guidance::Kind::found);
    CHECK(searched.work < 20'000'000);
}

TEST_CASE("an errand is seen to on another visit, and the trip for it is cut") {
    test::Session session(R"((define (domain d) (:predicates (at ?x) (letter ?x) (posted ?x))
        (:action go :parameters (?x ?y) :precondition (at ?x) :effect (and (not (at ?x)) (at ?y)))
        (:action post :parameters (?x) :precondition (at ?x) :effect (posted ?x))
        (:action collect :parameters (?x) :precondition (at ?x) :effect (letter ?x)))
      (define (problem p) (:domain d) (:objects a b c) (:init (at a)) (:goal (and (posted b) (letter b) (posted c)))))");
    const guide::Task task = *guide::ground_closed(session.query).task;
    guide::Path plan;
    for (const auto* step : {"(go a b)", "(post b)", "(go b c)", "(post c)", "(go c b)", "(collect b)"}) {
        const auto found = std::ranges::find(task.operators, step, [&](const guide::Operator& event) {
            return print(guide::step_of(event, session.query.terms).action);
        });
        plan.push_back(static_cast<guide::OperatorId>(found - task.operators.begin()));
    }
    guide::StateSpace space(task, session.budget);
    guide::Heuristics heuristics(space, task.goal);
    Statistics statistics;
    guide::Problem problem = heuristics.pose(task.initial, task.goal, statistics);
    guide::Costs costs(space);
    CHECK(guide::cut_detours(plan, problem, costs, 10'000));
    CHECK(plan.size() == 5);
    for (const guide::OperatorId step : plan) REQUIRE(space.advance(problem.start, step));
    CHECK(space.holds(problem.start.data(), task.goal));
}
