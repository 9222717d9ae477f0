#include "prover/guide/numeric/spending.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"
#include "prover/guide/numeric/linear.hpp"
#include "prover/guide/search/estimators.hpp"

namespace hence::guide::numeric {
namespace {

// How far the quantity can move in the direction given, and still meet the goal.
std::optional<Rational> allowance(const Task& task, Quantity quantity, const Interval& range, int direction) {
    const Rational& initial = *task.quantities[index(quantity)].initial;
    std::optional<Rational> least;
    const auto limit = [&](const Rational& end) {
        const Rational distance = (end - initial) * direction;
        if (!least || distance < *least) least = distance;
    };
    if (const std::optional<Rational>& end = direction > 0 ? range.high : range.low) limit(*end);
    for (const Comparison& comparison : task.goal.comparisons) {
        const std::optional<Linear> margin = margin_of(task, comparison);
        if (!margin || margin->parts.size() != 1 || margin->parts[0].quantity != quantity) continue;
        const Rational& weight = margin->parts[0].weight;
        if (comparison.relation == Op::equal || weight * direction < 0) limit(-margin->constant / weight);
    }
    return least;
}

// A bound on the cost of every plan. The costs must be whole numbers.
Cost least_cost(const Task& task, Budget& budget) {
    StateSpace space(task, budget);
    const Costs costs(space);
    if (!costs.exact()) return 0;
    Heuristics heuristics(space, task.goal);
    Statistics statistics;
    const Problem problem = heuristics.pose(task.initial, task.goal, statistics);
    return landmark_cut(problem, costs)->estimate(SearchTree(space, problem.start.data(), 0), Node::root);
}

}  // namespace

std::string overspending(const Task& task, Quantity quantity, const Envelope& envelope, Budget& budget) {
    const QuantityInfo& info = task.quantities[index(quantity)];
    if (!info.initial || !info.fluent) return {};
    budget.spend(2 * task.operators.size());
    std::vector<Rational> spent(task.operators.size());
    Rational scale = 1;
    int direction = 0;
    for (std::size_t i = 0; i < spent.size(); ++i) {
        for (const Update& update : task.operators[i].change.updates) {
            if (update.quantity != quantity || task[update.amount].number == 0) continue;
            direction = task[update.amount].number > 0 ? 1 : -1;
            spent[i] = task[update.amount].number * direction;
            scale = scale * (spent[i] * scale).denominator();
        }
    }
    const auto available = allowance(task, quantity, *envelope.ranges[index(quantity)], direction);
    if (direction == 0 || !available) return {};

    Task priced = task;
    priced.metric.reset();
    for (std::size_t i = 0; i < spent.size(); ++i) priced.operators[i].cost = priced.constant(spent[i] * scale);
    const Cost least = least_cost(priced, budget);
    if (least >= infinite_cost || least / scale <= *available) return {};
    return fmt::format("any plan would {} {} by at least {}, and there is room for only {}",
                       direction > 0 ? "raise" : "lower", print(info.fluent), (least / scale).to_string(),
                       available->to_string());
}

std::vector<Quantity> one_way_quantities(const Task& task) {
    constexpr std::uint8_t rises = 1, falls = 2;
    std::vector<std::uint8_t> moves(task.quantities.size());
    for (const Operator& event : task.operators) {
        for_each_change(event, [&](const Change& change) {
            for (const auto [kind, quantity, amount] : change.updates) {
                const bool constant = kind == Update::Kind::increase && task[amount].op == Op::number;
                if (!constant || task[amount].number > 0) moves[index(quantity)] |= rises;
                if (!constant || task[amount].number < 0) moves[index(quantity)] |= falls;
            }
        });
    }
    std::vector<Quantity> found;
    for (std::size_t i = 0; i < moves.size(); ++i) {
        if (moves[i] != (rises | falls)) found.push_back(static_cast<Quantity>(i));
    }
    return found;
}

}  // namespace hence::guide::numeric
