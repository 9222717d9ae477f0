// An index from fluents to the effects that may set them or reveal their values.
#pragma once

#include <vector>

#include "logic/theory.hpp"

namespace hence::guide::open {

// Ways in which a number may change.
enum Direction : std::uint8_t { neither = 0, up = 1, down = 2, both_ways = 3 };

struct Achiever {
    const Law* law;
    const Effect* effect;
};

// Binds the pattern's variables so that it may come to be the fluent. A part that has to be worked out fits anything.
bool fits(Term pattern, Term fluent, Bindings& bindings);

class Achievers {
public:
    Achievers(const Theory& theory, Terms& terms);

    // By the names of fluents.
    bool may_change(Term name) const;
    bool calculates(Term name) const { return calculated_.contains(name); }

    // Calls `visit(achiever, bindings)` on each assignment that may be to the fluent.
    template <class Visit>
    void for_each_writer(Term fluent, const Visit& visit) const {
        for_each(writers_, fluent, visit);
    }
    // The same for the effects by which the planning agent senses it and can then name its value.
    template <class Visit>
    void for_each_sensor(Term fluent, const Visit& visit) const {
        for_each(sensors_, fluent, visit);
    }
    bool may_write(Term fluent) const;
    // Which ways the law can be known to move the number that the effect sets.
    std::uint8_t direction(const Achiever& achiever, const Bindings& bindings) const;
    // Whether nothing can change a fluent of this name between the start of the action and its finish.
    bool is_steady(Term name, const Action& action) const;

    // A kind of effect by which the agent may come to know more than the guide works out, or nothing.
    std::string_view unmodelled() const { return unmodelled_; }

    // Whether the agent can find out anything that a plan might branch on.
    bool may_branch() const { return may_branch_; }
    std::span<const Achiever> observers() const { return observers_; }
    // The laws that may teach a value without sensing a fluent that is known to matter.
    std::span<const Law* const> teachers() const { return teachers_; }

    // What is known of the law's variables in any step. False if the law is about no step.
    bool begin(const Law& law, Bindings& bindings) const;

    // The name `committed`, if the theory has it. Only then can a step be another agent's.
    Term commitment() const { return commitment_; }
    // Stands for the interval of whatever occurrence is at hand.
    Term interval() const { return interval_; }

private:
    // By the fluent if it is an identifier, or else by its name, or else under `none_`.
    using Index = Map<std::pair<Term, bool>, SmallVector<Achiever, 2>>;

    bool is_never_negative(Term amount) const;
    bool tells_news(const Law& law, const Effect& effect) const;
    void add(const Law& law, const Effect& effect);
    void add(Index& index, const Law& law, const Effect& effect);

    template <class Visit>
    void for_each(const Index& index, Term fluent, const Visit& visit) const {
        for (const auto& key : {std::pair(fluent, true), std::pair(fluent.head(), false), std::pair(none_, false)}) {
            const auto found = index.find(key);
            if (found == index.end()) continue;
            for (const Achiever& achiever : found->second) {
                Bindings bindings;
                if (begin(*achiever.law, bindings) && fits(achiever.effect->fluent, fluent, bindings)) {
                    visit(achiever, bindings);
                }
            }
        }
    }

    const Theory& theory_;
    Terms& terms_;
    std::string_view unmodelled_;
    Term commitment_, interval_, none_;
    bool has_narrated_actions_ = false, may_branch_ = false;
    Index writers_, sensors_;
    std::vector<Achiever> observers_;
    std::vector<const Law*> teachers_;
    Set<Term> calculated_, narrated_;
    mutable std::optional<Set<Term>> may_be_negative_;  // names of fluents, found on first need
};

}  // namespace hence::guide::open
