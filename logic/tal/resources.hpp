// :require, :borrow, :consume and :produce in an (action ...) form. A resource is a numeric fluent, and one that is
// ever borrowed has a companion, NAME.busy, which counts how much of it is out on loan.
#pragma once

#include <vector>

#include "logic/tal/formula_reader.hpp"
#include "logic/theory.hpp"

namespace hence {

// Declares the companions of whatever the (action ...) form borrows.
void declare_loans(const SExpr& action, Terms& terms, Vocabulary& vocabulary);

// Nothing is on loan at t-now unless the theory says so.
void add_initial_loans(Theory& theory, const Vocabulary& vocabulary);

// The resource clauses of one action, as ordinary conditions and effects.
class ResourceClauses {
public:
    ResourceClauses(FormulaReader& formulas, Terms& terms, const Vocabulary& vocabulary, Term interval)
        : formulas_(formulas), terms_(terms), vocabulary_(vocabulary), interval_(interval) {}

    static bool is_key(const SExpr& key);

    // The values are amounts and resources in turn.
    void read(const SExpr& key, std::span<const SExpr> values);

    void expand(Domain& domain, TermList& preconditions, TermList& throughout, TermList& effects) const;

private:
    // Each amount is null where the action has no such clause.
    struct Dealings {
        Term resource;
        Term required, borrowed, consumed, produced;
    };

    Term sum(Term a, Term b) const;
    Term at(Op point, Term fluent) const;
    Term change(Phase phase, Term fluent, Op op, Term amount) const;

    FormulaReader& formulas_;
    Terms& terms_;
    const Vocabulary& vocabulary_;
    Term interval_;
    std::vector<Dealings> dealings_;
};

}  // namespace hence
