#include "prover/narration/attitudes.hpp"

#include <utility>

#include "logic/tal/shapes.hpp"
#include "prover/kernel/evidence.hpp"
#include "prover/kernel/retention.hpp"
#include "prover/narration/reasoner.hpp"

namespace hence::narration {
namespace {

// The first (knows AGENT TIME FORMULA), if the formula only joins or quantifies what that agent knows then.
Term outermost_knowledge(Term formula) {
    if (formula.is(Op::knows)) return formula;
    if (is_quantifier(formula.op())) return outermost_knowledge(formula.body());
    if ((!formula.is(Op::conjunction) && !formula.is(Op::disjunction)) || formula.size() == 0) return {};
    const Term first = outermost_knowledge(formula[0]);
    const auto agrees = [&](Term part) {
        const Term other = outermost_knowledge(part);
        return other && other[0] == first[0] && other[1] == first[1];
    };
    return first && std::ranges::all_of(formula.args(), agrees) ? first : Term();
}

// Visits each fluent whose value at that time is a part of what is known.
template <class Visit>
void for_each_subject(Term formula, Term time, const Visit& visit) {
    if (formula.is(Op::value) && formula[0] == time) visit(formula[1]);
    for (const Term part : formula.args().subspan(formula.is(Op::knows) ? 1 : 0)) for_each_subject(part, time, visit);
}

}  // namespace

void Attitudes::note(LineId line) {
    const Term formula = reasoner_.writer.formula(line);
    const Term knows = formula.has(Op::knows) ? outermost_knowledge(formula) : Term();
    if (!knows || knows[0] == reasoner_.theory.planner || !is_ground(knows[0])) return;
    if (is_busy_ && formula == knows) current_.push_back(line);
    // What has only been brought forward need not be brought further, since its original can be.
    if ((!is_busy_ || knows[1].is(Op::now)) && seen_.insert(formula).second)
        held_.push_back({line, knows[0], knows[1]});
}

// Takes in the general axioms about knowledge, each for the agent and the fluents in question.
void Attitudes::instantiate_axioms(Term knows) {
    TermList subjects;
    for_each_subject(knows, knows[1], [&](Term fluent) { subjects.push_back(fluent); });
    for (const Axiom& axiom : reasoner_.theory.domain().general) {
        const Term formula = axiom.formula;
        if (!formula.has(Op::knows)) continue;
        if (!formula.is(Op::forall)) {
            if (seen_.insert(reasoner_.terms.negation(formula)).second)
                reasoner_.background.learn(reasoner_.writer.axiom(formula));
            continue;
        }
        const Term body = formula.body(), claim = body.is(Op::implies) ? body[1] : body;
        const Term stated = outermost_knowledge(claim);
        for (const Term subject : stated ? subjects : TermList()) {
            Bindings bindings;
            bool fits = false;
            for_each_subject(claim, stated[1], [&](Term fluent) { fits = fits || match(fluent, subject, bindings); });
            if (!fits || (stated[0].is(Op::variable) && !match(stated[0], knows[0], bindings))) continue;
            if (stated[1].is(Op::variable)) bindings.bind(stated[1], knows[1]);
            const Term condition = body.is(Op::implies) ? body[0] : reasoner_.terms.boolean(true);
            if (!seen_.insert(reasoner_.terms.negation(substitute(reasoner_.terms, body, bindings))).second) continue;
            if (reasoner_.satisfy(formula.bound(), condition, bindings))
                reasoner_.background.learn(reasoner_.apply(formula, bindings));
        }
    }
}

// Null if something that it is about may have changed since.
std::optional<LineId> Attitudes::bring_forward(const Held& held, Term time) {
    if (held.time == time) return held.line;
    Terms& terms = reasoner_.terms;
    const Term formula = reasoner_.writer.formula(held.line);
    Line line{{}, Rule::retain, {held.line}, {held.time, time}};
    TermList kept;
    for_each_subject(formula, held.time, [&](Term fluent) {
        if (!std::ranges::contains(kept, fluent)) kept.push_back(fluent);
    });
    try {
        line.formula = retained(terms, formula, held.time, time, kept);
        for (const Term fluent : kept) line.premises.push_back(reasoner_.inertia.persistence(fluent, held.time, time));
    } catch (const Rejected&) {
        return {};
    }
    return reasoner_.writer.proof.add(std::move(line));
}

// Whoever knows that a value is x knows the value, whatever else the proof has come to call it.
void Attitudes::generalise(LineId line) {
    Terms& terms = reasoner_.terms;
    Writer& writer = reasoner_.writer;
    const Term knows = writer.formula(line);
    if (!knows.is(Op::knows) || !knows[2].is(Op::equal) || !knows[2][0].is(Op::value)) return;
    const Term value = knows[2][0], named = knows[2][1], answer = terms.variable("answer");
    Term general = terms.make(Op::knows, {knows[0], knows[1], terms.equal(value, answer)});
    if (const auto naming =
            reasoner_.establish(terms.make(Op::knows, {knows[0], knows[1], terms.make(Op::standard_id, {named})}))) {
        line = writer.write(knows_value(terms, knows[0], knows[1], value, named), Rule::and_intro, {line, *naming});
        general = knows_value(terms, knows[0], knows[1], value, answer);
    }
    reasoner_.background.learn(
        writer.write(terms.make(Op::exists, {answer, general}), Rule::exists_intro, {line}, {&named, 1}));
}

// What follows by evaluation from nothing, or from one thing that the agent knows then.
Found Attitudes::conclude(Term knows) {
    Writer& writer = reasoner_.writer;
    const Term truth = reasoner_.terms.boolean(true);
    Evidence known(reasoner_.evaluator, reasoner_.terms);
    const auto follows = [&] {
        return !known.contradictory() && reasoner_.evaluator.simplify(knows[2], known) == truth;
    };
    if (follows()) return reasoner_.remember(knows, {truth, writer.write(knows, Rule::knows_that)});
    for (const LineId line : current_) {
        const Term premise = writer.formula(line);
        if (premise[0] != knows[0] || premise[1] != knows[1]) continue;
        known.reset();
        known.add(premise[2]);
        if (follows()) return reasoner_.remember(knows, {truth, writer.write(knows, Rule::knows_that, {line})});
    }
    return {};
}

Found Attitudes::find(Term formula) {
    const Term knows = outermost_knowledge(formula);
    if (is_busy_ || !knows || knows[0] == reasoner_.theory.planner) return {};
    const Timeline& timeline = reasoner_.story.timeline();
    const std::optional<Place> needed = timeline.find(knows[1]);
    if (!needed) return {};
    const Writer::Draft scratch(reasoner_.writer);
    instantiate_axioms(knows);
    is_busy_ = true;
    for (std::size_t i = 0; i < held_.size(); ++i) {  // NOLINT(modernize-loop-convert): learning appends
        Held& held = held_[i];
        const std::optional<Place> since = timeline.find(held.time);
        if (!since || *needed < *since || std::ranges::contains(held.brought_to, knows[1])) continue;
        if (reasoner_.simplify_term(held.agent) != knows[0]) continue;
        held.brought_to.push_back(knows[1]);
        if (const std::optional<LineId> line = bring_forward(held, knows[1])) {
            reasoner_.background.learn(*line);
            generalise(*line);
        }
    }
    const Found found = reasoner_.answer(formula);
    is_busy_ = false;
    return found || formula != knows ? found : conclude(knows);
}

}  // namespace hence::narration
