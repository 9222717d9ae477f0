#include "prover/guide/numeric/intervals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "logic/print.hpp"
#include "prover/guide/lists.hpp"
#include "prover/guide/numeric/linear.hpp"

namespace hence::guide::numeric {
namespace {

using End = std::optional<Rational>;

// A bound that keeps moving is given up, so that the analysis ends.
constexpr std::uint8_t moves_before_widening = 12;

// So is one that has grown long, as a few squarings would take it past the limit on numbers.
bool is_unwieldy(const End& end) { return end && !(end->floor().to_integer() && end->denominator().to_integer()); }

End sum_of(const End& a, const End& b) { return a && b ? End(*a + *b) : End(); }
End lesser(const End& a, const End& b) { return a && b ? std::min(a, b) : End(); }
End greater(const End& a, const End& b) { return a && b ? std::max(a, b) : End(); }

Interval operator+(const Interval& a, const Interval& b) { return {sum_of(a.low, b.low), sum_of(a.high, b.high)}; }
Interval hull(const Interval& a, const Interval& b) { return {lesser(a.low, b.low), greater(a.high, b.high)}; }

Interval scaled(const Interval& range, const Rational& factor) {
    if (factor == 0) return {0, 0};
    const auto scale = [&](const End& end) { return end ? End(*end * factor) : End(); };
    return factor > 0 ? Interval{scale(range.low), scale(range.high)} : Interval{scale(range.high), scale(range.low)};
}

Interval product(const Interval& a, const Interval& b) {
    if (b.low && b.high) return hull(scaled(a, *b.low), scaled(a, *b.high));
    if (a.low && a.high) return product(b, a);
    return a.low && b.low && *a.low >= 0 && *b.low >= 0 ? Interval{*a.low * *b.low, {}} : Interval{};
}

Interval combined(Op op, const Interval& a, const Interval& b) {
    switch (op) {
        case Op::add: return a + b;
        case Op::subtract: return a + scaled(b, -1);
        case Op::multiply: return product(a, b);
        case Op::divide: return b.low && *b.low > 0 ? product(a, {b.high ? 1 / *b.high : 0, 1 / *b.low}) : Interval{};
        case Op::minimum:
            return {lesser(a.low, b.low), a.high && b.high ? lesser(a.high, b.high) : a.high ? a.high : b.high};
        default: return scaled(combined(Op::minimum, scaled(a, -1), scaled(b, -1)), -1);
    }
}

class IntervalAnalysis {
public:
    IntervalAnalysis(const Task& task, Budget& budget)
        : task_(task), budget_(budget), reached_(task.facts.size()), moves_(task.quantities.size()) {
        for (const QuantityInfo& quantity : task.quantities) {
            envelope_.ranges.push_back(quantity.initial ? std::optional(Interval{quantity.initial, quantity.initial})
                                                        : std::nullopt);
        }
        for (const Operator& event : task.operators) {
            add_unit({{event.precondition, {}}, event.change});
            for (const auto& [condition, change] : event.conditional)
                add_unit({{event.precondition, condition}, change});
        }
        for (const DerivedRule& rule : task.rules) add_unit({{rule.body, {}}, {}, rule.head});
        watchers_ = {task.facts.size() + task.quantities.size(), [&](const auto& put) {
                         for (std::uint32_t id = 0; id < units_.size(); ++id) {
                             for_each_input(units_[id], [&](std::size_t input) { put(input, id); });
                         }
                     }};
    }

    Envelope run() && {
        for (const Fact fact : task_.initial) reach(fact);
        for (std::size_t next = 0; next < agenda_.size();) {
            Unit& unit = units_[agenda_[next++]];
            unit.waiting = false;
            budget_.spend(4);
            fire(unit);
        }
        for (const Fact fact : task_.goal.required) {
            if (!reached_[index(fact)]) envelope_.obstacle = unreachable(describe(task_[fact]));
        }
        for (const Comparison& comparison : task_.goal.comparisons) {
            if (!may_hold(comparison)) envelope_.obstacle = explain(comparison);
        }
        return std::move(envelope_);
    }

private:
    // An operator's plain change, one of its conditional ones, or a rule.
    struct Unit {
        std::array<Condition, 2> conditions;
        Change change;
        std::optional<Fact> head;
        std::size_t missing = 0;
        bool waiting = false;
    };

    void add_unit(Unit unit) {
        unit.missing = unit.conditions[0].required.size() + unit.conditions[1].required.size();
        units_.push_back(unit);
        wake(static_cast<std::uint32_t>(units_.size() - 1));
    }

    // Facts, and then quantities.
    template <class Visit>
    void for_each_input(const Unit& unit, const Visit& visit) const {
        const auto visit_quantity = [&](Quantity quantity) { visit(task_.facts.size() + index(quantity)); };
        for (const Condition& condition : unit.conditions) {
            for (const Fact fact : condition.required) visit(index(fact));
            for (const Comparison& comparison : condition.comparisons)
                for_each_quantity(task_, comparison, visit_quantity);
        }
        for (const Update& update : unit.change.updates) {
            visit_quantity(update.quantity);
            for_each_quantity(task_, update.amount, visit_quantity);
        }
    }

