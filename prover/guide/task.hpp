// The ground task: what every grounder yields and every search reads. A state is a set of facts and a value for each
// quantity. The first part of `Task` is all that a sequential task has; time and uncertainty add to it.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <vector>

#include "logic/containers.hpp"
#include "logic/rational.hpp"
#include "logic/term.hpp"
#include "prover/advice.hpp"
#include "prover/guide/slice.hpp"

namespace hence::guide {

enum class Fact : std::uint32_t {};
// Facts of which at most one holds. Adding one deletes the others, in constant time and without listing them.
enum class Group : std::uint32_t { none = UINT32_MAX };
enum class Quantity : std::uint32_t {};  // a numeric fluent
// Equal expressions have one id, and an expression's parts have lower ids than it has.
enum class Expression : std::uint32_t { zero, one };
enum class OperatorId : std::uint32_t {};

struct FactInfo {
    // The fact says that `fluent` has `value`, or is true if `value` is null. Both are null for a grounder's own facts.
    Term fluent, value;
    Group group = Group::none;
};

struct QuantityInfo {
    Term fluent;
    std::optional<Rational> initial;  // if undefined, whatever reads it before it is assigned is inapplicable
};

struct ExpressionNode {
    Op op;  // number, value (of a quantity), clock, duration (of the operator at hand), or an arithmetic operator
    Rational number = {};
    Quantity quantity = {};
    Expression left = {}, right = {};
};

struct Comparison {
    Op relation;  // less, at_most or equal
    Expression left, right;
    friend bool operator==(const Comparison&, const Comparison&) = default;
};

// A conjunction. A disjunction is a derived fact with one rule for each of its parts.
struct Condition {
    Slice<Fact> required, forbidden;  // neither lists a fact twice
    Slice<Comparison> comparisons;

    bool empty() const { return required.empty() && forbidden.empty() && comparisons.empty(); }
};

struct Update {
    enum class Kind : std::uint8_t { assign, increase };
    Kind kind;
    Quantity quantity;
    Expression amount;
};

// All the changes of one event read the state before it. Then come the deletes, and then the adds.
struct Change {
    Slice<Fact> adds, deletes;
    Slice<Update> updates;

    bool empty() const { return adds.empty() && deletes.empty() && updates.empty(); }
};

struct ConditionalChange {
    Condition condition;
    Change change;
};

// One event: a plain action, or half of a durative one.
struct Operator {
    Condition precondition;
    Change change;
    Slice<ConditionalChange> conditional;
    Expression cost = Expression::one;  // about the state before; never negative
    // The action is `name` applied to `arguments`, or just `name`, which may be any term, if there are none.
    Term name;
    Slice<Term> arguments;
    Term agent;  // null for the planning agent
};

template <class Visit>
void for_each_change(const Operator& event, const Visit& visit) {
    visit(event.change);
    for (const ConditionalChange& conditional : event.conditional) visit(conditional.change);
}

// A derived fact holds exactly where the least fixed point of its rules says so. No operator changes it, it is in no
// group, and a rule forbids only derived facts of lower strata. All the rules of one head have one stratum.
struct DerivedRule {
    Fact head;
    Condition body;
    std::uint32_t stratum = 0;
};

struct Durative {
    Operator start, finish;  // the cost is the start's
    Condition throughout;
    // Bounds about the state before the start. A fixed duration is the same single expression in both.
    // Any other demand on the duration is a comparison in the start's precondition.
    Slice<Expression> at_least, at_most;
};

// Happens whatever the agent does, in the order listed where times are equal. A positive period repeats it for ever.
struct TimedEvent {
    Rational time, period;
    Slice<ConditionalChange> changes;
};

struct QuantityRate {
    Quantity quantity;
    Rational slope;
    std::optional<Rational> bound;
};

// After the operator, the agent knows whether `fact` holds.
struct Observation {
    OperatorId by;
    Fact fact;
};

// Where `condition` holds before it, the operator also has one of the outcomes, and the agent has no say in which.
struct Choice {
    OperatorId by;
    Condition condition;
    Slice<Change> outcomes;
};

// A copy shares the lists of the original, so a variant of a task is cheap to make.
class Task {
public:
    Task();

    std::vector<FactInfo> facts;
    std::size_t group_count = 0;
    std::vector<QuantityInfo> quantities;
    std::vector<Operator> operators;
    std::vector<DerivedRule> rules;    // in any order
    std::vector<Fact> initial;         // without derived facts
    Condition goal;                    // a deadline is a comparison of the clock
    std::optional<Expression> metric;  // about the last state; if set, it stands in for the operators' costs

    bool timed = false;  // whether plans need clock times
    std::vector<Durative> duratives;
    std::vector<TimedEvent> events;
    std::vector<QuantityRate> rates;
    Rational now, separation;
    bool concurrent = false;

    std::vector<Fact> unknown;  // may or may not hold at first, within what the theory's ground formulas allow
    std::vector<Observation> observations;
    std::vector<Choice> choices;

    bool uncertain() const { return !unknown.empty() || !choices.empty(); }

    const FactInfo& operator[](Fact fact) const { return facts[index(fact)]; }
    const Operator& operator[](OperatorId id) const { return operators[index(id)]; }
    const ExpressionNode& operator[](Expression expression) const { return expressions_[index(expression)]; }
    std::size_t expression_count() const { return expressions_.size(); }

    Fact add_fact(const FactInfo& info = {});
    Group add_group() { return static_cast<Group>(group_count++); }
    Quantity add_quantity(Term fluent, std::optional<Rational> initial_value);
    OperatorId add_operator(const Operator& added);

    Expression constant(const Rational& number) { return intern({Op::number, number}); }
    Expression value_of(Quantity quantity) { return intern({Op::value, {}, quantity}); }
    Expression clock() { return intern({Op::clock}); }
    Expression duration() { return intern({Op::duration}); }
    // Turns the expression for the clock or for the duration into a quantity like any other, which starts at zero.
    Quantity make_quantity(Expression leaf);
    // Folds constants, except in a division by zero, which is undefined.
    Expression combine(Op op, Expression left, Expression right);

    template <class Range>
    auto keep(const Range& items) {
        return store_->keep(items);
    }
    template <class T>
    Slice<T> keep(std::initializer_list<T> items) {
        return store_->keep(std::span(items));
    }

private:
    Expression intern(const ExpressionNode& node);

    std::shared_ptr<Store> store_ = std::make_shared<Store>();
    std::vector<ExpressionNode> expressions_;
    Map<Rational, Expression> constants_;
    Map<std::pair<std::uint64_t, Op>, Expression> compounds_;
};

// Null for a division by zero.
std::optional<Rational> calculate(Op op, const Rational& left, const Rational& right);
bool compare(Op relation, const Rational& left, const Rational& right);

AdvisedStep step_of(const Operator& taken, Terms& terms);

// The fact as text for a message, or nothing for a grounder's own.
std::string describe(const FactInfo& fact);
// The reason to give when no sequence of actions can make this part of the goal true.
std::string unreachable(const std::string& goal);

}  // namespace hence::guide
