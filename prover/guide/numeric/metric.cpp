#include "prover/guide/numeric/metric.hpp"

#include "prover/guide/numeric/intervals.hpp"
#include "prover/guide/numeric/linear.hpp"

namespace hence::guide::numeric {
namespace {

// What the operator adds to the metric. Null if that is not a plain sum of increments.
std::optional<Expression> rise_of(Task& task, const Operator& event, const Linear& metric) {
    Expression rise = Expression::zero;
    bool plain = true;
    for_each_change(event, [&](const Change& change) {
        for (const auto [kind, quantity, amount] : change.updates) {
            const Rational weight = metric.weight_of(quantity);
            if (weight == 0) continue;
            plain = plain && &change == &event.change && kind == Update::Kind::increase;
            rise = task.combine(Op::add, rise, task.combine(Op::multiply, task.constant(weight), amount));
        }
    });
    return plain ? std::optional(rise) : std::nullopt;
}

}  // namespace

void turn_metric_into_costs(Task& task, Budget& budget) {
    const std::optional<Linear> metric = task.metric && !task.timed ? linear_form(task, *task.metric) : std::nullopt;
    if (!metric) return;
    std::optional<Envelope> envelope;
    std::vector<Expression> costs;
    for (const Operator& event : task.operators) {
        budget.spend(4);
        const std::optional<Expression> rise = rise_of(task, event, *metric);
        if (!rise || task[*rise].number < 0) return;
        if (task[*rise].op != Op::number) {
            if (!envelope) envelope = envelope_of(task, budget);
            const std::optional<Interval> range = range_of(task, *rise, *envelope);
            if (range && !(range->low && *range->low >= 0)) return;
        }
        costs.push_back(*rise);
    }
    for (std::size_t i = 0; i < costs.size(); ++i) task.operators[i].cost = costs[i];
    task.metric.reset();
}

}  // namespace hence::guide::numeric
