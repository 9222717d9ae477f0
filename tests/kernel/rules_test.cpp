// For each rule, steps that it accepts and near misses that it must reject.
#include <fmt/core.h>

#include "tests/support/catch.hpp"
#include "tests/support/proofs.hpp"

namespace hence::test {
namespace {

using Lines = std::vector<std::string>;

// After the lines of `setting`, each of `accepted` stands and each of `rejected` falls, on its own line.
void hold_rule(const std::string& theory, const Lines& setting, const Lines& accepted, const Lines& rejected,
               Proof::Claim claim = Proof::Claim::answer) {
    const auto with = [&](const std::string& line) {
        Lines lines = setting;
        lines.push_back(line);
        return verdict_on_lines(theory, lines, claim);
    };
    for (const std::string& line : accepted) {
        INFO(line);
        CHECK(with(line) == "accepted");
    }
    for (const std::string& line : rejected) {
        INFO(line);
        CHECK_THAT(with(line), ContainsSubstring("line " + std::to_string(setting.size() + 1) + " "));
    }
}

TEST_CASE("axiom cites only what the theory states") {
    hold_rule("(p a) (= (value t-now f) 1) (-> (p ?x) (q ?x))", {},
              {"(p a) axiom", "(= (value t-now f) 1) axiom", "(forall (?x) (-> (p ?x) (q ?x))) axiom"},
              {"(p b) axiom", "(= (value t-now f) 2) axiom", "(= (value t-end f) 1) axiom",
               "(forall (?x) (q ?x)) axiom", "(p a) axiom 1"});
}

TEST_CASE("a premise must be an earlier line that is still in scope") {
    hold_rule("(r)", {"(p) suppose", "(-> (p) (p)) implies-intro 1 1"}, {"(or (q) (-> (p) (p))) or-intro 2"},
              {"(or (p) (q)) or-intro 1", "(or (p) (q)) or-intro 3", "(or (p) (q)) or-intro 9"});
}

TEST_CASE("suppose opens a subproof with any closed formula") {
    hold_rule("(r)", {"(r) axiom"}, {"(p a) suppose", "(forall (?x) (p ?x)) suppose"},
              {"(p @a) suppose", "(p) suppose 1", "(forall (?x) ?x) suppose", "(value t-now f) suppose",
               "(p (forall (?x) (q ?x))) suppose"});
}

TEST_CASE("fix takes only new names") {
    hold_rule("(r)", {"true fix (with @a)"}, {"true fix (with @b @c)"},
              {"true fix (with @a)", "true fix (with @b @b)", "true fix (with b)", "(p) fix (with @b)"});
}

TEST_CASE("implies-intro discharges the innermost supposition") {
    hold_rule("(r)", {"(p) suppose", "(q) suppose", "(r) axiom"},
              {"(-> (q) (r)) implies-intro 2 3", "(-> (q) (p)) implies-intro 2 1"},
              {"(-> (p) (r)) implies-intro 1 3", "(-> (r) (q)) implies-intro 2 3", "(-> (r) (r)) implies-intro 3 3"});
}

TEST_CASE("not-intro and reductio need a contradiction") {
    hold_rule("(p)", {"(not (p)) suppose", "(p) axiom", "false not-elim 2 1"},
              {"(not (not (p))) not-intro 1 3", "(p) reductio 1 3"},
              {"(not (not (p))) not-intro 1 2", "(not (p)) not-intro 1 3", "(p) reductio 1 2", "(q) reductio 1 3"});
}

TEST_CASE("forall-intro generalises only over the names that its subproof fixed") {
    const Lines setting{"true fix (with @a)", "(forall (?x) (r ?x ?x)) axiom", "(r @a @a) forall-elim 2 (with @a)"};
    hold_rule("(r ?x ?x)", setting, {"(forall (?y) (r ?y ?y)) forall-intro 1 3"},
              {"(forall (?y) (r ?y @a)) forall-intro 1 3", "(forall (?y ?z) (r ?y ?z)) forall-intro 1 3",
               "(exists (?y) (r ?y ?y)) forall-intro 1 3", "(forall (?y) (s ?y)) forall-intro 1 3",
               "(-> true (r a a)) implies-intro 1 3"});
    hold_rule("(r)", {"true fix (with @a)", "(p @a) suppose"}, {}, {"(forall (?y) (p ?y)) forall-intro 1 2"});
}

TEST_CASE("the rules for and") {
    hold_rule("(p) (q)", {"(p) axiom", "(q) axiom", "(and (p) (q)) and-intro 1 2", "(or (p) (r)) or-intro 1"},
              {"(and (q) (p) (q)) and-intro 2 1 2", "(q) and-elim 3"},
              {"(and (p) (r)) and-intro 1 2", "(or (p) (q)) and-intro 1 2", "(r) and-elim 3", "(r) and-elim 4"});
}

TEST_CASE("the rules for or") {
    const Lines setting{"(or (p) (q)) axiom", "(-> (p) (r)) axiom", "(-> (q) (r)) axiom"};
    hold_rule("(or (p) (q)) (-> (p) (r)) (-> (q) (r))", setting,
              {"(r) or-elim 1 2 3", "(or (s) (-> (p) (r))) or-intro 2"},
              {"(r) or-elim 1 2", "(r) or-elim 1 2 2", "(s) or-elim 1 2 3", "(r) or-elim", "(r) or-elim 2 2 3",
               "(or (s) (p)) or-intro 2", "(and (s) (-> (p) (r))) or-intro 2"});
}

TEST_CASE("implies-elim runs only forwards") {
    hold_rule("(p) (q) (-> (p) (r)) (-> (s) (q)) (or (p) (s))",
              {"(p) axiom", "(q) axiom", "(-> (p) (r)) axiom", "(-> (s) (q)) axiom", "(or (p) (s)) axiom"},
              {"(r) implies-elim 3 1"},
              {"(s) implies-elim 4 2", "(r) implies-elim 3 2", "(s) implies-elim 3 1", "(s) implies-elim 5 1"});
}

TEST_CASE("the rules for equivalence") {
    const Lines setting{"(-> (p) (q)) axiom", "(-> (q) (p)) axiom", "(<-> (p) (q)) iff-intro 1 2", "(q) axiom",
                        "(r) axiom"};
    hold_rule("(-> (p) (q)) (-> (q) (p)) (q) (r)", setting, {"(p) iff-elim 3 4", "(<-> (q) (p)) iff-intro 2 1"},
              {"(<-> (p) (q)) iff-intro 1 1", "(<-> (p) (q)) iff-intro 2 2", "(and (p) (q)) iff-intro 1 2",
               "(p) iff-elim 3 5", "(s) iff-elim 3 4", "(p) iff-elim 1 4"});
}

TEST_CASE("the rules for false") {
    hold_rule("(p) (not (q))", {"(p) axiom", "(not (q)) axiom", "(q) suppose", "false not-elim 3 2"},
              {"(anything) false-elim 4"}, {"false not-elim 1 2", "(r) not-elim 3 2", "(anything) false-elim 3"});
}

TEST_CASE("forall-elim and exists-intro put one closed term for each variable") {
    hold_rule("(r ?x ?x) (s a b) (exists (?x) (p ?x))",
              {"(forall (?x) (r ?x ?x)) axiom", "(s a b) axiom", "(exists (?x) (p ?x)) axiom"},
              {"(r (f a) (f a)) forall-elim 1 (with (f a))", "(exists (?x) (s ?x b)) exists-intro 2 (with a)"},
              {"(r a b) forall-elim 1 (with a)", "(r a a) forall-elim 1", "(r @z @z) forall-elim 1 (with @z)",
               "(p a) forall-elim 3 (with a)", "(exists (?x) (s ?x ?x)) exists-intro 2 (with a)",
               "(forall (?x) (s ?x b)) exists-intro 2 (with a)"});
}

TEST_CASE("exists-elim gives a new name, which cannot be generalised") {
    const Lines setting{"true fix (with @a)", "(exists (?x) (p ?x)) axiom", "(p @w) exists-elim 2 (with @w)"};
    hold_rule("(exists (?x) (p ?x))", setting, {"(p @v) exists-elim 2 (with @v)"},
              {"(p @a) exists-elim 2 (with @a)", "(p c) exists-elim 2 (with c)", "(q @v) exists-elim 2 (with @v)",
               "(p @v) exists-elim 3 (with @v)", "(forall (?x) (p ?x)) forall-intro 1 3",
               "(forall (?x) (p @w)) forall-intro 1 3"});
}

TEST_CASE("equal-elim swaps equals, but not where the wording matters") {
    const Lines setting{"(= (value t-now f) a) axiom", "(p a a) suppose", "(knows bob t-now (p a)) suppose",
                        "(standard-id a) suppose", "(a) suppose"};
    hold_rule("(= (value t-now f) a)", setting, {"(p (value t-now f) a) equal-elim 1 2"},
              {"(p b a) equal-elim 1 2", "(q a a) equal-elim 1 2", "(p a a) equal-elim 2 2",
               "(knows bob t-now (p (value t-now f))) equal-elim 1 3", "(standard-id (value t-now f)) equal-elim 1 4"});
}

TEST_CASE("evaluate computes exactly, and tells only identifiers apart") {
    hold_rule("(= (value t-now f) 0.1)", {"(= (value t-now f) 0.1) axiom"},
              {"(= (+ (value t-now f) 0.2) 0.3) evaluate 1", "(not (= (loc 1 2) (loc 1 3))) evaluate",
               "(< 1/3 0.34) evaluate", "(= (* 4294967296 4294967296) 18446744073709551616) evaluate",
               "(not (= (loc $x) (spot $x))) evaluate"},
              {"(= (value t-now f) 0.1) evaluate", "(= 1/3 0.3333333333333333) evaluate", "(not (= $x a)) evaluate",
               "(not (= (loc $x) (loc 1))) evaluate", "(not (= (value t-now g) a)) evaluate 1",
               "(= (/ 1 0) 0) evaluate", "false evaluate 1", "(< 2 2) evaluate", "(> 2 2) evaluate"});
}

TEST_CASE("evaluate propagates units, and from contradictory premises gives only false") {
    hold_rule("(r)", {"(not (p)) suppose", "(or (p) (q)) suppose", "(not (q)) suppose"},
              {"(q) evaluate 1 2", "false evaluate 1 3 2"}, {"(q) evaluate 2", "(s) evaluate 1 3 2"});
}

TEST_CASE("evaluate expands a quantifier only over a closed table or an equation") {
    hold_rule("(closed tool) (tool axe) (tool saw) (fruit fig) (sharp axe) (sharp saw) (ripe fig)",
              {"(sharp axe) axiom", "(sharp saw) axiom", "(fruit fig) axiom", "(ripe fig) axiom"},
              {"(forall (?x) (-> (tool ?x) (sharp ?x))) evaluate 1 2", "(not (tool fig)) evaluate",
               "(exists (?x) (and (fruit ?x) (ripe ?x))) evaluate 3 4",
               "(forall (?x) (-> (= ?x axe) (sharp ?x))) evaluate 1"},
              {"(forall (?x) (-> (tool ?x) (sharp ?x))) evaluate 1",
               "(forall (?x) (-> (fruit ?x) (ripe ?x))) evaluate 3 4", "(not (fruit axe)) evaluate",
               "(not (tool $x)) evaluate", "(not (exists (?x) (and (fruit ?x) (= (f ?x) (f axe))))) evaluate",
               "(forall (?x) (sharp ?x)) evaluate 1 2 (with (x axe))"});
}

TEST_CASE("arithmetic asks Z3") {
    hold_rule("(<= (value t-now f) 4)", {"(<= (value t-now f) 4) axiom"}, {"(>= (- 5 (value t-now f)) 1) arithmetic 1"},
              {"(> (- 5 (value t-now f)) 1) arithmetic 1", "(<= (value t-now f) 4) arithmetic",
               "(<= (value t-end f) 4) arithmetic 1"});
}

TEST_CASE("closed makes false only the unstated fluents of a closed world, and only at t-now") {
    hold_rule("(closed lit) (holds t-now (lit a)) (unknown (lit c))", {}, {"(= (value t-now (lit b)) false) closed"},
              {"(= (value t-now (lit a)) false) closed", "(= (value t-now (lit c)) false) closed",
               "(= (value t-now (wet b)) false) closed", "(= (value t-end (lit b)) false) closed",
               "(= (value t-now (lit $x)) false) closed", "(= (value t-now (lit a)) true) closed"});
}

TEST_CASE("a defined fluent is true by its definition, and false only in an unfounded set") {
    const std::string theory = R"(
        (closed wire live) (fluent (live ?x)) (wire a b) (wire b a) (wire c d) (initially (live c))
        (define (fed ?x) (or (live ?x) (exists (?y) (and (wire ?y ?x) (fed ?y))))))";
    const Lines setting{
        "(= (value t-now (live c)) true) axiom",   "(= (value t-now (fed c)) true) unfold 1",
        "(= (value t-now (live a)) false) closed", "(= (value t-now (live b)) false) closed",
        "(= (value t-now (live d)) false) closed", "(= (value t-now (live e)) (value t-now (fed e))) suppose"};
    hold_rule(theory, setting,
              {"(= (value t-now (fed d)) true) unfold 2",
               "(and (= (value t-now (fed a)) false) (= (value t-now (fed b)) false)) unfounded 3 4"},
              {"(= (value t-now (fed d)) true) unfold", "(= (value t-end (fed d)) true) unfold 2",
               "(= (value t-now (live c)) true) unfold 1", "(= (value t-now (fed a)) false) unfounded 3 4",
               "(= (value t-now (fed d)) false) unfounded 5",
               "(and (= (value t-now (fed c)) false) (= (value t-now (fed d)) false)) unfounded 1 5",
               "(= (value t-now (live e)) false) unfounded", "(= (value t-now (fed e)) false) unfounded 6"});
}

TEST_CASE("what is known is true, and its consequences are known") {
    const std::string theory =
        "(knows bob t-now (p a)) (knows bob t-now (-> (p a) (q))) (knows bob t-now (standard-id (value t-now g))) "
        "(knows ann t-now "
        "(r)) (s)";
    const Lines setting{"(knows bob t-now (p a)) axiom",
                        "(knows bob t-now (-> (p a) (q))) axiom",
                        "(knows bob t-now (standard-id (value t-now g))) axiom",
                        "(knows ann t-now (r)) axiom",
                        "(s) axiom",
                        "(u) suppose"};
    hold_rule(theory, setting,
              {"(p a) knows-elim 1", "(knows bob t-now (q)) knows-that 1 2", "(knows agent-self t-now (s)) evaluate 5"},
              {"(p b) knows-elim 1", "(standard-id (value t-now g)) knows-elim 3", "(s) knows-elim 5",
               "(knows bob t-now (q)) knows-that 2", "(knows bob t-now (r)) knows-that 4",
               "(knows bob t-now (s)) knows-that 5", "(knows bob t-end (p a)) knows-that 1",
               "(knows bob t-now (s)) evaluate 5", "(knows agent-self t-now (u)) evaluate 6",
               "(knows agent-self t-now (standard-id (value t-now g))) evaluate 3",
               "(knows agent-self t-now (standard-id (value t-now f))) evaluate"});
}

const std::string lamp = R"(
    (= (value t-now lit) false) (= (value t-now fuel) 1) (knows bob t-now (p))
    (-> (and (> (value (start ?i) fuel) 0) (occurs ?a ?i light)) (= (value (finish ?i) lit) true))
    (goal (= (value ?t fuel) 1)))";
