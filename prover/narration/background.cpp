#include "prover/narration/background.hpp"

#include <fmt/core.h>

#include <utility>

#include "logic/print.hpp"
#include "logic/state_rules.hpp"
#include "prover/deduction/derive.hpp"
#include "prover/kernel/evidence.hpp"
#include "prover/narration/reasoner.hpp"

namespace hence::narration {
namespace {

// Visits the unknown values and the atoms in a simplified formula, once for each appearance.
template <class Visit>
void for_each_unknown(Term formula, const Visit& visit) {
    for_each_part(formula, Op::value, visit);
    for_each_part(formula, Op::fresh, visit);
    for_each_atom(formula, [&](Term atom, bool, bool) {
        if (atom.is(Op::symbol) || atom.is(Op::knows)) visit(atom);
    });
}

bool is_numeric(Term formula) {
    bool found = false;
    for (auto op = index(Op::add); op <= index(Op::at_least); ++op) {
        found = found || (static_cast<Op>(op) != Op::equal && formula.has(static_cast<Op>(op)));
    }
    for_each_part(formula, Op::equal,
                  [&](Term equation) { found = found || equation[0].is(Op::number) || equation[1].is(Op::number); });
    return found;
}

}  // namespace

Contradiction::Contradiction(const Writer& writer, const Theory& theory, LineId line)
    : Rejected("what it reveals contradicts what is known") {
    std::vector<bool> used(index(line) + 1);
    used.back() = true;
    for (std::size_t i = used.size(); i-- > 0;) {
        const Line& cited = writer.proof.lines[i];
        if (!used[i]) continue;
        for (const LineId premise : cited.premises) used[index(premise)] = true;
        if (cited.rule == Rule::axiom)
            axioms_.push_back({cited.formula, theory.find_axiom(cited.formula).value_or(Position())});
    }
    std::ranges::reverse(axioms_);
    std::ranges::stable_sort(axioms_, {}, [](const Axiom& axiom) { return axiom.where.offset; });
}

InputError Contradiction::complaint() const {
    if (axioms_.empty()) return {{}, "the theory contradicts itself"};
    std::string others;
    for (const Axiom& axiom : std::span(axioms_).first(axioms_.size() - 1)) {
        others += fmt::format("{}{}", others.empty() ? "contradicts " : " and ", print_formula(axiom.formula));
        if (axiom.where.source) others += " at " + axiom.where.to_string();
    }
    const Axiom& last = axioms_.back();
    return {last.where, fmt::format("{} {}", print_formula(last.formula), others.empty() ? "is false" : others)};
}

void Background::learn(LineId line) {
    // Simplifying one formula by the rest is unit propagation, and no more: Z3 and deduction wait for a question.
    reasoner_.attitudes.note(line);
    const bool was_learning = std::exchange(learning_, true);
    undecided_.clear();
    std::vector<LineId> stale{line};
    while (!stale.empty()) {
        const LineId next = stale.back();
        stale.pop_back();
        absorb(next, stale);
    }
    learning_ = was_learning;
}

void Background::absorb(LineId line, std::vector<LineId>& stale) {
    Writer& writer = reasoner_.writer;
    Writer::Draft draft(writer);
    const Term simple = reasoner_.simplify(writer.formula(line));
    if (simple.is(Op::truth)) return;
    if (simple != writer.formula(line)) line = draft.write(simple, Rule::evaluate, line);
    if (simple.is(Op::falsity)) throw Contradiction(writer, reasoner_.theory, line);
    if (simple.is(Op::knows)) return reasoner_.knowledge.note(line);
    if (simple.is(Op::conjunction)) {
        for (const Term part : simple.args()) stale.push_back(writer.part_of(line, part));
        return;
    }
    if (!simple.is(Op::disjunction)) reasoner_.inertia.reconsider();
    Evidence reading(reasoner_.evaluator, reasoner_.terms);
    reading.add(simple);
    bool rewrites = false;
    for (const auto& [term, value] : reading.equalities()) {
        reasoner_.remember(term, {value, line});
        rewrites = rewrites || (term.op() < Op::equal && !term.is(Op::symbol));
        if (term.is(Op::value) || term.is(Op::symbol)) subjects_.push_back(term.is(Op::value) ? term[1] : term);
        if (term.is(Op::value)) reasoner_.inertia.note_anchor(term);
        for_each_unknown(term, [&, &term = term](Term unknown) {
            for (const std::size_t item : users_[unknown]) {
                if (!items_[item] || !contains(writer.formula(*items_[item]), term)) continue;
                stale.push_back(*std::exchange(items_[item], std::nullopt));
            }
        });
    }
    // A plain value is done with. One about an unknown fluent may yet turn out to be about another.
    const bool is_plain = rewrites && simple.is(Op::equal) && simple[1].is_identifier() &&
                          (!simple[0].is(Op::value) || simple[0][1].is_identifier());
    if (!is_plain) keep(line);
}

void Background::keep(LineId line) {
    for_each_unknown(reasoner_.writer.formula(line), [&](Term unknown) {
        std::vector<std::size_t>& users = users_[unknown];
        if (users.empty() || users.back() != items_.size()) users.push_back(items_.size());
    });
    items_.emplace_back(line);
}

std::vector<LineId> Background::lines() const {
    std::vector<LineId> live;
    for (const std::optional<LineId>& item : items_) {
        if (item) live.push_back(*item);
    }
    return live;
}

std::vector<LineId> Background::lines_about(Term formula) const {
    std::vector<LineId> found;
    for (const std::size_t item : connected(formula)) found.push_back(*items_[item]);
    return found;
}

// The items that share unknowns with the formula, or with those that do.
std::vector<std::size_t> Background::connected(Term formula) const {
    std::vector<std::size_t> found;
    Set<std::size_t> seen;
    const auto reach = [&](Term unknown) {
        const auto users = users_.find(unknown);
        if (users == users_.end()) return;
        for (const std::size_t item : users->second) {
            if (items_[item] && seen.insert(item).second) found.push_back(item);
        }
    };
    for_each_unknown(formula, reach);
    for (std::size_t i = 0; i < found.size(); ++i) {  // NOLINT(modernize-loop-convert): `reach` appends
        for_each_unknown(reasoner_.writer.formula(*items_[found[i]]), reach);
    }
    return found;
}

void Background::require_satisfiable() {
    Writer& writer = reasoner_.writer;
    Set<std::size_t> checked;
    for (std::size_t item = 0; item < items_.size(); ++item) {
        if (!items_[item] || checked.contains(item) || !is_numeric(writer.formula(*items_[item]))) continue;
        Writer::Draft draft(writer);
        TermList formulas;
        for (const std::size_t other : connected(writer.formula(*items_[item]))) {
            checked.insert(other);
            writer.cite(*items_[other]);
            formulas.push_back(writer.formula(*items_[other]));
        }
        const Term absurd = reasoner_.terms.boolean(false);
        if (formulas.size() < 2) continue;
        reasoner_.query.budget.spend(Budget::poll_interval);
        if (reasoner_.query.arithmetic.entails(formulas, absurd)) {
            throw Contradiction(writer, reasoner_.theory, draft.write(absurd, Rule::arithmetic));
        }
    }
}

Found Background::calculate(Term formula) {
    if (learning_ || undecided_.contains(formula) || !is_numeric(formula)) return {};
    Writer& writer = reasoner_.writer;
    Writer::Draft draft(writer);
    TermList premises;
    for (const std::size_t item : connected(formula)) {
        if (!is_numeric(writer.formula(*items_[item]))) continue;
        writer.cite(*items_[item]);
        premises.push_back(writer.formula(*items_[item]));
    }
    // With nothing known of its unknowns, and none to cancel out or be capped, it could go either way.
    TermList seen;
    bool may_be_valid = formula.has(Op::minimum) || formula.has(Op::maximum);
    for_each_unknown(formula, [&](Term unknown) {
        may_be_valid = may_be_valid || std::ranges::contains(seen, unknown);
        seen.push_back(unknown);
    });
    if (premises.empty() && !may_be_valid) return {};
    for (const bool truth : {true, false}) {
        const Term claim = truth ? formula : reasoner_.terms.negation(formula);
        reasoner_.query.budget.spend(Budget::poll_interval);
        if (reasoner_.query.arithmetic.entails(premises, claim)) {
            return reasoner_.remember(formula, {reasoner_.terms.boolean(truth), draft.write(claim, Rule::arithmetic)});
        }
    }
    if (!reasoner_.thorough) undecided_.insert(formula);
    return {};
}

void Background::solve_for(Term unknown) {
    std::vector<Term> premises;
    for (const LineId line : lines_about(unknown)) {
        if (is_numeric(reasoner_.writer.formula(line))) premises.push_back(reasoner_.writer.formula(line));
    }
    const auto numbers = premises.empty() ? std::nullopt : reasoner_.query.arithmetic.solve(premises, {&unknown, 1});
    const Found found =
        numbers ? calculate(reasoner_.terms.equal(unknown, reasoner_.terms.number(numbers->front()))) : Found();
    if (found && found.value.is(Op::truth))
        reasoner_.remember(unknown, {reasoner_.terms.number(numbers->front()), found.line});
}

Found Background::deduce(Term formula) {
    constexpr std::uint64_t work = 100'000;
    if (learning_ || !undecided_.insert(formula).second) return {};
    Writer& writer = reasoner_.writer;
    const Theory& theory = reasoner_.theory;
    while (!theory.timed() && reasoner_.cases.trace_back(formula)) undecided_.insert(formula);
    std::vector<LineId> hypotheses = lines();
    Set<Term> names;
    const auto note_name = [&](Term symbol) { names.insert(symbol.head()); };
    for_each_part(formula, Op::symbol, note_name);
    for (const Axiom& axiom : theory.domain().general) {
        hypotheses.push_back(writer.axiom(axiom.formula));
        for_each_part(axiom.formula, Op::symbol, note_name);
    }
    for (const Axiom& fact : theory.facts()) {
        if (names.contains(fact.formula.head())) hypotheses.push_back(writer.axiom(fact.formula));
    }
    Terms& terms = reasoner_.terms;
    for (const InitialValue& initial : theory.initial_values()) {
        if (names.contains(initial.fluent.head()))
            hypotheses.push_back(writer.axiom(terms.equal(terms.value(terms.now(), initial.fluent), initial.value)));
    }
    // What steps have done to the fluents that the formula quantifies over.
    const Timeline& timeline = reasoner_.story.timeline();
    for_each_part(formula, Op::value, [&](Term value) {
        if (!value[1].is(Op::symbol) || !value[1].has(Op::variable) || value[0].has(Op::variable)) return;
        for (const History& history : timeline.histories(value[1])) {
            if (const Found found = history.fluent ? reasoner_.answer(terms.value(value[0], history.fluent)) : Found())
                hypotheses.push_back(found.line);
        }
    });
    for (const bool truth : {true, false}) {
        const Term claim = truth ? formula : terms.negation(formula);
        if (const auto line = deduction::derive(reasoner_.query, writer.proof, hypotheses, claim, work).line) {
            return reasoner_.remember(formula, {terms.boolean(truth), *line});
        }
    }
    return {};
}

}  // namespace hence::narration
