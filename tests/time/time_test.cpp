#include <fmt/core.h>

#include "prover/narration/narrator.hpp"
#include "prover/proof_file.hpp"
#include "tests/support/proofs.hpp"
#include "tests/time/schedules.hpp"

namespace hence::test {
namespace {

const Options cheapest{.optimal = true};

std::string with_text(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

struct Timing {
    std::string action;
    Rational start, duration;
};

// The schedule is proved where `$` stands for `lax`, and that proof is put to the kernel where it stands for `strict`.
std::string verdict_when_stricter(const std::string& theory, std::string_view lax, std::string_view strict,
                                  const std::vector<Timing>& steps) {
    Session first(with_text(theory, "$", lax)), second(with_text(theory, "$", strict));
    Advice advice;
    for (const Timing& step : steps) advice.steps.push_back({first.term(step.action), {}, step.start, step.duration});
    const Source saved("proof", write_proof(narration::narrate(first.query, advice)));
    return verdict(second, read_proof(saved, second.query.terms));
}

TEST_CASE("the kernel rejects a double-booked worker") {
    const std::string theory = R"((concurrent) (fluent idle - number ore - number)
        (action dig :duration 10 :precondition (>= idle $) :start-effect (decrease idle 1) :effect (increase idle 1) (increase ore 1))
        (initially (= idle 1) (= ore 0)) (goal (>= ore 2)))";
    CHECK(verdict_when_stricter(theory, "0", "1", {{"dig", 0, 10}, {"dig", 10, 10}}) == "accepted");
    CHECK_THAT(verdict_when_stricter(theory, "0", "1", {{"dig", 0, 10}, {"dig", 9, 10}}), ContainsSubstring("idle"));
}

TEST_CASE("the kernel rejects gold spent before it arrives") {
    const std::string theory = R"((concurrent) (fluent gold - number huts - number)
        (action mine :duration 10 :produce 5 gold)
        (action build :duration 3 :precondition (>= gold $) :start-effect (decrease gold 5) :produce 1 huts)
        (initially (= gold 0) (= huts 0)) (goal (>= huts 1)))";
    CHECK(verdict_when_stricter(theory, "0", "5", {{"mine", 0, 10}, {"build", 10, 3}}) == "accepted");
    CHECK_THAT(verdict_when_stricter(theory, "0", "5", {{"mine", 0, 10}, {"build", 9, 3}}), ContainsSubstring("gold"));
}

TEST_CASE("the kernel rejects a broken throughout-condition") {
    const std::string theory = R"((concurrent) (fluent (lit) (read)) (closed lit read)
        (action study :duration 5 :throughout $ :effect (read))
        (action snuff :duration 1 :effect (not (lit)))
        (initially (lit)) (goal (read)))";
    CHECK_THAT(verdict_when_stricter(theory, "true", "(lit)", {{"study", 0, 5}, {"snuff", 1, 1}}),
               ContainsSubstring("in doubt"));
    const std::string dimming = R"((concurrent) (fluent light - number (read)) (closed read)
        (action study :duration 5 :require 2 light :effect (read))
        (action dim :duration 1 :consume 1 light)
        (initially (= light 2)) (goal (read)))";
    Session session(dimming);
    Statistics statistics;
    const auto dims_at = [&](int start) {
        return validate(session.query, {{{session.term("study"), {}, 0, 5}, {session.term("dim"), {}, start, 1}}},
                        statistics);
    };
    CHECK(dims_at(5).theorem);
    CHECK_THAT(dims_at(4).reason, ContainsSubstring("must hold, but is false"));
}

TEST_CASE("the kernel rejects a missed deadline") {
    const std::string theory = R"((fluent (done)) (closed done)
        (action work :duration 4 :at-finish (<= (clock (finishing ?i)) $) :effect (done)) (goal (done)))";
    CHECK(verdict_when_stricter(theory, "9", "5", {{"work", 1, 4}}) == "accepted");
    CHECK_THAT(verdict_when_stricter(theory, "9", "5", {{"work", 2, 4}}), ContainsSubstring("clock"));
}

