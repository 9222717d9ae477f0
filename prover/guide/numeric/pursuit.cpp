#include "prover/guide/numeric/pursuit.hpp"

#include <boost/container_hash/hash.hpp>
#include <tuple>
#include <utility>

namespace hence::guide::numeric {
namespace {

// The steps that may pass, for each one in the relaxed plan, before more of the goal must hold.
constexpr double patience_per_step = 30;
constexpr double max_patience = 1e6;

}  // namespace

Pursuit::Pursuit(const Subgoals& subgoals, StateSpace& space)
    : subgoals_(subgoals),
      space_(space),
      view_(subgoals, space),
      estimate_(subgoals),
      wanted_by_(subgoals.need_count()),
      pursued_(subgoals.need_count()) {}

std::vector<Pursuit::Leg> Pursuit::run(State start, std::uint64_t attempt) {
    attempt_ = attempt;
    state_ = space_.copy(start);
    view_.look_at(state_.data());
    if (!estimate_.explore(view_, true)) return {};
    labels_fresh_ = true;
    full_patience_ =
        static_cast<std::int64_t>(std::min(patience_per_step * (1 + estimate_.relaxed_plan()), max_patience));
    patience_ = full_patience_;
    fewest_unmet_ = subgoals_.goal.size() + 1;
    visited_.clear();
    push({Need::none, Way::none, 0, UINT32_MAX});
    acted_on_ = 1;
    while (--patience_ > 0 && advance()) space_.budget().spend(2);
    while (!frames_.empty()) pop();
    if (!steps_.empty()) legs_.push_back({std::exchange(steps_, {}), state_});
    return std::exchange(legs_, {});
}

std::span<const Need> Pursuit::needs_of(const Frame& frame) const {
    return frame.way == Way::none ? subgoals_.goal : subgoals_.needs[index(frame.way)];
}

void Pursuit::push(const Frame& frame) {
    frames_.push_back(frame);
    if (frame.need != Need::none) pursued_[index(frame.need)] = 1;
    for (const Need need : needs_of(frame)) ++wanted_by_[index(need)];
}

void Pursuit::pop() {
    const Frame& frame = frames_.back();
    if (frame.need != Need::none) pursued_[index(frame.need)] = 0;
    for (const Need need : needs_of(frame)) --wanted_by_[index(need)];
    frames_.pop_back();
    acted_on_ = std::min(acted_on_, frames_.size());
}

// False when there is no more to do.
bool Pursuit::advance() {
    Frame& frame = frames_.back();
    const Need missing = most_pressing(frame);
    if (frame.need != Need::none && view_.meets(frame.need)) {
        const bool stocks_up = frame.wanted > 0 && missing == Need::none && view_.margin(frame.need) < frame.wanted;
        if (!stocks_up || !apply(frame)) pop();
        return true;
    }
    if (missing != Need::none) return frame.tries-- > 0 && (take_up(missing) || rethink());
    if (frame.need == Need::none || !apply(frame)) return false;
    // What suits best may change with each step.
    if (const Way other = view_.meets(frame.need) ? Way::none : ready_way(frame.need);
        other != Way::none && other != frame.way) {
        const Frame next{frame.need, other, frame.wanted, frame.tries};
        pop();
        push(next);
    }
    return true;
}

// Of a way's needs, the one with the longest chain behind it comes first, since meeting that would undo the others.
// Of the goals, the nearest does.
Need Pursuit::most_pressing(const Frame& frame) {
    const bool is_goal = frame.way == Way::none;
    space_.budget().spend(needs_of(frame).size() / 4);
    Need best = Need::none;
    std::tuple<double, double, std::uint64_t> best_rank;
    std::size_t unmet = 0;
    for (const Need need : needs_of(frame)) {
        if (view_.meets(need)) continue;
        ++unmet;
        const Estimate::Label& label = estimate_[need];
        const std::tuple rank(is_goal ? 0.0 : -1.0 * label.depth,
                              is_goal ? (attempt_ % 2             ? 0
                                         : label.way == Way::none ? 1e30
                                                                  : label.cost)
                                      : -label.cost,
                              shuffled(index(need)));
        if (best == Need::none || rank < best_rank) std::tie(best, best_rank) = std::pair(need, rank);
    }
    if (is_goal && unmet < fewest_unmet_) {
        fewest_unmet_ = unmet;
        patience_ = full_patience_;
        if (!steps_.empty()) legs_.push_back({std::exchange(steps_, {}), state_});
    }
    return best;
}

bool Pursuit::take_up(Need need) {
    if (pursued_[index(need)] != 0) return false;
    const Estimate::Label& label = estimate_[need];
    Way way = ready_way(need);
    if (way == Way::none || (label.way != Way::none && times_for(need, way, 0) > label.cost && labels_fresh_))
        way = label.way;
    if (way == Way::none) return false;
    push({need, way, demand_for(need), tries_for(way)});
    return true;
}

std::uint32_t Pursuit::tries_for(Way way) const {
    return static_cast<std::uint32_t>(4 + 3 * subgoals_.needs[index(way)].size());
}

// The way to the need, among those that can be taken now, that costs the least in steps and in harm.
Way Pursuit::ready_way(Need need) {
    space_.budget().spend(subgoals_.met_by[index(need)].size() / 2);
    Way best = Way::none;
    std::pair<double, std::uint64_t> best_rank;
    for (const Way way : subgoals_.met_by[index(need)]) {
        const OperatorId id = subgoals_.operator_of[index(way)];
        if (id == Subgoals::by_rule ||
            !std::ranges::all_of(subgoals_.needs[index(way)], [&](Need n) { return view_.meets(n); }))
            continue;
        const std::pair rank(times_for(need, way, 0) + harm_of(id, need), shuffled(index(way)));
        if (best == Way::none || rank < best_rank) std::tie(best, best_rank) = std::pair(way, rank);
    }
    return best;
}

double Pursuit::times_for(Need need, Way way, double wanted) const {
    if (!subgoals_.is_inequality(need)) return 1;
    const std::span<const Shift> gains = subgoals_.gains[index(way)];
    return view_.repetitions(way, *std::ranges::find(gains, need, &Shift::need), wanted - view_.margin(need));
}

// How many of the other needs that are wanted the step sets back, less those that it furthers.
double Pursuit::harm_of(OperatorId id, Need need) const {
    space_.budget().spend(1 + subgoals_.shifts[index(id)].size() / 4);
    double harm = 0;
    space_.for_each_removed(view_.state(), space_.task()[id].change,
                            [&](Fact fact) { harm += wanted_by_[index(fact)] > 0 ? 1 : 0; });
    for (const Shift& shift : subgoals_.shifts[index(id)]) {
        if (shift.need == need || wanted_by_[index(shift.need)] == 0 || shift.amount == 0) continue;
        const double margin = view_.margin(shift.need);
        harm += (std::min(margin, 0.0) - std::min(margin + shift.amount, 0.0)) / std::abs(shift.amount);
    }
    return std::round(harm * 8) / 8;
}

// What the later repetitions of the topmost way will use up of one of its needs.
double Pursuit::demand_for(Need need) const {
    const Frame& frame = frames_.back();
    if (frame.way == Way::none || !subgoals_.is_inequality(need) || !subgoals_.is_inequality(frame.need)) return 0;
    const std::span<const Shift> shifts = subgoals_.shifts[index(subgoals_.operator_of[index(frame.way)])];
    const auto use = std::ranges::find(shifts, need, &Shift::need);
    if (use == shifts.end() || use->amount >= 0) return 0;
    return -use->amount * (times_for(frame.need, frame.way, frame.wanted) - 1);
}

bool Pursuit::apply(Frame& frame) {
    const OperatorId id = subgoals_.operator_of[index(frame.way)];
    if (id == Subgoals::by_rule || !space_.advance(state_, id)) return false;
    view_.follow(state_.data(), id);
    space_.budget().spend(4 + state_.size() / 16);
    steps_.push_back(id);
    labels_fresh_ = false;
    acted_on_ = frames_.size();
    frame.tries = tries_for(frame.way);
    // To come back to a state once may be on the way to somewhere else.
    return ++visited_[boost::hash_range(state_.begin(), state_.end())] <= 2;
}

// The labels are of an earlier state and have led nowhere, so the choices made by them since the last step are undone.
bool Pursuit::rethink() {
    if (std::exchange(labels_fresh_, true)) return false;
    while (frames_.size() > acted_on_) pop();
    return estimate_.explore(view_, true);
}

std::uint64_t Pursuit::shuffled(std::size_t id) const {
    std::size_t mixed = attempt_;
    boost::hash_combine(mixed, id);
    return attempt_ == 0 ? id : mixed;
}

}  // namespace hence::guide::numeric