const Lines lamp_ready{"(before t-now (start $i-1)) ordering", "(= (value t-now fuel) 1) axiom",
                       "(not (occlude (interval t-now (start $i-1)) fuel)) persistence",
                       "(= (value (start $i-1) fuel) 1) persist 3 2"};

Lines lamp_lit(const Lines& more = {}) {
    Lines lines = lamp_ready;
    lines.emplace_back("(occurs agent-self $i-1 light) occurrence 4");
    lines.append_range(more);
    return lines;
}

TEST_CASE("ordering brings in only the point that can come next") {
    hold_rule(lamp, {}, {"(before t-now (start $i-1)) ordering", "(before t-now t-end) ordering"},
              {"(before t-now (start $i-2)) ordering", "(before t-end (start $i-1)) ordering",
               "(before t-now (finish $i-1)) ordering", "(before t-now (finishing $i-1)) ordering",
               "(before t-now t-now) ordering", "(= (clock (start $i-1)) 3) ordering", "(p) ordering"},
              Proof::Claim::plan);
    hold_rule(lamp, lamp_ready, {}, {"(before (start $i-1) t-end) ordering"}, Proof::Claim::plan);
    hold_rule(lamp, {"(before t-now t-end) ordering"}, {}, {"(before t-end (start $i-1)) ordering"},
              Proof::Claim::plan);
    hold_rule(lamp, {"(p) suppose"}, {}, {"(before t-now (start $i-1)) ordering"}, Proof::Claim::plan);
    hold_rule(lamp, {}, {}, {"(before t-now (start $i-1)) ordering"}, Proof::Claim::answer);
}

