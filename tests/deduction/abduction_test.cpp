// Planning with the guide off.
#include "logic/print.hpp"
#include "prover/prover.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {
namespace {

// The actions of the plan that the kernel accepted, or why there is none.
std::string deduced(const std::string& theory, bool optimal = false) {
    Session session(theory);
    Statistics statistics;
    const Outcome outcome = plan(session.query, {Search::deduction, optimal}, statistics);
    if (!outcome.theorem) return outcome.status == Outcome::Status::no_plan ? "no plan" : "gave up: " + outcome.reason;
    std::string actions;
    for (const Occurrence& step : outcome.theorem->assumptions().occurrences) {
        actions += (actions.empty() ? "" : " ") + print(step.action);
    }
    return actions;
}

const std::string roaming =
    "(= (value t-now place) home) (-> (occurs ?a ?i (walk ?to)) (= (value (finish ?i) place) ?to))";

TEST_CASE("it asks for what it must know, and for nothing that it knows") {
    const std::string theory = roaming + R"(
        (-> (occurs ?a ?i (ask ?f)) (knows ?a (finish ?i) (and (= (value (finish ?i) ?f) $v) (standard-id $v))))
        (-> (and (= (value (start ?i) healer) ?who) (= (value (start ?i) place) (value (start ?i) (hut ?who)))
                 (occurs ?a ?i (consult ?who)))
            (holds (finish ?i) cured))
        (goal (and (holds ?t cured) (= (value ?t place) home))))";
    CHECK(deduced(theory) == "(ask healer) (ask (hut $v-1)) (walk $v-2) (consult $v-1) (walk home)");
    CHECK(deduced(theory + "(= (value t-now healer) eva)") == "(ask (hut eva)) (walk $v-1) (consult eva) (walk home)");
}

