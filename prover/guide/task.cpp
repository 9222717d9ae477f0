#include "prover/guide/task.hpp"

#include <algorithm>

#include "logic/print.hpp"

namespace hence::guide {

Task::Task() {
    constant(0);
    constant(1);
}

Fact Task::add_fact(const FactInfo& info) {
    facts.push_back(info);
    return static_cast<Fact>(facts.size() - 1);
}

Quantity Task::add_quantity(Term fluent, std::optional<Rational> initial_value) {
    quantities.push_back({fluent, std::move(initial_value)});
    return static_cast<Quantity>(quantities.size() - 1);
}

Quantity Task::make_quantity(Expression leaf) {
    expressions_[index(leaf)] = {Op::value, {}, add_quantity({}, 0)};
    return (*this)[leaf].quantity;
}

OperatorId Task::add_operator(const Operator& added) {
    operators.push_back(added);
    return static_cast<OperatorId>(operators.size() - 1);
}

Expression Task::combine(Op op, Expression left, Expression right) {
    if ((*this)[left].op == Op::number && (*this)[right].op == Op::number) {
        if (const auto folded = calculate(op, (*this)[left].number, (*this)[right].number)) return constant(*folded);
    }
    return intern({op, {}, {}, left, right});
}

Expression Task::intern(const ExpressionNode& node) {
    const auto next = static_cast<Expression>(expressions_.size());
    const std::uint64_t parts = std::uint64_t{index(node.left)} << 32 | index(node.right) | index(node.quantity);
    const Expression id = node.op == Op::number ? constants_.try_emplace(node.number, next).first->second
                                                : compounds_.try_emplace({parts, node.op}, next).first->second;
    if (id == next) expressions_.push_back(node);
    return id;
}

std::optional<Rational> calculate(Op op, const Rational& left, const Rational& right) {
    switch (op) {
        case Op::add: return left + right;
        case Op::subtract: return left - right;
        case Op::multiply: return left * right;
        case Op::minimum: return std::min(left, right);
        case Op::maximum: return std::max(left, right);
        default: return right == 0 ? std::nullopt : std::optional(left / right);
    }
}

bool compare(Op relation, const Rational& left, const Rational& right) {
    if (relation == Op::equal) return left == right;
    return relation == Op::less ? left < right : left <= right;
}

AdvisedStep step_of(const Operator& taken, Terms& terms) {
    return {taken.arguments.empty() ? taken.name : terms.apply(taken.name, taken.arguments), taken.agent};
}

std::string describe(const FactInfo& fact) {
    if (!fact.fluent) return {};
    return fact.value ? print(fact.fluent) + " = " + print(fact.value) : print_formula(fact.fluent);
}

std::string unreachable(const std::string& goal) {
    return "no sequence of actions can reach " + (goal.empty() ? "the goal" : "the goal " + goal);
}

}  // namespace hence::guide
