// The premises of one line, as what an evaluation may take for granted.
#pragma once

#include <algorithm>

#include "prover/kernel/evaluator.hpp"

namespace hence {

class Evidence : public Given {
public:
    Evidence(Evaluator& evaluator, Terms& terms) : evaluator_(evaluator), terms_(terms) {}

    // Starts again with no premises, keeping the memory. Each witness is (x VALUE), for a variable ?x.
    void reset(std::span<const Term> witnesses = {});

    // Simplifies the premise under those added before it. An equation then rewrites its unknown side, the left one
    // if both are, and anything else counts as true where it appears.
    void add(Term premise);
    void add_distinct(Term formula) { distinct_.push_back(formula[0]); }
    // Overrides whatever the premises say of the term.
    void take(Term term, Term value) { equal_.insert_or_assign(term, value); }

    const Map<Term, Term>& equalities() const { return equal_; }
    // Whether some premise simplified to false.
    bool contradictory() const { return contradictory_; }

    Term lookup(Term term) override;
    bool is_stated(Term formula) override { return lookup(formula) == terms_.boolean(true); }
    bool known_at(Term /*time*/) override { return false; }
    TermList witnesses(Term variable, Term condition, const Bindings& bindings) override;
    bool assumed_distinct(Term fresh, Term other) override {
        return std::ranges::contains(distinct_, terms_.equal(fresh, other));
    }

private:
    void absorb(Term formula, bool truth);

    Evaluator& evaluator_;
    Terms& terms_;
    Map<Term, Term> equal_;
    TermList distinct_;
    std::span<const Term> witnesses_;
    bool contradictory_ = false;
};

}  // namespace hence
