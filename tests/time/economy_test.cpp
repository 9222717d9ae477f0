#include <fmt/core.h>

#include "tests/time/schedules.hpp"

namespace hence::test {
namespace {

const std::string mining = R"(
action dig
  duration 10
  require 1 camp
  borrow 1 miner
  produce 5 ore
action hire
  duration 5
  borrow 1 camp
  consume 10 ore
  produce 1 miner
)";

std::string action(std::string_view name, int duration, std::string clauses) {
    std::ranges::replace(clauses, ',', '\n');
    return fmt::format("action {}\nduration {}\n{}\n", name, duration, clauses);
}

TEST_CASE("a worker does one job at a time, and workers work side by side") {
    CHECK(Scheduled(mining + "have 1 miner 1 camp\ngoal 10 ore").text() == "(dig) 0+10, (dig) 10+10, end 20");
    CHECK(Scheduled(mining + "have 2 miner 1 camp\ngoal 10 ore").text() == "(dig) 0+10, (dig) 0+10, end 10");
    CHECK(Scheduled(mining + "have 10 ore\ngoal 10 ore").text() == "end 0");
}

TEST_CASE("the planner invests where that pays, and only there") {
    CHECK(Scheduled(mining + "have 1 miner 1 camp\ngoal 15 ore").count("hire") == 0);
    const Scheduled long_haul(mining + "have 1 miner 1 camp\ngoal 200 ore");
    CHECK(long_haul.count("hire") >= 3);
    CHECK(long_haul.end() <= 140);
}

TEST_CASE("the opening example is short, the same on every run, and has no needless step") {
    const std::vector texts{project_file("tal-examples/rts/frontier.rts"),
                            project_file("tal-examples/rts/opening.rts")};
    Scheduled opening(texts);
    CHECK(opening.end() <= 800);
    CHECK(opening.count("train-archer") == 8);
    CHECK(opening.text() == Scheduled(texts).text());
    CHECK(opening.needless_steps() == 0);
    CHECK(Scheduled(texts, {.search = Search::greedy}).end() >= opening.end());
}

TEST_CASE("the resource clauses work in TAL too") {
    const Scheduled bakery(project_file("tal-examples/rts/bakery.tal"));
    CHECK(bakery.count("build-oven") == 1);
    CHECK(bakery.end() == 22);
}

TEST_CASE("an economy in PDDL is scheduled as well, but for the gaps between events") {
    const Scheduled pddl(std::vector<std::string>{
        R"((define (domain mining) (:requirements :durative-actions :fluents)
             (:functions (ore) (idle) (camps) (free-camps) (effort))
             (:durative-action dig :parameters () :duration (= ?duration 10)
               :condition (and (over all (> (camps) 0)) (at start (> (idle) 0)))
               :effect (and (at start (decrease (idle) 1)) (at end (increase (idle) 1)) (at end (increase (ore) 5))
                            (at end (increase (effort) ?duration))))
             (:durative-action hire :parameters () :duration (= ?duration 5)
               :condition (and (at start (> (free-camps) 0)) (at start (>= (ore) 10)))
               :effect (and (at start (decrease (free-camps) 1)) (at start (decrease (ore) 10))
                            (at end (increase (free-camps) 1)) (at end (increase (idle) 1))))))",
        R"((define (problem haul) (:domain mining)
             (:init (= (ore) 0) (= (idle) 1) (= (camps) 1) (= (free-camps) 1) (= (effort) 0))
             (:goal (>= (ore) 200)) (:metric minimize (total-time))))"});
    CHECK(pddl.end() < Scheduled(mining + "have 1 miner 1 camp\ngoal 200 ore").end() + 0.2);
}

TEST_CASE("every producer of a resource is put to work") {
    const std::string hauling =
        action("carry", 10, "borrow 1 porter,produce 1 stone") + action("cart", 10, "borrow 1 ox,produce 3 stone");
    CHECK(Scheduled(hauling + "have 1 porter 1 ox\ngoal 12 stone").end() == 30);
    CHECK(Scheduled(hauling + "have 1 porter\ngoal 3 stone").end() == 30);
}

