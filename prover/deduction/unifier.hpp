// Unification with undo. Its unknowns are variables with a number for an argument, so no quantifier ever binds one.
#pragma once

#include <vector>

#include "logic/bindings.hpp"

namespace hence::deduction {

inline bool is_unknown(Term term) { return term.is(Op::variable) && term.size() == 1; }

// The leftmost unknown in a term, or null.
Term first_unknown(Term term);

class Unifier {
public:
    struct Mark {
        std::size_t unknowns, bound;
    };

    explicit Unifier(Terms& terms) : terms_(terms) {}

    // A new unknown that is named after a variable.
    Term unknown(Term variable);
    // Binds each of `variables` to a new unknown.
    TermList rename(std::span<const Term> variables, Bindings& renaming);

    // On failure it may have bound some unknowns.
    bool unify(Term a, Term b);
    // Whether they could be unified. This binds nothing.
    bool unifiable(Term a, Term b);

    // Follows bindings at the root only, and everywhere.
    Term root(Term term) const;
    Term resolve(Term term) const;

    Mark mark() const { return {values_.size(), trail_.size()}; }
    void undo(Mark mark);
    // Whether any unknown that was there at `mark` has been bound since.
    bool narrowed_since(Mark mark) const;

private:
    static std::size_t number_of(Term unknown);
    bool occurs_in(Term unknown, Term term) const;

    Terms& terms_;
    std::vector<Term> values_;
    std::vector<std::size_t> trail_;
};

}  // namespace hence::deduction
