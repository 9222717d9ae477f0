#include <algorithm>
#include <queue>

#include "prover/guide/search/estimators.hpp"

namespace hence::guide {
namespace {

// A cut is a set of operators of which every plan has one. Each takes its cost out of all its operators', so the cuts
// add up to a lower bound. They are found one by one, until what is left makes the goal free in the relaxation.
class LandmarkCut : public Estimator {
public:
    LandmarkCut(const Problem& problem, const Costs& costs);
    ~LandmarkCut() override { budget_.allocate(-charged_); }

    Cost estimate(const SearchTree& tree, Node node) override;
    bool deferred() const override { return true; }
    void focus(Node expanded) override;
    Cost bound_after(OperatorId step) override { return total_ - (costs_.least()[index(step)] - left_[index(step)]); }

private:
    using Proposition = Relaxation::Proposition;
    using Move = Relaxation::Move;
    using Offer = std::pair<Cost, Proposition>;
    static constexpr std::uint32_t unset = UINT32_MAX;

    // The cuts that were found at a node, and where it took the others from: itself, if from nowhere.
    struct Lineage {
        Node parent = {};
        OperatorId step = {};
        std::uint32_t first_cut = 0, end_cut = 0;
    };
    struct MoveState {
        std::uint32_t missing;
        Proposition dearest;  // among its needs, or `unset` while it is unreached
        std::uint32_t payer;  // its place in `left_`
    };

    bool follows_step(const SearchTree& tree, Node node);
    void inherit(Node node);
    void pay(std::span<const std::uint32_t> cut, Cost cost);
    void offer(Move move);
    template <class Visit>
    void drain(const Visit& visit);
    void explore(State state);
    void explore_cheapened();
    void mark_goal_zone(Proposition goal);
    void find_cut();

    const Problem& problem_;
    const Relaxation& relaxation_;
    const Costs& costs_;
    Budget& budget_;
    Lists<Move> users_, givers_, moves_of_;
    std::vector<MoveState> fresh_moves_, moves_;
    std::vector<Cost> left_;  // by operator, and last a zero for the free moves
    std::vector<Cost> reach_;
    Cost total_ = 0;
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> queue_;
    std::vector<Proposition> level_;  // reached at the cost that is being worked on, which spares the heap
    Cost level_cost_ = 0;
    std::vector<Proposition> true_, stack_, zone_;
    std::vector<std::uint32_t> marks_, operator_marks_, cut_;
    std::uint32_t mark_ = 0;
    std::size_t work_ = 0;

