#include "prover/guide/temporal/occasion.hpp"

#include <algorithm>
#include <ranges>

namespace hence::guide::temporal {
namespace {

// A value that is already past the bound stays where it is.
Rational drifted(const Rational& value, const QuantityRate& rate, const Rational& elapsed) {
    Rational moved = value + rate.slope * elapsed;
    if (!rate.bound) return moved;
    return rate.slope > 0 ? std::max(value, std::min(moved, *rate.bound))
                          : std::min(value, std::max(moved, *rate.bound));
}

// Where the line through two points is zero.
std::optional<Rational> root(const Rational& from, const std::optional<Rational>& first, const Rational& to,
                             const std::optional<Rational>& second) {
    if (!first || !second || *first == *second) return std::nullopt;
    return from + (to - from) * *first / (*first - *second);
}

}  // namespace

Occasion::Occasion(Repertoire& repertoire, const Rational& instant)
    : analysis_(repertoire.analysis),
      space_(repertoire.space),
      instant_(instant),
      adjusted_(space_.width()),
      halfway_(space_.width()),
      outcome_(space_.width()) {}

void Occasion::begin(State state, const Operator& event, const Footprint& footprint) {
    state_ = state;
    event_ = &event;
    footprint_ = &footprint;
    starting_.reset();
}

void Occasion::begin_start(State state, std::uint32_t durative, std::size_t variant) {
    begin(state, analysis_.task.duratives[durative].start, analysis_.halves[durative].start);
    starting_ = durative;
    variant_ = variant;
}

bool Occasion::possible_at(const Rational& clock) {
    return look_at(clock) && space_.holds(seen_, event_->precondition);
}

bool Occasion::look_at(const Rational& clock) {
    seen_ = state_;
    if (!footprint_->minds_clock() && !footprint_->uses_duration) return !starting_ || choose_length();
    analysis_.budget.spend(8);
    std::copy_n(state_, adjusted_.size(), adjusted_.data());
    seen_ = adjusted_.data();
    space_.assign(adjusted_.data(), analysis_.task.time, clock);
    for (const auto& [rate, since] : readings) {
        if (const std::optional<Rational> value = space_.value(state_, rate->quantity)) {
            space_.assign(adjusted_.data(), rate->quantity, drifted(*value, *rate, clock - since));
        }
    }
    if (starting_ && !choose_length()) return false;
    space_.assign(adjusted_.data(), analysis_.task.length, length.least);
    return true;
}

bool Occasion::choose_length() {
    const Durative& action = analysis_.task.duratives[*starting_];
    const Halves& halves = analysis_.halves[*starting_];
    length = {};
    for (const Expression bound : action.at_least) {
        const std::optional<Rational> least = space_.value(seen_, bound);
        if (!least) return false;
        length.least = std::max(length.least, *least);
    }
    for (const Expression bound : action.at_most) {
        const std::optional<Rational> most = space_.value(seen_, bound);
        if (!most) return false;
        length.most = std::min(length.most.value_or(*most), *most);
    }
    if (length.most && *length.most < length.least) return false;
    if (length.least == 0) {
        length.least = instant_;
        if (length.most && *length.most < instant_) {
            was_too_brief = was_too_brief || footprint_->minds_clock() || footprint_->uses_duration ||
                            space_.holds(seen_, action.start.precondition);
            return false;
        }
    }
    if (variant_count(halves) == 1) return true;
    const std::optional<Rational> chosen = variant_ == 0   ? length.least
                                           : variant_ == 1 ? length.most
                                                           : length_to_meet(halves.targets[variant_ - 2]);
    if (!chosen || *chosen < length.least || *chosen > length.most.value_or(*chosen)) return false;
    length = {*chosen, chosen};
    return true;
}

std::optional<Rational> Occasion::length_to_meet(const Comparison& target) {
    const Durative& action = analysis_.task.duratives[*starting_];
    const auto margin_after = [&](const Rational& tried) -> std::optional<Rational> {
        std::copy_n(seen_, outcome_.size(), outcome_.data());
        space_.assign(outcome_.data(), analysis_.task.length, tried);
        if (!space_.apply(action.start, outcome_.data(), halfway_.data())) return std::nullopt;
        if (!space_.apply(action.finish, halfway_.data(), outcome_.data())) return std::nullopt;
        return margin(outcome_.data(), target);
    };
    const std::optional<Rational> short_by = margin_after(length.least);
    std::optional<Rational> enough = root(length.least, short_by, length.least + 1, margin_after(length.least + 1));
    if (!enough || target.relation != Op::less) return enough;
    return *enough + (*short_by > 0 ? -instant_ : instant_);
}

std::optional<Rational> Occasion::margin(State state, const Comparison& comparison) const {
    const std::optional<Rational> left = space_.value(state, comparison.left);
    const std::optional<Rational> right = space_.value(state, comparison.right);
    return left && right ? std::optional(*right - *left) : std::nullopt;
}

void Occasion::add_crossings(const Rational& from, const Rational& to, std::vector<Rational>& chances) {
    for (const Comparison& comparison : footprint_->drifting) {
        look_at(from);
        const std::optional<Rational> first = margin(seen_, comparison);
        look_at(to);
        const std::optional<Rational> crossing = root(from, first, to, margin(seen_, comparison));
        if (crossing && *crossing >= from) chances.insert(chances.end(), {*crossing, *crossing + instant_});
    }
}

// Between the times at which quantities meet their bounds, a linear comparison's margin is a straight line.
std::optional<Rational> Occasion::first_chance(const Rational& earliest) {
    if (possible_at(earliest)) return earliest;
    std::vector<Rational> bends{earliest};
    for (const auto& [rate, since] : readings) {
        const std::optional<Rational> value = space_.value(state_, rate->quantity);
        if (!value || !rate->bound || rate->slope == 0) continue;
        bends.push_back(std::max(earliest, since + (*rate->bound - *value) / rate->slope));
    }
    std::ranges::sort(bends);
    std::vector<Rational> chances(bends.begin() + 1, bends.end());
    bends.push_back(bends.back() + 1);
    for (const auto& [from, to] : bends | std::views::pairwise) add_crossings(from, to, chances);
    std::ranges::sort(chances);
    for (const Rational& chance : chances) {
        if (possible_at(chance)) return chance;
    }
    return std::nullopt;
}

std::optional<Rational> Occasion::last_chance(const Rational& clock) {
    std::optional<Rational> last;
    for (const Comparison& comparison : footprint_->drifting) {
        const std::optional<Rational> now = margin(seen_, comparison);
        std::copy_n(seen_, outcome_.size(), outcome_.data());
        space_.assign(outcome_.data(), analysis_.task.time, clock + 1);
        const std::optional<Rational> later = margin(outcome_.data(), comparison);
        std::optional<Rational> closes = root(clock, now, clock + 1, later);
        if (!closes || (later > now && comparison.relation != Op::equal)) continue;
        if (comparison.relation == Op::less) closes = std::max(clock, *closes - instant_);
        last = std::min(last.value_or(*closes), *closes);
    }
    return last;
}

}  // namespace hence::guide::temporal
