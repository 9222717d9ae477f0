#include "prover/guide/numeric/estimate.hpp"

#include <functional>
#include <utility>

namespace hence::guide::numeric {
namespace {

// Sums of sums grow exponentially with the depth of a task. Past this, the first way to be found will do.
constexpr double max_cost = 1e14;

}  // namespace

Estimate::Estimate(const Subgoals& subgoals)
    : subgoals_(subgoals), shortfalls_(subgoals.need_count()), is_goal_(subgoals.need_count()) {
    for (std::size_t way = 0; way < subgoals.needs.size(); ++way) {
        fresh_tallies_.push_back({0, static_cast<std::uint32_t>(subgoals.needs[way].size())});
        if (subgoals.needs[way].empty()) free_ways_.push_back(static_cast<Way>(way));
    }
    for (const Need need : subgoals.goal) goal_count_ += std::exchange(is_goal_[index(need)], 1) == 0 ? 1 : 0;
}

bool Estimate::explore(const View& view, bool everything) {
    tallies_ = fresh_tallies_;
    for (const Way way : banned) ++tallies_[index(way)].missing;
    labels_.assign(subgoals_.need_count(), {});
    heap_.clear();
    waiting_.clear();
    work_ = tallies_.size() / 2 + labels_.size() * 2;
    view.space.for_each_fact(view.state(), [&](Fact fact) { waiting_.push_back(static_cast<Need>(fact)); });
    for (std::size_t i = view.space.task().facts.size(); i < labels_.size(); ++i) {
        const auto need = static_cast<Need>(i);
        const bool measurable = subgoals_.is_inequality(need);
        if (measurable) shortfalls_[i] = -view.margin(need);
        if (measurable ? shortfalls_[i] <= 0 : view.meets(need)) waiting_.push_back(need);
    }
    std::size_t goals_left = goal_count_;
    for (const Need need : waiting_) {
        labels_[index(need)].cost = 0;
        goals_left -= is_goal_[index(need)];
    }
    for (const Way way : free_ways_) {
        if (tallies_[index(way)].missing == 0) take(way, view);
    }
    for (const Need need : waiting_) settle(need, view);
    while (!heap_.empty() && (everything || goals_left > 0)) {
        std::ranges::pop_heap(heap_, std::greater());
        const auto [cost, need] = heap_.back();
        heap_.pop_back();
        work_ += 8;
        if (cost > labels_[index(need)].cost) continue;
        goals_left -= is_goal_[index(need)];
        settle(need, view);
    }
    view.space.budget().spend(1 + work_ / 12);
    return goals_left == 0;
}

void Estimate::settle(Need need, const View& view) {
    const Label label = labels_[index(need)];
    work_ += subgoals_.needed_by[index(need)].size();
    for (const Way way : subgoals_.needed_by[index(need)]) {
        Tally& tally = tallies_[index(way)];
        tally.cost += label.cost;
        tally.depth = std::max(tally.depth, label.depth);
        if (--tally.missing == 0) take(way, view);
    }
}

void Estimate::take(Way way, const View& view) {
    const Tally& tally = tallies_[index(way)];
    const double before = std::min(tally.cost, max_cost);
    const std::uint32_t own = subgoals_.operator_of[index(way)] == Subgoals::by_rule ? 0 : 1;
    work_ += 2 + subgoals_.meets[index(way)].size() + subgoals_.gains[index(way)].size();
    for (const Need need : subgoals_.meets[index(way)]) offer(need, {before + own, way, tally.depth + own, 1});
    for (const Shift& gain : subgoals_.gains[index(way)]) {
        if (labels_[index(gain.need)].cost <= before + 1) continue;
        const double times = std::min(view.repetitions(way, gain, shortfalls_[index(gain.need)]), max_cost);
        offer(gain.need, {before + times, way, tally.depth + 1, times});
    }
}

void Estimate::offer(Need need, const Label& label) {
    if (label.cost >= labels_[index(need)].cost || (labels_[index(need)].way != Way::none && label.cost >= max_cost))
        return;
    labels_[index(need)] = label;
    heap_.emplace_back(label.cost, need);
    std::ranges::push_heap(heap_, std::greater());
}

double Estimate::relaxed_plan() {
    marked_.assign(labels_.size(), 0);
    steps_.clear();
    step_places_.clear();
    waiting_ = subgoals_.goal;
    double length = 0;
    while (!waiting_.empty()) {
        const Need need = waiting_.back();
        waiting_.pop_back();
        const Label& label = labels_[index(need)];
        if (label.way == Way::none || std::exchange(marked_[index(need)], 1) != 0) continue;
        const std::span<const Need> needs = subgoals_.needs[index(label.way)];
        waiting_.append_range(needs);
        const OperatorId id = subgoals_.operator_of[index(label.way)];
        if (id == Subgoals::by_rule) continue;
        const auto [place, added] = step_places_.try_emplace(id, steps_.size());
        if (added) steps_.push_back({id, 0});
        double& times = steps_[place->second].times;
        length += std::max(0.0, label.times - times);
        times = std::max(times, label.times);
    }
    return length;
}

}  // namespace hence::guide::numeric