TEST_CASE("a quest against the clock waits for the shop and takes the quick road") {
    const std::string quest = project_file("tal-examples/time/antidote.tal");
    CHECK(Scheduled(quest, cheapest).text() ==
          "(ride inn herbalist) 6+2, (buy-antidote) 10+0.5, (ride herbalist ford) 10.5+1, (ride ford manor) 11.5+2, "
          "end 13.5");
    CHECK(Scheduled(with_text(quest, "?t) 15", "?t) 17")).count("ride") == 2);
    CHECK(Scheduled(with_text(quest, "?t) 15", "?t) 13")).text() ==
          "no plan: no sequence of actions can reach the goal by time 13");
    CHECK(Scheduled(with_text(with_text(quest, "?t) 15", "?t) 41"), "t-now 6", "t-now 10")).end() == 40.5);
}

TEST_CASE("a mage waits for mana, and no longer than need be") {
    CHECK(Scheduled(project_file("tal-examples/time/mage.tal"), cheapest).end() == 23.5);
    const std::string mage = R"((fluent mana - number (slain)) (closed slain) (rate mana 3 40) (initially (= mana 0))
        (action smite :precondition (>= mana $) :effect (slain)) (goal (slain)))";
    CHECK(Scheduled(with_text(mage, "$", "10")).text() == "smite 10/3, end 10/3");
    CHECK_THAT(Scheduled(with_text(mage, "$", "41")).text(), ContainsSubstring("no plan"));
}

TEST_CASE("a deadline that each errand could meet, but not both, is impossible") {
    const std::string errands = R"((fluent (a) (b)) (closed a b)
        (action do-a :duration 3 :effect (a)) (action do-b :duration 4 :effect (b))
        (goal (and (a) (b) (<= (clock ?t) 6))))";
    CHECK_THAT(Scheduled(errands).text(), ContainsSubstring("no plan"));
    CHECK(Scheduled(errands + "(concurrent)").end() == 4);
}

TEST_CASE("a step is put off so that it finishes after an event") {
    CHECK(Scheduled(R"((fluent (tide) (landed)) (closed tide landed) (at 9 (tide))
        (action row :duration 4 :at-finish (tide) :effect (landed)) (goal (landed)))",
                    cheapest)
              .text() == "row 5+4, end 9");
}

TEST_CASE("a window may be any formula about the clock") {
    CHECK(Scheduled(R"((fluent (in)) (closed in) (= t-now 3)
        (action enter :precondition (or (<= (clock (start ?i)) 2) (>= (clock (start ?i)) 7)) :effect (in))
        (goal (in)))")
              .text() == "enter 7, end 7");
}

TEST_CASE("a bounded duration is as long as the goal needs") {
    CHECK(Scheduled(R"((fluent vigour - number) (initially (= vigour 0)) (minimize t-end)
        (action rest :duration (between 2 8) :effect (increase vigour (* 10 (duration ?i))))
        (goal (>= vigour 35)))")
              .text() == "rest 0+3.5, end 3.5");
}

TEST_CASE("another agent's narrated action is waited for") {
    CHECK(Scheduled(R"((fluent coin - number (fed)) (closed fed) (initially (= coin 0))
        (action pay :agent agent-lord :duration 1 :effect (increase coin 2))
        (every 24 (occurs agent-lord (interval 17 18) pay))
        (action feast :precondition (>= coin 5) :effect (fed)) (goal (fed)))")
              .text() == "feast 66, end 66");
}

TEST_CASE("a plan starts from what the past has left") {
    const std::string shed = R"((= t-now 34) (sort place home shed) (fluent (at ?x) - place (has ?x) (open) (windy))
        (initially (= (at agent-self) home)) (every 24 (at 8 (open))) (every 24 (at 18 (not (open))))
        (action (walk ?p - place) :duration 1 :effect (= (at ?agent) ?p))
        (action (drop ?x ?p) :agent agent-owner :duration 1 :effect (= (at ?x) ?p))
        (action (gust ?x) :agent agent-wind :duration 1 :effect (when (windy) (= (at ?x) home)))
        (action (take ?x) :precondition (and (open) (= (at ?x) (at ?agent))) :effect (has ?x)) (goal (has key))
        (at 3 (= (at key) shed)))";
    CHECK(Scheduled(shed).text() == "(walk shed) 34+1, (take key) 35, end 35");
    CHECK(Scheduled(shed + "(occurs agent-owner (interval 4 5) (drop key home))").text() == "(take key) 34, end 34");
    CHECK(Scheduled(shed + "(occurs agent-owner (interval 1 2) (drop key home))").steps().size() == 2);
    CHECK(Scheduled(shed + "(initially (not (open)))").end() == 56);
    CHECK_THAT(Scheduled(shed + "(occurs agent-wind (interval 4 5) (gust key))").text(),
               ContainsSubstring("gave up: what the past event at"));
}

