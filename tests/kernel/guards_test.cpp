// Malformed lines and stories at the edge of the fragment, each with the fault that the kernel must name.
#include "prover/narration/narrator.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/proofs.hpp"

namespace hence::test {
namespace {

struct Fault {
    std::string theory;
    std::vector<std::string> lines;
    std::string named;
    Proof::Claim claim = Proof::Claim::plan;
};

void hold_faults(const std::vector<Fault>& faults) {
    for (const Fault& fault : faults) {
        INFO(fault.theory << "\n" << fault.lines.back());
        CHECK_THAT(
            verdict_on_lines(fault.theory, fault.lines, fault.claim),
            ContainsSubstring("line " + std::to_string(fault.lines.size()) + " ") && ContainsSubstring(fault.named));
    }
}

TEST_CASE("a line of the wrong shape is rejected for its shape") {
    const std::string at_end = "(before t-now t-end) ordering",
                      steady = "(not (occlude (interval t-now t-end) f)) persistence";
    hold_faults({
        {"(p ?x)", {"(forall (?x) (p ?x)) axiom", "(p a) forall-elim 1 (with a b)"}, "one term for each variable"},
        {"(p ?x)", {"(forall (?x) (p ?x)) axiom", "(p @a) exists-elim 1 (with @a)"}, "an existential formula"},
        {"(-> (p) (r)) (-> (q) (r))",
         {"(-> (p) (q)) suppose", "(-> (p) (r)) axiom", "(-> (q) (r)) axiom", "(r) or-elim 1 2 3"},
         "a disjunction"},
        {"(p)", {"(= t-now t-end) ordering"}, "an order or a clock time"},
        {"(p)", {"(= (start $i-1) (finish $i-1)) completion"}, "a start before a finish"},
        {"(p)", {"(not (< $x a)) distinct"}, "two terms that differ"},
        {"(p)", {at_end, "(< t-now t-end) precedes"}, "an order"},
        {"(p)", {at_end, steady, "(< (value t-end f) (value t-now f)) persist 2"}, "expected a value"},
        {"(p)", {at_end, steady, "(= (value t-end f) (value t-now f)) persist 2 2 2"}, "at most one value"},
        {"(p)", {"(occurs bob t-now true) knows-that"}, "knowledge"},
        {"(p)", {"(likes bob t-now (p)) suppose", "(knows bob t-now (p)) recall 1"}, "knowledge"},
        {"(knows bob t-now (p))", {"(knows bob t-now (p)) axiom", "(likes bob t-now) recall 1"}, "expected knowledge"},
        {"(p)",
         {"(knows bob t-now (q)) suppose", "(knows bob t-now (not (q))) suppose",
          "(knows bob t-now (q)) knows-that 1 2"},
         "contradict"},
    });
}

TEST_CASE("a line made in memory must have a formula, and a closed one") {
    Session session("(p)");
    Terms& terms = session.query.terms;
    const auto verdict_on = [&](Term formula) { return verdict(session, {.lines = {{formula, Rule::suppose}}}); };
    CHECK_THAT(verdict_on({}), ContainsSubstring("a formula is missing"));
    CHECK_THAT(verdict_on(terms.apply(terms.name("p"), {terms.variable("x")})),
               ContainsSubstring("a variable is free"));
}

TEST_CASE("a step cannot stand in for a narrated occurrence, or lack its duration") {
    const std::string storm = "(action blow) (action nap :duration 1) (occurs wind (interval 1 2) blow)";
    const std::string before_storm = "(= (clock (start (interval 1 2))) 1) ordering";
    hold_faults({
        {storm, {before_storm, "(occurs agent-self (interval 1 2) blow) occurrence"}, "is not a step"},
        {storm,
         {before_storm, "(occurs wind (interval 1 2) blow) narrated",
          "(= (clock (finishing (interval 1 2))) 2) ordering",
          "(before (start (interval 1 2)) (finish (interval 1 2))) completion"},
         "not under way"},
        {storm,
         {"(= (clock (start $i-1)) 0) ordering", "(= (duration $i-1) 1) lasting",
          "(occurs agent-self $i-1 blow) occurrence"},
         "has no duration"},
        {storm, {"(= (clock (start $i-1)) 0) ordering", "(= (clock t-end) 0) ordering"}, "has not happened"},
    });
}

TEST_CASE("the past cannot be told out of order, or persist through a fact about t-now") {
    const std::string history = "(= t-now 10) (= (value 5 gold) 1) (= (value t-now gold) 2) (= (value 12 gold) 3)";
    const std::string first = "(= (value 5 gold) 1) narrated";
    hold_faults({
        {history, {first, "(= (clock t-now) 9) ordering"}, "t-now is out of place", Proof::Claim::answer},
        {history, {first, "(= (value 12 gold) 3) narrated"}, "t-now comes first", Proof::Claim::answer},
        {history,
         {first, "(= (clock t-now) 10) ordering", "(not (occlude (interval 5 t-now) gold)) persistence"},
         "a fact about t-now",
         Proof::Claim::answer},
        {"(= (value 1 gold) 1) (= (value 2 gold) 2) (>= (value ?t gold) 0)",
         {"(= (value 1 gold) 1) narrated", "(= (value 2 gold) 2) narrated"},
         "cannot go on"},
    });
}

TEST_CASE("a quantity with a rate is not carried backwards") {
    hold_faults({{"(rate mana 1 10)",
                  {"(= (clock t-end) 5) ordering", "(not (occlude (interval t-now t-end) mana)) persistence",
                   "(= (value t-now mana) (value t-end mana)) persist 2"},
                  "carried forward"}});
}

TEST_CASE("what the kernel cannot vouch for is refused, and not assumed") {
    CHECK_THAT(verdict_on_steps("(fluent (toll)) (action cross :cost (toll)) (goal true)", {"cross"}),
               ContainsSubstring("its cost"));
    CHECK_THAT(verdict_on_steps("(fluent (toll)) (minimize (toll)) (goal true)", {}),
               ContainsSubstring("the metric is not known"));
    CHECK_THAT(verdict_on_steps("(action nap :duration 9 :throughout (< (started ?i) 5)) (goal true)", {"nap"}),
               ContainsSubstring("on the clock"));
    CHECK_THAT(verdict_on_steps("(fluent (mana)) (initially (= (mana) 5)) (rate (mana) -1) (action chant :duration 9 "
                                ":throughout (> (mana) 0)) (goal true)",
                                {"chant"}),
               ContainsSubstring("changes at a rate"));
    CHECK_THAT(
        verdict_on_steps(
            "(-> (occurs ?a ?i scry) (knows ?a (finish ?i) (= (value (finish ?i) (at ?anyone)) $v))) (goal true)",
            {"scry"}),
        ContainsSubstring("many fluents"));
}

TEST_CASE("events that interfere keep the theory's separation") {
    const auto verdict_with_gap = [](const Rational& gap) {
        Session session(
            "(concurrent) (separation 0.01) (fluent (lit) (done)) (action light :duration 1 :effect (lit))"
            "(action read :duration 1 :precondition (lit) :effect (done)) (goal (done))");
        const Advice advice{{{session.term("light"), {}, 0}, {session.term("read"), {}, gap + 1}}};
        return verdict(session, narration::narrate(session.query, advice));
    };
    CHECK(verdict_with_gap({1, 100}) == "accepted");
    CHECK_THAT(verdict_with_gap({1, 200}), ContainsSubstring("0.01 apart"));
}

TEST_CASE("increments may coincide, unless a condition reads the quantity") {
    const auto verdict_with = [](const std::string& condition) {
        Session session(
            "(concurrent) (separation 0.01) (fluent (gold)) (initially (= (gold) 0)) (goal (= (gold) 2))"
            "(action dig :duration 1 :at-finish " +
            condition + " :effect (increase (gold) 1))");
        return verdict(
            session, narration::narrate(session.query, {{{session.term("dig"), {}, 0}, {session.term("dig"), {}, 0}}}));
    };
    CHECK(verdict_with("true") == "accepted");
    CHECK_THAT(verdict_with("(< (gold) 9)"), ContainsSubstring("0.01 apart"));
}

}  // namespace
}  // namespace hence::test
