// Reads the conditions and numeric expressions of one action, definition or problem.
#pragma once

#include "logic/pddl/signature.hpp"

namespace hence::pddl {

// Variables that have been brought into scope, each with the atom that gives its type.
struct Binder {
    TermList variables, guards;
};

// Every variable that a scope makes has a name of its own, so its formulas can be rearranged without capture.
class Scope {
public:
    // Each function that is read is recorded in `read`.
    Scope(Terms& arena, Signature& names, Set<Term>& read) : terms(arena), signature(names), read_(read) {}

    Binder bind(std::span<const SExpr> typed_variables);
    void unbind(const Binder& binder) { visible_.resize(visible_.size() - binder.variables.size()); }
    Term new_variable(std::string_view name, Term type = {});

    Term condition(const SExpr& form, Term time);
    Term quantity(const SExpr& form, Term time);

    // The atom or function term, apart from any time.
    Term atom(const SExpr& form, const Symbol& symbol);
    // The same for a predicate that an effect or the initial state may set.
    Term primitive_atom(const SExpr& form);
    Term function(const SExpr& form) { return atom(form, signature.function(form)); }

    Term type_of(Term variable) const { return types_.at(variable); }
    // False if their types or names keep these objects or variables apart.
    bool may_be_same(Term a, Term b) const;

    Terms& terms;
    Signature& signature;
    Term duration;    // what `?duration` means, if anything
    Term total_time;  // what `(total-time)` means, if anything

private:
    Term argument(const SExpr& form);
    Term quantifier(const SExpr& form, Op op, Term time);
    Term comparison(const SExpr& form, Op op, Term time);
    Term arithmetic(const SExpr& form, Op op, Term time);
    bool names_object(const SExpr& form) const;

    Set<Term>& read_;
    std::vector<std::pair<Term, Term>> visible_;  // the name as written, and its variable
    Map<Term, Term> types_;
};

// A conjunction without nested conjunctions or `true`.
Term all_of(Terms& terms, const TermList& parts);

Term universal(Terms& terms, const Binder& binder, Term body);

}  // namespace hence::pddl
