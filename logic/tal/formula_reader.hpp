// S-expressions to terms and formulas, with the sugar that may appear inside a formula.
#pragma once

#include <vector>

#include "logic/bindings.hpp"
#include "logic/sexpr.hpp"

namespace hence {

class Vocabulary;

class FormulaReader {
public:
    // With a vocabulary, names are checked against its declarations.
    explicit FormulaReader(Terms& terms, const Vocabulary* vocabulary = nullptr)
        : terms_(terms), vocabulary_(vocabulary) {}

    // A whole axiom. Time points used as numbers get their `clock`, and each `$x` its occurrence.
    Term statement(const SExpr& form);

    // The same for a formula or term inside an (action ...) form or a definition, where a declared fluent with no
    // `value` around it is read at `time`.
    Term formula_at(const SExpr& form, Term time);
    Term term_at(const SExpr& form, Term time);
    Term fluent_at(const SExpr& form, Term time);

    Term fluent(const SExpr& form);
    Term term(const SExpr& form);

    // (?x ?y - sort ?z): appends the variables, and an atom for each that has a sort.
    void variables(std::span<const SExpr> forms, TermList& variables, TermList& guards);

    // Gives each `$x` the interval of the occurrence that it belongs to.
    Term anchor_fresh_values(Term formula, Term interval);

    // Throws InputError if the value is not of the fluent's declared sort.
    void check_value(Term fluent, Term value, const SExpr& form) const;

    Term knower;                       // whom (known FLUENT) is about, if not agent-self
    bool admits_fresh_values = false;  // set while an effect is read

private:
    bool is_declared_fluent(Term term) const;
    Term formula(const SExpr& form);
    Term quantifier(const SExpr& form, Op op);
    Term builtin(const SExpr& form, Op op);
    Term arithmetic(const SExpr& form, Op op);
    Term application(const SExpr& form);
    Term word(const SExpr& form);
    Term sugar(const SExpr& form);
    Term with_clocks(Term formula);

    Terms& terms_;
    const Vocabulary* vocabulary_;
    Term time_;
};

// Reads what `print_exact` wrote, with no sugar. A free `?x` is an open argument, and `$x-3` is step 3's value.
Term read_exact(Terms& terms, const SExpr& form);

}  // namespace hence
