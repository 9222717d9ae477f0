#include "prover/deduction/axioms.hpp"

namespace hence::deduction {
namespace {

// Visits the names of the predicates, fluents, actions and knowers in a formula, and null for one that is not named.
template <class Visit>
void for_each_topic(Term formula, const Visit& visit) {
    if (is_connective(formula.op())) {
        for (const Term part : is_quantifier(formula.op()) ? formula.args().last(1) : formula.args())
            for_each_topic(part, visit);
        return;
    }
    if (formula.is(Op::knows)) {
        visit(formula[0].is_identifier() ? formula[0] : Term());
        return for_each_topic(formula[2], visit);
    }
    if (formula.is(Op::symbol)) visit(formula.head());
    if (formula.is(Op::occurs)) visit(formula[2].is(Op::symbol) ? formula[2].head() : Term());
    for_each_part(formula, Op::value, [&](Term value) { visit(value[1].is(Op::symbol) ? value[1].head() : Term()); });
}

}  // namespace

Relevance::Relevance(Query& query, Proof& proof, Term formula, std::span<const LineId> more)
    : query_(query), proof_(proof) {
    std::vector<std::pair<Term, std::optional<LineId>>> waiting;
    for (const Axiom& axiom : query.theory.ground()) waiting.emplace_back(axiom.formula, std::nullopt);
    for (const Axiom& axiom : query.theory.domain().general) waiting.emplace_back(axiom.formula, std::nullopt);
    for (const LineId line : more) waiting.emplace_back(proof[line].formula, line);
    take_up(formula);
    everything_ = everything_ || names_.empty();
    const auto choose = [&](const auto& candidate) {
        const auto [axiom, line] = candidate;
        query.budget.spend(8);
        if (!bears_on(axiom)) return false;
        chosen_.push_back(line ? *line : proof.add({axiom, Rule::axiom}));
        take_up(axiom);
        return true;
    };
    for (bool grown = true; grown;) grown = std::erase_if(waiting, choose) > 0;
}

std::vector<LineId> Relevance::with_facts() const {
    const Theory& theory = query_.theory;
    std::vector<LineId> lines;
    const auto add = [&](Term formula) { lines.push_back(proof_.add({formula, Rule::axiom})); };
    if (everything_) {
        std::ranges::for_each(theory.facts(), add, &Axiom::formula);
    } else {
        for (const Term name : names_) std::ranges::for_each(theory.facts_of(name), add);
    }
    for (const InitialValue& initial : theory.initial_values()) {
        if (!covers(initial.fluent.head())) continue;
        add(query_.terms.equal(query_.terms.value(query_.terms.now(), initial.fluent), initial.value));
    }
    lines.append_range(chosen_);
    query_.budget.spend(4 * lines.size() + theory.initial_values().size() / 4);
    return lines;
}

void Relevance::take_up(Term formula) {
    for_each_topic(formula, [&](Term name) {
        everything_ = everything_ || !name;
        if (name && known_.insert(name).second) names_.push_back(name);
    });
}

// An axiom with no topic, or with an equation between things, can limit how many things there are.
bool Relevance::bears_on(Term formula) const {
    bool shared = false;
    bool has_topic = false;
    for_each_topic(formula, [&](Term name) {
        has_topic = true;
        shared = shared || !name || covers(name);
    });
    return shared || !has_topic || (formula.has(Op::equal) && formula.has(Op::variable) && !formula.has(Op::value));
}

}  // namespace hence::deduction
