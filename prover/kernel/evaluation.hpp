// One call of the Evaluator. evaluator.cpp simplifies; instances.cpp finds the values of quantified variables.
#pragma once

#include "prover/kernel/evaluator.hpp"

namespace hence {

class Evaluation {
public:
    Evaluation(Evaluator& evaluator, Given& given, Bindings bindings)
        : evaluator_(evaluator),
          query_(evaluator.query_),
          terms_(evaluator.terms_),
          given_(given),
          bindings_(std::move(bindings)) {}

    Term formula(Term formula);
    Term term(Term term);
    // Returns false if `visit` did.
    bool instances(std::span<const Term> variables, Term condition, const Evaluator::Visit& visit);

private:
    class Junction;

    Term connective(Term formula);
    Term quantifier(Term formula);
    Term atom(Term atom);
    Term equation(Term left, Term right);
    Term comparison(Op op, Term left, Term right);
    Term knowledge(Term agent, Term time, Term content);
    Term naming(Term agent, Term time, Term named);
    Term clock(Term point);
    Term with_simple_args(Term term);
    Term negation(Term formula);
    Term looked_up(Term term);
    Term decided(Term formula);
    bool is_closed(Term atom) const { return query_.theory.domain().closed_predicates.contains(atom.head()); }

    void gather_clues(Term condition, std::span<const Term> variables, TermList& clues) const;
    bool solve_equation(Term clue, std::span<const Term> unbound);
    bool bind_parts(Term pattern, Term value, std::span<const Term> unbound);
    bool guess(std::span<const Term> unbound, Term condition, const TermList& clues, const Evaluator::Visit& visit);

    Evaluator& evaluator_;
    Query& query_;
    Terms& terms_;
    Given& given_;
    Bindings bindings_;
};

}  // namespace hence
