// The part of a propositional solution that makes the assumptions true, read as a first-order structure. Its true
// equations rewrite terms to normal forms, and an atom that it does not rely on is false.
#pragma once

#include <tuple>
#include <vector>

#include "prover/deduction/refutation/encoding.hpp"

namespace hence::deduction {

class Model {
public:
    struct Rewrite {
        Term from, to;
        Literal equation;
    };

    // The encoding's solver must have just been satisfied.
    explicit Model(Encoding& encoding);

    // The literals relied on. The universals hold for all values and the existentials for some, whatever their signs.
    std::span<const Literal> atoms() const { return atoms_; }
    std::span<const Literal> universals() const { return universals_; }
    std::span<const Literal> existentials() const { return existentials_; }
    bool relies_on(Term subject, bool truth) const;

    Term normal(Term term);
    // An innermost rewrite of some part of the literal's atom, other than by the literal itself.
    const Rewrite* rewrite_in(Literal literal) const { return rewrite_in(encoding_.subject(literal), literal); }
    // The terms that rewrite to this normal form at their root.
    std::span<const Term> aliases(Term normal_form);
    // Whether some constructor's value is known only through an equation, which hides it from evaluation.
    bool hides_constructors() const { return hides_constructors_; }

    // The normal atoms with this truth that are built like `pattern`, and have `argument` unless that is null.
    std::span<const Term> atoms_like(Term pattern, bool truth, Term argument);
    // The normal terms that the literals speak of, earliest generation first: all, or those of a variable's sort.
    std::span<const Term> universe();
    std::span<const Term> universe(Term variable);

private:
    void justify();
    Literal justification(ClauseId clause) const;
    void classify(Literal literal);
    void orient(Literal equation);
    const Rewrite* rewrite_in(Term term, Literal except) const;
    void index_terms();
    void collect(Term term, bool is_formula, Set<Term>& seen);
    Term predicate(Term atom) const;

    Encoding& encoding_;
    Terms& terms_;
    std::vector<bool> relied_;
    std::vector<Literal> atoms_, universals_, existentials_;
    Map<Term, Rewrite> rewrites_;
    Map<Term, Term> normal_;
    bool hides_constructors_ = false;

    bool indexed_ = false;
    Map<Term, std::vector<Term>> aliases_;
    Map<std::tuple<Term, bool, Term>, std::vector<Term>> index_;
    std::vector<Term> universe_;
    Term stand_in_;  // for a sort of which nothing is named
    Map<SortId, std::vector<Term>> by_sort_;
};

// Whether equals may not be swapped in the arguments.
constexpr bool is_opaque(Op op) { return op == Op::knows || op == Op::standard_id || op == Op::occurs; }

}  // namespace hence::deduction
