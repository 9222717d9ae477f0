#include "prover/guide/numeric/metric.hpp"

#include <algorithm>

#include "prover/guide/numeric/intervals.hpp"
#include "prover/guide/numeric/linear.hpp"

namespace hence::guide::numeric {

bool metric_never_falls(const Task& task, Budget& budget) {
    const std::optional<Linear> metric = linear_form(task, *task.metric);
    if (!metric) return false;
    std::optional<Envelope> envelope;
    const auto never_lowers = [&](const Update& update) {
        const Rational weight = metric->weight_of(update.quantity);
        if (weight == 0) return true;
        if (update.kind != Update::Kind::increase) return false;
        if (task[update.amount].op == Op::number) return task[update.amount].number * weight >= 0;
        if (!envelope) envelope = envelope_of(task, budget);
        const std::optional<Interval> range = range_of(task, update.amount, *envelope);
        if (!range) return true;
        const std::optional<Rational>& worst = weight > 0 ? range->low : range->high;
        return worst && *worst * weight >= 0;
    };
    bool steady = true;
    for (const Operator& event : task.operators) {
        budget.spend(2);
        for_each_change(
            event, [&](const Change& change) { steady = steady && std::ranges::all_of(change.updates, never_lowers); });
    }
    return steady;
}

void turn_metric_into_costs(Task& task, Budget& budget) {
    if (!task.metric || task.timed || !metric_never_falls(task, budget)) return;
    const Linear metric = *linear_form(task, *task.metric);
    const auto counts = [&](const Update& update) { return metric.weight_of(update.quantity) != 0; };
    for (const Operator& event : task.operators) {
        for (const ConditionalChange& conditional : event.conditional) {
            if (std::ranges::any_of(conditional.change.updates, counts)) return;
        }
    }
    for (Operator& event : task.operators) {
        budget.spend(4);
        event.cost = Expression::zero;
        for (const Update& update : event.change.updates) {
            if (!counts(update)) continue;
            const Expression rise =
                task.combine(Op::multiply, task.constant(metric.weight_of(update.quantity)), update.amount);
            event.cost = task.combine(Op::add, event.cost, rise);
        }
    }
    task.metric.reset();
}

}  // namespace hence::guide::numeric
