// Plans that turn on what other agents know and agree to.
#include "tests/support/catch.hpp"
#include "tests/support/planning.hpp"

namespace hence::test {
namespace {

const std::string library = "(include \"hence/speech.tal\")";

std::string knows_value(const std::string& agent, const std::string& time, const std::string& fluent) {
    return "(exists (?v) (and (knows " + agent + " " + time + " (= (value " + time + " " + fluent + ") ?v)) (knows " +
           agent + " " + time + " (standard-id ?v))))";
}

// In the published dialect, with no library: the one asked must be at hand, and must know.
const std::string village = R"(
    (= (value t-now (location agent-self)) home)
    (= (value t-now (location agent-miller)) mill)
    (= (value t-now (location agent-hermit)) cave)
    (-> (occurs ?agent ?i (walk ?loc)) (= (value (finish ?i) (location ?agent)) ?loc))
    (-> (and (= (value (start ?i) (location ?agent)) (value (start ?i) (location ?agent-knower)))
             (knows ?agent-knower (start ?i) (= (value (start ?i) ?p-fluent) ?answer))
             (knows ?agent-knower (start ?i) (standard-id ?answer))
             (occurs ?agent ?i (ask-value ?agent-knower ?p-fluent)))
        (and (knows ?agent (finish ?i) (= (value (finish ?i) ?p-fluent) $p-value))
             (knows ?agent (finish ?i) (standard-id $p-value))))
    (goal (= (value ?t (location agent-self)) (value ?t (site treasure)))))";

TEST_CASE("the plan first reaches someone who knows") {
    CHECK_THAT(plan_text(village + knows_value("agent-hermit", "t-now", "(site treasure)")),
               ContainsSubstring("1. (walk cave)\n2. (ask-value agent-hermit (site treasure))") &&
                   ContainsSubstring("3. (walk $p-value-2)"));
}

TEST_CASE("if nobody knows, there is no plan") {
    CHECK_THAT(plan_text(village + knows_value("agent-hermit", "t-now", "(site well)")), ContainsSubstring("no plan"));
}

TEST_CASE("the plan first finds out who knows, and where that one is") {
    const std::string theory = village + knows_value("agent-miller", "t-now", "agent-keeper") +
                               knows_value("(value t-now agent-keeper)", "t-now", "(site treasure)") +
                               "(forall (?who) " + knows_value("agent-hermit", "t-now", "(location ?who)") + ")";
    CHECK_THAT(plan_text(theory), ContainsSubstring("2. (ask-value agent-miller agent-keeper)") &&
                                      ContainsSubstring("4. (ask-value agent-hermit (location $p-value-2))") &&
                                      ContainsSubstring("6. (ask-value $p-value-2 (site treasure))"));
}

TEST_CASE("what someone knew before a change is of no use after it") {
    const std::string theory = library + knows_value("ann", "t-now", "code") +
                               "(action reset :effect (= code $new) (reset-done))"
                               "(goal (and (holds ?t reset-done) " +
                               knows_value("ann", "?t", "code") + "))";
    CHECK_THAT(plan_text(theory), !ContainsSubstring("cost"));
}

TEST_CASE("one who is said to know a value at all times knows it after a change") {
    const std::string theory = village + R"(
        (-> (= (value ?t (site treasure)) ?site) (knows agent-miller ?t (= (value ?t (site treasure)) ?site)))
        (-> (= (value ?t (site treasure)) ?site) (knows agent-miller ?t (standard-id ?site))))";
    CHECK_THAT(plan_text(theory), ContainsSubstring("(ask-value agent-miller (site treasure))"));
}

TEST_CASE("everyone may be said to know something of their own at all times") {
    const std::string theory = library + knows_value("sage", "t-now", "keeper") +
                               knows_value("?who", "?t", "(home ?who)") + "(goal " +
                               knows_value("agent-self", "?t", "(home (value ?t keeper))") + ")";
    CHECK_THAT(plan_text(theory), ContainsSubstring("2. (ask-value $") && ContainsSubstring("cost 2"));
}

TEST_CASE("knowledge nests two deep") {
    const std::string known_to_know = "(knows ann t-now (knows bob t-now (= (value t-now lair) marsh)))";
    const auto goal = [](const std::string& outer, const std::string& inner) {
        return "(goal (knows " + outer + " ?t (knows " + inner + " ?t (= (value ?t lair) marsh))))";
    };
    CHECK_THAT(plan_text(library + known_to_know + goal("ann", "bob")), ContainsSubstring("holds already"));
    CHECK_THAT(plan_text(library + known_to_know + "(initially (helps bob agent-self))" + goal("cai", "bob")),
               ContainsSubstring("1. (request bob (inform cai lair))\n2. (inform cai lair)  ; by bob"));
    CHECK_THAT(plan_text(library + known_to_know + goal("cai", "bob")), !ContainsSubstring("cost"));
}

TEST_CASE("a plan asks whether of one who knows, and branches on the answer") {
    const std::string text = plan_text(library + R"(
        (fluent (flooded) (across))
        (knows-whether ferryman t-now (holds t-now flooded))
        (action wade :precondition (not (flooded)) :effect (across))
        (action row :precondition (flooded) :effect (across))
        (goal (across)))");
    CHECK_THAT(text, ContainsSubstring("1. (ask-whether ferryman (flooded))\nif (flooded)"));
}

TEST_CASE("a later stage can count on what another agent still knows") {
    const std::string text = plan_text(library + R"(
        (fluent (flooded) (guarded) (across))
        (knows-whether ferryman t-now (holds t-now flooded))
        (knows-whether scout t-now (holds t-now guarded))
        (action wade :precondition (not (flooded)) :effect (across))
        (action sneak :precondition (and (flooded) (not (guarded))) :effect (across))
        (action bribe :precondition (and (flooded) (guarded)) :effect (across) (not (guarded)))
        (goal (across)))");
    CHECK_THAT(text, ContainsSubstring("(ask-whether scout (guarded))") && ContainsSubstring("cost 3 at most"));
}

TEST_CASE("the agent asks the way to the one who knows, and branches on the answer") {
    CHECK_THAT(plan_text(R"(
        (include "hence/speech.tal")
        (fluent (at ?who) (safe) (across))
        (initially (= (at agent-self) gate) (= (at guard) gate) (not (across)))
        (knows-whether hermit t-now (holds t-now (safe)))
        (exists (?v) (and (knows guard t-now (= (value t-now (at hermit)) ?v)) (knows guard t-now (standard-id ?v))))
        (action (walk ?to) :effect (= (at ?agent) ?to))
        (precondition (occurs ?agent ?i (ask-whether ?whom ?fluent)) (= (at ?agent) (at ?whom)))
        (action cross :precondition (safe) :effect (across))
        (action swim :precondition (not (safe)) :effect (across))
        (goal (across)))"),
               ContainsSubstring("(walk $value-1)") && ContainsSubstring("if (safe)"));
}

TEST_CASE("a rumour passes along three villagers") {
    CHECK_THAT(plan_text(project_file("tal-examples/rumour.tal")),
               ContainsSubstring("(inform bob lair)  ; by ann") && ContainsSubstring("(inform cai lair)  ; by bob"));
}

TEST_CASE("the smith chops only once he is paid and asked") {
    CHECK_THAT(plan_text(project_file("tal-examples/hire-the-smith.tal")),
               ContainsSubstring("(pay smith)") && ContainsSubstring("(request smith chop)") &&
                   ContainsSubstring("chop  ; by smith"));
}

}  // namespace
}  // namespace hence::test
