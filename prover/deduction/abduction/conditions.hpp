// Turns conditions into a partial plan's needs, and settles those that involve no choice.
//
// A value that the theory leaves open stands for itself, as (value t-now f). The planning agent knows whatever can be
// derived, so all that its knowledge adds to a condition is that it must be able to name certain values.
#pragma once

#include "prover/deduction/abduction/partial_plan.hpp"
#include "prover/deduction/unifier.hpp"
#include "prover/narration/reasoner.hpp"

namespace hence::deduction {

// Each function that returns a bool says whether the plan can still succeed.
class Conditions {
public:
    explicit Conditions(Query& query);

    // `context` gives the place and the lineage of the needs that arise.
    bool require(PartialPlan& plan, Term formula, bool truth, const Need& context);
    // Requires a law's condition to fail for all values of the unknowns in `locals`.
    bool deny(PartialPlan& plan, Term condition, TermList locals, Node at);
    // Unifies, leaving to a test what depends on arithmetic or on the theory.
    bool equate(PartialPlan& plan, Term a, Term b);
    // Puts an unknown in the place of each fluent's value, and adds the need to find it out.
    Term flatten(PartialPlan& plan, Term term, const Need& context);
    bool simplify(PartialPlan& plan);

    // False only if `equate` must fail. Either may be a law's pattern.
    bool compatible(Term a, Term b) const;
    // With its unknowns resolved and its ground arithmetic done.
    Term current(Term term);

    // Of a fluent with no unknowns. It stands for itself if it is open.
    Term initial_value(Term fluent);
    // Whether the theory may equate an open value with something else.
    bool has_equations() const { return equations_; }
    // Whether an atom may follow from the theory otherwise than from facts by Horn rules.
    bool beyond_rules() const { return beyond_rules_; }

    Term interval_of(Node node) const { return terms_.occurrence(index(node)); }
    Unifier& unifier() { return unifier_; }

    // Whether every plan could have been found so far.
    bool complete() const { return complete_; }
    void note_gap() { complete_ = false; }

private:
    enum class Progress : std::uint8_t { waiting, met, failed };

    bool require_atom(PartialPlan& plan, Term atom, bool truth, const Need& context);
    Progress advance(PartialPlan& plan, std::size_t place);
    Progress advance_value(PartialPlan& plan, const Need& need, std::size_t place);
    Progress advance_identified(PartialPlan& plan, const Need& need);
    bool passes(Term test);
    std::optional<Node> node_at(Term time) const;

    Query& query_;
    Terms& terms_;
    Unifier unifier_;
    Evaluator evaluator_;
    Map<Term, bool> verdicts_;
    Set<Term> told_;    // the predicates of which an effect may tell
    Term placeholder_;  // what the unknown for a value is named after
    bool equations_;
    bool beyond_rules_;
    bool complete_;
    std::optional<narration::Reasoner> outset_;  // of t-now
};

// An open value or a value made by a step, which is no identifier unless it has been learned.
inline bool is_symbolic(Term term) { return term.is(Op::value) || term.is(Op::fresh); }

}  // namespace hence::deduction