TEST_CASE("occurrence needs its conditions at its own start") {
    hold_rule(lamp, lamp_ready, {"(occurs agent-self $i-1 light) occurrence 4"},
              {"(occurs agent-self $i-1 light) occurrence", "(occurs agent-self $i-1 light) occurrence 2",
               "(occurs agent-self $i-2 light) occurrence 4", "(occurs agent-self $i-1 fly) occurrence 4",
               "(occurs agent-self $i-1 (light twice)) occurrence 4", "(p) occurrence 4"},
              Proof::Claim::plan);
}

TEST_CASE("persistence holds only between points of the story, where nothing may change the fluent") {
    hold_rule(lamp, lamp_lit(),
              {"(not (occlude (interval t-now (finish $i-1)) fuel)) persistence",
               "(not (occlude (interval t-now (start $i-1)) lit)) persistence"},
              {"(not (occlude (interval t-now (finish $i-1)) lit)) persistence",
               "(not (occlude (interval (finish $i-1) t-now) lit)) persistence",
               "(not (occlude (interval t-now t-end) fuel)) persistence",
               "(not (occlude (interval t-now (finish $i-1)) $x)) persistence", "(occlude $i-1 fuel) persistence"},
              Proof::Claim::plan);
}

TEST_CASE("persist carries one fluent's value across its own interval") {
    hold_rule(lamp, lamp_lit({"(= (value t-now lit) false) axiom"}),
              {"(= (value (start $i-1) fuel) (value t-now fuel)) persist 3", "(= (value t-now fuel) 1) persist 3 4"},
              {"(= (value (start $i-1) fuel) 2) persist 3 2", "(= (value (finish $i-1) fuel) 1) persist 3 2",
               "(= (value (start $i-1) lit) false) persist 3 6", "(= (value (start $i-1) fuel) false) persist 3 6",
               "(= (value (start $i-1) fuel) 1) persist 2 2", "(p) persist 3"},
              Proof::Claim::plan);
}

