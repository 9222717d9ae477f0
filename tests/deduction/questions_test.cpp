// Questions about the present and the past.
#include <fmt/core.h>

#include <array>

#include "extract/reasons.hpp"
#include "logic/print.hpp"
#include "prover/deduction/answer.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {
namespace {

// The verdict, and then the values of each answer.
std::string reply_to(const std::string& theory, const std::string& question) {
    Session session(std::vector{theory, fmt::format("(goal {})", question)});
    const Reply reply = ask(session.query);
    std::string text = std::array{"yes", "no", "unknown", "gave up"}[index(reply.verdict)];
    for (const Answer& answer : reply.answers) {
        text += ',';
        for (const Term value : answer.values) text += ' ' + print(value);
    }
    return text;
}

TEST_CASE("a number is an answer if arithmetic leaves it one value") {
    const std::string purses = "(= (value t-now (gold ann)) 3)",
                      sum = "(+ (value t-now (gold ann)) (value t-now (gold bob)))";
    CHECK(reply_to(purses + "(= " + sum + " 5)", "(= (value t-now (gold bob)) ?x)") == "yes, 2");
    CHECK(reply_to(purses + "(<= " + sum + " 5)", "(= (value t-now (gold bob)) ?x)") == "unknown");
}

const std::string walking = R"(
    (= t-now 10)
    (-> (occurs ?a ?i (walk ?to)) (= (value (finish ?i) (place ?a)) ?to))
    (= (value 0 (place bob)) home) (= (value 0 (place ann)) mill)
    (occurs bob (interval 3 4) (walk mill))
    (occurs bob (interval 12 13) (walk inn)))";

const std::string chest = R"(
    (= t-now 10)
    (-> (and (holds (start ?i) (has-key ?a)) (occurs ?a ?i (open ?c))) (= (value (finish ?i) (full ?c)) false))
    (= (value 0 (full chest)) true))";
const std::string found_empty = "(= (value 5 (full chest)) false)";

TEST_CASE("an axiom that a question shows to be false is bad input") {
    const std::string theory = "(exists (?x) (and (knows ann t-now (= smith baker)) (knows ann t-now (friend ?x))))";
    CHECK_THROWS_WITH(reply_to(theory, "(knows bob ?t (= (value ?t lair) cave))"), ContainsSubstring("is false"));
}

TEST_CASE("a question is answered yes, no or unknown") {
    const std::string theory = "(= (value t-now (gold bob)) 7) (> (value t-now (gold ann)) 9)";
    CHECK(reply_to(theory, "(> (value t-now (gold ann)) (value t-now (gold bob)))") == "yes");
    CHECK(reply_to(theory, "(= (value t-now (gold bob)) 8)") == "no");
    CHECK(reply_to(theory, "(> (value t-now (gold ann)) 10)") == "unknown");
}

TEST_CASE("that a fluent has some value is no answer to how much") {
    const std::string theory = "(= (value t-now (gold bob)) 7)";
    CHECK(reply_to(theory, "(= (* 2 (value t-now (gold bob))) ?n)") == "yes, 14");
    CHECK(reply_to(theory, "(= (value t-now (gold ann)) ?n)") == "unknown");
}

TEST_CASE("every answer is given, however it follows") {
    CHECK(reply_to("(parent ann bob) (parent bob cid) (-> (parent ?x ?y) (elder ?x ?y))"
                   "(-> (and (elder ?x ?y) (elder ?y ?z)) (elder ?x ?z))",
                   "(elder ann ?who)") == "yes, bob, cid");
    CHECK(reply_to(
              "(spy ann) (or (thief bob) (liar bob)) (-> (or (thief ?x) (liar ?x)) (spy ?x)) (or (spy cid) (spy dan))",
              "(spy ?who)") == "yes, ann, bob");
    CHECK(reply_to("(ore tin) (-> (ore ?x) (sells (bar ?x)))", "(sells ?what)") == "yes, (bar tin)");
}

TEST_CASE("something can be known to exist without a name") {
    CHECK(reply_to("(or (thief bob) (thief cid))", "(thief ?who)") == "yes");
}

TEST_CASE("only a closed world says that there is nobody") {
    CHECK(reply_to("(smith bob) (baker ann)", "(and (smith ?x) (baker ?x))") == "unknown");
    CHECK(reply_to("(closed smith baker) (smith bob) (baker ann)", "(and (smith ?x) (baker ?x))") == "no");
}

TEST_CASE("each answer is a line of the one checked proof") {
    Session session("(smith bob) (smith eva) (goal (smith ?who))");
    const Reply reply = ask(session.query);
    REQUIRE(reply.answers.size() == 2);
    for (const Answer& answer : reply.answers) {
        CHECK(print(reply.theorem->proof()[answer.line].formula) == fmt::format("(smith {})", print(answer.values[0])));
    }
    CHECK(reply.complete);
}

