// Plans that branch, as they are printed, acted out by a simulator in every world.
#include <random>
#include <sstream>

#include "extract/json.hpp"
#include "extract/text.hpp"
#include "logic/print.hpp"
#include "prover/guide/contingent/hopes.hpp"
#include "prover/proof_file.hpp"
#include "tests/contingent/simulator.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/planning.hpp"
#include "tests/support/proofs.hpp"

namespace hence::test {
namespace {

using simulator::bit;
using simulator::Literals;
using simulator::Task;
using simulator::World;

// Follows a plan file. It remembers only what the last step observed, and so can branch on nothing else.
class Walker {
public:
    Walker(const Task& task, const std::string& plan) : task_(task) {
        std::istringstream text(plan);
        for (std::string line; std::getline(text, line);) lines_.push_back(line);
    }

    bool reaches_goal(World world, std::size_t place = 0, std::optional<int> observed = {}) const {
        const std::string& line = lines_.at(place);
        const auto number_after = [&](std::string_view mark) {
            return std::stoi(line.substr(line.find(mark) + mark.size()));
        };
        if (line == "done" || line.starts_with("; cost")) return task_.goal.hold_in(world);
        if (line.starts_with("stage")) return reaches_goal(world, place + 1);
        if (line.starts_with("(a")) {
            const simulator::Action& action = task_.actions.at(number_after("(a"));
            const auto goes_on = [&](World next) { return reaches_goal(next, place + 1, action.observes); };
            return action.precondition.hold_in(world) && std::ranges::all_of(successors(action, world), goes_on);
        }
        if (line.starts_with("if") && observed != number_after("if (f")) return false;
        if (line.starts_with("if") && (world & bit(*observed)) == 0) return reaches_goal(world, place + 1);
        const auto stage = std::ranges::find(lines_, "stage " + std::to_string(number_after("goto ")) + ":");
        return reaches_goal(world, stage - lines_.begin());
    }

private:
    const Task& task_;
    std::vector<std::string> lines_;
};

// The number of stages, or 0 for "no plan".
std::size_t plan_and_walk(const Task& task) {
    const std::vector<std::string> texts = to_pddl(task);
    INFO(texts[0] << "\n" << texts[1]);
    Session session(texts);
    const Outcome outcome = planned(session);
    INFO(outcome.reason);
    REQUIRE(outcome.status != Outcome::Status::gave_up);
    if (!outcome.theorem) return 0;
    const Plan plan(*outcome.theorem);
    const std::string file = render_ipc(plan);
    INFO(file);
    std::vector<World> worlds;
    std::ranges::sample(initial_worlds(task), std::back_inserter(worlds), 1000, std::mt19937(1));
    const Walker walker(task, file);
    REQUIRE(std::ranges::all_of(worlds, [&](World world) { return walker.reaches_goal(world); }));
    return plan.stage_count();
}

Task random_task(unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
    Task task{.facts = 3 + below(3)};
    const auto some = [&](int most) {
        Literals literals;
        for (int i = 0; i < most; ++i) (below(3) > 0 ? literals.on : literals.off) |= bit(below(task.facts));
        return Literals{literals.on, literals.off & ~literals.on};
    };
    task.unknown = some(4).on;
    task.known = some(1).on & ~task.unknown;
    if (task.unknown != 0 && below(2) == 0) task.one_of.push_back(task.unknown);
    for (int count = 5 + below(6); count > 0; --count) {
        simulator::Action& action = task.actions.emplace_back(simulator::Action{some(below(3))});
        const int kind = below(8);
        if (kind < 3 || below(6) == 0) action.observes = below(task.facts);
        if (kind == 3) action.outcomes = {some(1), some(below(3))};
        for (int effects = kind > 3 ? 1 + below(2) : 0; effects > 0; --effects)
            action.effects.emplace_back(some(below(3)), some(1 + below(2)));
    }
    task.goal = some(2);
    return task;
}

// Rooms in a row, with several doors from each to the next, of which one is open.
Task corridor(int rooms, int doors, bool can_look = true) {
    Task task{.facts = rooms + 1 + rooms * doors, .known = bit(0), .goal = {bit(rooms)}};
    for (int room = 0; room < rooms; ++room) {
        World& group = task.one_of.emplace_back();
        for (int door = rooms + 1 + room * doors, last = door + doors; door < last; ++door) {
            group |= bit(door);
            task.actions.push_back({{bit(room) | bit(door)}, {{{}, {bit(room + 1), bit(room)}}}});
            if (can_look || room + 1 < rooms) task.actions.push_back({.precondition = {bit(room)}, .observes = door});
        }
        task.unknown |= group;
    }
    return task;
}

TEST_CASE("a plan is found exactly where one exists, and reaches the goal in every world") {
    int branching = 0, impossible = 0;
    const char* const chosen = std::getenv("HENCE_TASKS");
    for (unsigned seed = 0; seed < (chosen ? std::stoul(chosen) : 1500); ++seed) {
        const Task task = random_task(seed);
        const std::size_t stages = plan_and_walk(task);
        INFO("seed " << seed << "\n" << to_pddl(task)[0] << "\n" << to_pddl(task)[1]);
        REQUIRE((stages > 0) == has_plan(task));
        branching += stages > 1 ? 1 : 0;
        impossible += stages == 0 ? 1 : 0;
    }
    CHECK(branching > 20);
    CHECK(impossible > 20);
}

TEST_CASE("branches that meet again share a stage, so a plan for 6561 worlds stays small") {
    CHECK(plan_and_walk(corridor(8, 3)) == 8 * 5);
}

TEST_CASE("there is no plan if the last door cannot be found, however many ways lead to it") {
    CHECK(plan_and_walk(corridor(12, 3, false)) == 0);
}

TEST_CASE("a plan needs no sensing where every case can be served") {
    // One of the packages holds the bomb. Dunking a package may clog the toilet.
    constexpr int packages = 12, defused = packages, clogged = packages + 1;
    Task task{
        .facts = packages + 2, .unknown = bit(packages) - 1, .one_of = {bit(packages) - 1}, .goal = {bit(defused)}};
    for (int package = 0; package < packages; ++package)
        task.actions.push_back({{0, bit(clogged)}, {{{bit(package)}, {bit(defused)}}}, {{bit(clogged)}, {}}});
    task.actions.push_back({{}, {{{}, {0, bit(clogged)}}}});
    CHECK(plan_and_walk(task) == 1);
}

const std::string chests = R"(
    (or (= (value t-now key) oak) (= (value t-now key) iron) (= (value t-now key) pine))
    (-> (and (= (value (start ?i) key) ?chest) (occurs ?agent ?i (take-from ?chest))) (holds (finish ?i) has-key))
    (= (value t-now has-key) false)
    (goal (holds ?t has-key)))";
const std::string looking = R"(
    (-> (occurs ?agent ?i (look-in ?chest))
        (or (knows ?agent (finish ?i) (= (value (finish ?i) key) ?chest))
            (knows ?agent (finish ?i) (not (= (value (finish ?i) key) ?chest))))))";

