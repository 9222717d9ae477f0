// Finds every way to give variables values that make a conjunction of literals true of the visible rows.
#pragma once

#include <functional>
#include <vector>

#include "logic/budget.hpp"
#include "prover/guide/ground/relation.hpp"

namespace hence::guide {

struct Literal {
    Relation* relation = nullptr;  // null for an equation of two slots
    Slots slots;
    bool positive = true;

    bool binds() const { return positive && relation != nullptr; }
    bool changes() const { return relation != nullptr && relation->changes(); }
};

using Clause = std::vector<Literal>;

class Join {
public:
    using Visit = std::function<void()>;

    // The variables from slot `first_unknown` on are to be found. Literals about one that nothing confines are dropped.
    Join(Clause clause, Slot first_unknown, const Frame& frame);

    const Clause& clause() const { return clause_; }
    // The variables that each solution gives a value.
    const Slots& unknowns() const { return unknowns_; }

    // Calls `visit` with each solution in the frame.
    void run(Frame& frame, Budget& budget, const Visit& visit) { run_from(clause_.size(), frame, budget, visit); }
    // The same for the solutions in which this literal is the first to use its relation's last visible row.
    void run_from(std::size_t trigger, Frame& frame, Budget& budget, const Visit& visit);

private:
    struct Step {
        std::uint32_t literal;
        Relation::Columns fresh;  // the columns that it binds; with none, it is a test
        Relation::Index* index;   // null unless it looks through rows
        bool skips_last;          // whether the last visible row is left to an earlier trigger
    };
    struct Order {
        std::vector<Step> steps;
        std::size_t rows = 0;  // how many were visible when it was chosen
    };
    struct Walk;

    std::vector<Step> choose_order(std::size_t trigger) const;

    Clause clause_;
    Slots unknowns_;
    std::vector<Order> orders_;  // for each trigger, and last for none
};

}  // namespace hence::guide