TEST_CASE("a question may be about the past, the present or after a narrated action") {
    CHECK(reply_to(walking, "(= (value 2 (place bob)) ?where)") == "yes, home");
    CHECK(reply_to(walking, "(= (value t-now (place ?who)) mill)") == "yes, bob, ann");
    CHECK(reply_to(walking, "(= (value 20 (place bob)) mill)") == "no");
    CHECK(reply_to(walking, "(= (value t-end (place bob)) ?where)") == "yes, inn");
    CHECK(reply_to(walking, "(= (value ?t (place bob)) mill)") == "yes, (finish (interval 3 4))");
    CHECK(reply_to(walking, "(occurs ?who ?when (walk inn))") == "yes, bob (interval 12 13)");
}

TEST_CASE("no action is assumed for the sake of an answer") {
    CHECK(reply_to(walking, "(= (value ?t (place ann)) inn)") == "unknown");
}

TEST_CASE("an amount of which nothing is said is unknown, for anyone at any time") {
    CHECK(reply_to(walking + "(> (value 0 (gold bob)) 1)", "(> (value ?t (gold ?who)) 2)") == "unknown");
}

TEST_CASE("an occurrence with no clock times has its effects all the same") {
    const std::string theory = R"(
        (-> (and (knows ?a (start ?i) (= ?to ?name)) (knows ?a (start ?i) (standard-id ?name)) (occurs ?a ?i (walk ?name)))
            (= (value (finish ?i) (place ?a)) ?to))
        (occurs bob errand (walk mill)))";
    CHECK(reply_to(theory, "(= (value (finish errand) (place bob)) ?where)") == "yes, mill");
    CHECK(reply_to(theory, "(= (value t-now (place bob)) mill)") == "unknown");
}

TEST_CASE("a list of answers that may go on says so") {
    Session session("(level 4) (goal (> ?n 3))");
    const Reply reply = ask(session.query);
    CHECK(reply.verdict == Reply::Verdict::yes);
    CHECK_FALSE(reply.complete);
}

TEST_CASE("the chest is empty, so it was opened") {
    CHECK(reply_to(chest + found_empty, "(occurs ?who ?when (open chest))") == "yes");
    CHECK(reply_to(chest + "(= (value t-now (full chest)) false)", "(occurs ?who ?when (open chest))") == "yes");
    CHECK(reply_to(chest, "(occurs ?who ?when (open chest))") == "unknown");
    CHECK(reply_to(chest + found_empty, "(occurs bob ?when (open chest))") == "unknown");
}

TEST_CASE("an attempt that worked shows that its condition held, before and since") {
    const std::string tried = chest + "(occurs bob (interval 2 3) (open chest))";
    CHECK(reply_to(tried, "(holds 1 (has-key bob))") == "unknown");
    CHECK(reply_to(tried + found_empty, "(holds 1 (has-key bob))") == "yes");
    CHECK(reply_to(tried + found_empty, "(holds t-now (has-key ?who))") == "yes, bob");
}

TEST_CASE("a change that no action could have made explains nothing") {
    const std::string theory = R"(
        (= t-now 10) (closed wizard) (= (value 0 day) true) (= (value 5 day) false)
        (-> (and (wizard ?a) (occurs ?a ?i eclipse)) (= (value (finish ?i) day) false)))";
    CHECK(reply_to(theory, "(occurs ?who ?when eclipse)") == "unknown");
}

TEST_CASE("the reasons are the axioms used and what they gave, with their lines") {
    Session session("(baker ann)\n(smith bob)\n(-> (smith ?x) (strong ?x))\n(goal (strong ?who))");
    const Reply reply = ask(session.query);
    CHECK(render_reasons(reasons_for(*reply.theorem, session.loaded.theory, reply.answers.at(0).line), "") ==
          "(smith bob)  ; stated at text-1:2\n(strong bob)  ; by the rule at text-1:3\n");
}

TEST_CASE("a simple question takes little work") {
    Session session(walking + "(goal (= (value t-now (place bob)) ?where))");
    CHECK(ask(session.query).verdict == Reply::Verdict::yes);
    CHECK(session.budget.spent() < 500);
}

TEST_CASE("a limit ends in giving up, and bad input in an error") {
    Session endless("(level 0) (-> (level ?n) (level (+ ?n 2))) (goal (level 1))");
    endless.budget.on_poll = [] { throw LimitReached("cancelled"); };
    const Reply reply = ask(endless.query);
    CHECK(reply.verdict == Reply::Verdict::gave_up);
    CHECK(reply.reason == "cancelled");
    Session aimless("(rain)");
    CHECK_THROWS_WITH(ask(aimless.query), ContainsSubstring("no question"));
    CHECK_THROWS_AS(reply_to("(> (value t-now gold) 5) (< (value t-now gold) 2)", "(rain)"), InputError);
}

}  // namespace
}  // namespace hence::test