TEST_CASE("precedes and recall follow the story's order") {
    hold_rule(lamp, lamp_lit({"(knows bob t-now (p)) axiom", "(knows bob (finish $i-1) (p)) recall 6"}),
              {"(before t-now (finish $i-1)) precedes", "(not (before (finish $i-1) t-now)) precedes",
               "(knows bob (start $i-1) (p)) recall 6"},
              {"(before (finish $i-1) t-now) precedes", "(before t-now t-now) precedes",
               "(before t-now t-end) precedes", "(knows bob (start $i-1) (p)) recall 7",
               "(knows ann (start $i-1) (p)) recall 6", "(knows bob (start $i-1) (q)) recall 6", "(p) knows-elim 7"},
              Proof::Claim::plan);
}

TEST_CASE("conclude proves this theory's goal, at the end") {
    const Lines setting{"(= (value t-now fuel) 1) axiom", "(before t-now t-end) ordering",
                        "(not (occlude (interval t-now t-end) fuel)) persistence",
                        "(= (value t-end fuel) 1) persist 3 1"};
    hold_rule(lamp, setting, {"(= (value t-end fuel) 1) conclude 4"},
              {"(= (value t-end fuel) 1) conclude 1", "(= (value t-now fuel) 1) conclude 1", "true conclude"},
              Proof::Claim::plan);
    hold_rule("(p) (goal (p))", {"(p) axiom"}, {}, {"(p) conclude 1"}, Proof::Claim::plan);
    hold_rule("(not (p)) (q) (goal (p))", {"(not (p)) axiom", "(q) axiom"}, {"(not (p)) conclude 1"},
              {"(p) conclude 1", "(q) conclude 2"});
    hold_rule("(q)", {"(q) axiom"}, {}, {"(q) conclude 1"});
    Session session(lamp);
    CHECK(verdict(session, proof_of(session, Proof::Claim::plan, setting)) ==
          "the last line does not conclude the goal");
}

