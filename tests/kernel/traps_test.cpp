// For each clause of what a plan proof means (docs/proofs.md), the tempting proof that the kernel must reject.
#include "extract/plan.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/proofs.hpp"

namespace hence::test {
namespace {

const std::string first_step = "(before t-now (start $i-1)) ordering";

const std::string market = R"(
    (= (value t-now (purse agent-self)) 5) (= (value t-now (price axe)) 3) (= (value t-now (price saw)) 3)
    (-> (occurs ?a ?i (ask ?f)) (and (knows ?a (finish ?i) (= (value (finish ?i) ?f) $v)) (knows ?a (finish ?i) (standard-id $v))))
    (-> (and (= (value (start ?i) (owner ?x)) ?seller) (>= (value (start ?i) (purse ?a)) (value (start ?i) (price ?x)))
             (occurs ?a ?i (buy ?x ?seller)))
        (and (= (value (finish ?i) (owner ?x)) ?a)
             (= (value (finish ?i) (purse ?a)) (- (value (start ?i) (purse ?a)) (value (start ?i) (price ?x))))
             (= (value (finish ?i) (purse ?seller)) (+ (value (start ?i) (purse ?seller)) (value (start ?i) (price ?x)))))))";
const std::string wants_axe = market + "(goal (= (value ?t (owner axe)) agent-self))";
const std::vector<std::string> ask_and_buy{"(ask (owner axe))", "(buy axe $v-1)"};
const std::vector<std::string> asked{first_step, "(occurs agent-self $i-1 (ask (owner axe))) occurrence"};

std::vector<std::string> after_asking(const std::vector<std::string>& more) {
    std::vector<std::string> lines = asked;
    lines.append_range(more);
    return lines;
}

std::string changed(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

TEST_CASE("only the agent's own actions, or committed ones, may be assumed") {
    const std::string theory = "(-> (occurs ?a ?i wave) (holds (finish ?i) waved))";
    const std::vector<std::string> bob_waves{first_step, "(occurs bob $i-1 wave) occurrence"};
    CHECK_THAT(verdict_on_lines(theory, bob_waves), ContainsSubstring("has not committed"));
    CHECK(verdict_on_lines(theory + "(holds t-now (committed bob wave))",
                           {first_step, "(= (value t-now (committed bob wave)) true) axiom",
                            "(not (occlude (interval t-now (start $i-1)) (committed bob wave))) persistence",
                            "(= (value (start $i-1) (committed bob wave)) true) persist 3 2",
                            "(occurs bob $i-1 wave) occurrence 4"}) == "accepted");
}

TEST_CASE("no step may start before t-now") {
    CHECK_THAT(verdict_on_lines("(= t-now 10) (action nap :duration 1)", {"(= (clock (start $i-1)) 9) ordering"}),
               ContainsSubstring("backwards"));
}

TEST_CASE("a precondition is proved even if the goal has no use for it") {
    const std::string loose = "(fluent (done) (ready)) (action go :effect (done)) (goal (done))";
    CHECK(verdict_on_replay(loose, loose, {"go"}) == "accepted");
    CHECK_THAT(verdict_on_replay(loose, changed(loose, ":effect", ":precondition (ready) :effect"), {"go"}),
               ContainsSubstring("is not known to hold"));
}

TEST_CASE("two purchases cannot share an interval, or spend the same coins") {
    CHECK_THAT(verdict_on_lines(market, after_asking({"(occurs agent-self $i-1 (ask (owner saw))) occurrence"})),
               ContainsSubstring("not at that point"));
    const std::string both = market + "(= (value t-now (owner axe)) bob) (= (value t-now (owner saw)) bob) (goal true)";
    CHECK_THAT(verdict_on_steps(both, {"(buy axe bob)", "(buy saw bob)"}), ContainsSubstring("step 2"));
}

TEST_CASE("steps are ordered where one writes what the other reads or writes, and nowhere else") {
    Session session(R"(
        (fluent (a) (b) (c) (d)) (initially (a))
        (action read-a :precondition (a) :effect (b)) (action clear-a :effect (not (a))) (action set-c :effect (c))
        (action set-d :effect (d)) (action clear-d :effect (not (d)))
        (goal (and (b) (c))))");
    const Plan plan(check(session.query, narrated(session, {"read-a", "set-c", "clear-a", "set-d", "clear-d"})));
    std::vector<std::pair<std::size_t, std::size_t>> orderings;
    for (const Ordering ordering : plan.orderings())
        orderings.emplace_back(index(ordering.before) + 1, index(ordering.after) + 1);
    CHECK(orderings == std::vector<std::pair<std::size_t, std::size_t>>{{1, 3}, {4, 5}});
}

TEST_CASE("a step waits for the step that reveals its argument") {
    Session session(market + "(-> (occurs ?a ?i (greet ?who)) (holds (finish ?i) polite)) (goal (holds ?t polite))");
    CHECK(Plan(check(session.query, narrated(session, {"(ask (owner axe))", "(greet $v-1)"}))).orderings().size() == 1);
}

TEST_CASE("an effect occludes its fluent whether or not the axiom says so") {
    CHECK_THAT(verdict_on_lines("(-> (occurs ?a ?i chop) (= (value (finish ?i) tree) felled))",
                                {first_step, "(occurs agent-self $i-1 chop) occurrence",
                                 "(not (occlude (interval t-now (finish $i-1)) tree)) persistence"}),
               ContainsSubstring("tree may change"));
}

TEST_CASE("an explicit occlusion clause occludes") {
    CHECK_THAT(verdict_on_lines("(-> (occurs ?a ?i stir) (-> (not (occlude ?j soup)) (not-overlap ?j ?i)))",
                                {first_step, "(occurs agent-self $i-1 stir) occurrence",
                                 "(not (occlude (interval t-now (finish $i-1)) soup)) persistence"}),
               ContainsSubstring("soup may change"));
}

TEST_CASE("a good proof fails against a theory with a weaker premise") {
    CHECK(verdict_on_replay(wants_axe, wants_axe, ask_and_buy) == "accepted");
    CHECK_THAT(verdict_on_replay(wants_axe,
                                 changed(wants_axe, "(= (value t-now (purse agent-self)) 5)",
                                         "(>= (value t-now (purse agent-self)) 0)"),
                                 ask_and_buy),
               ContainsSubstring("the theory does not state this"));
}

TEST_CASE("a good proof fails when one more axiom gives an action a harmful side effect") {
    const std::string fee = "(-> (occurs ?a ?i (ask ?f)) (= (value (finish ?i) (purse ?a)) 0))";
    CHECK_THAT(verdict_on_replay(wants_axe, wants_axe + fee, ask_and_buy),
               ContainsSubstring("(purse agent-self) may change"));
    const std::string one_seller = "(-> (occurs ?a ?i (buy ?x thief)) (= (value (finish ?i) (owner ?x)) thief))";
    CHECK_THAT(verdict_on_replay(wants_axe, wants_axe + one_seller, ask_and_buy), ContainsSubstring("two values"));
    const std::string everything =
        "(-> (and (fragile ?y) (occurs ?a ?i (ask ?f))) (= (value (finish ?i) (price ?y)) 9))";
    CHECK_THAT(verdict_on_replay(wants_axe, wants_axe + everything, ask_and_buy),
               ContainsSubstring("(price axe) may change"));
}

TEST_CASE("effects that may contradict each other make an occurrence inadmissible") {
    const std::string theory =
        "(-> (occurs ?a ?i flip) (= (value (finish ?i) coin) heads))"
        "(-> (and (holds (start ?i) rigged) (occurs ?a ?i flip)) (= (value (finish ?i) coin) tails))";
    CHECK_THAT(verdict_on_lines(theory, {first_step, "(occurs agent-self $i-1 flip) occurrence"}),
               ContainsSubstring("two values"));
    CHECK(verdict_on_steps(theory + "(not (holds t-now rigged)) (goal (= (value ?t coin) heads))", {"flip"}) ==
          "accepted");
}

TEST_CASE("surviving the chest cannot be assumed in order to show that it is safe") {
    const std::string chest =
        "(holds t-now alive) (-> (occurs ?a ?i open) (holds (finish ?i) rich))"
        "(-> (and (holds (start ?i) trapped) (occurs ?a ?i open)) (not (holds (finish ?i) alive)))";
    const std::string survives = "(not (occlude (interval t-now (finish $i-1)) alive)) persistence";
    CHECK_THAT(verdict_on_lines(chest, {first_step, survives}), ContainsSubstring("has not reached"));
    CHECK_THAT(verdict_on_lines(chest, {first_step, "(occurs agent-self $i-1 open) occurrence", survives}),
               ContainsSubstring("alive may change"));
}

TEST_CASE("a constraint is proved after each step, and is no premise there") {
    const std::string plain =
        "(= (value t-now (at agent-self)) hall) (not (holds t-now door-open))"
        "(-> (occurs ?a ?i (walk ?to)) (= (value (finish ?i) (at ?a)) ?to))"
        "(-> (occurs ?a ?i unlock) (holds (finish ?i) door-open)) (goal (= (value ?t (at agent-self)) vault))";
    const std::string vault = plain + "(-> (= (value ?t (at ?who)) vault) (holds ?t door-open))";
    CHECK_THAT(verdict_on_replay(plain, vault, {"(walk vault)"}), ContainsSubstring("still in doubt"));
    CHECK_THAT(verdict_on_steps(vault, {"(walk vault)"}), ContainsSubstring("must hold"));
    CHECK(verdict_on_steps(vault, {"unlock", "(walk vault)"}) == "accepted");
    CHECK_THAT(
        verdict_on_lines(
            vault, {"(forall (?t ?who) (-> (= (value ?t (at ?who)) vault) (= (value ?t door-open) true))) axiom"}),
        ContainsSubstring("does not state"));
}

TEST_CASE("a derived fluent does not persist") {
    CHECK_THAT(
        verdict_on_lines("(-> (holds ?t sword) (holds ?t armed))",
                         {"(before t-now t-end) ordering", "(not (occlude (interval t-now t-end) armed)) persistence"}),
        ContainsSubstring("only a primitive fluent persists"));
}

TEST_CASE("no story is told of a theory with an axiom that relates two states") {
    CHECK_THAT(verdict_on_lines("(-> (holds ?t rain) (holds ?u wet))", {"(before t-now t-end) ordering"}),
               ContainsSubstring("cannot account for"));
}

TEST_CASE("a fresh value belongs to one occurrence, and is an argument only once it is learned") {
    const std::string dice =
        "(-> (occurs ?a ?i roll) (= (value (finish ?i) die) $n)) (-> (occurs ?a ?i (call ?n)) (holds (finish ?i) "
        "called))";
    const std::vector<std::string> rolled{first_step, "(occurs agent-self $i-1 roll) occurrence",
                                          "(before (finish $i-1) (start $i-2)) ordering"};
    CHECK_THAT(
        verdict_on_lines(dice, {rolled[0], rolled[1], rolled[2], "(occurs agent-self $i-2 (call $n-1)) occurrence"}),
        ContainsSubstring("standard identifier"));
    CHECK_THAT(verdict_on_lines(dice, {"(= $n-1 $n-2) evaluate"}), ContainsSubstring("line 1"));
}

TEST_CASE("distinctness protects, and never meets a condition or a goal") {
    const std::string differs = "(not (= $v-1 agent-self)) distinct";
    CHECK(verdict_on_lines(market, after_asking({differs})) == "accepted");
    CHECK_THAT(verdict_on_lines(market, after_asking({differs, "(not (= $v-1 agent-self)) evaluate 3"})),
               ContainsSubstring("may only protect"));
    const std::string greeting = "(-> (and (not (= ?who ?a)) (occurs ?a ?i (greet ?who))) (holds (finish ?i) polite))";
    CHECK_THAT(
        verdict_on_lines(market + greeting, after_asking({differs, "(before (finish $i-1) (start $i-2)) ordering",
                                                          "(occurs agent-self $i-2 (greet $v-1)) occurrence 3"})),
        ContainsSubstring("is not known to hold"));
}

TEST_CASE("distinctness is assumed only of a learned value, and never against what is known") {
    CHECK_THAT(verdict_on_lines(market, {"(not (= $v-1 agent-self)) distinct"}), ContainsSubstring("line 1"));
    CHECK_THAT(verdict_on_lines(market, after_asking({"(not (= $v-1 $v-1)) distinct"})), ContainsSubstring("line 3"));
    CHECK_THAT(verdict_on_lines(market, after_asking({"(not (= $v-1 (value t-now (owner saw)))) distinct"})),
               ContainsSubstring("line 3"));
    CHECK_THAT(
        verdict_on_lines(market + "(= (value t-now (owner axe)) bob)", after_asking({"(not (= $v-1 bob)) distinct"})),
        ContainsSubstring("line 3"));
}

TEST_CASE("without distinctness, the seller may be the buyer") {
    Session session(wants_axe);
    Proof proof = narrated(session, ask_and_buy);
    for (Line& line : proof.lines) {
        const auto is_distinctness = [&](LineId premise) { return proof[premise].rule == Rule::distinct; };
        line.premises.erase(std::remove_if(line.premises.begin(), line.premises.end(), is_distinctness),
                            line.premises.end());
    }
    CHECK_THAT(verdict(session, proof), ContainsSubstring("two values"));
}

TEST_CASE("what is learned is not known before, and says nothing once the fluent has changed") {
    const std::string sign = "(-> (occurs ?a ?i read) (knows ?a (finish ?i) (safe)))";
    const std::string instance = "(-> (occurs agent-self $i-1 read) (knows agent-self (finish $i-1) (safe)))";
    std::vector<std::string> lines{first_step,
                                   "(occurs agent-self $i-1 read) occurrence",
                                   "(forall (?a ?i) (-> (occurs ?a ?i read) (knows ?a (finish ?i) (safe)))) axiom",
                                   instance + " forall-elim 3 (with agent-self $i-1)",
                                   "(knows agent-self (finish $i-1) (safe)) implies-elim 4 2",
                                   "(safe) knows-elim 5",
                                   "(knows agent-self (finish $i-1) (or (safe) (sorry))) evaluate 6"};
    CHECK(verdict_on_lines(sign, lines) == "accepted");
    lines.back() = "(knows agent-self (start $i-1) (safe)) evaluate 6";
    CHECK_THAT(verdict_on_lines(sign, lines), ContainsSubstring("line 7"));
    const std::string theft = "(-> (occurs ?a ?i wait) (occlude ?i (owner axe)))";
    CHECK_THAT(verdict_on_steps(wants_axe + theft, {"(ask (owner axe))", "wait", "(buy axe $v-1)"}),
               ContainsSubstring("step 3"));
}

TEST_CASE("an argument is a standard identifier") {
    CHECK_THAT(verdict_on_lines(
                   market, {first_step, "(occurs agent-self $i-1 (ask (purse (value t-now (owner axe))))) occurrence"}),
               ContainsSubstring("standard identifier"));
    CHECK(verdict_on_lines(market, {first_step, "(occurs agent-self $i-1 (ask (purse ?anyone))) occurrence"}) ==
          "accepted");
}

TEST_CASE("what is unstated is unknown") {
    const std::string sneak =
        "(-> (and (not (holds (start ?i) watched)) (occurs ?a ?i sneak)) (holds (finish ?i) in)) (goal (holds ?t in))";
    CHECK(verdict_on_steps(sneak + "(closed watched)", {"sneak"}) == "accepted");
    CHECK_THAT(verdict_on_replay(sneak + "(closed watched)", sneak, {"sneak"}), ContainsSubstring("no closed world"));
}

TEST_CASE("goals that share a time hold together at the end") {
    const std::string walk = "(= (value t-now at) home) (-> (occurs ?a ?i (walk ?to)) (= (value (finish ?i) at) ?to))";
    const std::string in_turn = walk + "(goal (and (= (value ?t at) well) (= (value ?u at) home) (< ?t ?u)))";
    CHECK(verdict_on_steps(in_turn, {"(walk well)", "(walk home)"}) == "accepted");
    CHECK_THAT(verdict_on_replay(in_turn, walk + "(goal (and (= (value ?t at) well) (= (value ?t at) home)))",
                                 {"(walk well)", "(walk home)"}),
               ContainsSubstring("(conclude)"));
}

TEST_CASE("a plan never rests on a contradiction in the theory") {
    const std::string theory = "(p ?x) (not (p a))";
    const std::vector<std::string> absurd{"(forall (?x) (p ?x)) axiom", "(p a) forall-elim 1 (with a)",
                                          "(not (p a)) axiom", "(q) suppose", "false not-elim 2 3"};
    CHECK_THAT(verdict_on_lines(theory, absurd), ContainsSubstring("contradiction in the theory"));
    CHECK(verdict_on_lines(theory, absurd, Proof::Claim::answer) == "accepted");
    CHECK_THAT(
        verdict_on_lines("(< (value t-now n) 1) (> (value t-now n) 2)",
                         {"(< (value t-now n) 1) axiom", "(> (value t-now n) 2) axiom", "(= 1 2) arithmetic 1 2"}),
        ContainsSubstring("contradict"));
}

TEST_CASE("a purse one part in 10^30 short cannot pay") {
    const std::string nearly = changed(wants_axe, "agent-self)) 5)", "agent-self)) 2.999999999999999999999999999999)");
    CHECK_THAT(verdict_on_steps(nearly, ask_and_buy), ContainsSubstring("is false"));
}

}  // namespace
}  // namespace hence::test
