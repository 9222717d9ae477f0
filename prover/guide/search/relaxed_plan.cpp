#include "prover/guide/search/relaxed_plan.hpp"

#include <algorithm>

namespace hence::guide {

RelaxedPlanner::RelaxedPlanner(const Relaxation& relaxation)
    : relaxation_(relaxation),
      labels_(relaxation.proposition_count()),
      queue_(labels_.size()),
      wanted_(labels_.size()),
      closed_(labels_.size()),
      counted_(relaxation.space.task().operators.size()) {
    relaxation.space.budget().spend(relaxation.move_count());
    edges_ = Lists<Edge>(labels_.size(), [&](const auto& put) {
        for (Move move = 0; move < relaxation.move_count(); ++move) {
            if (relaxation.needs[move].size() != 1) continue;
            for (const Proposition given : relaxation.gives[move]) put(relaxation.needs[move][0], {given, move});
        }
    });
    for (Move move = 0; move < relaxation.move_count(); ++move) {
        if (relaxation.needs[move].size() == 1 || relaxation.gives[move].empty()) continue;
        tallied_.push_back(move);
        fresh_tallies_.push_back({static_cast<std::uint32_t>(relaxation.needs[move].size()), 1});
    }
    waiting_ = Lists<std::uint32_t>(labels_.size(), [&](const auto& put) {
        for (std::uint32_t place = 0; place < tallied_.size(); ++place) {
            for (const Proposition needed : relaxation.needs[tallied_[place]]) put(needed, place);
        }
    });
}

std::optional<std::uint32_t> RelaxedPlanner::plan(State state, std::span<const Proposition> goal) {
    subgoals_.clear();
    operators_.clear();
    if (!explore(state, goal)) return {};
    extract();
    return static_cast<std::uint32_t>(operators_.size());
}

// Breadth first, which needs no priority queue. Until a proposition's turn comes, it takes the supporter whose needs
// cost least in sum.
bool RelaxedPlanner::explore(State state, std::span<const Proposition> goal) {
    std::ranges::fill(labels_, Label{unreached, 0});
    std::ranges::fill(wanted_, 0);
    std::ranges::fill(closed_, 0);
    tallies_ = fresh_tallies_;
    Label* const labels = labels_.data();
    Tally* const tallies = tallies_.data();
    Proposition* last = queue_.data();
    const auto offer = [&](Proposition given, std::uint32_t cost, Move move) {
        Label& label = labels[given];
        if (cost >= label.cost || closed_[given] != 0) return;
        if (label.cost == unreached) *last++ = given;
        label = {cost, move};
    };
    relaxation_.for_each_true(state, [&](Proposition proposition) { offer(proposition, 0, 0); });
    std::uint32_t dice = variant;
    for (std::size_t left = last - queue_.data(); variant != 0 && left > 1; --left) {
        dice = dice * 1664525 + 1013904223;
        std::swap(queue_[left - 1], queue_[std::uint64_t{dice} * left >> 32]);
    }
    for (const Proposition proposition : goal) wanted_[proposition] = 1;
    std::size_t open_goals = goal.size();
    std::size_t work = labels_.size() / 4 + tallies_.size() / 4;
    const Proposition* next = queue_.data();
    while (next != last && open_goals > 0) {
        const Proposition proposition = *next++;
        const std::uint32_t cost = std::min(labels[proposition].cost, max_cost);
        closed_[proposition] = 1;
        open_goals -= wanted_[proposition];
        for (const Edge& edge : edges_[proposition]) offer(edge.given, cost + 1, edge.move);
        for (const std::uint32_t place : waiting_[proposition]) {
            Tally& tally = tallies[place];
            tally.cost += cost;
            if (--tally.missing != 0) continue;
            work += 4;
            for (const Proposition given : relaxation_.gives[tallied_[place]])
                offer(given, tally.cost, tallied_[place]);
        }
        work += 10 + edges_[proposition].size() + waiting_[proposition].size();
    }
    settled_ = next - queue_.data();
    relaxation_.space.budget().spend(1 + work / 24);
    return open_goals == 0;
}

void RelaxedPlanner::extract() {
    for (std::size_t place = settled_; place-- > 0;) {
        const Proposition proposition = queue_[place];
        if (wanted_[proposition] == 0 || labels_[proposition].cost == 0) continue;
        subgoals_.push_back(proposition);
        const Move move = supporter(proposition);
        for (const Proposition needed : relaxation_.needs[move]) wanted_[needed] = 1;
        if (relaxation_.is_free(move)) continue;
        const OperatorId id = relaxation_.owner(move);
        if (std::exchange(counted_[index(id)], 1) == 0) operators_.push_back(id);
    }
    for (const OperatorId id : operators_) counted_[index(id)] = 0;
    std::ranges::reverse(subgoals_);
    std::ranges::reverse(operators_);
}

}  // namespace hence::guide