TEST_CASE("a long run of effects that may or may not happen is proved in little work") {
    // Wherever the marble is in the groove, tilting it far enough brings it to the end.
    constexpr int length = 40;
    std::string theory = "(closed at) (goal (holds ?t (at 0))) (or";
    for (int place = 0; place < length; ++place) theory += " (holds t-now (at " + std::to_string(place) + "))";
    theory += ")";
    for (int place = 1; place < length; ++place) {
        theory += "(-> (and (holds (start ?i) (at " + std::to_string(place) + ")) (occurs ?a ?i tilt))" +
                  " (holds (finish ?i) (at " + std::to_string(place - 1) + ")))";
    }
    CHECK_THAT(plan_text(theory + "(precondition (occurs ?a ?i tilt) true)"), ContainsSubstring("cost 39"));
}

TEST_CASE("the agent concludes where the key is from where it is not") {
    Session session(chests + looking);
    const Plan plan(planned(session).theorem.value());
    CHECK(plan.stage_count() == 5);
    CHECK(plan.cost() == 3);
    CHECK_THAT(render_json(plan), ContainsSubstring(R"json({"if":"(= (key) oak)","stage":2})json"));
}

TEST_CASE("the cheapest plan is the one whose dearest branch costs least") {
    const auto least_cost = [](const std::string& more) {
        Session session(chests + looking + "(action smash-all :effect (has-key) :cost 4)" + more);
        Statistics statistics;
        return Plan(plan(session.query, {.optimal = true}, statistics).theorem.value()).cost();
    };
    CHECK(least_cost("") == 3);
    CHECK(least_cost("(cost (occurs ?agent ?i (look-in ?chest)) 0)") == 1);
    CHECK(least_cost("(cost (occurs ?agent ?i (look-in ?chest)) 2)") == 4);
}

