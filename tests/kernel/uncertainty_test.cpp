// The rules for branches, doubtful effects and lasting knowledge, each with the near misses that it must reject.
#include "tests/support/catch.hpp"
#include "tests/support/proofs.hpp"

namespace hence::test {
namespace {

using Lines = std::vector<std::string>;

Lines operator+(Lines lines, const Lines& more) {
    lines.append_range(more);
    return lines;
}

std::string wet(const std::string& time) { return "(= (value " + time + " wet) true)"; }

std::string whether_wet(const std::string& agent, const std::string& time) {
    return "(or (knows " + agent + " " + time + " " + wet(time) + ") (knows " + agent + " " + time + " (not " +
           wet(time) + ")))";
}

const std::string seen = wet("(finish $i-1)"), origin = wet("(finish $i-0)"), at_end = wet("t-end");
const std::string goal = "(or " + at_end + " (not " + at_end + "))";
const std::string looking = "(-> (occurs agent-self ?i look) " + whether_wet("agent-self", "(finish ?i)") + ")";
const std::string weather = looking + "(action toss :effect (oneof (wet) (not (wet)))) (goal " + goal + ")" +
                            whether_wet("bob", "t-now") + "(= (value t-now wet) (value t-now damp))";

// Five lines, the last of which says that the agent knows whether it is wet.
const Lines look{
    "(before t-now (start $i-1)) ordering", "(occurs agent-self $i-1 look) occurrence",
    "(forall (?i) " + looking + ") axiom",
    "(-> (occurs agent-self $i-1 look) " + whether_wet("agent-self", "(finish $i-1)") + ") forall-elim 3 (with $i-1)",
    whether_wet("agent-self", "(finish $i-1)") + " implies-elim 4 2"};
// Lines 6 to 8 end the stage, and 9 to 14 prove each case's hypothesis.
const Lines cases = look + Lines{"(before (finish $i-1) t-end) ordering",
                                 "(not (occlude (interval (finish $i-1) t-end) wet)) persistence",
                                 "(= (value t-end wet) (value (finish $i-1) wet)) persist 7",
                                 seen + " suppose",
                                 at_end + " evaluate 8 9",
                                 "(-> " + seen + " " + at_end + ") implies-intro 9 10",
                                 "(not " + seen + ") suppose",
                                 "(not " + at_end + ") evaluate 8 12",
                                 "(-> (not " + seen + ") (not " + at_end + ")) implies-intro 12 13"};

// A lemma that concludes the goal, when its first line has that number.
Lines lemma(const std::string& hypothesis, std::size_t first) {
    const auto line = [&](std::size_t offset) { return " " + std::to_string(first + offset); };
    return {hypothesis + " lemma", "(before (finish $i-0) t-end) ordering",
            "(not (occlude (interval (finish $i-0) t-end) wet)) persistence",
            "(= (value t-end wet) (value (finish $i-0) wet)) persist" + line(2),
            goal + " conclude" + line(0) + line(3)};
}

std::string verdict_on_stage(const Lines& first) {
    Session session(weather);
    const Lines all = first + lemma(origin, first.size() + 1) + lemma("(not " + origin + ")", first.size() + 6);
    return verdict(session, proof_of(session, Proof::Claim::plan, all));
}

std::string verdict_on_branch(const std::string& citations, const Lines& more = {}) {
    return verdict_on_stage(cases + more + Lines{goal + " branch " + citations});
}

TEST_CASE("a plan may branch on what it has observed") { CHECK(verdict_on_branch("11 14 5 (with 2 3)") == "accepted"); }

TEST_CASE("a branch on an unobserved fact is rejected") {
    CHECK_THAT(verdict_on_branch("11 14 (with 2 3)"), ContainsSubstring("does not know whether"));
    CHECK_THAT(verdict_on_branch("11 14 15 (with 2 3)", {whether_wet("bob", "t-now") + " axiom"}),
               ContainsSubstring("another agent's"));
    CHECK_THAT(verdict_on_branch("11 14 8 (with 2 3)"), ContainsSubstring("expected knowledge whether"));
    // That it is so or else that the agent knows nothing is no observation.
    const std::string vacuous = "(or (knows agent-self t-end " + seen + ") (knows agent-self t-end true))";
    CHECK_THAT(verdict_on_branch("11 14 15 (with 2 3)", {vacuous + " evaluate"}),
               ContainsSubstring("(branch): expected (knows"));
}

TEST_CASE("a missing case is rejected") {
    CHECK_THAT(verdict_on_branch("11 5 (with 2)"), ContainsSubstring("a case is missing"));
    CHECK_THAT(verdict_on_branch("11 11 5 (with 2 2)"), ContainsSubstring("a case is missing"));
    CHECK_THAT(verdict_on_branch(""), ContainsSubstring("one implication for each case"));
    CHECK_THAT(verdict_on_branch("8 14 5 (with 2 3)"), ContainsSubstring("an implication"));
}

TEST_CASE("a case must lead to a later lemma, whose hypothesis it proves") {
    CHECK_THAT(verdict_on_branch("11 14 5 (with 3 2)"), ContainsSubstring("(branch): expected (not"));
    CHECK_THAT(verdict_on_branch("11 14 5 (with 1 3)"), ContainsSubstring("a later stage"));
    CHECK_THAT(verdict_on_branch("11 14 5 (with 2 4)"), ContainsSubstring("a later stage"));
}

TEST_CASE("a branch ends its stage, at t-end and in the goal") {
    const Lines whole = cases + Lines{goal + " branch 11 14 5 (with 2 3)"};
    CHECK_THAT(verdict_on_stage(whole + Lines{goal + " conclude 15"}), ContainsSubstring("must end its stage"));
    CHECK_THAT(verdict_on_stage(cases + Lines{"(p) branch 11 14 5 (with 2 3)"}),
               ContainsSubstring("expected the goal"));
    CHECK_THAT(verdict_on_stage(look + Lines{goal + " branch 5 (with 2)"}), ContainsSubstring("not reached t-end"));
    CHECK_THAT(verdict_on_lines(weather, {"(p) suppose", "(or) frame"}), ContainsSubstring("inside a subproof"));
}

TEST_CASE("stale knowledge is rejected") {
    const Lines tossed =
        look + Lines{"(before (finish $i-1) (start $i-2)) ordering", "(occurs agent-self $i-2 toss) occurrence",
                     "(before (finish $i-2) t-end) ordering"};
    CHECK_THAT(
        verdict_on_lines(weather, tossed + Lines{"(not (occlude (interval (finish $i-1) t-end) wet)) persistence"}),
        ContainsSubstring("may change"));
    CHECK_THAT(verdict_on_lines(weather, tossed + Lines{whether_wet("agent-self", "t-end") +
                                                        " retain 5 (with (finish $i-1) t-end)"}),
               ContainsSubstring("says more of that time"));
    // What was seen before the toss does not tell the cases after it apart.
    const std::string same = "(-> " + at_end + " " + at_end + ")",
                      other = "(-> (not " + at_end + ") (not " + at_end + "))";
    CHECK_THAT(verdict_on_stage(tossed + Lines{at_end + " suppose", same + " implies-intro 9 9",
                                               "(not " + at_end + ") suppose", other + " implies-intro 11 11",
                                               goal + " branch 10 12 5 (with 2 3)"}),
               ContainsSubstring("does not know whether"));
}

TEST_CASE("a lemma has only its hypothesis, and what no action changes") {
    const std::string opened = "(p) lemma", since = "(not (occlude (interval t-now (finish $i-0)) ";
    CHECK_THAT(verdict_on_lines(weather, {opened, since + "wet)) persistence"}), ContainsSubstring("an earlier stage"));
    CHECK(verdict_on_lines(weather, {opened, since + "damp)) persistence"}) == "accepted");
    CHECK_THAT(verdict_on_lines(weather, look + Lines{opened, "true evaluate 5"}), ContainsSubstring("not in scope"));
    CHECK(verdict_on_lines(weather, {opened, "(knows agent-self (finish $i-0) (p)) evaluate 1"}) == "accepted");
    CHECK_THAT(verdict_on_lines(weather, {opened, "(knows agent-self t-now (p)) evaluate 1"}),
               ContainsSubstring("to true"));
    for (const std::string& hypothesis : {seen, at_end, std::string("(p $x-1)"), wet("(start $i-0)")})
        CHECK_THAT(verdict_on_lines(weather, {hypothesis + " lemma"}), ContainsSubstring("may speak only of"));
    CHECK_THAT(verdict_on_lines("(action nap :duration 1)", {opened}), ContainsSubstring("without clock times"));
    CHECK_THAT(verdict_on_lines(weather, {opened}, Proof::Claim::answer), ContainsSubstring("only a plan"));
}

TEST_CASE("a later stage cannot assume that a learned value differs, since it may be known not to") {
    const Lines asking{"(= (value (finish $i-0) owner) bob) lemma", "(before (finish $i-0) (start $i-1)) ordering",
                       "(occurs agent-self $i-1 ask) occurrence", "(not (= $owner-1 bob)) distinct"};
    CHECK_THAT(verdict_on_lines("(action ask :effect (learn owner))", asking),
               ContainsSubstring("only a learned value"));
}

TEST_CASE("a frame names every effect that may set the fluent") {
    const std::string theory =
        "(fluent (wet) (cloudy) (cold)) (define (dry) (not (wet)))"
        "(action wait :effect (when (cloudy) (wet)) (when (cold) (wet)))";
    const std::string same = "(= (value (finish $i-1) wet) (value (start $i-1) wet))";
    const std::string cloudy = " (= (value (start $i-1) cloudy) true)", cold = " (= (value (start $i-1) cold) true)";
    const auto verdict_on = [&](const std::string& formula) {
        return verdict_on_lines(theory, {"(before t-now (start $i-1)) ordering",
                                         "(occurs agent-self $i-1 wait) occurrence", formula + " frame"});
    };
    CHECK(verdict_on("(or " + same + cloudy + cold + ")") == "accepted");
    CHECK_THAT(verdict_on("(or " + same + cloudy + ")"), ContainsSubstring("is left out"));
    CHECK_THAT(verdict_on(same), ContainsSubstring("expected that a value is unchanged"));
    CHECK_THAT(verdict_on("(or (= a b))"), ContainsSubstring("expected that a value is unchanged"));
    CHECK_THAT(verdict_on("(or (= (value (finish $i-1) dry) (value (start $i-1) dry)))"),
               ContainsSubstring("primitive"));
    CHECK_THAT(verdict_on("(or (= (value (start $i-1) wet) true))"), ContainsSubstring("no step has its effects"));
}

TEST_CASE("knowledge is retained forwards, of what persists, and ignorance is not") {
    const std::string ignorant = "(not (knows ann t-now (p)))", rising = "(knows bob t-now (= (value t-now mana) 1))";
    const Lines kept{whether_wet("bob", "t-now") + " axiom", "(before t-now t-end) ordering",
                     "(not (occlude (interval t-now t-end) wet)) persistence"};
    const auto verdict_on = [&](const Lines& more) { return verdict_on_lines(weather + ignorant, kept + more); };
    const std::string later = whether_wet("bob", "t-end") + " retain ";
    CHECK(verdict_on({later + "1 3 (with t-now t-end)"}) == "accepted");
    CHECK_THAT(verdict_on({later + "1 3"}), ContainsSubstring("two time points"));
    CHECK_THAT(verdict_on({later + "1 2 (with t-now t-end)"}), ContainsSubstring("expected persistence"));
    CHECK_THAT(verdict_on({"(not (occlude (interval t-now t-now) wet)) persistence", later + "1 4 (with t-now t-end)"}),
               ContainsSubstring("expected persistence"));
    CHECK_THAT(verdict_on({later + "1 (with t-end t-now)"}), ContainsSubstring("not known before"));
    CHECK_THAT(verdict_on({whether_wet("ann", "t-end") + " retain 1 3 (with t-now t-end)"}),
               ContainsSubstring("expected (or"));
    CHECK_THAT(verdict_on({ignorant + " axiom", "(not (knows ann t-end (p))) retain 4 (with t-now t-end)"}),
               ContainsSubstring("says more of that time"));
    CHECK_THAT(verdict_on_lines("(rate mana 1 10)" + rising,
                                {rising + " axiom", "(= (clock t-end) 5) ordering",
                                 "(not (occlude (interval t-now t-end) mana)) persistence",
                                 "(knows bob t-end (= (value t-end mana) 1)) retain 1 3 (with t-now t-end)"}),
               ContainsSubstring("changes by itself"));
}

TEST_CASE("an action assumed of an agent who never agreed to it is rejected") {
    const std::string theory =
        "(include \"hence/speech.tal\") (action chop :effect (felled)) (initially (helps smith agent-self))";
    CHECK_THAT(
        verdict_on_lines(theory, {"(before t-now (start $i-1)) ordering", "(occurs smith $i-1 chop) occurrence"}),
        ContainsSubstring("has not committed"));
    CHECK_THAT(verdict_on_lines(theory, {"(before t-now (start $i-1)) ordering",
                                         "(occurs agent-self $i-1 (request miller chop)) occurrence"}),
               ContainsSubstring("(helps miller agent-self)"));
}

}  // namespace
}  // namespace hence::test
