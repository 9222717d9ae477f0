// Classical first-order natural deduction with equality.
#include "prover/kernel/scope.hpp"

namespace hence {
namespace {

Term instance(Term quantifier, std::span<const Term> values, Terms& terms) {
    require(values.size() == quantifier.bound().size(), "expected one term for each variable");
    Bindings bindings;
    for (std::size_t i = 0; i < values.size(); ++i) bindings.bind(quantifier.bound()[i], values[i]);
    return substitute(terms, quantifier.body(), bindings);
}

void suppose(const Line& line, Scope& scope) {
    scope.premises<0>(line);
    scope.open_subproof(true);
}

void fix(const Line& line, Scope& scope) {
    scope.premises<0>(line);
    expect(line.formula, Op::truth, "true");
    scope.open_subproof(false);
    scope.introduce(line.terms);
}

void implies_intro(const Line& line, Scope& scope) {
    const auto [supposed, result] = scope.premises<2>(line);
    scope.close_subproof(line, Rule::suppose);
    expect_equal(scope.terms.implies(supposed, result), line.formula);
}

void not_intro(const Line& line, Scope& scope) {
    const auto [supposed, result] = scope.premises<2>(line);
    expect(result, Op::falsity, "false");
    scope.close_subproof(line, Rule::suppose);
    expect_equal(scope.terms.negation(supposed), line.formula);
}

void reductio(const Line& line, Scope& scope) {
    const auto [supposed, result] = scope.premises<2>(line);
    expect(result, Op::falsity, "false");
    scope.close_subproof(line, Rule::suppose);
    expect_equal(scope.terms.negation(line.formula), supposed);
}

// The names go out of scope with their subproof, so the conclusion cannot still mention one.
void forall_intro(const Line& line, Scope& scope) {
    const Term result = scope.premises<2>(line)[1];
    expect(line.formula, Op::forall, "a universal formula");
    scope.close_subproof(line, Rule::fix);
    expect_equal(instance(line.formula, scope.proof[line.premises[0]].terms, scope.terms), result);
}

void and_intro(const Line& line, Scope& scope) {
    TermList parts;
    for (const LineId premise : line.premises) parts.push_back(scope.proof[premise].formula);
    expect_equal(scope.terms.make(Op::conjunction, parts), line.formula);
}

void and_elim(const Line& line, Scope& scope) {
    const auto [conjunction] = scope.premises<1>(line);
    expect(conjunction, Op::conjunction, "a conjunction");
    require(std::ranges::contains(conjunction.args(), line.formula), "this is not one of its parts");
}

void or_intro(const Line& line, Scope& scope) {
    const auto [part] = scope.premises<1>(line);
    expect(line.formula, Op::disjunction, "a disjunction");
    require(std::ranges::contains(line.formula.args(), part), "the premise is not one of its parts");
}

void or_elim(const Line& line, Scope& scope) {
    require(!line.premises.empty(), "the disjunction is missing");
    const Term disjunction = scope.proof[line.premises[0]].formula;
    expect(disjunction, Op::disjunction, "a disjunction");
    require(disjunction.size() > 0 && line.premises.size() == disjunction.size() + 1,
            "expected one premise for each case");
    for (std::size_t i = 0; i < disjunction.size(); ++i) {
        expect_equal(scope.terms.implies(disjunction[i], line.formula), scope.proof[line.premises[i + 1]].formula);
    }
}

void implies_elim(const Line& line, Scope& scope) {
    const auto [implication, antecedent] = scope.premises<2>(line);
    expect(implication, Op::implies, "an implication");
    expect_equal(implication[0], antecedent);
    expect_equal(implication[1], line.formula);
}

void iff_intro(const Line& line, Scope& scope) {
    const auto [forward, backward] = scope.premises<2>(line);
    expect(line.formula, Op::iff, "an equivalence");
    expect_equal(scope.terms.implies(line.formula[0], line.formula[1]), forward);
    expect_equal(scope.terms.implies(line.formula[1], line.formula[0]), backward);
}

void iff_elim(const Line& line, Scope& scope) {
    const auto [equivalence, side] = scope.premises<2>(line);
    expect(equivalence, Op::iff, "an equivalence");
    require(std::ranges::contains(equivalence.args(), side), "the second premise is neither of its sides");
    expect_equal(equivalence[side == equivalence[0] ? 1 : 0], line.formula);
}

void not_elim(const Line& line, Scope& scope) {
    const auto [affirmed, denied] = scope.premises<2>(line);
    expect_equal(scope.terms.negation(affirmed), denied);
    expect(line.formula, Op::falsity, "false");
}

void false_elim(const Line& line, Scope& scope) { expect(scope.premises<1>(line)[0], Op::falsity, "false"); }

void forall_elim(const Line& line, Scope& scope) {
    const auto [universal] = scope.premises<1>(line);
    expect(universal, Op::forall, "a universal formula");
    expect_equal(instance(universal, line.terms, scope.terms), line.formula);
}

void exists_intro(const Line& line, Scope& scope) {
    const auto [example] = scope.premises<1>(line);
    expect(line.formula, Op::exists, "an existential formula");
    expect_equal(instance(line.formula, line.terms, scope.terms), example);
}

void exists_elim(const Line& line, Scope& scope) {
    const auto [existential] = scope.premises<1>(line);
    expect(existential, Op::exists, "an existential formula");
    scope.introduce(line.terms);
    expect_equal(instance(existential, line.terms, scope.terms), line.formula);
}

// Whether `a` and `b` are the same but for swapping the sides of the equation. An atom is never swapped whole.
bool same_but_for(Term equation, Term a, Term b, bool is_formula) {
    if (a == b ||
        (!is_formula && std::ranges::contains(equation.args(), a) && std::ranges::contains(equation.args(), b)))
        return true;
    if (a.op() != b.op() || a.head() != b.head() || a.size() != b.size() || a.size() == 0) return false;
    if (a.is(Op::occurs) || a.is(Op::standard_id) || a.is(Op::fresh) || (a.is(Op::knows) && a[2] != b[2])) return false;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (!same_but_for(equation, a[i], b[i], is_connective(a.op()))) return false;
    }
    return true;
}

void equal_elim(const Line& line, Scope& scope) {
    const auto [equation, formula] = scope.premises<2>(line);
    expect(equation, Op::equal, "an equation");
    require(same_but_for(equation, formula, line.formula, true), "this does not come from swapping equals");
}

}  // namespace

void check_logical_rule(const Line& line, Scope& scope) {
    // In the order of Rule.
    constexpr std::array rules{suppose,    fix,         implies_intro, not_intro,    reductio,  forall_intro, and_intro,
                               and_elim,   or_intro,    or_elim,       implies_elim, iff_intro, iff_elim,     not_elim,
                               false_elim, forall_elim, exists_intro,  exists_elim,  equal_elim};
    static_assert(rules.size() == index(Rule::evaluate) - index(Rule::suppose));
    rules[index(line.rule) - index(Rule::suppose)](line, scope);
}

}  // namespace hence