TEST_CASE("it reasons from what an action tells") {
    CHECK(deduced(roaming + R"(
        (-> (occurs ?a ?i read-map) (knows ?a (finish ?i) (= (value (finish ?i) hoard) cave)))
        (-> (and (= (value (start ?i) place) (value (start ?i) hoard)) (occurs ?a ?i dig)) (holds (finish ?i) rich))
        (goal (holds ?t rich)))") == "(walk cave) read-map dig");
    CHECK(deduced(R"(
        (-> (doctor ?x) (healer ?x))
        (-> (occurs ?a ?i ask-around) (knows ?a (finish ?i) (and (doctor $who) (standard-id $who))))
        (-> (and (healer ?x) (occurs ?a ?i (consult ?x))) (holds (finish ?i) cured))
        (goal (holds ?t cured)))") == "ask-around (consult $who-1)");
}

TEST_CASE("it builds terms that the theory never names") {
    CHECK(deduced(R"((holds t-now (have ore))
        (-> (and (holds (start ?i) (have ?x)) (occurs ?a ?i (refine ?x))) (holds (finish ?i) (have (fine ?x))))
        (goal (holds ?t (have (fine (fine ore))))))") == "(refine ore) (refine (fine ore))");
    CHECK(deduced(R"((= (value t-now place) (cell 0 0))
        (-> (and (= (value (start ?i) place) (cell ?x ?y)) (occurs ?a ?i leap)) (= (value (finish ?i) place) (cell (+ ?x 2) (+ ?y 1))))
        (goal (= (value ?t place) (cell 4 2))))") == "leap leap");
}

TEST_CASE("it chains through rules, recursive ones too") {
    CHECK(deduced(R"((road home ford) (road ford keep) (road keep home) (= (value t-now place) home)
        (-> (road ?x ?y) (route ?x ?y)) (-> (and (road ?x ?y) (route ?y ?z)) (route ?x ?z))
        (-> (= (value ?t place) keep) (holds ?t safe)) (-> (holds ?t safe) (holds ?t calm))
        (-> (and (= (value (start ?i) place) ?x) (route ?x ?y) (occurs ?a ?i (ride ?y))) (= (value (finish ?i) place) ?y))
        (goal (holds ?t calm)))") == "(ride keep)");
}

TEST_CASE("it uses definitions both ways") {
    CHECK(deduced(R"((sort crate red blue) (fluent (on ?x) (free ?x))
        (initially (= (on red) floor) (= (on blue) red))
        (define (free ?x) (not (exists (?y - crate) (= (on ?y) ?x))))
        (action (put ?x - crate ?to) :precondition (free ?x) :effect (= (on ?x) ?to))
        (goal (and (= (on red) cart) (= (on blue) shelf))))") == "(put blue shelf) (put red cart)");
}

TEST_CASE("it draws on axioms that are not rules") {
    CHECK(deduced(R"((smith bob) (<-> (smith ?x) (strong ?x)) (= (value t-now (price ?x)) 2)
        (-> (and (strong ?x) (= (value (start ?i) (price ?x)) ?n) (occurs ?a ?i (hire ?x ?n))) (holds (finish ?i) helped))
        (goal (holds ?t helped)))") == "(hire bob 2)");
}

TEST_CASE("it meets goals at several times in their order") {
    CHECK(deduced(roaming + "(goal (and (= (value ?t place) inn) (= (value ?u place) mill) (< ?u ?t)))") ==
          "(walk mill) (walk inn)");
}

TEST_CASE("it solves for an amount") {
    CHECK(deduced(R"((= (value t-now debt) 7)
        (-> (and (> ?n 0) (occurs ?a ?i (pay ?n))) (= (value (finish ?i) debt) (- (value (start ?i) debt) ?n)))
        (goal (= (value ?t debt) 0)))") == "(pay 7)");
}

TEST_CASE("it has another agent commit before counting on it") {
    CHECK(deduced(R"((smith bob) (closed committed)
        (-> (occurs ?a ?i (request ?b ?job)) (holds (finish ?i) (committed ?b ?job)))
        (-> (and (smith ?a) (occurs ?a ?i forge)) (holds (finish ?i) armed))
        (goal (holds ?t armed)))") == "(request bob forge) forge");
}

TEST_CASE("it prepares for a constraint") {
    CHECK(deduced(roaming + R"((= (value t-now lit) false) (-> (= (value ?t place) cave) (holds ?t lit))
        (-> (occurs ?a ?i kindle) (holds (finish ?i) lit)) (goal (= (value ?t place) cave)))") == "kindle (walk cave)");
}

TEST_CASE("it puts steps that take time one after another") {
    CHECK(deduced(R"((fluent (dough) (bread))
        (action knead :duration 2 :effect (dough)) (action bake :duration 5 :precondition (dough) :effect (bread))
        (goal (bread)))") == "knead bake");
}

TEST_CASE("it settles an argument that would do harm if left open") {
    CHECK(deduced(R"((holds t-now (whole vase)) (holds t-now (whole jug))
        (-> (occurs ?a ?i (smash ?x)) (and (holds (finish ?i) calm) (= (value (finish ?i) (whole ?x)) false)))
        (goal (and (holds ?t calm) (holds ?t (whole vase)))))") == "(smash jug)");
}

TEST_CASE("it disarms a side effect, or says that there is no plan") {
    const std::string theory = R"((holds t-now dry)
        (-> (occurs ?a ?i cross) (holds (finish ?i) across))
        (-> (and (holds (start ?i) flood) (occurs ?a ?i cross)) (= (value (finish ?i) dry) false))
        (goal (and (holds ?t across) (holds ?t dry))))";
    CHECK(deduced(theory) == "no plan");
    CHECK(deduced(theory + "(-> (occurs ?a ?i dam) (= (value (finish ?i) flood) false))") == "dam cross");
}

TEST_CASE("it claims that there is no plan only when it has tried everything") {
    CHECK(deduced(roaming + "(goal (holds ?t rich))") == "no plan");
    CHECK_THAT(deduced(roaming + "(or (holds t-now rich) (holds t-now wise)) (goal (holds ?t rich))"),
               ContainsSubstring("may have missed"));
}

TEST_CASE("it gives up by itself on a search without end") {
    CHECK_THAT(deduced(R"((= (value t-now gold) 0)
        (-> (occurs ?a ?i dig) (= (value (finish ?i) gold) (+ (value (start ?i) gold) 2)))
        (goal (= (value ?t gold) 1)))",
                       true),
               ContainsSubstring("finds no plan of fewer than"));
}

TEST_CASE("it does not pass off the fewest steps as the least cost") {
    CHECK_THAT(deduced("(fluent (fed)) (action feast :effect (fed) :cost 9) (goal (fed))", true),
               ContainsSubstring("may not cost least"));
}

}  // namespace
}  // namespace hence::test
