#include "prover/guide/open/doubts.hpp"

#include "prover/guide/open/model.hpp"

namespace hence::guide::open {
namespace {

constexpr std::size_t most_worlds = 24;

// For each unknown or atom, the values worth guessing.
using Choices = std::vector<std::pair<Term, TermList>>;

void offer(Choices& choices, Term unknown, Term value) {
    auto found = std::ranges::find(choices, unknown, &Choices::value_type::first);
    if (found == choices.end()) found = choices.emplace(found, unknown, TermList{});
    if (!std::ranges::contains(found->second, value)) found->second.push_back(value);
}

void offer_for(const Model& model, Term statement, Choices& choices) {
    Terms& terms = model.terms;
    if (statement.is(Op::symbol) && statement.is_identifier()) {
        for (const bool truth : {false, true}) offer(choices, statement, terms.boolean(truth));
        return;
    }
    for_each_part(statement, Op::value, [&](Term unknown) {
        if (!unknown[1].is_identifier()) return;
        const Range range = model.premises.range(Linear(unknown));
        const bool is_bounded = (range.least || range.most) && model.premises.only_bounded(Linear(unknown));
        if (!is_bounded && std::ranges::contains(model.premises.mentioned(), unknown[1])) return;
        if (is_bounded || is_comparison(statement.op())) {
            const Rational edge = statement.is(Op::symbol) ? 0 : Linear(statement[0], statement[1]).constant;
            const Rational far = std::max(edge, -edge) + 1000;
            offer(choices, unknown, terms.number(range.most.value_or(range.least.value_or(0) + far)));
            offer(choices, unknown, terms.number(range.least.value_or(range.most.value_or(0) - far)));
            return;
        }
        if (statement.has(Op::truth) || statement.has(Op::falsity)) {
            for (const bool truth : {false, true}) offer(choices, unknown, terms.boolean(truth));
            return;
        }
        offer(choices, unknown, terms.apply(model.values.spare, {unknown[1]}));
        for (const Term side : statement.args()) {
            if (statement.is(Op::equal) && side.is_identifier()) offer(choices, unknown, side);
        }
    });
}

// Numbers within the premises for which as many of the comparisons fail as can.
Guesses worst_numbers(const Model& model, const Set<Term>& comparisons) {
    Guesses guesses;
    if (comparisons.empty()) return guesses;
    const std::span<const Term> premises = model.premises.formulas();
    std::vector<Term> formulas(premises.begin(), premises.end()), unknowns;
    for (const Term fluent : model.premises.mentioned()) {
        const Term unknown = model.terms.value(model.terms.now(), fluent);
        if (!model.premises.only_bounded(Linear(unknown))) unknowns.push_back(unknown);
    }
    for (const Term comparison : comparisons) {
        model.query.budget.spend(2000);
        formulas.push_back(model.terms.negation(comparison));
        if (!model.query.arithmetic.satisfiable(formulas)) formulas.pop_back();
        for_each_part(comparison, Op::value, [&](Term unknown) {
            if (unknown[1].is_identifier() && !std::ranges::contains(unknowns, unknown)) unknowns.push_back(unknown);
        });
    }
    const std::optional<std::vector<Rational>> numbers = model.query.arithmetic.solve(formulas, unknowns);
    for (std::size_t i = 0; numbers && i < unknowns.size(); ++i) {
        guesses.emplace(unknowns[i], model.terms.number((*numbers)[i]));
    }
    return guesses;
}

}  // namespace

// Alternatives can cover all cases only if one denies what another says.
void Doubts::note_alternative(Term statement, bool positive) {
    if (!is_comparison(statement.op())) {
        if (!positive) note(statement);
        interplay_ = interplay_ || !positive;
        return;
    }
    for (const auto& [unknown, factor] : Linear(statement[0], statement[1]).parts) {
        leanings_[{unknown, factor > 0}].insert(statement);
    }
}

Set<Term> Doubts::contested(const Model& model) const {
    Set<Term> found;
    for (const auto& [leaning, statements] : leanings_) {
        const auto [unknown, is_small] = leaning;
        if (leanings_.contains({unknown, !is_small}) || !model.premises.only_bounded(Linear(unknown))) {
            found.insert(statements.begin(), statements.end());
        }
    }
    return found;
}

// A value that passes no test is as bad as an unknown one, so the world in which it is written shows the failure. If it
// alone passes, the world in which it is not written does, unless other doubtful writes then make up for it.
bool Doubts::may_matter(const Model& model, const Network& network) const {
    if (interplay_ || !contested(model).empty()) return true;
    if (blurs_.empty() || model.achievers.may_branch()) return !blurs_.empty();
    Map<VariableId, std::size_t> blurred;
    for (const auto& [atom, cause] : blurs_) ++blurred[model[atom].variable];
    bool matters = false;
    for_each_case(network, [&](const Case& condition, bool is_required) {
        for (const Literal literal : condition) {
            const auto blur = literal.positive ? blurs_.find(literal.atom) : blurs_.end();
            if (blur == blurs_.end()) continue;
            matters = matters || !is_required || blur->second > Doubt::plain || blurred[literal.variable] > 1;
        }
    });
    Map<std::pair<Term, VariableId>, Atom> accepted;
    for (const Step& step : network.steps) {
        for (const Literal literal : step.start.precondition) {
            if (!literal.positive || !blurred.contains(literal.variable)) continue;
            const Atom other = accepted.try_emplace({step.action, literal.variable}, literal.atom).first->second;
            matters = matters || (other != literal.atom && (blurs_.contains(other) || blurs_.contains(literal.atom)));
        }
    }
    return matters;
}

std::vector<Guesses> Doubts::worlds(const Model& model) const {
    Choices choices;
    const Set<Term> comparisons = contested(model);
    Set<Term> statements = statements_;
    statements.insert(comparisons.begin(), comparisons.end());
    for (const Term statement : statements) {
        model.query.budget.spend(choices.size());
        offer_for(model, statement, choices);
    }
    std::size_t count = choices.empty() ? 0 : 1;
    for (const auto& [unknown, values] : choices) count = std::min(count * values.size(), most_worlds + 1);
    // With too many to try, all take their first value, then their second, and so on.
    const bool tries_all = count <= most_worlds;
    std::vector<Guesses> found(tries_all ? count : 3);
    for (std::size_t number = 0; number < found.size(); ++number) {
        std::size_t digits = number;
        for (const auto& [unknown, values] : choices) {
            found[number].emplace(unknown, values[digits % values.size()]);
            if (tries_all) digits /= values.size();
        }
    }
    if (Guesses worst = worst_numbers(model, comparisons); !worst.empty()) {
        if (!found.empty()) worst.insert(found[0].begin(), found[0].end());
        found.insert(found.begin(), std::move(worst));
    }
    return found;
}

}  // namespace hence::guide::open
