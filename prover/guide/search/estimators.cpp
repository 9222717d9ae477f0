#include "prover/guide/search/estimators.hpp"

#include <algorithm>
#include <queue>

namespace hence::guide {
namespace {

class FunctionEstimator : public Estimator {
public:
    explicit FunctionEstimator(std::function<Cost(State)> function) : function_(std::move(function)) {}
    Cost estimate(const SearchTree& tree, Node node) override { return function_(tree[node]); }

private:
    std::function<Cost(State)> function_;
};

// Bonet and Geffner's estimates: a set of propositions costs as much as its dearest, or as all of them together.
class PropagatedCost : public Estimator {
public:
    PropagatedCost(const Problem& problem, const Costs& costs, bool additive)
        : problem_(problem),
          costs_(costs),
          additive_(additive),
          users_(problem.relaxation.invert(problem.relaxation.needs)) {}

    Cost estimate(const SearchTree& tree, Node node) override {
        const Relaxation& relaxation = problem_.relaxation;
        problem_.space.budget().spend(relaxation.proposition_count() + relaxation.move_count() / 2);
        reach_.assign(relaxation.proposition_count(), infinite_cost);
        met_.assign(relaxation.move_count(), 0);
        relaxation.for_each_true(tree[node], [&](Proposition proposition) { offer(proposition, 0); });
        while (!queue_.empty()) {
            const auto [cost, proposition] = queue_.top();
            queue_.pop();
            if (cost > reach_[proposition]) continue;
            for (const Relaxation::Move move : users_[proposition]) {
                if (++met_[move] < relaxation.needs[move].size()) continue;
                const Cost own = relaxation.is_free(move) ? 0 : costs_.least()[index(relaxation.owner(move))];
                const Cost total = cost_of(relaxation.needs[move]) + own;
                for (const Proposition given : relaxation.gives[move]) offer(given, total);
            }
        }
        return cost_of(problem_.goals);
    }

private:
    using Proposition = Relaxation::Proposition;
    using Offer = std::pair<Cost, Proposition>;

    void offer(Proposition proposition, Cost cost) {
        if (cost < reach_[proposition]) queue_.emplace(reach_[proposition] = cost, proposition);
    }

    Cost cost_of(std::span<const Proposition> parts) const {
        Cost total = 0;
        for (const Proposition part : parts) {
            if (reach_[part] == infinite_cost) return infinite_cost;
            total = std::min(additive_ ? total + reach_[part] : std::max(total, reach_[part]), infinite_cost / 4);
        }
        return total;
    }

    const Problem& problem_;
    const Costs& costs_;
    bool additive_;
    Lists<Relaxation::Move> users_;
    std::vector<Cost> reach_;
    std::vector<std::uint32_t> met_;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> queue_;
};

}  // namespace

std::unique_ptr<Estimator> make_estimator(Heuristic heuristic, Problem& problem, const Costs& costs) {
    switch (heuristic) {
        case Heuristic::goal_count:
            return std::make_unique<FunctionEstimator>([&](State state) {
                const auto lacks = [&](auto goal) { return !problem.relaxation.holds(state, goal); };
                return costs.from_estimate(static_cast<double>(std::ranges::count_if(problem.goals, lacks)));
            });
        case Heuristic::ff:
            return std::make_unique<FunctionEstimator>([&](State state) {
                if (!problem.planner.plan(state, problem.goals)) return infinite_cost;
                Cost total = 0;
                for (const OperatorId id : problem.planner.operators()) {
                    total = std::min(total + costs.least()[index(id)], infinite_cost / 4);
                }
                return total;
            });
        case Heuristic::max:
        case Heuristic::add: return std::make_unique<PropagatedCost>(problem, costs, heuristic == Heuristic::add);
        case Heuristic::lmcut: return landmark_cut(problem, costs);
        default: return nullptr;
    }
}

std::unique_ptr<Estimator> custom_estimator(const Options& options, const Problem& problem, const Costs& costs) {
    return std::make_unique<FunctionEstimator>([&](State state) {
        const Task& task = problem.space.task();
        StateView view;
        problem.space.for_each_fact(state, [&](Fact fact) {
            if (task[fact].fluent) view.facts.emplace_back(task[fact].fluent, task[fact].value);
        });
        for (std::size_t i = 0; i < task.quantities.size(); ++i) {
            const auto value = problem.space.value(state, static_cast<Quantity>(i));
            if (value) view.quantities.emplace_back(task.quantities[i].fluent, *value);
        }
        problem.space.budget().spend(view.facts.size() + view.quantities.size());
        return costs.from_estimate(options.estimate(view));
    });
}

}  // namespace hence::guide
