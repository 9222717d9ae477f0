#include "prover/guide/open/replay.hpp"

namespace hence::guide::open {

void Replay::take(const Step& step) {
    holds(step.start.precondition);
    if (step.action) steps.push_back(naming.next(step));
    SmallVector<const Write*> fired;
    for (const Write& write : step.start.writes) {
        if (holds(write.condition)) fired.push_back(&write);
    }
    for (const Write* write : fired) {
        state[index(write->variable)] = write->value;
        written_.insert(write->variable);
        if (write->name) naming.learn(*write);
    }
}

bool Replay::holds(const Case& condition) {
    model_.query.budget.spend(condition.size());
    return std::ranges::all_of(condition, [&](Literal literal) {
        if (model_[literal.variable].kind == Variable::Kind::derived) return derives(literal.atom) == literal.positive;
        need(literal.variable);
        return (state[index(literal.variable)] == model_[literal.atom].value) == literal.positive;
    });
}

void Replay::need(VariableId id) {
    if (!written_.contains(id)) needed.insert(id);
}

// A derivation that needs itself is none.
bool Replay::derives(Atom atom) {
    if (!deriving_.insert(atom).second) return false;
    model_.query.budget.spend(network_.derivations.size() / 8);
    const auto gives_it = [&](const Derivation& rule) { return rule.head == atom && holds(rule.body); };
    const bool is_derived = std::ranges::any_of(network_.derivations, gives_it);
    deriving_.erase(atom);
    return is_derived;
}

}  // namespace hence::guide::open
