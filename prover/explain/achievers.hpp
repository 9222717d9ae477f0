// Finds, from the theory alone, all that might make a condition true. It errs only by finding too much.
#pragma once

#include "prover/explain/conditions.hpp"

namespace hence::explain {

class Achievers {
public:
    // If `lenient`, any agent may act without having committed to it, and looking at an open value may show it to be
    // the one wanted.
    Achievers(Query& query, bool lenient);

    // Empty if the condition may come true in ways that this cannot list, such as by the clock or by inference.
    std::optional<std::vector<Way>> ways_to(Term condition);
    // Whether any action that the planner can count on makes the change.
    bool can_make(const Change& change);

    Conditions conditions;

private:
    Term with_constant_side(Term condition) const;
    bool is_constant(Term fluent) const;
    bool is_beyond_actions(Term fluent) const;
    void add_rules(std::vector<Way>& ways, Term condition);
    void add_actions(std::vector<Way>& ways, const Change& change);
    void add_effect(std::vector<Way>& ways, const Law& law, const Effect& effect, const Change& change, bool own);
    bool helps(const Law& law, const Effect& effect, const Bindings& renaming, const Change& change);
    bool is_never_negative(Term amount) const;
    bool may_be(Term a, Term b);
    Term loosened(Term term);

    Query& query_;
    Terms& terms_;
    const Theory& theory_;
    deduction::Unifier& unifier_;
    bool lenient_;
    bool counts_on_others_;
};

}  // namespace hence::explain
