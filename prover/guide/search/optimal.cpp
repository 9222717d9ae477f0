#include "prover/guide/search/optimal.hpp"

#include <algorithm>

#include "prover/guide/pruning/stubborn_sets.hpp"
#include "prover/guide/pruning/symmetry.hpp"
#include "prover/guide/search/estimators.hpp"

namespace hence::guide {
namespace {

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

    const bool plain = problem.space.plain();
    std::optional<Symmetry> symmetry;
    if (plain) symmetry.emplace(problem);
    const auto pruned = [&](std::unique_ptr<Estimator> estimator) {
        auto pruning = plain ? std::make_unique<PlainPruning>(problem, symmetry ? &*symmetry : nullptr) : nullptr;
        return best_first_search(problem, costs, {Search::astar, std::move(estimator), std::move(pruning), bound});
    };
    return Race(problem, {{"landmark cut", [&] { return pruned(landmark_cut(problem, costs)); }, 0, 2},
                          {"blind", [&] { return pruned(nullptr); }, glance}})
        .run(work_limit - glance);
}

}  // namespace hence::guide