    void wake(std::uint32_t id) {
        if (units_[id].missing == 0 && !std::exchange(units_[id].waiting, true)) agenda_.push_back(id);
    }

    void reach(Fact fact) {
        if (std::exchange(reached_[index(fact)], 1) != 0) return;
        for (const std::uint32_t id : watchers_[index(fact)]) {
            --units_[id].missing;
            wake(id);
        }
    }

    bool may_hold(const Comparison& comparison) const {
        const auto left = range_of(task_, comparison.left, envelope_);
        const auto right = range_of(task_, comparison.right, envelope_);
        if (!left || !right) return false;
        const auto [low, high] = combined(Op::subtract, *right, *left);
        if (high && (comparison.relation == Op::less ? *high <= 0 : *high < 0)) return false;
        return comparison.relation != Op::equal || !low || *low <= 0;
    }

    void fire(const Unit& unit) {
        for (const Condition& condition : unit.conditions) {
            if (!std::ranges::all_of(condition.comparisons, [&](const Comparison& c) { return may_hold(c); })) return;
        }
        if (unit.head) reach(*unit.head);
        for (const Fact fact : unit.change.adds) reach(fact);
        for (const Update& update : unit.change.updates) {
            const std::optional<Interval> amount = range_of(task_, update.amount, envelope_);
            const std::optional<Interval>& before = envelope_.ranges[index(update.quantity)];
            if (amount && update.kind == Update::Kind::assign) {
                extend(update.quantity, before ? hull(*before, *amount) : *amount);
            } else if (amount && before) {
                // An increment may be repeated for as long as its conditions allow.
                const Interval limit = allowed(unit, update.quantity) + *amount;
                extend(update.quantity,
                       {amount->low && *amount->low >= 0 ? before->low : lesser(before->low, limit.low),
                        amount->high && *amount->high <= 0 ? before->high : greater(before->high, limit.high)});
            }
        }
    }

    // The values of the quantity that the unit's comparisons leave open.
    Interval allowed(const Unit& unit, Quantity quantity) const {
        Interval result;
        for (const Condition& condition : unit.conditions) {
            for (const Comparison& comparison : condition.comparisons) {
                const std::optional<Linear> margin = margin_of(task_, comparison);
                const Rational weight = margin ? margin->weight_of(quantity) : Rational();
                if (!margin || weight == 0) continue;
                Interval rest{margin->constant, margin->constant};
                for (const auto& [other, factor] : margin->parts) {
                    if (other != quantity)
                        rest = rest + scaled(envelope_.ranges[index(other)].value_or(Interval()), factor);
                }
                if (comparison.relation != Op::equal) rest.low.reset();
                const auto [low, high] = scaled(rest, -1 / weight);
                if (low) result.low = result.low ? std::max(result.low, low) : low;
                if (high) result.high = result.high ? std::min(result.high, high) : high;
            }
        }
        return result;
    }

    void extend(Quantity quantity, Interval range) {
        std::optional<Interval>& known = envelope_.ranges[index(quantity)];
        if (known == range) return;
        if (known) {
            const bool restless = ++moves_[index(quantity)] > moves_before_widening;
            if (range.low != known->low && (restless || is_unwieldy(range.low))) range.low.reset();
            if (range.high != known->high && (restless || is_unwieldy(range.high))) range.high.reset();
        }
        known = std::move(range);
        for (const std::uint32_t id : watchers_[task_.facts.size() + index(quantity)]) wake(id);
    }

    std::string explain(const Comparison& comparison) const {
        std::string bounds;
        for_each_quantity(task_, comparison, [&](Quantity quantity) {
            const Term fluent = task_.quantities[index(quantity)].fluent;
            const std::optional<Interval>& range = envelope_.ranges[index(quantity)];
            if (!fluent || range == Interval()) return;
            bounds += fmt::format("{}{} ", bounds.empty() ? ": " : ", and ", print(fluent));
            if (!range) {
                bounds += "never has a value";
            } else if (range->low && range->high) {
                bounds += fmt::format("stays between {} and {}", range->low->to_string(), range->high->to_string());
            } else {
                bounds += range->low ? "is never under " + range->low->to_string()
                                     : "is never over " + range->high->to_string();
            }
        });
        return "the goal's numbers are out of reach" + bounds;
    }

    const Task& task_;
    Budget& budget_;
    Envelope envelope_;
    std::vector<Unit> units_;
    Lists<std::uint32_t> watchers_;
    std::vector<std::uint32_t> agenda_;
    std::vector<std::uint8_t> reached_, moves_;
};

}  // namespace

Envelope envelope_of(const Task& task, Budget& budget) { return IntervalAnalysis(task, budget).run(); }

std::optional<Interval> range_of(const Task& task, Expression expression, const Envelope& envelope) {
    const ExpressionNode& node = task[expression];
    if (node.op == Op::number) return Interval{node.number, node.number};
    if (node.op == Op::value) return envelope.ranges[index(node.quantity)];
    if (!is_arithmetic(node.op)) return Interval();
    const std::optional<Interval> left = range_of(task, node.left, envelope);
    const std::optional<Interval> right = range_of(task, node.right, envelope);
    return left && right ? std::optional(combined(node.op, *left, *right)) : std::nullopt;
}

}  // namespace hence::guide::numeric
