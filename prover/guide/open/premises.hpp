// What a theory says about t-now, beyond its plain facts: bounds, equations between unknowns, negated atoms, and rules
// such as "every door is shut". Decides statements about values, which hold or fail whatever the plan does.
#pragma once

#include <vector>

#include "prover/guide/open/doubts.hpp"
#include "prover/guide/open/values.hpp"
#include "prover/kernel/query.hpp"

namespace hence::guide::open {

enum class Verdict : std::uint8_t {
    no,
    yes,
    unknown,  // neither can be proved
    depends,  // on which of its values a summary stands for
};

inline Verdict verdict_of(bool truth) { return truth ? Verdict::yes : Verdict::no; }
inline bool is_definite(Verdict verdict) { return verdict == Verdict::yes || verdict == Verdict::no; }

class Premises {
public:
    // `findings` are taken for granted beside what the theory says.
    Premises(Query& query, const Values& values, const Guesses& guesses, std::span<const Term> findings = {});

    // An identifier, an unknown or a sum of unknowns.
    Term initial_value(Term fluent);

    Verdict judge(Term statement) { return decide(at_now(statement)); }
    Verdict equal(Term left, Term right);
    // The relation is `less`, `at_most` or `equal`.
    Verdict compare(Op relation, Term left, Term right);
    // Chaining back through rules is the caller's affair. It says which answer it has a use for, so that the
    // first-order prover can be asked where that may follow in some other way.
    Verdict holds(Term atom, std::optional<bool> hoped = {});

    // Where the bounds on single unknowns put the sum.
    Range range(const Linear& sum) const;
    // A summary of numerals that covers the value, if it is a sum of unknowns with bounds. Otherwise the value.
    Term blurred(Term value);
    // Whether `range` says all that is known of the sum.
    bool only_bounded(const Linear& sum) const;
    // The premises that are more than bounds need Z3, which takes them all.
    std::span<const Term> formulas() const { return formulas_; }
    // The atoms that are stated of unknowns.
    std::span<const Term> atoms() const { return atoms_; }
    // The fluents that premises speak of.
    std::span<const Term> mentioned() const { return mentioned_; }

    // An axiom from which more may follow about the values asked for than was worked out here, or null.
    Term neglected() const { return neglected_; }
    // The parts of that axiom, if it is a disjunction of which any one may be true for all that the rest say.
    TermList neglected_cases();
    // Something about a fluent or predicate of this name was needed, and is not stated.
    void note_undecided(Term name);

private:
    void index_rules();
    Term at_now(Term term, const Bindings& bindings = {});
    Verdict decide(Term formula);
    Verdict by_deduction(Term atom, bool hoped);
    Verdict by_arithmetic(Term statement, const Linear& difference);
    Verdict compare_summaries(Op relation, Term left, Term right) const;
    void assume(Term formula, bool positive);
    void assume_cases(Term formula, bool positive);
    void assume_literal(Term atom, bool positive);
    bool assume_bound(Term atom, bool positive);
    void apply_rules(Term fluent);
    bool meets(std::span<const Term> body, Bindings& bindings);
    void leave_aside(Term formula);

    Query& query_;
    Terms& terms_;
    const Values& values_;
    const Guesses& guesses_;

    std::vector<Term> formulas_, atoms_, mentioned_;
    Map<Term, Term> equations_;  // from an unknown to its value
    Map<Term, Verdict> verdicts_;
    Map<Term, Range> bounds_;
    Set<Term> entangled_;                            // the unknowns of which more is said than bounds
    Set<Term> absorbed_;                             // those that summaries of numerals may hide
    Set<Term> ruled_;                                // the fluents to which the rules have been applied
    Map<Term, std::vector<const HornRule*>> rules_;  // by the names of the fluents in their heads
    Map<Term, Term> aside_;                          // from a name to an axiom about it that is not used
    Set<std::pair<Term, bool>> in_bodies_;           // the predicates that rules read, each with its polarity
    Map<Term, Verdict> deduced_;                     // by the literal that was asked for
    Term neglected_;
};

}  // namespace hence::guide::open
