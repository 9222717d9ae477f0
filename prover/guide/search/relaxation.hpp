// The task as it would be if nothing were ever undone: a graph of propositions and of the moves that make them true.
// Every plan is also a relaxed plan, so what is out of reach here is out of reach.
#pragma once

#include <tuple>

#include "prover/guide/search/state_space.hpp"

namespace hence::guide {

class Relaxation {
public:
    // The facts come first, under their own numbers. Then come negated facts, comparisons, and events such as a
    // quantity's rising, which no state holds.
    using Proposition = std::uint32_t;
    // The operators' unconditional parts come first, under their own numbers. Then come conditional changes, and then
    // the free moves: rules, and the links from an event to what it may bring about.
    using Move = std::uint32_t;

    // The goal is any that will be asked about.
    Relaxation(const StateSpace& states, const Condition& goal);

    std::size_t proposition_count() const { return always + 1 + extras_.size(); }
    std::size_t move_count() const { return needs.size(); }
    bool is_free(Move move) const { return move >= operator_count_ + conditional_owners_.size(); }
    // Of a move that is not free.
    OperatorId owner(Move move) const {
        return move < operator_count_ ? static_cast<OperatorId>(move) : conditional_owners_[move - operator_count_];
    }

    // Whether all that the condition asks for has a proposition.
    bool covers(const Condition& condition) const;
    std::vector<Proposition> propositions(const Condition& condition) const;

    // The proposition that says so of the fact, if there is one.
    std::optional<Proposition> literal(Fact fact, bool truth) const {
        if (truth) return static_cast<Proposition>(fact);
        return negations_[index(fact)] == unused ? std::nullopt : std::optional(negations_[index(fact)]);
    }

    bool holds(State state, Proposition proposition) const {
        return proposition < always ? space.holds(state, static_cast<Fact>(proposition))
                                    : holds_extra(state, proposition);
    }
    template <class Visit>
    void for_each_true(State state, const Visit& visit) const {
        space.for_each_fact(state, [&](Fact fact) { visit(static_cast<Proposition>(fact)); });
        for (Proposition proposition = always; proposition < proposition_count(); ++proposition) {
            if (holds_extra(state, proposition)) visit(proposition);
        }
    }

    template <class Visit>
    void for_each_comparison(const Visit& visit) const {
        for (Proposition proposition = always + 1; proposition < proposition_count(); ++proposition) {
            const Extra& extra = extras_[proposition - always - 1];
            if (extra.kind == Extra::Kind::comparison) visit(extra.comparison, proposition);
        }
    }

    // For each proposition, the moves that need it, or that give it. Few searches want these, so they are not kept.
    Lists<Move> invert(const Lists<Proposition>& by_move) const;

    const StateSpace& space;
    const Proposition always;  // what a move needs if it needs nothing else
    Lists<Proposition> needs, gives;

private:
    struct Extra {
        enum class Kind : std::uint8_t { negation, comparison, event };
        Kind kind;
        Fact fact = {};
        Comparison comparison = {};
    };
    static constexpr Proposition unused = 0;

    bool holds_extra(State state, Proposition proposition) const;
    Proposition add_extra(const Extra& extra);
    void name_parts(const Condition& condition);
    template <class Visit>
    void for_each_part(const Condition& condition, const Visit& visit) const;
    void add_move(const Condition& condition, const Condition& further);
    void give(const Change& change);
    void link(Proposition& event, Proposition outcome);
    void link_shifts(Expression expression, bool up, bool down, Proposition outcome);

    std::size_t operator_count_;
    std::vector<OperatorId> conditional_owners_;
    std::vector<Extra> extras_;
    std::vector<Proposition> negations_;      // by fact
    std::vector<Proposition> turnovers_;      // by group
    std::vector<Proposition> rises_, falls_;  // by quantity
    Map<std::tuple<Op, Expression, Expression>, Proposition> comparisons_;
    std::vector<std::pair<Proposition, Proposition>> links_;
};

}  // namespace hence::guide
