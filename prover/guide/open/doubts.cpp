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
    if (!among(found->second, value)) found->second.push_back(value);
}

void offer_for(const Model& model, Term statement, Choices& choices) {
    Terms& terms = model.terms;
    if (statement.is(Op::symbol) && statement.is_identifier()) {
        for (const bool truth : {false, true}) offer(choices, statement, terms.boolean(truth));
        return;
    }
    for_each_part(statement, Op::value, [&](Term unknown) {
        if (!unknown[1].is_identifier() || among(model.premises.mentioned(), unknown[1])) return;
        if (is_comparison(statement.op())) {
            const Rational edge = Linear(statement[0], statement[1]).constant, size = std::max(edge, -edge);
            for (const Rational& number : {-size - 1000, size + 1000}) offer(choices, unknown, terms.number(number));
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

}  // namespace

// Alternatives can cover all cases only if one denies what another says.
void Doubts::note_alternative(Term statement, bool positive) {
    if (!is_comparison(statement.op())) {
        if (!positive) note(statement);
        interplay_ = interplay_ || !positive;
        return;
    }
    note(statement);
    for (const auto& [unknown, factor] : Linear(statement[0], statement[1]).parts) {
        leanings_.emplace(unknown, factor > 0);
        interplay_ = interplay_ || leanings_.contains({unknown, factor < 0});
    }
}

// A value that passes no test is as bad as an unknown one, so the world in which it is written shows the failure. If it
// alone passes, the world in which it is not written does, unless other doubtful writes then make up for it.
bool Doubts::may_matter(const Model& model, const Network& network) const {
    if (interplay_ || blurs_.empty()) return interplay_;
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
    for (const Term statement : statements_) {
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
    return found;
}

}  // namespace hence::guide::open