const std::string bakery = R"(
    (fluent (open) (baked)) (initially (open)) (at 18 (not (open)))
    (action bake :duration (between 2 4) :throughout (open) :effect (baked)))";
const Lines bake_ready{"(= (clock (start $i-1)) 10) ordering", "(= (duration $i-1) 3) lasting"};

Lines baking(const Lines& more = {}) {
    Lines lines = bake_ready;
    lines.insert(lines.end(), {"(occurs agent-self $i-1 bake) occurrence 2", "(= (value t-now (open)) true) axiom",
                               "(not (occlude (interval t-now (started $i-1)) (open))) persistence",
                               "(= (value (started $i-1) (open)) true) persist 5 4"});
    lines.append_range(more);
    return lines;
}

TEST_CASE("lasting gives the next step one positive duration") {
    hold_rule(bakery, {bake_ready[0]}, {"(= (duration $i-1) 3) lasting"},
              {"(= (duration $i-1) 0) lasting", "(= (duration $i-2) 3) lasting", "(= (duration $i-1) $x) lasting",
               "(occurs agent-self $i-1 bake) occurrence"},
              Proof::Claim::plan);
    hold_rule(bakery, bake_ready, {}, {"(= (duration $i-1) 4) lasting"}, Proof::Claim::plan);
    hold_rule(bakery, {bake_ready[0], "(= (duration $i-1) 5) lasting"}, {},
              {"(occurs agent-self $i-1 bake) occurrence 2"}, Proof::Claim::plan);
}

