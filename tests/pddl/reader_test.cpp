#include <fmt/core.h>

#include "logic/print.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

using namespace hence;

namespace {

const std::string declarations =
    "(:types room key) (:predicates (p) (q) (r) (at ?x - room)) (:functions (gold) (total-cost))";
const std::string situation = "(:objects hall cell - room) (:init (p) (= (gold) 0)) (:goal (q))";

std::vector<std::string> task(const std::string& domain, const std::string& problem = situation) {
    return {fmt::format("(define (domain d)\n{})", domain),
            fmt::format("(define (problem p) (:domain d)\n{})", problem)};
}

std::vector<std::string> with_action(const std::string& fields) {
    return task(fmt::format("{}\n(:action a {})\n(:action b :effect (and (p) (q) (r)))", declarations, fields));
}

// All that the theory says of its first action.
std::string meaning(const Loaded& loaded) {
    const Action& action = loaded.theory.domain().actions.front();
    std::string text = print(action.requirements.front().condition);
    for (const Law& law : action.laws) text += print(law.axiom.formula);
    return text;
}

}  // namespace

TEST_CASE("a domain and a problem may come in either order, or in one text") {
    const auto texts = with_action(":effect (q)");
    for (const auto& given : {texts, {texts[1], texts[0]}, {"; both\n" + texts[1] + texts[0]}}) {
        const Loaded loaded = test::load_texts(given);
        CHECK(loaded.language == Language::pddl);
        CHECK(loaded.theory.domain().actions.size() == 2);
        CHECK(loaded.warnings.empty());
    }
    CHECK(test::load_error({"\u00A0(DEFINE\u00A0(DOMAIN\u00A0d)) (define (problem p) (:goal ()))"}).empty());
    CHECK_THAT(test::load_error({texts[0]}), ContainsSubstring("needs a problem"));
    CHECK_THAT(test::load_error({texts[0], texts[0], texts[1]}), ContainsSubstring("already a domain"));
}

TEST_CASE("a slip with one reading is repaired, with one warning on its line") {
    const auto [slip, meant] = GENERATE(table<std::string, std::string>({
        {":precondition (and (p) not (q)) :effect (r)", ":precondition (and (p) (not (q))) :effect (r)"},
        {":effect (not (p) not (q))", ":effect (and (not (p)) (not (q)))"},
        {":effect (not (p) (r) not (q))", ":effect (and (not (p)) (r) (not (q)))"},
        {":effect not (p)", ":effect (not (p))"},
        {":precondition (and (p) (not (q)) :effect (r)", ":precondition (and (p) (not (q))) :effect (r)"},
        {":precondition (and (p)))) :effect (r)", ":precondition (p) :effect (r)"},
        {":effect (and (q)) (not (p)))", ":effect (and (q) (not (p)))"},
    }));
    const Loaded repaired = test::load_texts(with_action(slip));
    const Loaded clean = test::load_texts(with_action(meant));
    CHECK(meaning(repaired) == meaning(clean));
    CHECK(clean.warnings.empty());
    REQUIRE(repaired.warnings.size() == 1);
    CHECK(repaired.warnings[0].starts_with("text-1:3:"));
}

TEST_CASE("predicates and untyped objects may go undeclared") {
    const Loaded loaded =
        test::load_texts(task("(:action eat :parameters (?x) :precondition (have ?x) :effect (eaten ?x))",
                              "(:init (and (have cake))) (:goal (eatn cake))"));
    REQUIRE(loaded.warnings.size() == 4);
    CHECK_THAT(loaded.warnings.back(), ContainsSubstring("did you mean 'eaten'?"));
}

TEST_CASE("spacing that PDDL allows is no slip") {
    const Loaded tight =
        test::load_texts(with_action(":parameters(?x -room):precondition(at?x):effect(increase(gold)1)"));
    const Loaded loose =
        test::load_texts(with_action(":parameters (?x - room) :precondition (at ?x) :effect (increase (gold) 1)"));
    CHECK(meaning(tight) == meaning(loose));
    CHECK(tight.warnings.empty());
}

