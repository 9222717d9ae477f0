// Steps in, and a proof that the kernel accepts or a reason out.
#include "prover/narration/narrator.hpp"
#include "prover/proof_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/proofs.hpp"

namespace hence::test {
namespace {

const std::string shop = R"(
    (fluent (purse) (price ?x) (has ?x)) (initially (= (purse) 5))
    (action (buy ?x) :precondition (>= (purse) (price ?x)) :effect (has ?x) (decrease (purse) (price ?x)))
    (goal (and (has axe) (has rope))))";

std::size_t count_rule(const Proof& proof, Rule rule) { return std::ranges::count(proof.lines, rule, &Line::rule); }

TEST_CASE("ground arithmetic is folded, and only unknowns go to Z3") {
    Session known(shop + "(initially (= (price axe) 3) (= (price rope) 2))");
    CHECK(count_rule(narrated(known, {"(buy axe)", "(buy rope)"}), Rule::arithmetic) == 0);
    const std::string bounded =
        shop + "(initially (>= (price axe) 0) (>= (price rope) 0) (<= (+ (price axe) (price rope)) 5))";
    Session unknown(bounded);
    CHECK(count_rule(narrated(unknown, {"(buy axe)", "(buy rope)"}), Rule::arithmetic) == 2);
    CHECK(verdict_on_replay(bounded, bounded, {"(buy axe)", "(buy rope)"}) == "accepted");
}

TEST_CASE("a failure names the step and the condition") {
    const std::string said =
        verdict_on_steps(shop + "(initially (= (price axe) 3) (= (price rope) 3))", {"(buy axe)", "(buy rope)"});
    CHECK_THAT(said, ContainsSubstring("step 2, (buy rope)") && ContainsSubstring("(price rope)") &&
                         ContainsSubstring("is false"));
    CHECK_THAT(verdict_on_steps(shop + "(initially (= (price axe) 3))", {"(buy axe)"}),
               ContainsSubstring("the goal") && ContainsSubstring("(has rope)"));
}

TEST_CASE("a bound on a value still holds once the value is learned") {
    const std::string theory =
        shop + "(action (ask ?x) :effect (learn (price ?x))) (initially (<= (price axe) 4) (= (price rope) 1))";
    CHECK(verdict_on_steps(theory, {"(ask axe)", "(buy axe)", "(buy rope)"}) == "accepted");
}

TEST_CASE("a sensed value is named by its run-time variable") {
    const std::string theory = R"(
        (fluent (at ?x) (owner ?x)) (action (ask ?f) :effect (learn ?f)) (action (walk ?to) :effect (= (at ?agent) ?to))
        (goal (= (at agent-self) (at (owner axe)))))";
    CHECK(verdict_on_steps(theory, {"(ask (owner axe))", "(ask (at (value t-now (owner axe))))",
                                    "(walk (value t-now (at (value t-now (owner axe)))))"}) == "accepted");
}

TEST_CASE("a fact about a nested value holds of the run-time variable that names it") {
    const std::string theory = R"(
        (fluent (at ?x) (owner ?x) (met)) (initially (= (at (owner axe)) forge)) (action (ask ?f) :effect (learn ?f))
        (action (meet ?who) :precondition (= (at ?who) forge) :effect (met)) (goal (met)))";
    CHECK(verdict_on_steps(theory, {"(ask (owner axe))", "(meet $value-1)"}) == "accepted");
}

TEST_CASE("recursive rules chain, even round a cycle") {
    const std::string roads = R"(
        (road a b) (road b a) (road b c) (road c d) (road e a)
        (-> (road ?x ?y) (way ?x ?y)) (-> (and (way ?x ?y) (road ?y ?z)) (way ?x ?z))
        (fluent (at)) (initially (= (at) a))
        (action (go ?to) :precondition (way (at) ?to) :effect (= (at) ?to)) (goal true))";
    CHECK(verdict_on_steps(roads, {"(go d)"}) == "accepted");
    CHECK_THAT(verdict_on_steps(roads, {"(go e)"}), ContainsSubstring("is not known to hold"));
}

