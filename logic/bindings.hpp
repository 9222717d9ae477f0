// Substitution, matching and the other walks over terms that every module needs.
#pragma once

#include <algorithm>
#include <utility>

#include "logic/containers.hpp"
#include "logic/term.hpp"

namespace hence {

using TermList = SmallVector<Term, 8>;

// Values of variables. A later binding hides an earlier one, and `truncate` undoes the latest.
class Bindings {
public:
    // Binding a variable to null hides it, as a quantifier does.
    void bind(Term variable, Term value) { pairs_.emplace_back(variable, value); }

    Term operator[](Term variable) const {
        for (auto pair = pairs_.rbegin(); pair != pairs_.rend(); ++pair) {
            if (pair->first == variable) return pair->second;
        }
        return {};
    }

    std::size_t size() const { return pairs_.size(); }
    void truncate(std::size_t size) { pairs_.resize(size); }

private:
    SmallVector<std::pair<Term, Term>, 8> pairs_;
};

// Replaces the free variables that have a binding. The values must hold no variable that `term` binds.
Term substitute(Terms& terms, Term term, const Bindings& bindings);

// Replaces every appearance of `from`, wherever it stands.
Term replace(Terms& terms, Term term, Term from, Term to);

// Extends `bindings` so that `pattern` becomes exactly `term`. On failure it may have bound some variables.
bool match(Term pattern, Term term, Bindings& bindings);

// Whether the outermost operator is one that tells values apart.
inline bool is_constructed(Term term) { return term.op() <= Op::falsity; }

// False only if the two must name different things, whatever their variables and unknown parts turn out to be.
bool may_equal(Term a, Term b);

// The arithmetic operator applied to the two, and worked out if both are numbers and no zero divides.
Term fold(Terms& terms, Op op, Term left, Term right);

// In order of first appearance, leaving out those that have a binding.
TermList free_variables(Term term, const Bindings& bindings = {});

// Whether there are none of those.
bool is_ground(Term term, const Bindings& bindings = {});

// The formula with those variables quantified.
Term for_all(Terms& terms, Term formula, const Bindings& bindings = {});
Term for_some(Terms& terms, Term formula, const Bindings& bindings = {});

// Binds each variable of the pattern to itself, which is how to leave those out of the above.
Bindings variables_of(Term pattern);

// The parts of nested conjunctions, without `true`.
TermList conjuncts(Term formula);

bool contains(Term term, Term part);

// Calls `visit` on each part of `term` whose operator is `op`, inner ones first.
template <class Visit>
void for_each_part(Term term, Op op, const Visit& visit) {
    if (!term.has(op)) return;
    for (const Term arg : term.args()) for_each_part(arg, op, visit);
    if (term.is(op)) visit(term);
}

}  // namespace hence
