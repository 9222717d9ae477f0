#include "prover/guide/search/elimination.hpp"

#include <algorithm>

namespace hence::guide {
namespace {

// A step is essential if it alone gives a fact to the goal or to an essential step. Knowing these spares most trials,
// and cuts the others short, which keeps long plans near-linear.
std::vector<bool> essential_steps(const Path& plan, const StateSpace& space, State start, const Condition& goal) {
    const Task& task = space.task();
    space.budget().spend(plan.size() + task.facts.size() / 16);
    std::vector<std::uint32_t> givers(task.facts.size());
    std::vector<std::uint32_t> sole_giver(task.facts.size());
    for (std::uint32_t i = 0; i < plan.size(); ++i) {
        for_each_change(task[plan[i]], [&](const Change& change) {
            for (const Fact fact : change.adds) {
                ++givers[index(fact)];
                sole_giver[index(fact)] = i;
            }
        });
    }
    std::vector<bool> essential(plan.size());
    const auto demand = [&](const Condition& condition) {
        for (const Fact fact : condition.required) {
            if (givers[index(fact)] == 1 && !space.holds(start, fact)) essential[sole_giver[index(fact)]] = true;
        }
    };
    demand(goal);
    for (std::size_t i = plan.size(); i-- > 0;) {
        if (essential[i]) demand(task[plan[i]].precondition);
    }
    return essential;
}

bool drop_some(Path& plan, StateSpace& space, State start, const Condition& goal) {
    constexpr std::size_t longest_detour = 8;
    const std::vector<bool> essential = essential_steps(plan, space, start, goal);
    std::vector<bool> dropped(plan.size());
    StateBuffer state = space.copy(start);
    StateBuffer trial, reference;
    std::vector<std::size_t> skipped;
    const auto works_without = [&](std::size_t first) {
        trial = reference = state;
        space.hurry(reference, plan[first]);
        skipped.assign(1, first);
        for (std::size_t i = first + 1; i < plan.size(); ++i) {
            space.budget().spend(1 + space.width() / 64);
            if (dropped[i]) continue;
            // A needless detour soon rejoins the plan, and then there is no need to go on to the end.
            if (i - first <= longest_detour) {
                if (trial == reference) return true;
                space.hurry(reference, plan[i]);
            }
            if (space.hurry(trial, plan[i])) continue;
            if (essential[i]) return false;
            skipped.push_back(i);
        }
        space.settle(trial);
        return space.holds(trial.data(), goal);
    };
    Path kept;
    for (std::size_t i = 0; i < plan.size(); ++i) {
        // To leave out any one of a run of equal steps comes to the same.
        const bool repeats = !kept.empty() && kept.back() == plan[i];
        if (!dropped[i] && !essential[i] && !repeats && works_without(i)) {
            for (const std::size_t step : skipped) dropped[step] = true;
        }
        if (dropped[i]) continue;
        space.hurry(state, plan[i]);
        kept.push_back(plan[i]);
    }
    plan.swap(kept);
    return plan.size() < kept.size();
}

}  // namespace

void drop_needless_steps(Path& plan, StateSpace& space, State start, const Condition& goal) {
    while (drop_some(plan, space, start, goal)) continue;
}

}  // namespace hence::guide
