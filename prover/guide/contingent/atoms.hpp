// Writes a theory's ground formulas with nothing but connectives and atoms, each of which is true or false in a state.
// An atom is (= (value t-now FLUENT) VALUE), where t-now stands for that state, or else a formula that never changes.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "prover/guide/contingent/instances.hpp"

namespace hence::guide::contingent {

bool is_valued(Term atom);
inline Term fluent_of(Term atom) { return atom[0][1]; }

// The values that a term may have, each after the formula that it has it.
using Cases = SmallVector<std::pair<Term, Term>, 2>;

class Atoms {
public:
    Atoms(Query& query, Instances& instances) : query_(query), terms_(query.terms), instances_(instances) {}

    // For a simplified formula about the state at `time`. It is false wherever it depends on a value that is not
    // listed.
    Term expand(Term formula, Term time);
    Cases cases(Term term, Term time);
    // The formula that one of those cases holds.
    Term is_listed(Term term, Term time);

    Term atom(Term fluent, Term value);
    // Notes that the fluent may have the value. False if it has too many already.
    bool list(Term fluent, Term value);
    // Taking these makes the work so far out of date if another is listed later.
    TermList listed(Term fluent);
    // Whether the work since the last call is out of date.
    bool grew() { return std::exchange(grew_, false); }

    const std::vector<Term>& all() const { return all_; }
    // The fluents whose listed values were taken to be all that they may have.
    const std::vector<Term>& split() const { return split_; }
    TermList read(Term fluent) { return values_[fluent].read; }

    std::string gap;  // why a plan may be missed, if it may

private:
    struct Values {
        TermList listed, read;
        bool is_split = false;
    };

    Term expand_atomic(Term formula, Term time);
    Term derived(Term value, Term result, Term time);
    Term unchanging(Term formula);
    Term first_value(Term term, Term time) const;
    Values& values(Term fluent);

    Query& query_;
    Terms& terms_;
    Instances& instances_;
    std::vector<Term> all_, split_;
    Set<Term> known_;
    Map<Term, Values> values_;
    TermList deriving_;
    bool grew_ = false;
};

}  // namespace hence::guide::contingent
