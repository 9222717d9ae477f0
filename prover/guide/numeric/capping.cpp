#include "prover/guide/numeric/capping.hpp"

#include <algorithm>

#include "prover/guide/numeric/linear.hpp"

namespace hence::guide::numeric {
namespace {

class Capper {
public:
    Capper(const Task& task, const Envelope& envelope) : task_(task) {
        for (std::size_t i = 0; i < task.quantities.size(); ++i) {
            const std::optional<Interval>& range = envelope.ranges[i];
            Plan plan;
            plan.unbounded = range && !(range->low && range->high);
            plan.direction = !range ? 0 : range->low ? 1 : range->high ? -1 : 0;
            if (const auto& initial = task.quantities[i].initial) plan.extent = std::max(*initial, -*initial);
            plans_.push_back(plan);
        }
    }

    std::optional<Task> run(Budget& budget) && {
        if (std::ranges::none_of(plans_, &Plan::unbounded)) return {};
        budget.spend(8 * task_.operators.size());
        if (!std::ranges::all_of(task_.operators, [&](const Operator& event) { return survey(event); })) return {};
        if (std::ranges::any_of(task_.rules, [&](const DerivedRule& rule) { return reads_unbounded(rule.body); }))
            return {};
        for (Operator& event : task_.operators) relax(event.precondition);
        relax(task_.goal);
        for (Operator& event : task_.operators) saturate(event);
        task_.metric.reset();
        return std::move(task_);
    }

private:
    struct Plan {
        bool unbounded = false;
        int direction = 0;  // in which it is unbounded, or 0 if it is not to be tracked at all
        bool retreats = false;
        Rational extent;  // the largest magnitude that it is set to or compared with
    };

    Plan& plan_of(Quantity quantity) { return plans_[index(quantity)]; }

    template <class Part>
    bool reads_unbounded(const Part& part) {
        bool found = false;
        for_each_quantity(task_, part, [&](Quantity quantity) { found = found || plan_of(quantity).unbounded; });
        return found;
    }

    bool reads_unbounded(const Condition& condition) {
        return std::ranges::any_of(condition.comparisons,
                                   [&](const Comparison& part) { return reads_unbounded(part); });
    }

    bool survey(const Operator& event) {
        bool fits =
            std::ranges::none_of(event.conditional, [&](const auto& part) { return reads_unbounded(part.condition); });
        for_each_change(event, [&](const Change& change) {
            for (const Update& update : change.updates) {
                Plan& plan = plan_of(update.quantity);
                const ExpressionNode& amount = task_[update.amount];
                fits = fits && (plan.unbounded || !reads_unbounded(update.amount));
                if (amount.op != Op::number || &change != &event.change) plan.direction = 0;
                plan.retreats |= update.kind == Update::Kind::increase && amount.number * plan.direction < 0;
                plan.extent = std::max({plan.extent, amount.number, -amount.number});
            }
        });
        return fits;
    }

    // Whether the comparison is true at the cap if it is true of any value that the cap stands for.
    bool survives(const Comparison& comparison) {
        if (!reads_unbounded(comparison)) return true;
        const std::optional<Linear> margin = margin_of(task_, comparison);
        if (!margin || margin->parts.size() != 1) return false;
        const auto& [quantity, weight] = margin->parts.front();
        Plan& plan = plan_of(quantity);
        const bool wants_more = comparison.relation != Op::equal && weight * plan.direction > 0;
        if (!plan.unbounded || plan.direction == 0 || (plan.retreats && !wants_more)) return false;
        plan.extent = std::max({plan.extent, margin->constant / weight, -margin->constant / weight});
        return true;
    }

    void relax(Condition& condition) {
        SmallVector<Comparison> kept;
        for (const Comparison& comparison : condition.comparisons) {
            if (survives(comparison)) kept.push_back(comparison);
        }
        condition.comparisons = task_.keep(kept);
    }

    void saturate(Operator& event) {
        SmallVector<ConditionalChange> conditional(event.conditional.begin(), event.conditional.end());
        for (ConditionalChange& part : conditional) {
            SmallVector<Update> kept;
            for (const Update& update : part.change.updates) {
                if (!plan_of(update.quantity).unbounded) kept.push_back(update);
            }
            part.change.updates = task_.keep(kept);
        }
        SmallVector<Update> updates;
        for (const Update& update : event.change.updates) {
            const Plan& plan = plan_of(update.quantity);
            if (plan.unbounded && plan.direction == 0) continue;
            if (!plan.unbounded || update.kind == Update::Kind::assign) {
                updates.push_back(update);
                continue;
            }
            const Expression value = task_.value_of(update.quantity);
            const Expression cap = task_.constant((2 * plan.extent + 1) * plan.direction);
            if (task_[update.amount].number * plan.direction > 0) {
                const Expression sum = task_.combine(Op::add, value, update.amount);
                updates.push_back({Update::Kind::assign, update.quantity,
                                   task_.combine(plan.direction > 0 ? Op::minimum : Op::maximum, sum, cap)});
            } else {
                const Comparison short_of_cap =
                    plan.direction > 0 ? Comparison{Op::less, value, cap} : Comparison{Op::less, cap, value};
                conditional.push_back({{.comparisons = task_.keep({short_of_cap})}, {.updates = task_.keep({update})}});
            }
        }
        event.change.updates = task_.keep(updates);
        event.conditional = task_.keep(conditional);
        event.cost = Expression::one;
    }

    Task task_;
    std::vector<Plan> plans_;
};

}  // namespace

std::optional<Task> capped(const Task& task, const Envelope& envelope, Budget& budget) {
    return Capper(task, envelope).run(budget);
}

}  // namespace hence::guide::numeric
