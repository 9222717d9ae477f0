// A PDDL action, with its effects flattened to a list of single changes.
#pragma once

#include "logic/pddl/scope.hpp"

namespace hence::pddl {

// Where an effect applies: at a phase, for all values of the variables that meet the conditions.
struct Context {
    Phase phase = Phase::finish;
    TermList variables;
    TermList conditions;  // they include the variables' types
    Position where;
};

// Sets the fluent to `value`, or, if `op` is `add` or `subtract`, moves it by that much.
struct Change {
    Context context;
    Term fluent, value;
    Op op = Op::equal;

    bool is_increment() const { return op != Op::equal; }
};

// A `oneof` effect. Each outcome lists atoms and whether they come to hold.
struct Choice {
    using Outcome = std::vector<std::pair<Term, bool>>;
    static constexpr std::size_t max_outcomes = 1024;

    Context context;
    std::vector<Outcome> outcomes;
};

struct Schema {
    Scope scope;
    Position where;
    bool durative = false;
    Term interval, occurs;
    std::vector<Requirement> requirements;  // the first is at the start
    std::vector<Change> changes;
    std::vector<Choice> choices;
    std::vector<Axiom> observations;

    // The time points that an effect at `phase` reads and writes.
    Term before(Phase phase) const {
        return scope.terms.make(durative && phase == Phase::finish ? Op::finishing : Op::start, {interval});
    }
    Term after(Phase phase) const {
        return scope.terms.make(phase == Phase::start ? Op::started : Op::finish, {interval});
    }
};

// The `:keyword value` pairs of an (:action ...) or a (:durative-action ...). What is left out is null.
struct ActionForm {
    explicit ActionForm(const SExpr& section);

    const SExpr* name = nullptr;
    bool durative = false;
    const SExpr* parameters = nullptr;
    const SExpr* duration = nullptr;
    const SExpr* condition = nullptr;
    const SExpr* effect = nullptr;
    const SExpr* observe = nullptr;
};

Schema read_schema(const ActionForm& form, Term name, Term agent, Scope scope);

// The action's effects as TAL axioms. TAL lets no two assignments of one event disagree, so these spell out what PDDL
// does when effects meet on one fluent: an add beats a delete, and increments add up.
std::vector<Axiom> effect_axioms(Schema& schema);

}  // namespace hence::pddl
