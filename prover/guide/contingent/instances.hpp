// Tries a theory's variables with the things that it names, and works out whatever no action can change.
#pragma once

#include <optional>
#include <vector>

#include "prover/deduction/refutation/sorts.hpp"
#include "prover/kernel/evaluator.hpp"

namespace hence::guide::contingent {

class Instances : public Given {
public:
    explicit Instances(Query& query) : evaluator(query), query_(query), terms_(query.terms), sorts_(query.terms) {}

    // Each (occurs PLANNER $i-1 ACTION) that the unchanging facts allow. An argument that nothing reads is left open.
    std::vector<Term> occurrences();
    // The body of a quantified formula, for each value of its variables that may matter.
    TermList bodies(Term quantified);

    Term simplify(Term formula) { return evaluator.simplify(formula, *this); }
    Term simplify_term(Term term, const Bindings& bindings = {}) {
        return evaluator.simplify_term(term, *this, bindings);
    }

    // Stands for all that the theory does not name.
    Term spare() { return terms_.name("something-else"); }
    // Whether a variable has been tried with only some of the numbers.
    bool sampled_numbers() const { return sampled_numbers_; }

    Term lookup(Term term) override;
    bool known_at(Term /*time*/) override { return true; }
    TermList witnesses(Term variable, Term condition, const Bindings& bindings) override;

    Evaluator evaluator;

private:
    void add_occurrences(const Action& action, Term pattern, Term condition, std::vector<Term>& found);
    void fill_pools();

    Query& query_;
    Terms& terms_;
    deduction::SortInference sorts_;
    std::optional<Map<deduction::SortId, TermList>> pools_;  // made on first need
    Set<Term> listed_;
    bool sampled_numbers_ = false;
};

}  // namespace hence::guide::contingent
