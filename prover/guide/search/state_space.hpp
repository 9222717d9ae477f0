// The states of a task, packed into words, and how operators lead from one to the next.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "logic/budget.hpp"
#include "prover/guide/lists.hpp"
#include "prover/guide/task.hpp"

namespace hence::guide {

using Word = std::uint32_t;
// Equal states have equal words. Derived facts are part of a state.
using State = const Word*;
using StateBuffer = std::vector<Word>;
using Path = std::vector<OperatorId>;

class StateSpace {
public:
    StateSpace(const Task& task, Budget& budget);

    const Task& task() const { return task_; }
    Budget& budget() const { return budget_; }
    std::size_t width() const { return width_; }  // in words
    // Whether the operators' lists of facts and their fixed costs are all that there is to the task.
    bool plain() const { return plain_; }
    // Whether any operator changes a quantity.
    bool counts() const { return counts_; }

    // The state with these facts, those that follow from them, and the initial quantities.
    StateBuffer pack(std::span<const Fact> facts);
    StateBuffer copy(State state) const { return {state, state + width_}; }

    bool holds(State state, Fact fact) const {
        const Place& place = places_[index(fact)];
        return (state[place.word] & place.mask) == place.bits;
    }
    bool holds(State state, const Condition& condition) const {
        for (const Fact fact : condition.required) {
            if (!holds(state, fact)) return false;
        }
        return (condition.forbidden.empty() && condition.comparisons.empty()) || meets_rest(state, condition);
    }
    bool holds(State state, const Comparison& comparison) const;
    // Null if it is undefined.
    std::optional<Rational> value(State state, Expression expression) const;
    std::optional<Rational> value(State state, Quantity quantity) const;

    // The group's fact that holds, as its place among `members` counted from 1, or 0.
    Word choice(State state, Group group) const {
        const Place& field = fields_[index(group)];
        return (state[field.word] & field.mask) >> std::countr_zero(field.mask);
    }
    std::span<const Fact> members(Group group) const { return members_[index(group)]; }

    template <class Visit>
    void for_each_fact(State state, const Visit& visit) const {
        for (std::size_t word = 0; word * word_bits < loose_.size(); ++word) {
            for (Word bits = state[word]; bits != 0; bits &= bits - 1) {
                visit(loose_[word * word_bits + std::countr_zero(bits)]);
            }
        }
        for (std::size_t group = 0; group < fields_.size(); ++group) {
            if (const Word chosen = choice(state, static_cast<Group>(group))) visit(members_[group][chosen - 1]);
        }
    }

    // Visits each fact that holds in only one of the states, with whether that is the second.
    template <class Visit>
    void for_each_difference(State before, State after, const Visit& visit) const {
        for (std::size_t word = 0; word * word_bits < loose_.size(); ++word) {
            for (Word bits = before[word] ^ after[word]; bits != 0; bits &= bits - 1) {
                const int bit = std::countr_zero(bits);
                visit(loose_[word * word_bits + bit], (after[word] >> bit & 1) != 0);
            }
        }
        for (std::size_t group = 0; group < fields_.size(); ++group) {
            const Word left = choice(before, static_cast<Group>(group));
            const Word taken = choice(after, static_cast<Group>(group));
            if (left != taken && left != 0) visit(members_[group][left - 1], false);
            if (left != taken && taken != 0) visit(members_[group][taken - 1], true);
        }
    }

    // Visits the facts of the state that the change deletes, whether by name or by adding another of their group.
    template <class Visit>
    void for_each_removed(State state, const Change& change, const Visit& visit) const {
        for (const Fact fact : change.deletes) {
            if (task_[fact].group == Group::none && holds(state, fact)) visit(fact);
        }
        if (fields_.empty()) return;
        for (const Slice<Fact> facts : {change.adds, change.deletes}) {
            for (const Fact fact : facts) {
                const Group group = task_[fact].group;
                const Word chosen = group == Group::none ? 0 : choice(state, group);
                if (chosen != 0 && holds(state, fact) != (facts.data() == change.adds.data())) {
                    visit(members(group)[chosen - 1]);
                }
            }
        }
    }

    // Replaces `found` with the operators whose preconditions hold.
    void applicable(State state, Path& found) const;
    // Writes the next state, without testing the precondition. False if an update is undefined. `to` is not `from`.
    bool apply(const Operator& taken, State from, Word* to);
    // Moves the state on, if the operator applies.
    bool advance(StateBuffer& state, OperatorId id);
    // The same for a run of steps, of which only the end is looked at: derived facts that no operator reads are left
    // as they were, until `settle`.
    bool hurry(StateBuffer& state, OperatorId id);
    void settle(StateBuffer& state) {
        if (!task_.rules.empty() && !operators_read_rules_) derive(state.data());
    }

    // Changes a quantity, and what follows from it.
    void assign(Word* state, Quantity quantity, const Rational& number);
    void set(Word* state, Fact fact) const {
        const Place& place = places_[index(fact)];
        state[place.word] = (state[place.word] & ~place.mask) | place.bits;
    }
    // For a fact without a group.
    void flip(Word* state, Fact fact) const { state[places_[index(fact)].word] ^= places_[index(fact)].mask; }

private:
    static constexpr std::size_t word_bits = 32;
    struct Place {
        std::uint32_t word;
        Word mask, bits;
    };
    // An operator, filed under one of its preconditions, with another that is tested before it is looked at.
    struct Filed {
        OperatorId id;
        Fact second;
    };

    void lay_out();
    void file_operators();
    void file_rules();
    bool meets_rest(State state, const Condition& condition) const;
    void remove(Word* state, Slice<Fact> facts) const;
    bool update(const Change& change, State from, Word* to);
    Word encode(const Rational& number);
    bool apply_basic(const Operator& taken, State from, Word* to);
    void derive(Word* state);

    const Task& task_;
    Budget& budget_;
    bool counts_, plain_;
    std::size_t width_ = 0;
    std::size_t first_quantity_ = 0;
    std::vector<Place> places_, fields_;
    std::vector<Fact> loose_;  // the facts without a group, which have a bit each
    Lists<Fact> members_;
    Lists<Filed> filed_;  // by fact, and last those that require none

    // A quantity's word is a place in this table, counted from 1, so that states are both exact and flat.
    std::vector<Rational> numbers_;
    Map<Rational, Word> number_codes_;

    Lists<std::uint32_t> rules_waiting_;  // by fact, and last those that require none
    StateBuffer basic_bits_;
    bool operators_read_rules_ = false;
    std::vector<std::uint32_t> rule_sizes_, rule_missing_;
    std::vector<std::vector<std::uint32_t>> rules_ready_;  // by stratum
    StateBuffer scratch_;
};

}  // namespace hence::guide