TEST_CASE("a by-product counts") {
    const Scheduled farm(action("shear", 4, "borrow 1 hand,produce 1 wool") +
                         action("tend", 5, "borrow 1 hand,produce 1 wool 1 milk") + "have 1 hand\ngoal 3 wool 2 milk");
    CHECK(farm.end() == 14);
}

TEST_CASE("what a step requires is not used up under it") {
    const Scheduled rite(action("pray", 10, "require 1 idol,produce 1 favour") +
                         action("melt", 1, "consume 1 idol,produce 1 ingot") + "have 1 idol\ngoal 1 ingot 1 favour");
    CHECK(rite.text() == "(pray) 0+10, (melt) 10+1, end 11");
}

TEST_CASE("a cycle that gains is gone round as often as it takes") {
    const Scheduled field(action("sow", 7, "consume 2 seed,produce 3 sheaf") +
                          action("thresh", 1, "consume 3 sheaf,produce 4 seed") + "have 2 seed\ngoal 16 seed");
    CHECK(field.end() == 24);
}

TEST_CASE("steps under way are waited for, and not done again") {
    const std::string under_way = R"(
        (= t-now 100) (initially (= miner.busy 1))
        (occurs agent-self (interval 187/2 207/2) (dig)))";
    CHECK(Scheduled({mining + "have 1 miner 1 camp\ngoal 5 ore", under_way}).text() == "end 103.5");
    CHECK(Scheduled({mining + "have 1 miner 1 camp\ngoal 10 ore", under_way}).text() == "(dig) 103.5+10, end 113.5");
}

TEST_CASE("no plan names the resource that is lacking") {
    CHECK_THAT(Scheduled(mining + "have 1 miner\ngoal 5 ore").text(),
               ContainsSubstring("no plan: there is too little camp"));
    CHECK_THAT(Scheduled(mining + "have 1 miner 1 camp\ngoal 1 gem").text(),
               ContainsSubstring("no plan") && ContainsSubstring("gem"));
    CHECK_THAT(Scheduled(mining + "have 1 camp\ngoal 5 ore").text(),
               ContainsSubstring("no plan: there is too little ore") && ContainsSubstring("cycle"));
    CHECK_THAT(Scheduled(action("pan", 1, "consume 2 vein,produce 1 gold") + "have 9 vein\ngoal 5 gold").text(),
               ContainsSubstring("no plan: there is too little vein"));
    CHECK(Scheduled(action("buy", 1, "consume 1 coin,produce 1 fur") +
                    action("sell", 1, "consume 1 fur,produce 1 coin") + "have 3 coin\ngoal 4 coin")
              .text() == "no plan: no order of actions produces enough coin");
}

TEST_CASE("a goal that takes too many steps is refused at once") {
    CHECK_THAT(Scheduled(mining + "have 1 miner 1 camp\ngoal 1000000000 ore").text(),
               ContainsSubstring("gave up: the goal takes more steps than the limit"));
}

TEST_CASE("a faulty resource file is refused at the fault") {
    const auto [text, complaint] = GENERATE(table<std::string, std::string>({
        {"action dig\n produce 1 ore", "1:1: error: 'dig' needs a duration line"},
        {"action dig\n duration 0", "2:11: error: expected a duration greater than zero"},
        {"action dig\n duration 1\n duration 2", "3:2: error: expected one duration"},
        {"action dig\n duration 1\n make 1 ore", "3:2: error: expected action, duration, require"},
        {"action dig\n duration 1\n produce ore", "3:10: error: expected an amount"},
        {"action dig\n duration 1\naction DIG", "3:8: error: 'DIG' is already defined"},
        {"have -1 ore", "1:6: error: expected an amount of zero or more"},
        {"have 1", "1:6: error: expected the name of a resource after '1'"},
        {"have 1 ore\nborrow 1 ore", "2:1: error: expected an action line"},
        {"(action dig :borrow 1 miner)", "error: ':borrow' needs a :duration"},
    }));
    CHECK_THAT(load_error({text}), ContainsSubstring(complaint));
}

}  // namespace
}  // namespace hence::test
