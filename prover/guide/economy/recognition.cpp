#include "prover/guide/economy/recognition.hpp"

#include <algorithm>

#include "prover/guide/numeric/linear.hpp"

namespace hence::guide::economy {
namespace {

using numeric::Linear;
using temporal::ClockedTask;
using temporal::refined;

struct Bound {
    Rational least;
    bool strict;
};

// What one recipe has to do with one resource, before the amounts are made whole.
struct Dealing {
    std::vector<Bound> needs, keeps;
    Rational take, give;
};

struct Draft {
    Rational duration;
    const Change* start;  // null if it is under way
    const Change* finish;
    std::vector<Dealing> dealings;  // by resource, up to the last that is needed
};

std::optional<Amount> whole(const Rational& number) {
    const std::optional<Amount> amount = number.to_integer();
    return amount && std::abs(*amount) < max_amount / 4 ? amount : std::nullopt;
}

bool same_parts(const Linear& a, const Linear& b) {
    return std::ranges::equal(a.parts, b.parts,
                              [](auto& x, auto& y) { return x.quantity == y.quantity && x.weight == y.weight; });
}

class Recogniser {
public:
    Recogniser(const ClockedTask& task, Budget& budget) : task_(task), budget_(budget) {}

    std::optional<Recognised> run() {
        if (!task_.concurrent || !task_.operators.empty() || !task_.rates.empty()) return std::nullopt;
        const auto read = [&](const auto& part) { return this->read(part); };
        if (!std::ranges::all_of(task_.duratives, read) || !std::ranges::all_of(task_.events, read))
            return std::nullopt;
        Draft& goal = drafts_.emplace_back();
        if (!read_bounds(task_.goal, goal, &Dealing::needs) || !add_recipes()) return std::nullopt;
        for (std::size_t resource = 0; resource < sums_.size(); ++resource) {
            if (!add_resource(resource)) return std::nullopt;
        }
        found_.economy.goal = std::move(found_.economy.recipes.back());
        found_.economy.recipes.pop_back();
        return std::move(found_);
    }

private:
    bool read(const Durative& action) {
        const Rational* duration = temporal::fixed_duration(task_, action);
        if (!duration || !action.finish.precondition.empty()) return false;
        if (!action.start.conditional.empty() || !action.finish.conditional.empty()) return false;
        Draft& draft = drafts_.emplace_back(Draft{*duration, &action.start.change, &action.finish.change});
        return read_bounds(action.start.precondition, draft, &Dealing::needs) &&
               read_bounds(action.throughout, draft, &Dealing::keeps) && !found_.deadline;
    }

    bool read(const TimedEvent& event) {
        if (event.period > 0 || task_.separation > 0) return false;
        return std::ranges::all_of(event.changes, [&](const ConditionalChange& effect) {
            drafts_.push_back({event.time - task_.now, nullptr, &effect.change});
            return effect.condition.empty();
        });
    }

    bool read_bounds(const Condition& condition, Draft& draft, std::vector<Bound> Dealing::* kind) {
        if (!condition.required.empty() || !condition.forbidden.empty()) return false;
        for (const Comparison& comparison : condition.comparisons) {
            budget_.spend(8 + sums_.size());
            const std::optional<Linear> margin = numeric::margin_of(task_, comparison);
            if (!margin || margin->parts.empty() || comparison.relation == Op::equal) return false;
            Linear sum;
            sum.add(*margin, 1 / std::max(margin->parts[0].weight, -margin->parts[0].weight));
            const Bound bound{-sum.constant, comparison.relation == Op::less};
            if (sum.parts.size() == 1 && sum.weight_of(task_.time) < 0) {
                // Every finish is on a tick, so the tiniest step back does for a strict deadline.
                const Rational latest = -bound.least - (bound.strict ? Rational(1, max_amount) : 0);
                found_.deadline = std::min(found_.deadline.value_or(latest), latest);
                continue;
            }
            const auto known = std::ranges::find_if(sums_, [&](const Linear& other) { return same_parts(sum, other); });
            const auto resource = static_cast<std::size_t>(known - sums_.begin());
            if (resource == sums_.size()) sums_.push_back(std::move(sum));
            if (resource >= max_resources) return false;
            draft.dealings.resize(std::max(draft.dealings.size(), resource + 1));
            (draft.dealings[resource].*kind).push_back(bound);
        }
        return true;
    }