TEST_CASE("maintain settles what is in doubt, and the story waits for it") {
    hold_rule(bakery, baking(), {"(= (value (started $i-1) (open)) true) maintain 6"},
              {"(= (value (started $i-1) (open)) true) maintain 4", "(= (value t-now (open)) true) maintain 4",
               "(= (clock (finishing $i-1)) 13) ordering"},
              Proof::Claim::plan);
}

TEST_CASE("completion comes when the duration is over, and a step under way keeps its agent busy") {
    const std::string kept = "(= (value (started $i-1) (open)) true) maintain 6",
                      done = "(before (start $i-1) (finish $i-1)) completion";
    hold_rule(bakery, baking({kept, "(= (clock (finishing $i-1)) 13) ordering"}), {done},
              {"(before (start $i-1) t-end) completion"}, Proof::Claim::plan);
    hold_rule(bakery, baking({kept, "(= (clock (finishing $i-1)) 12) ordering"}), {}, {done}, Proof::Claim::plan);
    hold_rule(bakery, baking({kept}), {},
              {done, "(= (clock t-end) 13) ordering", "(= (clock (start $i-2)) 9) ordering"}, Proof::Claim::plan);
    hold_rule(bakery, baking({kept, "(= (clock (start $i-2)) 11) ordering", "(= (duration $i-2) 3) lasting"}), {},
              {"(occurs agent-self $i-2 bake) occurrence 9"}, Proof::Claim::plan);
}

