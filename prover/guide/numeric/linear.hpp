// Expressions as weighted sums of quantities, where they are that.
#pragma once

#include <optional>

#include "prover/guide/task.hpp"

namespace hence::guide::numeric {

struct Linear {
    struct Part {
        Quantity quantity;
        Rational weight;  // never zero
    };
    SmallVector<Part, 2> parts;  // in order of quantity
    Rational constant;

    void add(const Linear& other, const Rational& factor);
    Rational weight_of(Quantity quantity) const;
};

std::optional<Linear> linear_form(const Task& task, Expression expression);

// The right side less the left, which the comparison needs to be positive, not negative, or zero.
std::optional<Linear> margin_of(const Task& task, const Comparison& comparison);

template <class Visit>
void for_each_quantity(const Task& task, Expression expression, const Visit& visit) {
    const ExpressionNode& node = task[expression];
    if (node.op == Op::value) visit(node.quantity);
    if (!is_arithmetic(node.op)) return;
    for_each_quantity(task, node.left, visit);
    for_each_quantity(task, node.right, visit);
}

template <class Visit>
void for_each_quantity(const Task& task, const Comparison& comparison, const Visit& visit) {
    for_each_quantity(task, comparison.left, visit);
    for_each_quantity(task, comparison.right, visit);
}

}  // namespace hence::guide::numeric