TEST_CASE("disjunctive knowledge with no way to find out gives no plan") {
    CHECK_THAT(plan_text(chests), ContainsSubstring("no plan"));
}

TEST_CASE("a plan may branch on a value that it has learned") {
    const std::string text = plan_text(R"(
        (or (= (value t-now weather) rain) (= (value t-now weather) sun))
        (action ask :effect (learn weather))
        (action sail :precondition (= (value (start ?i) weather) sun) :effect (across))
        (action ride :precondition (= (value (start ?i) weather) rain) :effect (across))
        (goal (holds ?t across)))");
    CHECK_THAT(text, ContainsSubstring("if (= $weather-1 "));
}

TEST_CASE("an outcome left to chance is observed and made good, with the money counted on each branch") {
    const std::string fair = R"(
        (fluent (coins) - number (prize))
        (action gamble :precondition (>= (coins) 1) :effect (decrease (coins) 1) (oneof (prize) (not (prize))))
        (action look :effect (observe (prize)))
        (action buy :precondition (and (>= (coins) 2) (not (prize)) (< (coins) 3)) :effect (decrease (coins) 2) (prize))
        (initially (not (prize)))
        (goal (prize)))";
    CHECK_THAT(plan_text(fair + "(initially (= (coins) 3))"),
               ContainsSubstring("if (prize)") && ContainsSubstring("cost 3 at most"));
    CHECK_THAT(plan_text(fair + "(initially (= (coins) 1))"), !ContainsSubstring("gamble"));
}

TEST_CASE("to know whether is more than that one or the other holds") {
    const std::string goal = "(goal (knows-whether agent-self ?t (holds ?t raining)))";
    CHECK_THAT(plan_text("(action look :effect (observe (holds (finish ?i) raining)))" + goal),
               ContainsSubstring("1. look"));
}

const std::string wandering = R"(
    (fluent (at ?who) (open ?what) (rich) (alive) (depth) - number)
    (initially (= (at agent-self) home) (not (rich)) (alive))
    (action (ask ?what) :effect (learn (at ?what)))
    (action (walk ?to) :effect (= (at ?agent) ?to))
    (action (look ?what) :precondition (= (at ?agent) (at ?what)) :effect (observe (open ?what))))";

TEST_CASE("a plan may ask its way to a place, and branch on what it sees there") {
    CHECK_THAT(plan_text(wandering + R"(
        (action force :precondition (and (= (at ?agent) (at chest)) (not (open chest))) :effect (open chest))
        (action loot :precondition (= (at ?agent) (at chest)) :effect (rich) (when (not (open chest)) (not (alive))))
        (goal (and (rich) (alive))))"),
               ContainsSubstring("2. (walk $at-1)") && ContainsSubstring("if (open chest)") &&
                   ContainsSubstring("cost 5 at most"));
}

TEST_CASE("a plan may branch on a negation that it has observed") {
    CHECK_THAT(plan_text(wandering + R"(
        (action knock :precondition (= (at ?agent) (at inn)) :effect (observe (not (open door))))
        (action force :precondition (not (open door)) :effect (rich))
        (action enter :precondition (open door) :effect (rich))
        (precondition (occurs ?agent ?i (look ?what)) false)
        (goal (rich)))"),
               ContainsSubstring("3. knock") && ContainsSubstring("cost 4 at most"));
}

TEST_CASE("the last place is not looked at once the others have been ruled out") {
    const std::string text = plan_text(wandering + R"(
        (initially (or (open bank) (open mint) (open vault)))
        (action (rob ?what) :precondition (and (= (at ?agent) (at ?what)) (open ?what)) :effect (rich))
        (precondition (occurs ?agent ?i (rob ?what)) (not (= ?what ?agent)))
        (goal (rich)))");
    CHECK_THAT(text, ContainsSubstring("cost 9 at most"));
}

TEST_CASE("one measurement of an unknown number serves for a branch of three ways") {
    CHECK_THAT(plan_text(wandering + R"(
        (action measure :effect (learn (depth)))
        (action wade :precondition (< (depth) 1) :effect (rich))
        (action swim :precondition (and (>= (depth) 1) (< (depth) 5)) :effect (rich))
        (action row :precondition (>= (depth) 5) :effect (rich))
        (goal (rich)))"),
               ContainsSubstring("$depth-1") && ContainsSubstring("row") && ContainsSubstring("cost 2 at most"));
}

