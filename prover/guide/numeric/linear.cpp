#include "prover/guide/numeric/linear.hpp"

#include <algorithm>

namespace hence::guide::numeric {
namespace {

std::optional<Linear> linear_combination(const Task& task, Op op, Expression first, Expression second) {
    std::optional<Linear> left = linear_form(task, first);
    std::optional<Linear> right = linear_form(task, second);
    if (!left || !right) return {};
    if (op == Op::add || op == Op::subtract) {
        left->add(*right, op == Op::add ? 1 : -1);
        return left;
    }
    if (op == Op::multiply && left->parts.empty()) std::swap(left, right);
    if (!right->parts.empty() || (op != Op::multiply && (op != Op::divide || right->constant == 0))) return {};
    Linear scaled;
    scaled.add(*left, op == Op::multiply ? right->constant : 1 / right->constant);
    return scaled;
}

}  // namespace

void Linear::add(const Linear& other, const Rational& factor) {
    constant += other.constant * factor;
    for (const auto& [quantity, weight] : other.parts) {
        auto place = std::partition_point(parts.begin(), parts.end(),
                                          [sought = quantity](const Part& part) { return part.quantity < sought; });
        if (place == parts.end() || place->quantity != quantity) place = parts.insert(place, {quantity, 0});
        place->weight += weight * factor;
        if (place->weight == 0) parts.erase(place);
    }
}

Rational Linear::weight_of(Quantity quantity) const {
    const auto part = std::ranges::find_if(parts, [&](const Part& p) { return p.quantity == quantity; });
    return part == parts.end() ? Rational() : part->weight;
}

std::optional<Linear> linear_form(const Task& task, Expression expression) {
    const ExpressionNode& node = task[expression];
    if (node.op == Op::number) return Linear{{}, node.number};
    if (node.op == Op::value) return Linear{{{node.quantity, 1}}, 0};
    if (!is_arithmetic(node.op)) return {};
    return linear_combination(task, node.op, node.left, node.right);
}

std::optional<Linear> margin_of(const Task& task, const Comparison& comparison) {
    return linear_combination(task, Op::subtract, comparison.right, comparison.left);
}

}  // namespace hence::guide::numeric
