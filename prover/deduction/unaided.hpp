// Evaluation with nothing given, which is what the rule `evaluate` does when it cites no line.
#pragma once

#include <array>

#include "prover/kernel/evaluator.hpp"

namespace hence::deduction {

inline bool has_arithmetic(Term term) {
    constexpr std::array operators{Op::add, Op::subtract, Op::multiply, Op::divide, Op::minimum, Op::maximum};
    return std::ranges::any_of(operators, [&](Op op) { return term.has(op); });
}

class NothingGiven final : public Given {
public:
    Term lookup(Term /*term*/) override { return {}; }
    bool known_at(Term /*time*/) override { return false; }
    TermList witnesses(Term /*variable*/, Term /*condition*/, const Bindings& /*bindings*/) override { return {}; }
};

inline Term simplify_unaided(Evaluator& evaluator, Term formula) {
    NothingGiven nothing;
    return evaluator.simplify(formula, nothing);
}

inline Term compute_unaided(Evaluator& evaluator, Term term) {
    NothingGiven nothing;
    return evaluator.simplify_term(term, nothing);
}

}  // namespace hence::deduction
