#include "prover/guide/search/shortcuts.hpp"

#include <utility>

namespace hence::guide {
namespace {

class Neighbourhood {
public:
    Neighbourhood(const Path& plan, Problem& problem, Costs& costs)
        : problem_(problem),
          space_(problem.space),
          costs_(costs),
          tree_(space_, problem.start.data(), 2 * sizeof(Record)),
          state_(problem.start),
          records_(1) {
        Node node = Node::root;
        for (const OperatorId id : plan) {
            records_[index(node)].planned = id;
            space_.advance(state_, id);
            node = tree_.insert(state_.data(), node, id).first;
            records_.resize(tree_.size());
        }
    }

    // The best plan that strays at most `radius` steps. Once the budget reaches `stop`, it strays no more.
    Path best_plan(std::uint32_t radius, std::uint64_t stop) {
        open_.push(records_[0].paid = {}, Node::root);
        while (true) {
            const Paid paid = open_.least();
            const Node node = open_.pop_oldest();
            const Record record = records_[index(node)];
            if (paid != record.paid) continue;
            if (space_.holds(tree_[node], problem_.goal)) return tree_.path_to(node);
            if (space_.budget().spent() >= stop) {
                if (record.planned) relax(node, *record.planned, radius);
                continue;
            }
            space_.applicable(tree_[node], applicable_);
            for (const OperatorId id : applicable_) relax(node, id, radius);
        }
    }

private:
    using Paid = std::pair<Cost, std::size_t>;  // in cost and in steps
    struct Record {
        Paid paid = {infinite_cost, 0};
        std::uint32_t distance = 0;  // from the plan
        std::optional<OperatorId> planned = {};
    };

    void relax(Node parent, OperatorId id, std::uint32_t radius) {
        space_.budget().spend(2);
        if (!space_.apply(space_.task()[id], tree_[parent], state_.data())) return;
        const Record from = records_[index(parent)];
        const auto [node, fresh] = tree_.insert(state_.data(), parent, id);
        if (fresh) records_.push_back({.distance = from.distance + 1});
        Record& record = records_[index(node)];
        record.distance = std::min(record.distance, from.distance + 1);
        const Cost cost = from.paid.first + costs_.of(id, tree_[parent], state_.data());
        const Paid paid{std::min(cost, infinite_cost - 1), from.paid.second + 1};
        if (record.distance > radius || paid >= record.paid) return;
        tree_.reroute(node, parent, id);
        open_.push(record.paid = paid, node);
    }

    const Problem& problem_;
    StateSpace& space_;
    Costs& costs_;
    SearchTree tree_;
    StateBuffer state_;
    std::vector<Record> records_;
    OpenList<Paid, Node> open_;
    Path applicable_;
};

}  // namespace

bool take_shortcuts(Path& plan, Problem& problem, Costs& costs, std::uint64_t work_limit) {
    const Budget& budget = problem.space.budget();
    const std::uint64_t stop = budget.spent() + work_limit;
    const auto worth = [&](const Path& path) { return std::pair(costs.of(path, problem.start.data()), path.size()); };
    bool changed = false;
    // Each wider search takes several times the work of the last, so it is begun only if that much is left.
    for (std::uint64_t radius = 1, work = 0; budget.spent() + 3 * work < stop; radius += 1 + radius / 4) {
        const std::uint64_t began = budget.spent();
        Path other = Neighbourhood(plan, problem, costs).best_plan(static_cast<std::uint32_t>(radius), stop);
        work = budget.spent() - began;
        if (worth(other) < worth(plan)) {
            plan = std::move(other);
            changed = true;
        }
        if (radius > plan.size()) break;
    }
    return changed;
}

}  // namespace hence::guide
