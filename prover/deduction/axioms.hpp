// Chooses the axioms that may bear on a formula: those tied to it by a chain of shared predicates, fluents and actions.
// If the theory is consistent, the others are of no use in proving it.
#pragma once

#include <vector>

#include "prover/kernel/proof.hpp"
#include "prover/kernel/query.hpp"

namespace hence::deduction {

class Relevance {
public:
    // Chooses from the theory's ground and general axioms, for which it adds lines, and from the lines in `more`.
    Relevance(Query& query, Proof& proof, Term formula, std::span<const LineId> more = {});

    bool covers(Term name) const { return everything_ || known_.contains(name); }
    const std::vector<LineId>& chosen() const { return chosen_; }
    // Those, and new lines for the facts and stated values that they and the formula speak of.
    std::vector<LineId> with_facts() const;

private:
    void take_up(Term formula);
    bool bears_on(Term formula) const;

    Query& query_;
    Proof& proof_;
    std::vector<LineId> chosen_;
    std::vector<Term> names_;
    Set<Term> known_;
    bool everything_ = false;
};

inline std::vector<LineId> cite_axioms(Query& query, Proof& proof, Term formula) {
    return Relevance(query, proof, formula).with_facts();
}

}  // namespace hence::deduction