    bool add_recipes() {
        Rational scale = 1;
        for (const Draft& draft : drafts_) scale = refined(scale, draft.duration);
        found_.tick = 1 / scale;
        for (Draft& draft : drafts_) {
            draft.dealings.resize(sums_.size());
            const std::optional<Amount> ticks = whole(draft.duration * scale);
            if (!ticks || (draft.start && *ticks <= 0)) return false;
            found_.economy.recipes.push_back({*ticks, {}, draft.start == nullptr});
        }
        return true;
    }

    // By how much the change raises the sum, if that is a constant.
    std::optional<Rational> rise(const Linear& sum, const Change* change, const Rational& duration) const {
        Rational total;
        for (const Update& update : change ? change->updates : Slice<Update>()) {
            const Rational weight = sum.weight_of(update.quantity);
            if (weight == 0) continue;
            const std::optional<Linear> amount = numeric::linear_form(task_, update.amount);
            if (update.kind != Update::Kind::increase || !amount) return std::nullopt;
            const Rational per_time = amount->weight_of(task_.length);
            if (amount->parts.size() > (per_time == 0 ? 0U : 1U)) return std::nullopt;
            total += weight * (amount->constant + per_time * duration);
        }
        return total;
    }

    bool add_resource(std::size_t resource) {
        const Linear& sum = sums_[resource];
        Rational stock;
        Term name;
        for (const auto& [part, weight] : sum.parts) {
            const QuantityInfo& quantity = task_.quantities[index(part)];
            if (!quantity.initial || !quantity.fluent) return false;
            stock += weight * *quantity.initial;
            if (!name || weight > 0) name = quantity.fluent;
        }
        found_.names.push_back(name);
        Rational scale = stock.denominator();
        for (Draft& draft : drafts_) {
            budget_.spend(4);
            const std::optional<Rational> first = rise(sum, draft.start, draft.duration);
            const std::optional<Rational> second = rise(sum, draft.finish, draft.duration);
            if (!first || !second || *first > 0 || *second < 0) return false;
            scale = refined(scale, draft.dealings[resource].take = -*first);
            scale = refined(scale, draft.dealings[resource].give = *second);
        }
        return add_uses(resource, stock, scale);
    }

    // Counts the resource in whole units, from a zero that it can never fall below.
    bool add_uses(std::size_t resource, const Rational& stock, const Rational& scale) {
        // An action that takes without asking may run up any debt.
        const Rational bottom = -(max_amount / 8);
        const auto level = [&](const std::vector<Bound>& bounds) {
            Rational highest = bottom;
            for (const auto& [least, strict] : bounds) {
                highest = std::max(highest, strict ? (least * scale).floor() + 1 : -(-least * scale).floor());
            }
            return highest;
        };
        Rational zero = std::min<Rational>(stock * scale, 0);
        for (const Draft& draft : drafts_) {
            const Dealing& dealing = draft.dealings[resource];
            if (dealing.take == 0) continue;
            zero = std::min(zero, std::max(level(dealing.needs) - dealing.take * scale, level(dealing.keeps)));
        }
        const std::optional<Amount> initial = whole(stock * scale - zero);
        if (!initial) return false;
        found_.economy.stock.push_back(*initial);
        for (std::size_t i = 0; i < drafts_.size(); ++i) {
            const Dealing& dealing = drafts_[i].dealings[resource];
            if (dealing.needs.empty() && dealing.keeps.empty() && dealing.take == 0 && dealing.give == 0) continue;
            const auto need = whole(std::max(level(dealing.needs), zero) - zero);
            const auto keep = whole(dealing.keeps.empty() ? 0 : std::max(level(dealing.keeps), zero) - zero);
            const auto take = whole(dealing.take * scale), give = whole(dealing.give * scale);
            if (!need || !keep || !take || !give) return false;
            const Amount needed = dealing.needs.empty() ? 0 : *need;
            found_.economy.recipes[i].uses.push_back(
                {static_cast<ResourceId>(resource), std::max(needed, *keep + *take), *take, *keep, *give});
        }
        return true;
    }

    const ClockedTask& task_;
    Budget& budget_;
    std::vector<Linear> sums_;   // by resource
    std::vector<Draft> drafts_;  // by recipe, and last the goal
    Recognised found_;
};

}  // namespace

std::optional<Recognised> recognise(const ClockedTask& task, Budget& budget) { return Recogniser(task, budget).run(); }

}  // namespace hence::guide::economy
