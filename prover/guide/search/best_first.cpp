#include "prover/guide/search/best_first.hpp"

#include <algorithm>

#include "prover/guide/pruning/stubborn_sets.hpp"

namespace hence::guide {
namespace {

class BestFirstSearch : public Strategy {
public:
    BestFirstSearch(Problem& problem, Costs& costs, BestFirst settings)
        : problem_(problem),
          space_(problem.space),
          costs_(costs),
          settings_(std::move(settings)),
          deferred_(settings_.estimator && settings_.estimator->deferred()),
          state_(problem.start),
          tree_(space_, canonical_state(), 2 * (sizeof(Record) + sizeof(Node))),
          records_(1) {
        if (settings_.symmetry) stubborn_.emplace(problem);
        estimate(Node::root);
        enqueue(Node::root);
    }

    Status step() override {
        if (open_.empty()) return Status::exhausted;
        space_.budget().spend(2);
        const Key key = open_.least();
        const bool newest = settings_.order == Search::dfs || settings_.order == Search::astar;
        const Node node = newest ? open_.pop_newest() : open_.pop_oldest();
        Record& record = records_[index(node)];
        if (record.closed || key != key_of(record)) return Status::searching;
        if (!record.estimated) estimate(node);
        if (key != key_of(record)) {
            enqueue(node);
        } else if (space_.holds(tree_[node], problem_.goal)) {
            plan = settings_.symmetry ? settings_.symmetry->restore(tree_.path_to(node)) : tree_.path_to(node);
            return Status::found;
        } else {
            record.closed = true;
            expand(node);
        }
        return Status::searching;
    }

private:
    using Key = std::pair<Cost, Cost>;
    struct Record {
        Cost paid = 0;
        Cost left : 62 = 0;
        bool estimated : 1 = false;
        bool closed : 1 = false;
    };

    State canonical_state() {
        if (settings_.symmetry) settings_.symmetry->canonicalize(state_.data());
        return state_.data();
    }

    Key key_of(const Record& record) const {
        const Cost left = record.left;
        return {settings_.order == Search::astar ? record.paid + left : left, left};
    }

    // Where quantities can grow, a path may never end, so dfs finishes each band of depths before it enters the next.
    Cost band_of(Cost depth) const {
        constexpr Cost band = 32;
        return settings_.order == Search::dfs && space_.counts() ? depth / band : 0;
    }

    void estimate(Node node) {
        Record& record = records_[index(node)];
        record.estimated = true;
        if (!settings_.estimator) return;
        record.left = std::max<Cost>(record.left, settings_.estimator->estimate(tree_, node)) & infinite_cost;
    }

    void enqueue(Node node) {
        const Key key = key_of(records_[index(node)]);
        if (key.first < settings_.bound) open_.push(key, node);
    }

    void expand(Node node) {
        note_expansion(problem_, tree_, node);
        space_.applicable(tree_[node], applicable_);
        if (stubborn_) stubborn_->prune(tree_[node], applicable_);
        if (settings_.order == Search::dfs) std::ranges::reverse(applicable_);
        if (deferred_) settings_.estimator->focus(node);
        for (const OperatorId id : applicable_) {
            if (space_.apply(space_.task()[id], tree_[node], state_.data())) generate(node, id);
        }
    }

    void generate(Node parent, OperatorId id) {
        ++problem_.statistics.generated;
        const Record before = records_[index(parent)];
        const Cost cost = settings_.order == Search::dfs ? 1 : costs_.of(id, tree_[parent], state_.data());
        const Cost paid = std::min(before.paid + cost, infinite_cost / 2);
        const Cost left =
            deferred_ ? std::max(before.left - cost, settings_.estimator->bound_after(id)) : band_of(paid);
        if (paid + left >= settings_.bound) return;
        const auto [node, fresh] = tree_.insert(canonical_state(), parent, id);
        if (fresh) {
            records_.push_back({paid, left & infinite_cost});
            if (!deferred_) estimate(node);
            return enqueue(node);
        }
        Record& record = records_[index(node)];
        if (settings_.order != Search::astar || paid >= record.paid) return;
        tree_.reroute(node, parent, id);
        record.paid = paid;
        record.closed = false;
        enqueue(node);
    }

    Problem& problem_;
    StateSpace& space_;
    Costs& costs_;
    BestFirst settings_;
    std::optional<StubbornSets> stubborn_;
    bool deferred_;
    StateBuffer state_;
    SearchTree tree_;
    std::vector<Record> records_;
    OpenList<Key, Node> open_;
    Path applicable_;
};

}  // namespace

std::unique_ptr<Strategy> best_first_search(Problem& problem, Costs& costs, BestFirst settings) {
    return std::make_unique<BestFirstSearch>(problem, costs, std::move(settings));
}

}  // namespace hence::guide
