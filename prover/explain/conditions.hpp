// Splits what an action or a formula needs into parts that can be looked at one by one.
#pragma once

#include "prover/deduction/unifier.hpp"
#include "prover/explain/way.hpp"
#include "prover/kernel/evaluator.hpp"

namespace hence::explain {

class Conditions {
public:
    explicit Conditions(Query& query);

    // Adds one way like `model` for each choice of values that the unchanging facts allow, or one that is unmet. The
    // formulas may hold unknowns of `unifier`, and are needed at once and later.
    void add_ways(std::vector<Way>& ways, Way model, Term at_once, Term later = {});
    // The same for an occurrence, up to that phase, and with a further condition about its points.
    void add_occurrence(std::vector<Way>& ways, Term occurs, Phase phase, Term condition, Position where);

    // A copy with new unknowns for its free variables.
    Term renamed(Term term);
    // The same formula for all that differ only in the numbers of their variables.
    Term canonical(Term formula);
    // Whether more may follow about a predicate or a fluent than facts, rules and effects say outright.
    bool is_reasoned_about(Term name) const { return reasoned_about_.contains(name); }
    // Whether the predicate holds, as far as anyone can prove, just where a fact says so.
    bool is_listed(Term predicate) const;

    deduction::Unifier unifier;

private:
    void split(Term formula, std::vector<Term>& parts);
    void settle_variables(Way& way);
    bool add_instances(std::vector<Way>& ways, const Way& way, std::span<const Term> fixed);
    void finish(std::vector<Way>& ways, Way way, const Bindings& bindings);

    Query& query_;
    Terms& terms_;
    Evaluator evaluator_;
    Set<Term> reasoned_about_, concluded_;
};

}  // namespace hence::explain