TEST_CASE("a fault in an action is named, on its line") {
    const auto [fields, message] = GENERATE(table<std::string, std::string>({
        {":effect (not (p) (q))", "expected (not ATOM)"},
        {":precondition (or (r) (not (p) not (q)))", "unclear how these negations are joined"},
        {":precondition (and (or (p) (q) (r)) :effect (p)", "unclear where this 'or'"},
        {":precondition (and (or (p) (q))) (r)) :effect (p)", "unclear where this 'or'"},
        {":precondition (or (p)) (q) :effect (p)", "expected one of :parameters"},
        {":efect (p)", "did you mean ':effect'?"},
        {":effect (p) :effect (q)", "twice"},
        {":effect (att hall)", "did you mean 'at'?"},
        {":effect (at hal)", "did you mean 'hall'?"},
        {":effect (at)", "takes 1 argument, but has 0"},
        {":effect (increase (golf) 1)", "did you mean 'gold'?"},
        {":parameters (?here - rom)", "did you mean 'room'?"},
        {":parameters (?here - room) :effect (at ?her)", "did you mean '?here'?"},
        {":parameters (?x ?x)", "listed twice"},
        {":effect (or (p) (q))", "(oneof ...)"},
        {":precondition (preference tidy (p))", "preferences are not supported"},
        {":effect (probabilistic 0.5 (p))", "probabilistic effects are not supported"},
        {":effect (increase (gold) (* #t 2))", "continuous effects"},
        {":effect (oneof (p) (when (q) (r)))", "inside 'oneof' are not supported"},
        {":effect (and (oneof (p) (q)) (oneof (q) (r)))", "two 'oneof' effects"},
        {":vars (?x)", "(:vars) are not supported"},
    }));
    const std::string error = test::load_error(with_action(fields));
    CHECK_THAT(error, ContainsSubstring(message));
    CHECK(error.starts_with("text-1:3:"));
}

TEST_CASE("a fault in a section is named") {
    const auto [domain, problem, message] = GENERATE(table<std::string, std::string, std::string>({
        {"(:process flow)", situation, "processes (:process) are not supported"},
        {"(:functions (owner) - room)", situation, "object fluents"},
        {"(:acton a)", situation, "did you mean ':action'?"},
        {"(:action a) (:action A)", situation, "already defined"},
        {"(:derived (q) (not (q)))", situation, "its own negation"},
        {"(:derived (q) (p)) (:action a :effect (q))", situation, "is derived"},
        {"(:durative-action a :effect ())", situation, "needs a :duration"},
        {"(:durative-action a :duration (= ?duration 1) :condition (p))", situation, "(over all ...)"},
        {"", situation + "(:constraints (always (p)))", "trajectory constraints"},
        {"", situation + "(:goal (p))", "second :goal"},
        {"", "(:init (p) (not (p))) (:goal (p))", "contradicts"},
        {"", "(:init (= (gold) 1) (= (gold) 2)) (:goal (p))", "contradicts"},
        {"", "(:init (at hall)) (:goal (p))", "unknown object 'hall'"},
        {"", "(:init) (:goal (and (p) (q)", "never closed"},
        {"", situation + ")", "closes nothing"},
    }));
    CHECK_THAT(test::load_error(task(declarations + domain, problem)), ContainsSubstring(message));
}

TEST_CASE("a oneof effect assigns in each outcome all that any outcome touches") {
    test::Session session(with_action(":effect (and (not (p)) (oneof (p) (q)))"));
    const Law& law = session.loaded.theory.domain().actions.front().laws.at(0);
    REQUIRE(law.effects.size() == 1);
    CHECK(print(law.effects[0].formula) ==
          "(or (and (= (value (finish ?i) (p)) true) (= (value (finish ?i) (q)) (value (start ?i) (q)))) "
          "(and (= (value (finish ?i) (p)) false) (= (value (finish ?i) (q)) true)))");
}

TEST_CASE("what :init leaves open is unknown, and the rest is false") {
    test::Session session(task(declarations + "(:action look :observe (p))",
                               "(:objects a b c - room) (:init (unknown (p)) (oneof (at a) (at b))) (:goal (p))"));
    const Theory& theory = session.loaded.theory;
    CHECK(!theory.initial_value(session.term("(p)")));
    CHECK(!theory.initial_value(session.term("(at b)")));
    CHECK(theory.initial_value(session.term("(at c)")) == session.term("false"));
    CHECK(theory.ground().size() == 2);
    CHECK(theory.domain().actions.front().laws.at(0).effects.at(0).kind == Effect::Kind::observe);
}

TEST_CASE("a durative action has a requirement for each phase, and timed literals are narrated") {
    const Loaded loaded =
        test::load_texts(task(declarations + R"(
        (:durative-action a :duration (and (>= ?duration 1) (<= ?duration 4))
          :condition (and (at start (p)) (over all (r)) (at end (forall (?x - room) (at ?x))))
          :effect (and (at start (not (p))) (at end (increase (gold) ?duration)))))",
                              "(:init (p) (at 2.5 (r)) (at 9 (not (r)))) (:goal (q)) (:metric minimize (total-time))"));
    const Domain& domain = loaded.theory.domain();
    CHECK(domain.concurrent);
    CHECK(domain.actions.front().durative);
    CHECK(domain.actions.front().requirements.size() == 3);
    CHECK(print(loaded.theory.narrative()[0].axiom.formula) == "(= (value 2.5 (r)) true)");
    CHECK(print(loaded.theory.metric) == "(clock t-end)");
}

TEST_CASE("a field that follows a new define is an error, and is not repaired") {
    CHECK_THROWS_AS(
        test::load_texts({"(define (domain d) (:action a :precondition (p (define (problem q) :effect (r))"}),
        InputError);
}
