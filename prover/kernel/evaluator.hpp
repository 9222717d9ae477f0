// Simplifies a term or formula as far as what is given allows. The result is always equal, or equivalent, to the
// input: `true`, `false`, a value, or whatever is left undecided.
//
// It folds ground arithmetic and the connectives, tells identifiers apart, decides closed predicates by their tables,
// and expands a quantifier whose variables are confined by such a table or by an equation.
#pragma once

#include <functional>
#include <tuple>

#include "logic/bindings.hpp"
#include "prover/kernel/query.hpp"

namespace hence {

// What an evaluation may take for granted. The kernel's is the cited premises; a prover's makes them on demand.
class Given {
public:
    virtual ~Given() = default;

    // What a ground term with simplified arguments is known to equal, or null. It is asked about values, clocks,
    // durations, fresh values, parameters, atoms, comparisons and any formula that is left undecided.
    virtual Term lookup(Term term) = 0;

    // Whether a compound formula is given just as it is written.
    virtual bool is_stated(Term /*formula*/) { return false; }

    // Whether the planning agent knows at `time` all that is given.
    virtual bool known_at(Term time) = 0;

    // Values worth trying for a variable of `condition` that nothing confines.
    virtual TermList witnesses(Term variable, Term condition, const Bindings& bindings) = 0;

    // Whether the plan assumes that a run-time value differs from another term. Evaluation never asks this.
    virtual bool assumed_distinct(Term /*fresh*/, Term /*other*/) { return false; }

    // What was looked up between two marks turned out not to matter, so a prover need not cite it.
    virtual std::size_t mark() { return 0; }
    virtual void forget(std::size_t /*from*/, std::size_t /*to*/) {}
};

class Evaluator {
public:
    explicit Evaluator(Query& query) : query_(query), terms_(query.terms) {}

    // An atom looks like a constructor, so the caller says which it has.
    Term simplify(Term formula, Given& given, const Bindings& bindings = {});
    Term simplify_term(Term term, Given& given, const Bindings& bindings = {});

    // Calls `visit` with values for `variables` and what `condition` then simplifies to, unless that is false, until
    // `visit` returns false. If the values tried may not be all that meet the condition, there is a call in which
    // some of the variables are unbound, which stands for the rest.
    using Visit = std::function<bool(const Bindings&, Term condition)>;
    void instances(std::span<const Term> variables, Term condition, Given& given, const Bindings& bindings,
                   const Visit& visit);

private:
    friend class Evaluation;

    // The facts that have the arguments which `pattern` fixes, and perhaps some others.
    std::span<const Term> rows(Term pattern);

    Query& query_;
    Terms& terms_;
    Set<std::pair<Term, std::size_t>> indexed_;
    Map<std::tuple<Term, std::size_t, Term>, std::vector<Term>> rows_;
};

}  // namespace hence
