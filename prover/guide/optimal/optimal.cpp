#include "prover/guide/optimal/optimal.hpp"

#include <algorithm>

#include "prover/guide/optimal/stubborn_sets.hpp"
#include "prover/guide/optimal/symmetry.hpp"
#include "prover/guide/search/estimators.hpp"

namespace hence::guide {
namespace {

// Whether the operators' lists of facts and their fixed costs are all that there is to the task.
bool is_plain(const Task& task) {
    const auto plain = [&](const Operator& event) {
        return event.conditional.empty() && event.precondition.comparisons.empty() && event.change.updates.empty() &&
               task[event.cost].op == Op::number;
    };
    return task.rules.empty() && task.goal.comparisons.empty() && !task.metric &&
           std::ranges::all_of(task.operators, plain);
}

class PlainPruning : public Pruning {
public:
    PlainPruning(const Problem& problem, const Symmetry* symmetry) : stubborn_(problem), symmetry_(symmetry) {}

    void prune(State state, Path& applicable) override { stubborn_.prune(state, applicable); }
    void canonicalize(Word* state) override {
        if (symmetry_ != nullptr) symmetry_->canonicalize(state);
    }
    Path restore(Path plan) override { return symmetry_ != nullptr ? symmetry_->restore(plan) : plan; }

private:
    StubbornSets stubborn_;
    const Symmetry* symmetry_;
};

}  // namespace

RaceResult find_cheapest(Problem& problem, Costs& costs, Cost bound, std::uint64_t work_limit) {
    const Task& task = problem.space.task();
    // Most small tasks are over before the pruning could be set up.
    const std::uint64_t glance = std::min<std::uint64_t>(work_limit, 3000 + 20 * task.operators.size());
    const auto unpruned = [&] {
        return best_first_search(problem, costs, {Search::astar, landmark_cut(problem, costs), nullptr, bound});
    };
    RaceResult result = Race(problem, {{"landmark cut", unpruned}}).run(glance);
    if (result.status != Strategy::Status::searching || glance == work_limit) return result;

    const bool plain = is_plain(task);
    std::optional<Symmetry> symmetry;
    if (plain) symmetry.emplace(problem, costs);
    const auto pruned = [&](std::unique_ptr<Estimator> estimator) {
        auto pruning = plain ? std::make_unique<PlainPruning>(problem, symmetry ? &*symmetry : nullptr) : nullptr;
        return best_first_search(problem, costs, {Search::astar, std::move(estimator), std::move(pruning), bound});
    };
    return Race(problem, {{"landmark cut", [&] { return pruned(landmark_cut(problem, costs)); }},
                          {"blind", [&] { return pruned(nullptr); }, glance}})
        .run(work_limit - glance);
}

}  // namespace hence::guide