TEST_CASE("a plan does not branch on whether its work is needed, if the work can be done in any case") {
    const std::string text = plan_text(wandering + R"(
        (action sleep :precondition (and (= (at ?agent) (at inn)) (open inn)) :effect (open eyes))
        (action camp :precondition (and (= (at ?agent) (at inn)) (not (open inn))) :effect (open eyes))
        (initially (= (at eyes) home))
        (goal (open eyes)))");
    CHECK_THAT(text, ContainsSubstring("if (open inn)") && !ContainsSubstring("(look eyes)"));
}

TEST_CASE("a universal goal is not called hopeless where each instance can be looked at and put right") {
    CHECK_THAT(plan_text("(sort gate north south)" + wandering + R"(
        (action (shut ?gate - gate) :precondition (open ?gate) :effect (not (open ?gate)))
        (goal (forall (?gate - gate) (not (open ?gate)))))"),
               ContainsSubstring("(shut north)") && ContainsSubstring("(shut south)"));
}

TEST_CASE("a universal condition that holds however its unknowns turn out is not called hopeless") {
    CHECK_THAT(plan_text(R"(
        (sort gate north south)
        (fluent (open ?gate) (calm))
        (initially (not (open north)))
        (action rest :precondition (forall (?gate - gate) (-> (open ?gate) (open south))) :effect (calm))
        (goal (calm)))"),
               ContainsSubstring("1. rest"));
}

TEST_CASE("a goal is not called hopeless if a rule with a compound condition gives it") {
    CHECK_THAT(plan_text(R"(
        (sort gate north south)
        (fluent (open ?gate) (calm) (asleep))
        (initially (not (open north)) (-> (exists (?gate - gate) (not (open ?gate))) (calm)))
        (action rest :precondition (calm) :effect (asleep))
        (goal (asleep)))"),
               ContainsSubstring("1. rest"));
}

TEST_CASE("a case that contradicts itself is no reason to call a goal hopeless") {
    CHECK_THAT(plan_text(R"(
        (fluent (calm) (windy) (asleep))
        (initially (or (calm) (and (windy) (not (windy)))))
        (action rest :precondition (calm) :effect (asleep))
        (goal (asleep)))"),
               ContainsSubstring("1. rest"));
}

TEST_CASE("a timed theory that needs a branch is given up, and not said to have no plan") {
    CHECK_THAT(plan_text(R"(
        (fluent (locked) (inside))
        (action try :duration 1 :effect (observe (locked)))
        (action unlock :duration 2 :precondition (locked) :effect (not (locked)))
        (action enter :duration 1 :precondition (not (locked)) :effect (inside))
        (initially (not (inside)))
        (goal (inside)))"),
               ContainsSubstring("gave up") && ContainsSubstring("clock times"));
}

TEST_CASE("the proof of a branching plan can be saved and replayed") {
    const std::string theory = project_file("tal-examples/locked-door.tal");
    Session first(theory), second(theory);
    const Source saved("proof", write_proof(planned(first).theorem.value().proof()));
    CHECK(verdict(second, read_proof(saved, second.query.terms)) == "accepted");
}

// The hopes, and then the plan that they prove.
std::string hopeful_plan(const std::string& theory) {
    Session session(theory);
    Statistics statistics;
    const std::optional<guide::Hopes> hopes = guide::find_hopes(session.query, statistics);
    if (!hopes) return "no hope";
    std::string text;
    for (const Term fact : hopes->facts) text += describe_test(fact) + "\n";
    for (const auto& [action, effects] : hopes->outcomes)
        text += print(action) + " gives " + describe_test(effects) + "\n";
    Query query(hopes->theory, session.budget, session.arithmetic);
    const Outcome outcome = validate(query, hopes->advice, statistics);
    return text + (outcome.theorem ? render_ipc(Plan(*outcome.theorem)) : outcome.reason);
}

TEST_CASE("hopes are the fewest facts and outcomes that make a plan provable") {
    CHECK(hopeful_plan(chests) == "(= (key) oak)\n(take-from oak)\n; cost = 1\n");
    CHECK(hopeful_plan(chests + looking) == "(= (key) oak)\n(look-in oak)\n(take-from oak)\n; cost = 2\n");
    CHECK(hopeful_plan(
              "(fluent (hit)) (initially (not (hit))) (action shoot :effect (oneof (not (hit)) (hit))) (goal (hit))") ==
          "shoot gives (hit)\n(shoot)\n; cost = 1\n");
    CHECK(hopeful_plan("(fluent (hit) (fled)) (initially (not (hit))) (action run :effect (fled)) (goal (hit))") ==
          "no hope");
}

}  // namespace
}  // namespace hence::test
