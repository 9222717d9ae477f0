#include <bit>
#include <boost/container_hash/hash.hpp>
#include <tuple>

#include "prover/guide/numeric/dominance.hpp"
#include "prover/guide/numeric/greedy.hpp"
#include "prover/guide/numeric/view.hpp"
#include "prover/guide/search/search_tree.hpp"

namespace hence::guide::numeric {
namespace {

class ValueWidthSearch : public Strategy {
public:
    ValueWidthSearch(Problem& problem, const Subgoals& subgoals)
        : problem_(problem),
          space_(problem.space),
          subgoals_(subgoals),
          view_(subgoals, space_),
          tree_(space_, problem.start.data(), bytes_per_node),
          dominance_(subgoals, space_.budget()),
          state_(problem.start),
          seen_(seen_bits / 64) {
        open_.push({}, Node::root);
    }

    Status step() override {
        if (open_.empty()) return Status::failed;
        const Node parent = open_.pop_oldest();
        if (dominance_.outdone(parent)) return Status::searching;
        note_expansion(problem_, tree_, parent);
        space_.applicable(tree_[parent], applicable_);
        for (const OperatorId id : applicable_) {
            space_.budget().spend(4);
            if (!space_.apply(space_.task()[id], tree_[parent], state_.data())) continue;
            ++problem_.statistics.generated;
            const auto [node, fresh] = tree_.insert(state_.data(), parent, id);
            if (!fresh) continue;
            if (space_.holds(state_.data(), problem_.goal)) {
                plan = tree_.path_to(node);
                return Status::found;
            }
            view_.look_at(state_.data());
            if (!dominance_.record(node, view_)) continue;
            const auto [unmet, distance] = distance_to_goal();
            open_.push({novelty(unmet, id), unmet, distance}, node);
        }
        return Status::searching;
    }

private:
    static constexpr std::size_t bytes_per_node = 16;
    static constexpr std::size_t seen_bits = std::size_t{1} << 24;

    std::pair<std::size_t, double> distance_to_goal() const {
        space_.budget().spend(subgoals_.goal.size() / 4);
        std::size_t unmet = 0;
        double distance = 0;
        for (const Need need : subgoals_.goal) {
            if (view_.meets(need)) continue;
            ++unmet;
            distance += subgoals_.is_inequality(need) ? -view_.margin(need) : 1;
        }
        return {unmet, distance};
    }

    static std::size_t mix(std::size_t a, std::size_t b) {
        boost::hash_combine(a, b);
        return a;
    }

    // Only a value's leading bits count, or each coin taken from a hoard would make a state look new.
    std::size_t feature(Quantity quantity) const {
        constexpr int ignored_bits = 52 - 3;
        return mix(index(quantity), std::bit_cast<std::uint64_t>(view_.values()[index(quantity)]) >> ignored_bits);
    }

    // A clash of hashes only makes a state look less new than it is.
    bool record(std::size_t hash) {
        std::uint64_t& word = seen_[hash % seen_bits / 64];
        const std::uint64_t bit = std::uint64_t{1} << hash % 64;
        return (std::exchange(word, word | bit) & bit) == 0;
    }

    // Among states that miss as many goals: 1 if the step gives a new fact or value, 2 for a new pair, and otherwise 3.
    int novelty(std::size_t unmet, OperatorId step) {
        features_.clear();
        space_.for_each_fact(view_.state(), [&](Fact fact) { features_.push_back(mix(index(fact), 0x5bd1)); });
        for (std::size_t i = 0; i < view_.values().size(); ++i) features_.push_back(feature(static_cast<Quantity>(i)));
        int least = 3;
        const auto note = [&](std::size_t changed) {
            space_.budget().spend(1 + features_.size() / 4);
            if (record(mix(unmet, changed))) least = 1;
            for (const std::size_t other : features_) {
                if (record(mix(unmet, changed + other))) least = std::min(least, 2);
            }
        };
        for_each_change(space_.task()[step], [&](const Change& change) {
            for (const Fact fact : change.adds) note(mix(index(fact), 0x5bd1));
            for (const Update& update : change.updates) note(feature(update.quantity));
        });
        return least;
    }

    Problem& problem_;
    StateSpace& space_;
    const Subgoals& subgoals_;
    View view_;
    SearchTree tree_;
    Dominance dominance_;
    OpenList<std::tuple<int, std::size_t, double>, Node> open_;
    StateBuffer state_;
    Path applicable_;
    std::vector<std::uint64_t> seen_;
    std::vector<std::size_t> features_;
};

}  // namespace

std::unique_ptr<Strategy> value_width_search(Problem& problem, const Subgoals& subgoals) {
    return std::make_unique<ValueWidthSearch>(problem, subgoals);
}

}  // namespace hence::guide::numeric
