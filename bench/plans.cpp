// The time from giving an agent a goal to its having a proved plan: by search, and from a lemma. With HENCE_GPGOAP set
// in CMake, GPGOAP's search is timed beside it. Neither side's loading of the actions is timed.
#include <array>
#include <cmath>

#include "agent/agent.hpp"
#include "bench/measure.hpp"
#include "bench/tasks.hpp"

#if __has_include(<astar.h>)
#include <astar.h>
#endif

namespace hence::bench {
namespace {

double time_planning(const Task& task, bool reuses_lemmas) {
    agent::Crowd crowd(agent::Lore::from_memory({{task.name, task.tal()}}), {.reuse_lemmas = reuses_lemmas});
    const agent::Wish wish = crowd.wish();
    agent::Agent npc(crowd);
    agent::GoalId goal = npc.want(wish);
    npc.think();
    std::uint64_t plans = 0;
    const double time = microseconds([&] {
        npc.drop(goal);
        goal = npc.want(wish);
        npc.think();
        ++plans;
    });
    ensure(npc.intention().value_or(agent::Intention()).steps.size() == task.steps, "the plan is not a cheapest one");
    ensure(crowd.counts().searches == 1 + (reuses_lemmas ? 0 : plans), "the plans did not come the way intended");
    ensure(crowd.counts().reuses == (reuses_lemmas ? plans : 0), "the plans did not come the way intended");
    return time;
}

// NaN if the peer is not there, or finds no plan.
double time_peer([[maybe_unused]] const Task& task) {
#if __has_include(<astar.h>)
    actionplanner_t planner;
    worldstate_t start, goal;
    goap_actionplanner_clear(&planner);
    goap_worldstate_clear(&start);
    goap_worldstate_clear(&goal);
    const std::set<std::string> atoms = task.atoms();
    for (const std::string& atom : atoms) goap_worldstate_set(&planner, &start, atom.c_str(), false);
    for (const auto& [atom, truth] : task.start) goap_worldstate_set(&planner, &start, atom.c_str(), truth);
    for (const auto& [atom, truth] : task.goal) goap_worldstate_set(&planner, &goal, atom.c_str(), truth);
    for (const Move& move : task.moves) {
        for (const auto& [atom, truth] : move.needs) goap_set_pre(&planner, move.name.c_str(), atom.c_str(), truth);
        for (const auto& [atom, truth] : move.gives) goap_set_pst(&planner, move.name.c_str(), atom.c_str(), truth);
        goap_set_cost(&planner, move.name.c_str(), move.cost);
    }
    const auto solves = [&] {
        std::array<const char*, MAXACTIONS> plan;
        std::array<worldstate_t, MAXACTIONS> states;
        int steps = MAXACTIONS;
        return astar_plan(&planner, start, goal, plan.data(), states.data(), &steps) >= 0;
    };
    if (solves()) return microseconds(solves);
#endif
    return NAN;
}

}  // namespace

void compare_plans(Targets& targets, std::string_view only) {
    struct Row {
        Task task;
        double first_plan_target, lemma_target;  // times as fast as the peer
    };
    const std::vector<Row> rows{{soldier(), 0, 2},       {errands(3), 2, 0},  {errands(4), 10, 0},
                                {errands(5), 0, 0},      {errands(20), 0, 0}, {errands(3, true), 0, 0},
                                {errands(4, true), 0, 0}};
    for (const auto& [task, first_plan_target, lemma_target] : rows) {
        if (!only.empty() && only != task.name) continue;
        const double first = time_planning(task, false), lemma = time_planning(task, true), peer = time_peer(task);
        fmt::print("{:<11} first plan {:8.2f} us   lemma {:6.3f} us   GPGOAP {:8.2f} us\n", task.name, first, lemma,
                   peer);
        const auto hold = [&](std::string_view what, double time, double target) {
            if (target == 0 || std::isnan(peer)) return;
            targets.check(
                peer >= target * time,
                fmt::format("{} is {:.2f} times as fast as GPGOAP, against a target of {}", what, peer / time, target));
        };
        hold("a first plan", first, first_plan_target);
        hold("a lemma", lemma, lemma_target);
    }
}

}  // namespace hence::bench