TEST_CASE("a torch is lit late enough to last") {
    const Scheduled cave(R"((fluent torch - number (home) (outside) (open) (through)) (closed home outside open through)
        (rate torch -1 0) (initially (= torch 0) (home)) (at 20 (open))
        (action light :precondition (home) :effect (= torch 5))
        (action walk :duration 3 :precondition (home) :start-effect (not (home)) :effect (outside))
        (action enter :precondition (and (outside) (open) (>= torch 1)) :effect (through))
        (goal (through)))");
    CHECK(cave.steps().size() == 3);
    CHECK(cave.end() == 20);
}

TEST_CASE("a plan is not called cheapest unless that is certain") {
    CHECK_THAT(Scheduled(project_file("tal-examples/rts/bakery.tal"), cheapest).text(), ContainsSubstring("gave up"));
}

const std::string workshop =
    R"((define (domain workshop) (:requirements :typing :durative-actions :timed-initial-literals)
    (:types part torch) (:predicates (welded ?p - part) (hot ?t - torch) (full ?t - torch) (hand) (power))
    (:durative-action burn :parameters (?t - torch) :duration (= ?duration 7)
      :condition (at start (full ?t)) :effect (and (at start (not (full ?t))) (at start (hot ?t)) (at end (not (hot ?t)))))
    (:durative-action weld :parameters (?p - part ?t - torch) :duration (= ?duration (/ 10 3))
      :condition (and (at start (hand)) (over all (hot ?t)) (over all (power)))
      :effect (and (at start (not (hand))) (at end (hand)) (at end (welded ?p))))))";

std::vector<std::string> welding(std::string_view init) {
    return {workshop, fmt::format(R"((define (problem job) (:domain workshop) (:objects a b c d - part s t - torch)
        (:init (hand) (full s) (full t) {}) (:goal (forall (?p - part) (welded ?p))) (:metric minimize (total-time))))",
                                  init)};
}

TEST_CASE("steps overlap where they must, with none to spare") {
    Scheduled job(welding("(power)"));
    CHECK(job.count("burn") == 2);
    CHECK(job.end() < 14.1);
    CHECK(job.needless_steps() == 0);
}

TEST_CASE("a step keeps its distance from a timed literal, and from a change to what it merely names") {
    CHECK(Scheduled(R"((define (domain d) (:predicates (open) (in)) (:action enter :precondition (open) :effect (in)))
        (define (problem p) (:domain d) (:init (at 20 (open))) (:goal (in))))")
              .end() == 20.001);
    const Scheduled both(R"((define (domain d) (:constants x) (:predicates (due ?x) (paid ?x) (left))
        (:durative-action pay :duration (= ?duration 1) :effect (at start (paid x)))
        (:durative-action leave :duration (= ?duration 1)
          :condition (at start (forall (?x) (imply (due ?x) (paid ?x)))) :effect (at end (left))))
        (define (problem p) (:domain d) (:init) (:goal (and (paid x) (left)))))");
    CHECK(both.end() == 1.001);
}

TEST_CASE("an action that takes no time leaves open whether there is a plan, or a cheaper one") {
    const std::string task = R"((define (domain d) (:predicates (there))
        (:durative-action blink :duration (= ?duration 0) :effect (at end (there))) $)
        (define (problem p) (:domain d) (:init) (:goal (there)) (:metric minimize (total-time))))";
    CHECK_THAT(Scheduled(with_text(task, "$", "")).text(),
               ContainsSubstring("gave up") && ContainsSubstring("duration is 0"));
    const std::string walking =
        with_text(task, "$", "(:durative-action walk :duration (= ?duration 5) :effect (at end (there)))");
    CHECK(Scheduled(walking).end() == 5);
    CHECK_THAT(Scheduled(walking, cheapest).text(), ContainsSubstring("gave up"));
}

TEST_CASE("steps keep to the windows of timed initial literals") {
    const Scheduled job(welding("(at 5 (power)) (at 12 (not (power))) (at 30 (power)) (at 37 (not (power)))"));
    CHECK(job.end() > 36);
    CHECK(job.end() < 37.1);
    CHECK_THAT(Scheduled(welding("(power) (at 3 (not (power)))")).text(), !ContainsSubstring("weld"));
}

}  // namespace
}  // namespace hence::test
