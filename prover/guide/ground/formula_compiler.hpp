// Turns TAL formulas about one time point into their lifted form. Everything here may throw Outside.
#pragma once

#include <tuple>

#include "prover/guide/ground/lifted.hpp"

namespace hence::guide {

// Conjunctions of which one holds wherever the formula does. They keep only what relaxed reachability can test.
std::vector<Clause> cover(const Formula& formula, bool positive = true);
std::vector<Clause> cover_both(std::vector<Clause> left, const std::vector<Clause>& right);

// Adds a part to a conjunction or disjunction, flattening it.
void attach(Formula& whole, Formula part);

class FormulaCompiler {
public:
    FormulaCompiler(Lifted& lifted, const Theory& theory);

    // The variables in scope. Later ones hide earlier ones.
    SmallVector<std::pair<Term, Slot>, 16> scope;
    // The one time point at which a fluent that changes may be read.
    Term time;

    Slot declare(Term variable);
    Slot slot_of(Term argument);
    Formula formula(Term source, bool positive = true);
    Amount amount(Term source);
    // The literal that says the fluent is true, or that names it if it is numeric.
    Literal fluent(Term source);
    bool is_boolean(Term fluent) const;

    // `source` is named if one of the variables is not confined.
    Generator generator(const Slots& variables, Slot first_unknown, std::vector<Clause> clauses, Term source) const;

    // Null if no formula so far has mentioned it.
    Relation* relation_of_fluent(Term fluent) const;

private:
    Literal literal(Term atom, bool is_fluent);
    Literal reading(Term value);
    Formula equation(Term source, bool positive);
    Formula comparison(Op relation, Term left, Term right, bool positive);
    Formula quantifier(Term source, bool positive);

    Lifted& lifted_;
    const Theory& theory_;
    Set<Term> unsettled_;  // names of fluents that no law writes, but that are narrated, unknown or have a rate
    Map<Term, Slot> constants_;
    Map<std::tuple<Term, std::size_t, bool>, Relation*> relations_;
};

}  // namespace hence::guide
