#include <array>
#include <utility>

#include "prover/guide/numeric/greedy.hpp"
#include "prover/guide/numeric/pursuit.hpp"
#include "prover/guide/search/search_tree.hpp"

namespace hence::guide::numeric {
namespace {

class SubgoalSearch : public Strategy {
public:
    SubgoalSearch(Problem& problem, const Subgoals& subgoals, bool pursues)
        : problem_(problem),
          space_(problem.space),
          view_(subgoals, space_),
          estimate_(subgoals),
          tree_(space_, problem.start.data(), bytes_per_node) {
        if (pursues) pursuit_.emplace(subgoals, space_);
    }

    Status step() override {
        const std::uint64_t before = space_.budget().spent();
        const std::optional<Node> node = next_node();
        if (!node) return Status::failed;
        if (is_goal(*node)) return Status::found;
        const bool alive = expand(*node);
        credit_ += static_cast<std::int64_t>(space_.budget().spent() - before);
        if (alive && pursuit_ && credit_ > 0 && leaps_.empty()) pursue(*node);
        return !leaps_.empty() && is_goal(leaps_.back()) ? Status::found : Status::searching;
    }

private:
    static constexpr std::size_t bytes_per_node = 160;
    static constexpr double max_repetitions = 10'000;

    struct Entry {
        Node parent;
        OperatorId id;
        std::uint32_t times;  // how often to take it, at most
    };
    using Queue = OpenList<double, Entry>;

    bool is_goal(Node node) {
        if (!space_.holds(tree_[node], problem_.goal)) return false;
        plan = tree_.path_to(node);
        return true;
    }

    std::optional<Node> next_node() {
        if (!leaps_.empty()) {
            const Node node = leaps_.back();
            leaps_.pop_back();
            return node;
        }
        while (!preferred_.empty() || !others_.empty()) {
            const bool prefers = !preferred_.empty() && (others_.empty() || preferred_turns_ >= 0);
            preferred_turns_ += prefers ? -1 : 1;
            if (const auto node = generate(prefers ? preferred_.pop_oldest() : next_other())) return node;
        }
        return {};
    }

    // An entry of `others_` goes through its parent's applicable operators, counting them in `times`.
    Entry next_other() {
        Entry& entry = others_.oldest();
        if (std::exchange(listed_, entry.parent) != entry.parent) space_.applicable(tree_[entry.parent], applicable_);
        if (entry.times < applicable_.size()) return {entry.parent, applicable_[entry.times++], 1};
        return {others_.pop_oldest().parent, {}, 0};
    }

    std::optional<Node> generate(const Entry& entry) {
        state_.assign(tree_[entry.parent], tree_[entry.parent] + space_.width());
        steps_.clear();
        while (steps_.size() < entry.times && space_.advance(state_, entry.id)) steps_.push_back(entry.id);
        space_.budget().spend(4 + steps_.size());
        if (steps_.empty()) return {};
        ++problem_.statistics.generated;
        const auto [node, fresh] = steps_.size() == 1 ? tree_.insert(state_.data(), entry.parent, entry.id)
                                                      : tree_.insert(state_.data(), entry.parent, steps_);
        return fresh ? std::optional(node) : std::nullopt;
    }

    bool expand(Node node) {
        view_.look_at(tree_[node]);
        if (!estimate_.explore(view_, false)) return false;
        note_expansion(problem_, tree_, node);
        const double distance = estimate_.relaxed_plan();
        for (const auto [id, times] : estimate_.steps()) {
            if (!space_.holds(tree_[node], space_.task()[id].precondition)) continue;
            if (times > 1)
                preferred_.push(distance, {node, id, static_cast<std::uint32_t>(std::min(times, max_repetitions))});
            preferred_.push(distance, {node, id, 1});
        }
        space_.budget().spend(8 + 2 * estimate_.steps().size());
        others_.push(distance, {node, {}, 0});
        if (distance < least_distance_) {
            least_distance_ = distance;
            preferred_turns_ = std::min<std::int64_t>(preferred_turns_ + 100, 1000);
        }
        return true;
    }

    void pursue(Node node) {
        const std::uint64_t before = space_.budget().spent();
        for (const Pursuit::Leg& leg : pursuit_->run(tree_[node])) {
            const auto [end, fresh] = tree_.insert(leg.end.data(), node, leg.steps);
            if (fresh) leaps_.push_back(end);
            node = end;
        }
        credit_ -= static_cast<std::int64_t>(space_.budget().spent() - before);
    }

    Problem& problem_;
    StateSpace& space_;
    View view_;
    Estimate estimate_;
    std::optional<Pursuit> pursuit_;
    SearchTree tree_;
    Queue preferred_, others_;
    std::vector<Node> leaps_ = {Node::root};  // made but not yet judged
    std::int64_t preferred_turns_ = 0;
    double least_distance_ = std::numeric_limits<double>::infinity();
    std::int64_t credit_ = 0;     // the work that pursuits may do, which is as much as the search does
    std::optional<Node> listed_;  // whose operators `applicable_` holds
    Path applicable_, steps_;
    StateBuffer state_;
};

}  // namespace

std::unique_ptr<Strategy> subgoal_search(Problem& problem, const Subgoals& subgoals, bool pursues) {
    return std::make_unique<SubgoalSearch>(problem, subgoals, pursues);
}

}  // namespace hence::guide::numeric
