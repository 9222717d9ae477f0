#include <algorithm>

#include "prover/guide/pruning/symmetry.hpp"
#include "prover/guide/search/greedy.hpp"
#include "prover/guide/search/landmarks.hpp"
#include "prover/guide/search/lookahead.hpp"
#include "prover/guide/search/novelty.hpp"

namespace hence::guide {
namespace {

class LazySearch : public Strategy {
public:
    LazySearch(Problem& problem, GreedyFeatures features)
        : problem_(problem),
          space_(problem.space),
          landmarks_(features.landmarks ? std::make_unique<LandmarkCount>(problem) : nullptr),
          tree_(space_, problem.start.data(), bytes_per_node + (landmarks_ ? landmarks_->bytes_per_node() : 0)),
          state_(problem.start),
          boost_(features.trusting ? 1000 : 40) {
        if (features.lookahead) lookahead_.emplace(problem);
        if (!features.lookahead && !features.trusting) givers_ = problem.relaxation.invert(problem.relaxation.gives);
        if (features.novelty) novelty_.emplace(problem.relaxation, true);
        queues_ = {{relaxed_length, true}, {relaxed_length, false}};
        if (landmarks_) queues_.insert(queues_.end(), {{landmarks_left, true}, {landmarks_left, false}});
        if (features.landmarks && !features.trusting) queues_.push_back({whole_length, false});
        if (novelty_) queues_.push_back({novelty, false});
    }

    Status step() override {
        if (!fresh_) {
            Queue* queue = next_queue();
            if (queue == nullptr) return Status::exhausted;
            generate(*queue);
        } else if (!is_goal(*fresh_)) {
            expand(*std::exchange(fresh_, std::nullopt));
        }
        if (!fresh_ || !is_goal(*fresh_)) return Status::searching;
        plan = tree_.path_to(*fresh_);
        return Status::found;
    }

private:
    static constexpr std::size_t bytes_per_node = 128;
    static constexpr std::size_t nodes_before_symmetry = 256;

    // The whole length counts the steps so far too. It finds a short plan that the estimates lead away from.
    enum Measure : std::uint8_t { relaxed_length, landmarks_left, whole_length, novelty };
    // A queue holds parents, and not their many successors. All the queues go on from where the last one stopped.
    struct Queue {
        Measure measure;
        bool preferred;
        std::int64_t turns = 0;
        OpenList<std::uint64_t, Node> open = {};
    };
    struct Progress {
        std::uint32_t next_preferred = 0, end_planned = 0, end_preferred = 0;  // in `preferred_`
        std::uint32_t next_other = 0;                                          // among the applicable operators
        std::uint32_t depth = 0;
    };

    bool is_goal(Node node) const { return space_.holds(tree_[node], problem_.goal); }

    Queue* next_queue() {
        Queue* queue = nullptr;
        for (Queue& other : queues_) {
            if (!other.open.empty() && (queue == nullptr || other.turns < queue->turns)) queue = &other;
        }
        if (queue != nullptr) ++queue->turns;
        return queue;
    }

    std::optional<OperatorId> next_step(Queue& queue) {
        const Node parent = queue.open.oldest();
        Progress& progress = progress_[index(parent)];
        // Where there are very many alternatives, one queue still gets on without them.
        const bool narrow = queue.preferred && queue.measure == landmarks_left;
        if (progress.next_preferred < (narrow ? progress.end_planned : progress.end_preferred))
            return preferred_[progress.next_preferred++];
        if (queue.preferred) return {};
        if (std::exchange(listed_, parent) != parent) space_.applicable(tree_[parent], applicable_);
        if (progress.next_other < applicable_.size()) return applicable_[progress.next_other++];
        return {};
    }

    void generate(Queue& queue) {
        while (!fresh_ && !queue.open.empty()) {
            const Node parent = queue.open.oldest();
            const std::optional<OperatorId> id = next_step(queue);
            if (!id) {
                queue.open.pop_oldest();
            } else if (space_.apply(space_.task()[*id], tree_[parent], state_.data())) {
                note(tree_.insert(state_.data(), parent, *id));
            }
        }
    }

    void note(std::pair<Node, bool> inserted) {
        ++problem_.statistics.generated;
        if (inserted.second && !mirrors_earlier()) fresh_ = inserted.first;
    }

    // Whether a state like `state_` has been met. Symmetry is looked for only once the search has proved to be long.
    bool mirrors_earlier() {
        if (tree_.size() == nodes_before_symmetry && space_.plain()) {
            if (!symmetry_.emplace(problem_).empty()) canonical_.emplace(space_, problem_.start.data(), 0);
        }
        if (!canonical_) return false;
        symmetry_->canonicalize(state_.data());
        return !canonical_->insert(state_.data(), Node::root, OperatorId{}).second;
    }