TEST_CASE("a narrated event cannot be skipped or reworded") {
    hold_rule(bakery, {}, {"(= (value 18 (open)) false) narrated", "(= (clock t-end) 17) ordering"},
              {"(= (value 18 (open)) true) narrated", "(= (clock t-end) 18) ordering", "(before t-now t-end) ordering",
               "(= (clock 5) 6) ordering"},
              Proof::Claim::plan);
    hold_rule(bakery, {"(= (value 18 (open)) false) narrated", "(= (clock t-end) 20) ordering"}, {},
              {"(not (occlude (interval t-now t-end) (open))) persistence", "(= (value 18 (open)) false) narrated"},
              Proof::Claim::plan);
}

TEST_CASE("only a past change is explained, by all that may have caused it, and only in an answer") {
    const std::string theory =
        "(= t-now 10) (-> (occurs ?a ?i douse) (= (value (finish ?i) lit) false)) (= (value 0 lit) true)";
    const auto doused_by = [](int time) {
        return fmt::format(
            "(exists (?a ?i) (and (occurs ?a ?i douse) (<= 0 (clock (finish ?i))) (<= (clock (start ?i)) {})))", time);
    };
    const auto judge = [&](const std::string& more, const std::string& value, const std::string& last) {
        const std::string seen = fmt::format("(= (value 5 lit) {})", value);
        return verdict_on_lines(theory + more + seen, {"(= (value 0 lit) true) narrated", seen + " narrated", last},
                                Proof::Claim::answer);
    };
    CHECK(judge("", "false", doused_by(5) + " explanation 1 2") == "accepted");
    CHECK_THAT(judge("", "false", doused_by(4) + " explanation 1 2"), ContainsSubstring("expected"));
    CHECK_THAT(judge("", "false", doused_by(5) + " explanation 2 1"), ContainsSubstring("not in the past"));
    CHECK_THAT(judge("", "true", doused_by(5) + " explanation 1 2"), ContainsSubstring("two different values"));
    CHECK_THAT(judge("", "dim", "false explanation 1 2"), ContainsSubstring("no action could"));
    CHECK_THAT(judge("(-> (occurs ?a ?i storm) (occlude ?i lit))", "false", doused_by(5) + " explanation 1 2"),
               ContainsSubstring("storm"));
    CHECK_THAT(verdict_on_lines(theory + "(= (value 15 lit) false)",
                                {"(= (value 0 lit) true) narrated", "(= (clock t-now) 10) ordering",
                                 "(= (value 15 lit) false) narrated", doused_by(15) + " explanation 1 3"},
                                Proof::Claim::answer),
               ContainsSubstring("not in the past"));
    CHECK_THAT(verdict_on_lines(theory + "(= (value 5 lit) false)",
                                {"(= (value 0 lit) true) axiom", "(= (value 5 lit) false) axiom",
                                 doused_by(5) + " explanation 1 2"}),
               ContainsSubstring("a plan may not"));
    CHECK_THAT(judge("(rate lit 1)", "false", doused_by(5) + " explanation 1 2"), ContainsSubstring("by itself"));
}

}  // namespace
}  // namespace hence::test
