// Writes lines into a proof: single rules, and the few short idioms that are made of them.
#pragma once

#include <initializer_list>
#include <span>

#include "logic/bindings.hpp"
#include "prover/kernel/proof.hpp"

namespace hence::deduction {

// Adds the parameters in a term to `seen`, with the parts that hold them.
void collect_parameters(Term term, Set<Term>& seen);

// The body of a quantifier with `values` for its variables.
Term instance(Terms& terms, Term quantifier, std::span<const Term> values);

class Scribe {
public:
    Scribe(Terms& terms, Proof& proof) : terms_(terms), proof_(proof), first_(proof.lines.size()) {}

    Terms& terms() const { return terms_; }
    Proof& proof() const { return proof_; }
    Term formula(LineId line) const { return proof_[line].formula; }

    LineId add(Rule rule, Term formula, std::span<const LineId> premises = {}, std::span<const Term> terms = {});
    LineId add(Rule rule, Term formula, std::initializer_list<LineId> premises, std::span<const Term> terms = {}) {
        return add(rule, formula, std::span<const LineId>(premises), terms);
    }

    LineId suppose(Term formula) { return add(Rule::suppose, formula); }
    // Closes a subproof with an implication.
    LineId discharge(LineId supposition, LineId conclusion);
    // Closes a subproof that ended in `false` with the opposite of what it supposed.
    LineId retract(LineId supposition, LineId absurdity);

    // `false`, from two lines that are opposite but for double negations.
    LineId clash(LineId one, LineId other);
    // The same as `line`, with double negations added or taken away.
    LineId restate(LineId line, Term wanted);
    // An implication, from its consequent or from the negation of its antecedent.
    LineId weaken(LineId line, Term implication);

    // Parameters that appear nowhere yet, one for each variable of the quantifier.
    TermList new_names(Term quantifier);

    // Takes out the lines written here that `last` does not rest on, and says where `last` is then.
    LineId keep_only(LineId last);
    void erase_from(std::size_t size) const { proof_.lines.resize(size); }

private:
    Terms& terms_;
    Proof& proof_;
    std::size_t first_;
    Map<Term, std::size_t> last_suffix_;
};

}  // namespace hence::deduction
