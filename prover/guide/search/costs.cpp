#include "prover/guide/search/costs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hence::guide {
namespace {

constexpr std::int64_t max_scale = 1'000'000'000;
constexpr Cost max_step_cost = Cost{1} << 48;
// For costs that are not known beforehand: it has the factors of short decimals and of small fractions.
constexpr std::int64_t generous_scale = 6'300'000;

}  // namespace

Costs::Costs(StateSpace& space) : space_(space), varies_(space.task().metric.has_value()) {
    const Task& task = space.task();
    space.budget().spend(task.operators.size() / 4 + task.expression_count());
    std::vector<Expression> constants;
    std::vector<Cost> units(task.expression_count(), -1);
    for (const Operator& event : task.operators) {
        if (std::exchange(units[index(event.cost)], 0) == 0) continue;
        varies_ |= task[event.cost].op != Op::number;
        if (task[event.cost].op == Op::number && !task.metric) constants.push_back(event.cost);
    }
    if (varies_) scale_ = generous_scale;
    for (const Expression cost : constants) {
        const std::int64_t denominator = task[cost].number.denominator().to_integer().value_or(max_scale);
        scale_ = std::min(std::lcm(scale_, std::min(denominator, max_scale)), max_scale);
    }
    for (const Expression cost : constants) units[index(cost)] = in_units(task[cost].number);
    least_.reserve(task.operators.size());
    for (const Operator& event : task.operators) least_.push_back(units[index(event.cost)]);
}

Cost Costs::in_units(const std::optional<Rational>& amount) {
    const auto whole = amount ? (*amount * scale_).to_integer() : std::nullopt;
    if (whole && *whole >= 0 && *whole <= max_step_cost) return *whole;
    exact_ = false;
    return amount ? std::min(from_estimate(amount->to_double()), max_step_cost) : 0;
}

Cost Costs::from_estimate(double amount) const {
    if (std::isinf(amount) && amount > 0) return infinite_cost;
    return amount > 0 ? static_cast<Cost>(std::min(amount * static_cast<double>(scale_), 0x1p56)) : 0;
}

Cost Costs::measure(OperatorId id, State before, State after) {
    const Task& task = space_.task();
    space_.budget().spend(4);
    if (!task.metric) return in_units(space_.value(before, task[id].cost));
    const auto from = space_.value(before, *task.metric);
    const auto to = space_.value(after, *task.metric);
    return in_units(from && to ? std::optional(*to - *from) : std::nullopt);
}

Cost Costs::of(const Path& path, State start) {
    StateBuffer before = space_.copy(start);
    StateBuffer after = before;
    Cost total = 0;
    for (const OperatorId id : path) {
        if (varies_) space_.apply(space_.task()[id], before.data(), after.data());
        total = std::min(total + of(id, before.data(), after.data()), infinite_cost - 1);
        before.swap(after);
    }
    return total;
}

}  // namespace hence::guide