    StateBuffer state_ = problem_.start;
    std::vector<Lineage> lineages_;
    Lists<std::uint32_t> cuts_;
    std::vector<Cost> cut_costs_;
    std::ptrdiff_t charged_ = 0;
    std::optional<Node> current_;  // whose cuts `left_` and `total_` reflect
};

LandmarkCut::LandmarkCut(const Problem& problem, const Costs& costs)
    : problem_(problem),
      relaxation_(problem.relaxation),
      costs_(costs),
      budget_(problem.space.budget()),
      users_(relaxation_.invert(relaxation_.needs)),
      givers_(relaxation_.invert(relaxation_.gives)),
      left_(costs.least().size() + 1),
      marks_(relaxation_.proposition_count()),
      operator_marks_(left_.size()) {
    fresh_moves_.reserve(relaxation_.move_count());
    for (Move move = 0; move < relaxation_.move_count(); ++move) {
        const std::size_t payer = relaxation_.is_free(move) ? costs.least().size() : index(relaxation_.owner(move));
        fresh_moves_.push_back(
            {static_cast<std::uint32_t>(relaxation_.needs[move].size()), unset, static_cast<std::uint32_t>(payer)});
    }
    moves_of_ = Lists<Move>(left_.size(), [&](const auto& put) {
        for (Move move = 0; move < fresh_moves_.size(); ++move) put(fresh_moves_[move].payer, move);
    });
}

void LandmarkCut::pay(std::span<const std::uint32_t> cut, Cost cost) {
    for (const std::uint32_t payer : cut) left_[payer] -= cost;
    total_ += cost;
}

// Not so if the search has put a symmetric state in the place of the one that the step leads to.
bool LandmarkCut::follows_step(const SearchTree& tree, Node node) {
    StateSpace& space = problem_.space;
    return node != Node::root && space.apply(space.task()[tree.step(node)], tree[tree.parent(node)], state_.data()) &&
           std::equal(state_.begin(), state_.end(), tree[node]);
}

// Pays for the cuts of the node and its forebears that no later step has used.
void LandmarkCut::inherit(Node node) {
    std::ranges::copy(costs_.least(), left_.begin());
    work_ += left_.size() / 4;
    total_ = 0;
    current_ = node;
    const auto used = [&, mark = ++mark_](std::uint32_t payer) { return operator_marks_[payer] == mark; };
    for (;; node = lineages_[index(node)].parent) {
        const Lineage& lineage = lineages_[index(node)];
        for (std::uint32_t cut = lineage.first_cut; cut < lineage.end_cut; ++cut) {
            work_ += 4 + cuts_[cut].size();
            if (std::ranges::none_of(cuts_[cut], used)) pay(cuts_[cut], cut_costs_[cut]);
        }
        if (lineage.parent == node) return;
        operator_marks_[index(lineage.step)] = mark_;
    }
}

void LandmarkCut::focus(Node expanded) {
    if (current_ != expanded) inherit(expanded);
}

Cost LandmarkCut::estimate(const SearchTree& tree, Node node) {
    lineages_.resize(tree.size());
    Lineage& lineage = lineages_[index(node)];
    const auto first_cut = static_cast<std::uint32_t>(cuts_.size());
    const std::size_t stored = cuts_.item_count();
    lineage = {follows_step(tree, node) ? tree.parent(node) : node, tree.step(node), first_cut, first_cut};
    inherit(node);
    explore(tree[node]);
    for (;;) {
        budget_.spend(1 + std::exchange(work_, 0) / 12);
        const auto goal = std::ranges::max_element(problem_.goals, {}, [&](Proposition part) { return reach_[part]; });
        if (goal == problem_.goals.end() || reach_[*goal] == 0) break;
        if (reach_[*goal] == infinite_cost) return infinite_cost;
        mark_goal_zone(*goal);
        find_cut();
        const Cost cost = left_[*std::ranges::min_element(cut_, {}, [&](auto payer) { return left_[payer]; })];
        pay(cut_, cost);
        for (const std::uint32_t payer : cut_) cuts_.push(payer);
        cuts_.close();
        cut_costs_.push_back(cost);
        ++lineage.end_cut;
        explore_cheapened();
    }
    const auto bytes =
        static_cast<std::ptrdiff_t>(64 + 8 * (cuts_.item_count() - stored) + 24 * (cuts_.size() - first_cut));
    charged_ += bytes;
    budget_.allocate(bytes);
    return total_;
}

void LandmarkCut::offer(Move move) {
    const Cost cost = reach_[moves_[move].dearest] + left_[moves_[move].payer];
    work_ += 2;
    for (const Proposition given : relaxation_.gives[move]) {
        if (cost >= reach_[given]) continue;
        reach_[given] = cost;
        if (cost == level_cost_) {
            level_.push_back(given);
        } else {
            queue_.emplace(cost, given);
        }
    }
}

// Visits the propositions whose cost has fallen, cheapest first.
template <class Visit>
void LandmarkCut::drain(const Visit& visit) {
    while (!level_.empty() || !queue_.empty()) {
        if (level_.empty()) {
            level_cost_ = queue_.top().first;
            level_.push_back(queue_.top().second);
            queue_.pop();
        }
        const Proposition proposition = level_.back();
        level_.pop_back();
        if (reach_[proposition] != level_cost_) continue;
        work_ += 10 + users_[proposition].size();
        for (const Move move : users_[proposition]) visit(proposition, move);
    }
    level_cost_ = 0;
}

void LandmarkCut::explore(State state) {
    reach_.assign(relaxation_.proposition_count(), infinite_cost);
    moves_ = fresh_moves_;
    true_.clear();
    relaxation_.for_each_true(state, [&](Proposition proposition) {
        reach_[proposition] = 0;
        true_.push_back(proposition);
    });
    level_ = true_;
    drain([&](Proposition proposition, Move move) {
        if (--moves_[move].missing != 0) return;
        moves_[move].dearest = proposition;
        offer(move);
    });
}

void LandmarkCut::explore_cheapened() {
    const auto renew = [&](Move move) {
        Proposition& dearest = moves_[move].dearest;
        for (const Proposition needed : relaxation_.needs[move]) {
            if (reach_[needed] > reach_[dearest]) dearest = needed;
        }
        offer(move);
    };
    for (const std::uint32_t payer : cut_) {
        for (const Move move : moves_of_[payer]) {
            if (moves_[move].dearest != unset) renew(move);
        }
    }
    drain([&](Proposition proposition, Move move) {
        if (moves_[move].dearest == proposition) renew(move);
    });
}

// The goal zone is what leads to the goal for nothing, through each move's dearest need.
void LandmarkCut::mark_goal_zone(Proposition goal) {
    marks_[goal] = ++mark_;
    zone_.assign(1, goal);
    for (std::size_t next = 0; next < zone_.size(); ++next) {
        work_ += 4 + 2 * givers_[zone_[next]].size();
        for (const Move move : givers_[zone_[next]]) {
            const MoveState& giver = moves_[move];
            if (giver.dearest == unset || left_[giver.payer] != 0) continue;
            if (std::exchange(marks_[giver.dearest], mark_) != mark_) zone_.push_back(giver.dearest);
        }
    }
}

// The cut is the operators that enter the goal zone from outside it. That may be a few more than those that the start
// leads to, but it takes no pass over the whole graph.
void LandmarkCut::find_cut() {
    cut_.clear();
    for (const Proposition inside : zone_) {
        for (const Move move : givers_[inside]) {
            const MoveState& giver = moves_[move];
            if (giver.dearest == unset || marks_[giver.dearest] == mark_) continue;
            if (std::exchange(operator_marks_[giver.payer], mark_) != mark_) cut_.push_back(giver.payer);
        }
    }
}

}  // namespace

std::unique_ptr<Estimator> landmark_cut(const Problem& problem, const Costs& costs) {
    return std::make_unique<LandmarkCut>(problem, costs);
}

}  // namespace hence::guide
