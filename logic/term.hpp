// Terms and formulas. They are immutable and shared, so equal ones are the same object and compare in one instruction.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>

namespace hence {

class Rational;

enum class Op : std::uint8_t {
    symbol,      // chop, (loc 1 -1), (block a): a constant, constructor, fluent, action or atom
    number,      // 3, 1/2
    truth,       // true, as a formula and as a value
    falsity,     // false
    variable,    // ?x, bound by a quantifier
    parameter,   // @x, the name that a subproof gives to an arbitrary thing or to a witness
    open,        // ?x-3, an argument that the plan leaves open: any identifier will do
    fresh,       // $x-3, the value `$x` of one occurrence, whose interval is the argument
    occurrence,  // $i-3, the interval of a plan's step, whose number is the argument

    now,        // t-now
    end,        // t-end, when the plan is over
    start,      // (start i), just before the effects at the start
    started,    // (started i), just after them
    finishing,  // (finishing i), just before the effects at the finish
    finish,     // (finish i), just after them
    interval,   // (interval from to)
    clock,      // (clock t), the time point as a number; distinct points may share one
    duration,   // (duration i)
    value,      // (value t fluent)

    add,  // all of these take two arguments
    subtract,
    multiply,
    divide,
    minimum,
    maximum,

    equal,
    less,
    at_most,
    greater,
    at_least,
    before,       // (before t u), the order of two time points
    occurs,       // (occurs agent i action)
    occlude,      // (occlude i fluent)
    not_overlap,  // (not-overlap i j)
    knows,        // (knows agent t formula)
    standard_id,  // (standard-id term)

    negation,
    conjunction,  // any number of arguments
    disjunction,
    implies,
    iff,
    forall,  // the variables, then the body
    exists,
};

constexpr bool is_arithmetic(Op op) { return op >= Op::add && op <= Op::maximum; }
constexpr bool is_comparison(Op op) { return op >= Op::less && op <= Op::at_least; }
constexpr bool is_quantifier(Op op) { return op >= Op::forall; }
constexpr bool is_connective(Op op) { return op >= Op::negation; }  // quantifiers included
constexpr bool is_time_point(Op op) { return op >= Op::now && op <= Op::finish; }

// A handle, valid while the Terms that made it lives. A default one is null.
class Term {
public:
    Term() = default;
    explicit operator bool() const { return node_ != nullptr; }
    friend bool operator==(Term a, Term b) = default;
    friend auto operator<=>(Term a, Term b) { return a.id() <=> b.id(); }
    friend std::size_t hash_value(Term term) { return term ? term.id() : 0; }

    Op op() const { return node_->op; }
    bool is(Op op) const { return node_->op == op; }
    // Dense, in order of creation, and so fit to index an array.
    std::uint32_t id() const { return node_->id; }

    std::span<const Term> args() const { return {reinterpret_cast<const Term*>(node_ + 1), node_->arity}; }
    std::size_t size() const { return node_->arity; }
    Term operator[](std::size_t i) const { return args()[i]; }

    // The bare name of a symbol, variable, parameter, open argument or fresh value; null for the rest.
    Term head() const { return Term(node_->head); }
    // That name as first written, without its sigil.
    std::string_view name() const { return *static_cast<const std::string_view*>(node_->head->payload); }
    // Whether that name was first written as `(name)`.
    bool bracketed() const { return node_->head->bracketed; }
    const Rational& number() const { return *static_cast<const Rational*>(node_->payload); }

    std::span<const Term> bound() const { return args().first(size() - 1); }
    Term body() const { return args().back(); }

    // Whether the operator appears anywhere inside, in constant time.
    bool has(Op op) const { return (node_->ops & bit(op)) != 0; }
    // Numerals, constants and constructors over them. Distinct identifiers name distinct things.
    bool is_identifier() const {
        return (node_->ops & ~(bit(Op::symbol) | bit(Op::number) | bit(Op::truth) | bit(Op::falsity))) == 0;
    }

private:
    friend class Terms;
    struct Node {
        std::uint64_t ops;
        const Node* head;
        const void* payload;
        std::uint32_t id;
        std::uint32_t hash;
        std::uint32_t arity;
        std::uint16_t depth;
        Op op;
        bool bracketed;
    };
    explicit Term(const Node* node) : node_(node) {}
    static constexpr std::uint64_t bit(Op op) { return std::uint64_t{1} << static_cast<unsigned>(op); }

    const Node* node_ = nullptr;
};

// The arena that makes terms. One may be laid over another, which must not grow from then on: it shares the terms
// below and keeps new ones to itself, so any number of threads can each work over one frozen base.
class Terms {
public:
    // Past this, making a term throws LimitReached. It bounds every recursion over terms.
    static constexpr std::size_t max_depth = 2000;

    explicit Terms(std::shared_ptr<const Terms> base = nullptr);
    ~Terms();
    Terms(const Terms&) = delete;
    Terms& operator=(const Terms&) = delete;

    // A constant. Letter case is ignored, and `name` is the same term as `(name)`.
    Term name(std::string_view text, bool bracketed = false);
    // The same, or null if no such name has been made.
    Term find_name(std::string_view text) const;
    Term number(const Rational& value);
    Term boolean(bool value) const { return value ? truth_ : falsity_; }
    Term now() const { return now_; }
    Term end() const { return end_; }

    // A symbol with arguments, a variable, a parameter, an open argument or a fresh value.
    Term named(Op op, Term head, std::span<const Term> args = {});
    Term apply(Term head, std::span<const Term> args) { return named(Op::symbol, head, args); }
    Term apply(Term head, std::initializer_list<Term> args) { return named(Op::symbol, head, args); }
    Term variable(std::string_view text) { return named(Op::variable, name(text)); }
    // The interval of the plan's step `number`, counted from 1.
    Term occurrence(std::size_t number);

    // A built-in operator, exactly as given.
    Term make(Op op, std::span<const Term> args) { return named(op, Term(), args); }
    Term make(Op op, std::initializer_list<Term> args) { return named(op, Term(), args); }
    Term with_args(Term term, std::span<const Term> args) { return named(term.op(), term.head(), args); }

    Term value(Term time, Term fluent) { return make(Op::value, {time, fluent}); }
    Term equal(Term a, Term b) { return make(Op::equal, {a, b}); }
    Term negation(Term formula) { return make(Op::negation, {formula}); }
    Term implies(Term a, Term b) { return make(Op::implies, {a, b}); }
    // (= (value time fluent) true), or false.
    Term holds(Term time, Term fluent, bool truth = true) { return equal(value(time, fluent), boolean(truth)); }

    // These leave out an operator that has nothing to join or to bind.
    Term conjunction(std::span<const Term> parts);
    Term disjunction(std::span<const Term> parts);
    Term quantified(Op op, std::span<const Term> variables, Term body);

    // One more than the largest id.
    std::size_t size() const;

private:
    class Table;
    std::unique_ptr<Table> table_;
    Term truth_, falsity_, now_, end_;
};

}  // namespace hence
