// Turns lifted formulas into ground conditions and expressions, for the values that are in the frame.
#pragma once

#include <optional>

#include "prover/guide/ground/lifted.hpp"

namespace hence::guide {

using Facts = SmallVector<Fact, 8>;

// Both must be sorted.
bool overlap(const Facts& a, const Facts& b);

// A condition that is being put together.
struct Conjunction {
    Facts required, forbidden;
    SmallVector<Comparison, 2> comparisons;

    bool empty() const { return required.empty() && forbidden.empty() && comparisons.empty(); }
    void append(const Conjunction& other);
    // Sorts the facts, and says whether they can hold together.
    bool normalize();
    Condition keep_in(Task& task) const { return {task.keep(required), task.keep(forbidden), task.keep(comparisons)}; }
};

class Instantiator {
public:
    // Makes a fact of each reachable atom that may change.
    Instantiator(Lifted& lifted, Task& task, Query& query);

    // The stratum for the derived facts that stand for disjunctions.
    std::uint32_t stratum = 0;

    // Adds the formula to the conjunction. False if it can never hold.
    bool add(Formula& formula, Conjunction& conjunction);
    // A derived fact that holds where one of the conjunctions does.
    Fact disjunction(std::span<const Conjunction> parts);
    // Adds the facts that the formula names for any values of its quantified variables, or of those in `open`.
    void add_named(const Formula& formula, Slots open, Facts& named) const;
    // Null if the atom is never true.
    std::optional<Fact> fact(const Literal& literal) const;
    // Null if it is undefined in every state.
    std::optional<Expression> expression(const Amount& amount);
    std::optional<Expression> value_of(const Literal& fluent);

    // Calls `visit` once with each solution in the frame.
    void for_each(Generator& generator, const Join::Visit& visit);

private:
    bool add_literal(const Literal& literal, Conjunction& conjunction) const;
    bool add_comparison(const Formula& formula, Conjunction& conjunction);
    bool add_alternatives(Formula& formula, Conjunction& conjunction);

    Frame& frame_;
    Task& task_;
    Query& query_;
    Map<std::vector<std::size_t>, Fact> disjunctions_;
};

}  // namespace hence::guide
