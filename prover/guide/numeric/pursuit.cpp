#include "prover/guide/numeric/pursuit.hpp"

#include <boost/container_hash/hash.hpp>
#include <tuple>
#include <utility>

namespace hence::guide::numeric {
namespace {

// The moves that may pass, for each step of the relaxed plan, before more of the goal must hold.
constexpr double patience_per_step = 100;
constexpr double max_patience = 1e6;
// To come back to a state may be on the way to somewhere else, but not for ever.
constexpr std::uint32_t max_visits = 8;
constexpr std::size_t max_retreats = 16;
constexpr std::size_t max_banned = 16;
// Labelling afresh for each goal gives shorter plans, but costs ways times goals.
constexpr std::size_t max_relabelling = 20'000'000;

// The item with the least rank, or `none`. An item without a rank is passed over.
template <class Id, class Rank>
Id least(std::span<const Id> items, const Rank& rank_of) {
    Id best = Id::none;
    decltype(rank_of(best)) best_rank;
    for (const Id item : items) {
        const auto rank = rank_of(item);
        if (rank && (!best_rank || rank < best_rank)) std::tie(best, best_rank) = std::tie(item, rank);
    }
    return best;
}

}  // namespace

Pursuit::Pursuit(const Subgoals& subgoals, StateSpace& space)
    : subgoals_(subgoals),
      space_(space),
      view_(subgoals, space),
      estimate_(subgoals),
      wanted_by_(subgoals.need_count()),
      pursued_(subgoals.need_count()) {}

// When some amount runs out on the way to a goal, it goes back a leg, or several, and tops that amount up first. To
// have done so from further along than before is progress too, since going back gives up goals.
std::vector<Pursuit::Leg> Pursuit::run(State start) {
    std::vector<Leg> best, trail;
    std::size_t best_unmet = SIZE_MAX;
    std::size_t retreats = 0, stalls = 0, topped_up_at = 0;
    Need precaution = Need::none;
    legs_.clear();
    for (bool done = false; !done;) {
        const std::size_t from = legs_.size();
        done = pursue(legs_.empty() ? start : legs_.back().end.data(), precaution);
        const bool is_best = fewest_unmet_ < best_unmet;
        if (is_best || (from > topped_up_at && legs_.size() > from && ++stalls <= max_retreats)) {
            trail = legs_;
            if (!steps_.empty()) trail.push_back({steps_, state_});
            topped_up_at = legs_.size() > from ? from : topped_up_at;
            retreats = 0;
        } else if (++retreats > max_retreats || legs_.empty()) {
            break;
        } else {
            legs_ = trail;
            legs_.resize(trail.size() - std::min(trail.size(), retreats + 1));
        }
        if (is_best) std::tie(best, best_unmet, stalls) = std::tuple(trail, fewest_unmet_, 0);
        if (lacking_ != Need::none) precaution = lacking_;
        if (precaution == Need::none) break;
    }
    ++attempt_;
    return best;
}

bool Pursuit::pursue(State start, Need precaution) {
    state_ = space_.copy(start);
    view_.look_at(state_.data());
    steps_.clear();
    visits_.clear();
    relapses_.assign(subgoals_.need_count(), 0);
    estimate_.banned.clear();
    new_goal_ = false;
    lacking_ = Need::none;
    labels_fresh_ = false;
    fewest_unmet_ = std::ranges::count_if(subgoals_.goal, [&](Need need) { return !view_.meets(need); });
    if (!rethink()) return false;
    full_patience_ = std::llround(std::min(patience_per_step * (1 + estimate_.relaxed_plan()), max_patience));
    patience_ = full_patience_;
    push({Need::none, Way::none});
    if (precaution == Need::none || take_precaution(precaution)) {
        while (--patience_ > 0 && advance()) space_.budget().spend(2);
    }
    while (!frames_.empty()) pop();
    return fewest_unmet_ == 0;
}

std::span<const Need> Pursuit::needs_of(const Frame& frame) const {
    return frame.way == Way::none ? subgoals_.goal : subgoals_.needs[index(frame.way)];
}

void Pursuit::push(Frame frame) {
    renew_tries(frame);
    frames_.push_back(frame);
    if (frame.need != Need::none) pursued_[index(frame.need)] = 1;
    for (const Need need : needs_of(frame)) ++wanted_by_[index(need)];
}

void Pursuit::pop() {
    const Frame& frame = frames_.back();
    if (frame.need != Need::none) pursued_[index(frame.need)] = 0;
    for (const Need need : needs_of(frame)) --wanted_by_[index(need)];
    frames_.pop_back();
}

void Pursuit::renew_tries(Frame& frame) const { frame.tries = 4 + 3 * needs_of(frame).size(); }

// False when there is no more to do.
bool Pursuit::advance() {
    if (frames_.size() == 1) return take_up_goal();
    Frame& frame = frames_.back();
    const Need missing = most_pressing(frame);
    if (!frame.precaution && view_.meets(frame.need)) {
        const bool stocks_up = frame.wanted > 0 && missing == Need::none && view_.margin(frame.need) < frame.wanted;
        if (!stocks_up || !apply(frame)) pop();
        return true;
    }
    if (missing != Need::none) {
        if (use_of(missing) > 0) lacking_ = missing;
        if (frame.tries-- == 0) return do_without(frame.way);
        return take_up(missing) || rethink();
    }
    if (!apply(frame)) return do_without(frames_[1].way);
    // What suits best may change with each step.
    if (const Way other = view_.meets(frame.need) ? Way::none : ready_way(frame.need); other != Way::none) {
        const Frame next{frame.need, other, frame.wanted};
        pop();
        push(next);
    }
    return true;
}

bool Pursuit::take_up_goal() {
    space_.budget().spend(subgoals_.goal.size() / 2);
    const auto unmet =
        static_cast<std::size_t>(std::ranges::count_if(subgoals_.goal, [&](Need need) { return !view_.meets(need); }));
    if (!steps_.empty() && (std::exchange(new_goal_, false) || unmet < fewest_unmet_)) {
        estimate_.banned.clear();
        if (!labels_fresh_ && subgoals_.needs.size() * subgoals_.goal.size() < max_relabelling && !rethink())
            return false;
        if (unmet < fewest_unmet_) patience_ = full_patience_;
        fewest_unmet_ = std::min(fewest_unmet_, unmet);
        legs_.push_back({std::exchange(steps_, {}), state_});
    }
    // The nearest goal gives short plans, and a fixed order settles goals that disturb each other.
    const Need goal = least(std::span(subgoals_.goal), [&](Need need) {
        const bool by_distance = attempt_ % 2 == 0 && relapses_[index(need)] == 0 && estimate_[need].cost > 0;
        const std::tuple rank(by_distance ? 0 : 1, by_distance ? estimate_[need].cost : relapses_[index(need)],
                              shuffled(index(need)));
        return view_.meets(need) ? std::nullopt : std::optional(rank);
    });
    if (goal == Need::none) return false;
    if (!take_up(goal)) return rethink();
    new_goal_ = relapses_[index(goal)]++ == 0;
    return true;
}

bool Pursuit::take_up(Need need) {
    if (pursued_[index(need)] != 0) return false;
    const Estimate::Label& label = estimate_[need];
    Way way = ready_way(need);
    if (way == Way::none || (labels_fresh_ && label.way != Way::none && times_for(need, way) > label.cost)) {
        way = label.way;
    }
    if (way == Way::none) return false;
    const Frame& below = frames_.back();
    const double use = use_of(need);
    push({need, way, use > 0 ? use * (times_for(below.need, below.way, below.wanted) - 1) : 0});
    return true;
}

bool Pursuit::take_precaution(Need need) {
    const Way way = least(subgoals_.met_by[index(need)], [&](Way candidate) {
        double cost = 0;
        for (const Need part : subgoals_.needs[index(candidate)]) cost += estimate_[part].cost;
        return std::isinf(cost) ? std::nullopt : std::optional(cost);
    });
    if (way != Way::none) push({need, way, 0, true});
    return way != Way::none;
}

bool Pursuit::apply(Frame& frame) {
    const OperatorId id = subgoals_.operator_of[index(frame.way)];
    if (id == Subgoals::by_rule || !space_.advance(state_, id)) return false;
    view_.follow(state_.data(), id);
    space_.budget().spend(4 + state_.size() / 16);
    steps_.push_back(id);
    labels_fresh_ = false;
    frame.precaution = false;
    renew_tries(frame);
    return ++visits_[boost::hash_range(state_.begin(), state_.end())] <= max_visits;
}

// Labels the present state, and undoes the choices that the new labels would not make.
bool Pursuit::rethink() {
    if (std::exchange(labels_fresh_, true) || !estimate_.explore(view_, true)) return false;
    std::size_t kept = 1;
    while (kept < frames_.size() &&
           (frames_[kept].precaution || frames_[kept].way == estimate_[frames_[kept].need].way))
        ++kept;
    while (frames_.size() > kept) pop();
    if (!frames_.empty()) ++frames_.back().tries;
    return true;
}

// For a way that has led round in a circle.
bool Pursuit::do_without(Way way) {
    if (estimate_.banned.size() == max_banned) return false;
    estimate_.banned.push_back(way);
    while (frames_.size() > 1) pop();
    visits_.clear();
    labels_fresh_ = false;
    return rethink();
}

// The need with the longest chain behind it comes first, since meeting that would undo the others.
Need Pursuit::most_pressing(const Frame& frame) const {
    return least(needs_of(frame), [&](Need need) {
        const std::tuple rank(~estimate_[need].depth, -estimate_[need].cost, shuffled(index(need)));
        return view_.meets(need) ? std::nullopt : std::optional(rank);
    });
}

// The way to the need, among those that can be taken now, that costs the least in steps and in harm.
Way Pursuit::ready_way(Need need) const {
    space_.budget().spend(subgoals_.met_by[index(need)].size() / 2);
    return least(subgoals_.met_by[index(need)], [&](Way way) -> std::optional<std::pair<double, std::size_t>> {
        const OperatorId id = subgoals_.operator_of[index(way)];
        const auto is_met = [&](Need part) { return view_.meets(part); };
        if (id == Subgoals::by_rule || !std::ranges::all_of(subgoals_.needs[index(way)], is_met)) return {};
        if (std::ranges::contains(estimate_.banned, way)) return {};
        return std::pair(times_for(need, way) + harm_of(id, need), shuffled(index(way)));
    });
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
    const auto weight = [&](std::size_t other) { return wanted_by_[other] == 0 ? 0.0 : 1.0 + relapses_[other]; };
    space_.for_each_removed(view_.state(), space_.task()[id].change, [&](Fact fact) { harm += weight(index(fact)); });
    for (const Shift& shift : subgoals_.shifts[index(id)]) {
        if (shift.need == need || wanted_by_[index(shift.need)] == 0) continue;
        const double margin = view_.margin(shift.need);
        const bool fixed = shift.kind == Shift::Kind::fixed;
        const double after = fixed ? margin + shift.amount : subgoals_.margin_after(shift.need, id, view_.values());
        const double setback = std::min(margin, 0.0) - std::min(after, 0.0);
        if (setback != 0) harm += weight(index(shift.need)) * setback / std::abs(after - margin);
    }
    // Rounded, so that tolerances break no ties.
    return std::round(harm / (1 + relapses_[index(need)]) * 1024) / 1024;
}

// What each taking of the topmost way uses up of one of its needs.
double Pursuit::use_of(Need need) const {
    const Way way = frames_.back().way;
    if (way == Way::none || subgoals_.operator_of[index(way)] == Subgoals::by_rule) return 0;
    const std::span<const Shift> shifts = subgoals_.shifts[index(subgoals_.operator_of[index(way)])];
    const auto use = std::ranges::find(shifts, need, &Shift::need);
    return use == shifts.end() ? 0 : std::max(0.0, -use->amount);
}

std::size_t Pursuit::shuffled(std::size_t id) const {
    std::size_t mixed = attempt_;
    boost::hash_combine(mixed, id);
    return attempt_ == 0 ? id : mixed;
}

}  // namespace hence::guide::numeric
