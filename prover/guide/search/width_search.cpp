#include <algorithm>

#include "prover/guide/search/greedy.hpp"
#include "prover/guide/search/novelty.hpp"
#include "prover/guide/search/search_tree.hpp"

namespace hence::guide {
namespace {

// States are classed by the goals that they lack, and by how many subgoals their path has met of the relaxed plan that
// was made when a goal was last gained.
class WidthSearch : public Strategy {
public:
    WidthSearch(Problem& problem, WidthFeatures features)
        : problem_(problem),
          space_(problem.space),
          tree_(space_, problem.start.data(), 2 * sizeof(Standing)),
          novelty_(problem.relaxation, features.pairs),
          marks_(problem.relaxation.proposition_count()),
          is_goal_(marks_.size()),
          state_(problem.start),
          dives_(features.dives) {
        standings_.push_back({goals_left(problem.start.data())});
        novelty_.record(standings_[0].kind(), problem.start.data());
        open_.push(0, Node::root);
        for (const Proposition goal : problem.goals) is_goal_[goal] = 1;
    }

    Status step() override {
        if (open_.empty()) return Status::failed;
        const Node node = open_.pop_oldest();
        const State state = tree_[node];
        if (standings_[index(node)].goals_left == 0) {
            plan = tree_.path_to(node);
            return Status::found;
        }
        if (standings_[index(node)].subgoals == unplanned && !replan(node)) return Status::searching;
        note_expansion(problem_, tree_, node);
        mark_unmet(standings_[index(node)]);
        space_.applicable(state, applicable_);
        for (const OperatorId id : applicable_) generate(node, id);
        return Status::searching;
    }

private:
    using Proposition = Relaxation::Proposition;
    static constexpr std::uint32_t unplanned = UINT32_MAX;
    static constexpr std::uint32_t no_cell = UINT32_MAX;

    struct Standing {
        std::uint32_t goals_left;
        std::uint32_t depth = 0;
        std::uint32_t subgoals = unplanned;  // a list in `subgoals_`
        std::uint32_t met = 0;
        std::uint32_t last_met = no_cell;  // a chain through `met_`, which paths share

        std::uint64_t kind() const { return std::uint64_t{goals_left} << 32 | met; }
    };

    std::uint32_t goals_left(State state) const {
        space_.budget().spend(problem_.goals.size() / 16);
        const auto lacks = [&](Proposition goal) { return !problem_.relaxation.holds(state, goal); };
        return static_cast<std::uint32_t>(std::ranges::count_if(problem_.goals, lacks));
    }

    bool replan(Node node) {
        const std::optional<std::uint32_t> length = problem_.planner.plan(tree_[node], problem_.goals);
        if (!length) return false;
        nearest = std::min(nearest, *length);
        standings_[index(node)].subgoals = static_cast<std::uint32_t>(subgoals_.size());
        for (const Proposition subgoal : problem_.planner.subgoals()) subgoals_.push(subgoal);
        subgoals_.close();
        return true;
    }

    void mark_unmet(const Standing& standing) {
        space_.budget().spend((subgoals_[standing.subgoals].size() + standing.met) / 16);
        ++mark_;
        for (const Proposition subgoal : subgoals_[standing.subgoals]) marks_[subgoal] = mark_;
        for (std::uint32_t cell = standing.last_met; cell != no_cell; cell = met_[cell].second) {
            marks_[met_[cell].first] = 0;
        }
    }

    // Lists what has come true since the parent, and returns the goals that are left.
    std::uint32_t compare_with(Node parent) {
        added_.clear();
        std::uint32_t left = standings_[index(parent)].goals_left;
        space_.for_each_difference(tree_[parent], state_.data(), [&](Fact fact, bool holds) {
            if (const auto lost = problem_.relaxation.literal(fact, !holds)) left += is_goal_[*lost];
            if (const auto gained = problem_.relaxation.literal(fact, holds))
                left -= is_goal_[added_.emplace_back(*gained)];
        });
        return problem_.goal.comparisons.empty() ? left : goals_left(state_.data());
    }

    void generate(Node parent, OperatorId id) {
        space_.budget().spend(2 + space_.width() / 32);
        ++problem_.statistics.generated;
        if (!space_.apply(space_.task()[id], tree_[parent], state_.data())) return;
        const Standing before = standings_[index(parent)];
        Standing after{compare_with(parent), before.depth + 1};
        const std::size_t cells = met_.size();
        if (after.goals_left >= before.goals_left) {
            after = {after.goals_left, after.depth, before.subgoals, before.met, before.last_met};
            for (const Proposition gained : added_) {
                if (marks_[gained] != mark_) continue;
                met_.emplace_back(gained, after.last_met);
                after.last_met = static_cast<std::uint32_t>(met_.size() - 1);
                ++after.met;
            }
        }
        const std::uint64_t width = after.kind() == before.kind() ? novelty_.record(after.kind(), state_.data(), added_)
                                                                  : novelty_.record(after.kind(), state_.data());
        if (width == Novelty::stale && after.goals_left > 0) return met_.resize(cells);
        const auto [node, fresh] = tree_.insert(state_.data(), parent, id);
        if (!fresh) return met_.resize(cells);
        standings_.push_back(after);
        const std::uint64_t rank =
            width << 60 | std::uint64_t{after.goals_left} << 32 | (dives_ ? ~after.met : after.depth);
        open_.push(after.goals_left == 0 ? 0 : rank, node);
    }

    Problem& problem_;
    StateSpace& space_;
    SearchTree tree_;
    Novelty novelty_;
    OpenList<std::uint64_t, Node> open_;
    std::vector<Standing> standings_;
    Lists<Proposition> subgoals_;
    std::vector<std::pair<Proposition, std::uint32_t>> met_;
    std::vector<std::uint32_t> marks_;
    std::uint32_t mark_ = 0;
    std::vector<std::uint8_t> is_goal_;
    StateBuffer state_;
    Path applicable_;
    std::vector<Proposition> added_;
    bool dives_;
};

}  // namespace

std::unique_ptr<Strategy> width_search(Problem& problem, WidthFeatures features) {
    return std::make_unique<WidthSearch>(problem, features);
}

}  // namespace hence::guide
