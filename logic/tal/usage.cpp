#include "logic/tal/usage.hpp"

#include <array>

#include "logic/print.hpp"

namespace hence {

bool is_formula_word(std::string_view name) {
    constexpr auto words = std::to_array<std::string_view>(
        {"between", "decrease", "holds", "increase", "knows-whether", "learn", "observe", "oneof", "quote", "when"});
    const std::string folded = fold_case(name);
    return operator_named(folded) || std::ranges::contains(words, folded);
}

bool is_statement_word(std::string_view name) {
    constexpr auto words = std::to_array<std::string_view>(
        {"action", "always", "closed", "concurrent", "default-cost", "define", "fluent", "goal", "include", "initially",
         "minimize", "planner", "predicate", "rate", "separation", "sort", "unknown"});
    return std::ranges::contains(words, fold_case(name));
}

Usage::Usage(const Theory& theory) {
    const Domain& domain = theory.domain();
    for (const Action& action : domain.actions) {
        for (const Law& law : action.laws) note_formula(law.axiom.formula);
        for (const Requirement& requirement : action.requirements) note_formula(requirement.condition);
        for (const Cost& cost : action.costs) note_term(cost.amount);
    }
    for (const Definition& definition : domain.definitions) {
        note_fluent(definition.fluent);
        note_formula(definition.body);
    }
    for (const Constraint& constraint : domain.constraints) note_formula(constraint.body);
    for (const Rate& rate : domain.rates) note_fluent(rate.fluent);
    for (const std::span<const Axiom> axioms :
         {std::span(domain.general), std::span(domain.unsupported), theory.facts(), theory.ground()}) {
        for (const Axiom& axiom : axioms) note_formula(axiom.formula);
    }
    for (const InitialValue& initial : theory.initial_values()) {
        note_fluent(initial.fluent);
        note_term(initial.value);
    }
    for (const Term fluent : theory.unknowns()) note_fluent(fluent);
    for (const Narrated& narrated : theory.narrative()) note_formula(narrated.axiom.formula);
    if (theory.goal() != nullptr) note_formula(theory.goal()->stated);
    if (theory.metric) note_term(theory.metric);
}

bool Usage::declarable() const {
    return regular_ && std::ranges::none_of(fluents, [&](const auto& entry) {
               const Term name = entry.first;
               return constants_.contains(name) || predicates.contains(name) || is_formula_word(name.name());
           });
}

void Usage::note_formula(Term formula) {
    if (formula.is(Op::symbol)) predicates.insert(formula.head());
    for (std::size_t i = 0; i < formula.size(); ++i) {
        if (is_connective(formula.op()) || (formula.is(Op::knows) && i == 2)) {
            note_formula(formula[i]);
        } else if (formula.is(Op::occlude) && i == 1) {
            note_fluent(formula[i]);
        } else if (formula.is(Op::occurs) && i == 2) {
            for (const Term argument : formula[i].args()) note_term(argument);
        } else {
            note_term(formula[i]);
        }
    }
}

void Usage::note_term(Term term) {
    if (term.is(Op::value)) return note_fluent(term[1]);
    if (term.is(Op::symbol)) {
        constants_.insert(term.head());
        // Among declarations, a constructor may be taken for a misspelt fluent.
        regular_ = regular_ && term.size() == 0;
    }
    for (const Term argument : term.args()) note_term(argument);
}

void Usage::note_fluent(Term fluent) {
    regular_ = fluent.is(Op::symbol) &&
               fluents.try_emplace(fluent.head(), fluent.size()).first->second == fluent.size() && regular_;
    for (const Term argument : fluent.args()) note_term(argument);
}

}  // namespace hence
