// Chooses the axioms that may bear on a formula: those tied to it by a chain of shared predicates, fluents and actions.
// If the theory is consistent, the others are of no use in proving it.
#pragma once

#include <vector>

#include "prover/kernel/proof.hpp"
#include "prover/kernel/query.hpp"

namespace hence::deduction {

class Relevance {
public:
    // `more` are formulas to choose from besides the theory's ground and general axioms.
    Relevance(Query& query, Term formula, std::span<const Term> more = {});

    bool covers(Term name) const { return everything_ || known_.contains(name); }
    // Adds a line for each axiom chosen, and for the facts and stated values that these and the formula speak of.
    std::vector<LineId> cite(Proof& proof) const;

private:
    void take_up(Term formula);
    bool bears_on(Term formula) const;

    Query& query_;
    std::vector<Term> axioms_, names_;
    Set<Term> known_;
    bool everything_ = false;
};

inline std::vector<LineId> cite_axioms(Query& query, Proof& proof, Term formula) {
    return Relevance(query, formula).cite(proof);
}

}  // namespace hence::deduction
