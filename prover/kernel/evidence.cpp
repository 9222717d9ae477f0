#include "prover/kernel/evidence.hpp"

namespace hence {
namespace {

bool can_rewrite(Term from, Term to) {
    const Op op = from.op();
    const bool is_unknown =
        op == Op::value || op == Op::fresh || op == Op::parameter || op == Op::clock || op == Op::duration;
    return is_unknown && !contains(to, from);
}

}  // namespace

void Evidence::reset(std::span<const Term> witnesses) {
    // Clearing takes time in proportion to the capacity, so one large line must not tax the rest.
    constexpr std::size_t usual = 128;
    if (equal_.size() > usual) equal_ = {};
    equal_.clear();
    distinct_.clear();
    witnesses_ = witnesses;
    contradictory_ = false;
}

void Evidence::add(Term premise) {
    if (premise.is(Op::conjunction)) {
        for (const Term part : premise.args()) add(part);
        return;
    }
    absorb(evaluator_.simplify(premise, *this), true);
    if (is_connective(premise.op())) take(premise, terms_.boolean(true));
}

void Evidence::absorb(Term formula, bool truth) {
    if (formula.is(Op::truth) || formula.is(Op::falsity)) {
        contradictory_ = contradictory_ || formula.is(Op::truth) != truth;
    } else if (formula.is(Op::negation)) {
        absorb(formula[0], !truth);
    } else if (formula.is(truth ? Op::conjunction : Op::disjunction)) {
        for (const Term part : formula.args()) absorb(evaluator_.simplify(part, *this), truth);
    } else if (formula.is(Op::equal) && truth && can_rewrite(formula[0], formula[1])) {
        take(formula[0], formula[1]);
    } else if (formula.is(Op::equal) && truth && can_rewrite(formula[1], formula[0])) {
        take(formula[1], formula[0]);
    } else {
        take(formula, terms_.boolean(truth));
        if (formula.is(Op::equal)) take(terms_.equal(formula[1], formula[0]), terms_.boolean(truth));
    }
}

Term Evidence::lookup(Term term) {
    const auto found = equal_.find(term);
    return found == equal_.end() ? Term() : found->second;
}

TermList Evidence::witnesses(Term variable, Term /*condition*/, const Bindings& /*bindings*/) {
    TermList values;
    for (const Term witness : witnesses_) {
        if (witness.head() == variable.head() && witness.size() == 1) values.push_back(witness[0]);
    }
    return values;
}

}  // namespace hence