TEST_CASE("a rule gives a fluent its value in every state") {
    const std::string theory = R"(
        (fluent (has ?x) (armed)) (weapon sword) (always (-> (and (weapon ?x) (has ?x)) (armed)))
        (action (take ?x) :effect (has ?x)) (action (drop ?x) :effect (not (has ?x))) (goal (armed)))";
    CHECK(verdict_on_steps(theory, {"(take sword)"}) == "accepted");
    CHECK_THAT(verdict_on_steps(theory, {"(take sword)", "(drop sword)"}), ContainsSubstring("the goal"));
}

TEST_CASE("a defined fluent is refuted through a cycle of support") {
    const std::string grid = R"(
        (closed wire on) (fluent (on ?x)) (wire a b) (wire b c) (wire c b) (initially (on a))
        (define (fed ?x) (or (on ?x) (exists (?y) (and (wire ?y ?x) (fed ?y))))) (define (safe) (not (fed c)))
        (action (cut ?x) :effect (not (on ?x))) (goal (safe)))";
    CHECK(verdict_on_steps(grid, {"(cut a)"}) == "accepted");
    CHECK_THAT(verdict_on_steps(grid, {"(cut b)"}), ContainsSubstring("is false"));
}

TEST_CASE("an effect on everyone in a room reaches those inside and spares those outside") {
    const std::string blast = R"(
        (fluent (in ?x) (alive ?x)) (initially (= (in goblin) cave) (= (in agent-self) hill) (alive agent-self) (alive ghost))
        (action blast :effect (forall (?x) (when (= (in ?x) cave) (not (alive ?x))))))";
    CHECK(verdict_on_steps(blast + "(goal (and (alive agent-self) (not (alive goblin))))", {"blast"}) == "accepted");
    CHECK_THAT(verdict_on_steps(blast + "(goal (alive ghost))", {"blast"}), ContainsSubstring("is not known to hold"));
}

TEST_CASE("a condition may need a proof by cases") {
    const std::string theory =
        "(fluent (done)) (or (rich) (famous)) (-> (rich) (welcome)) (-> (famous) (welcome))"
        "(action enter :precondition (welcome) :effect (done)) (goal (done))";
    CHECK(verdict_on_replay(theory, theory, {"enter"}) == "accepted");
}

TEST_CASE("a long chain of increments needs no deep recursion, and a proof linear in the plan") {
    const auto lines_for = [](std::size_t steps) {
        Session session(
            "(fluent (gold)) (initially (= (gold) 0)) (action dig :effect (increase (gold) 1)) (goal (= (gold) " +
            std::to_string(steps) + "))");
        return check(session.query, narrated(session, std::vector<std::string>(steps, "dig"))).proof().lines.size();
    };
    CHECK(lines_for(30'000) <= 10 * lines_for(3'000));
}

TEST_CASE("ground facts that clash are refused, with both named") {
    const auto complaint = [](const std::string& text) {
        Session session(text);
        try {
            narration::require_consistent_facts(session.query);
        } catch (const InputError& error) {
            return std::string(error.what());
        }
        return std::string();
    };
    CHECK_THAT(complaint("(= (value t-now gold) 5)\n(< (value t-now gold) 3)"),
               ContainsSubstring("text-1:2:1") && ContainsSubstring("text-1:1"));
    CHECK_THAT(complaint("(> (value t-now gold) 5)\n(< (value t-now gold) 3)"),
               ContainsSubstring("contradicts (> (value t-now gold) 5)"));
    CHECK_THAT(complaint("(closed open) (holds t-now (in bob))\n(-> (holds ?t (in ?x)) (holds ?t open))"),
               ContainsSubstring("contradicts (= (value t-now (in bob)) true)"));
    CHECK_THAT(complaint("(= smith baker)"), ContainsSubstring("is false"));
    CHECK(complaint("(> (value t-now gold) 1)\n(< (value t-now gold) 3)").empty());
}

TEST_CASE("a proof file that is malformed, or of another version, is bad input") {
    Terms terms;
    for (const char* text : {"", "(hence-proof 2 plan)", "(hence-proof 1 wish)",
                             "(hence-proof 1 plan) (2 true evaluate)", "(hence-proof 1 plan) (1 true magic)",
                             "(hence-proof 1 plan) (1 (not) evaluate)", "(hence-proof 1 plan) (1 true evaluate 0)"}) {
        CHECK_THROWS_AS(read_proof(Source("proof", text), terms), InputError);
    }
}

}  // namespace
}  // namespace hence::test