    void expand(Node node) {
        const State state = tree_[node];
        const std::optional<std::uint32_t> length = problem_.planner.plan(state, problem_.goals);
        if (!length) return leap_less_far(node);
        note_expansion(problem_, tree_, node);
        progress_.resize(tree_.size());
        progress_[index(node)].next_preferred = static_cast<std::uint32_t>(preferred_.size());
        for (const OperatorId id : problem_.planner.operators()) {
            if (space_.holds(state, space_.task()[id].precondition)) preferred_.push_back(id);
        }
        progress_[index(node)].end_planned = static_cast<std::uint32_t>(preferred_.size());
        if (givers_.size() > 0) prefer_alternatives(state);
        progress_[index(node)].end_preferred = static_cast<std::uint32_t>(preferred_.size());
        enqueue(node, *length);
        if (lookahead_) {
            std::copy_n(state, state_.size(), state_.data());
            leap_ = lookahead_->follow(state_);
            land(node);
        }
    }

    void land(Node from) {
        if (leap_.size() > 1) note(tree_.insert(state_.data(), from, leap_));
        if (!fresh_) leap_.clear();
    }

    // One bad step spoils a whole leap, so after a dead end its first half is tried.
    void leap_less_far(Node dead_end) {
        if (leap_.empty()) return;
        leap_.resize(leap_.size() / 2);
        std::copy_n(tree_[tree_.parent(dead_end)], state_.size(), state_.data());
        for (const OperatorId id : leap_) space_.advance(state_, id);
        land(tree_.parent(dead_end));
    }

    // The relaxed plan picks one of several like ways to each subgoal. Lookahead tries the others by itself.
    void prefer_alternatives(State state) {
        const Relaxation& relaxation = problem_.relaxation;
        const auto is_ready = [&](Relaxation::Move move) {
            const auto holds = [&](Relaxation::Proposition needed) { return relaxation.holds(state, needed); };
            return !relaxation.is_free(move) && std::ranges::all_of(relaxation.needs[move], holds);
        };
        for (const Relaxation::Proposition subgoal : problem_.planner.subgoals()) {
            const Relaxation::Move planned = problem_.planner.supporter(subgoal);
            if (!is_ready(planned)) continue;
            space_.budget().spend(givers_[subgoal].size() / 8);
            for (const Relaxation::Move move : givers_[subgoal]) {
                if (move != planned && is_ready(move)) preferred_.push_back(relaxation.owner(move));
            }
        }
    }

    void enqueue(Node node, std::uint32_t length) {
        const std::uint32_t left = landmarks_ ? landmarks_->count(node, tree_.parent(node), tree_[node]) : length;
        const std::uint64_t width = novelty_ ? novelty_->record(left, tree_[node]) : 0;
        const std::uint32_t depth = progress_[index(node)].depth = progress_[index(tree_.parent(node))].depth + 1;
        const std::uint64_t keys[] = {length, left, depth + length, width << 32 | left};
        const bool improved = length < nearest || left < least_left_;
        nearest = std::min(nearest, length);
        least_left_ = std::min(least_left_, left);
        space_.budget().spend(2 * queues_.size());
        for (Queue& queue : queues_) {
            queue.open.push(keys[queue.measure], node);
            if (improved && queue.preferred)
                queue.turns = std::max(queue.turns - boost_, queues_.back().turns - 3 * boost_);
        }
    }

    Problem& problem_;
    StateSpace& space_;
    std::unique_ptr<LandmarkCount> landmarks_;
    std::optional<Lookahead> lookahead_;
    std::optional<Novelty> novelty_;
    Lists<Relaxation::Move> givers_;
    SearchTree tree_;
    std::optional<Symmetry> symmetry_;
    std::optional<SearchTree> canonical_;
    std::vector<Queue> queues_;
    std::vector<Progress> progress_;
    Path preferred_, applicable_;
    Path leap_;                               // to the fresh node, if lookahead made it
    std::optional<Node> listed_;              // whose operators `applicable_` holds
    std::optional<Node> fresh_ = Node::root;  // made but not yet judged
    std::uint32_t least_left_ = UINT32_MAX;
    StateBuffer state_;
    // The turns that the preferred queues gain whenever a measure falls to a new low. Their lead is limited to three
    // times that, or a long run of progress would shut out the other steps for good.
    std::int64_t boost_;
};

}  // namespace

std::unique_ptr<Strategy> lazy_search(Problem& problem, GreedyFeatures features) {
    return std::make_unique<LazySearch>(problem, features);
}

}  // namespace hence::guide
