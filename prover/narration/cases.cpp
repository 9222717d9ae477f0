#include "prover/narration/cases.hpp"

#include <utility>

#include "logic/state_rules.hpp"
#include "prover/deduction/axioms.hpp"
#include "prover/deduction/derive.hpp"
#include "prover/narration/reasoner.hpp"

namespace hence::narration {

// From (or (= NEW OLD) CAUSE...), the same with only a test of the value kept. Equations between unknowns would cost
// the first-order prover far more than the clauses do that this comes to.
LineId Cases::for_test(LineId frame, Term test) {
    Terms& terms = reasoner_.terms;
    Writer& writer = reasoner_.writer;
    const Term stated = writer.formula(frame);
    TermList parts(stated.args().begin(), stated.args().end());
    parts[0] = terms.make(Op::iff, {test, terms.equal(stated[0][1], test[1])});
    Line cases{terms.make(Op::disjunction, parts), Rule::or_elim, {frame}};
    for (const Term part : stated.args()) {
        const LineId supposed = writer.write(part, Rule::suppose);
        const LineId met = writer.write(cases.formula, part == stated[0] ? Rule::evaluate : Rule::or_intro, {supposed});
        cases.premises.push_back(
            writer.write(terms.implies(part, cases.formula), Rule::implies_intro, {supposed, met}));
    }
    return writer.proof.add(std::move(cases));
}

// A value just after a step that may have set it: either a law did, or it is as before. `use` is the value itself, or
// an equation between it and an identifier.
bool Cases::account_for(Term use) {
    const Term value = use.is(Op::equal) ? use[0] : use;
    Terms& terms = reasoner_.terms;
    Writer& writer = reasoner_.writer;
    const Term fluent = value[1];
    const std::optional<Place> place = reasoner_.story.timeline().find(value[0]);
    if (!place || !place->after || !fluent.is(Op::symbol) || !fluent.is_identifier()) return false;
    const Event& event = reasoner_.story.timeline()[place->event];
    if (!event.step || reasoner_.theory.domain().derived.contains(fluent.head()) || !accounted_.insert(use).second)
        return false;
    for (const Write& write : event.writes) {
        if (!write.value || !may_equal(write.fluent, fluent)) continue;
        const Firing& firing = event.firings[write.firing];
        const Term law = firing.law->axiom.formula;
        Bindings bindings = firing.bindings;
        match(write.fluent, fluent, bindings);
        const Term instance = substitute(terms, law.body(), bindings);
        if (!is_ground(instance) || !accounted_.insert(instance).second) continue;
        TermList values;
        for (const Term variable : law.bound()) values.push_back(bindings[variable]);
        reasoner_.background.learn(writer.write(instance, Rule::forall_elim, {writer.axiom(law)}, values));
    }
    const LineId frame = writer.write(reasoner_.story.frame(fluent, value[0]), Rule::frame);
    reasoner_.background.learn(use == value ? frame : for_test(frame, use));
    return true;
}

bool Cases::trace_back(Term formula) {
    TermList uses;
    const auto note = [&](Term atom, bool /*positive*/, bool /*negative*/) {
        const bool is_test = atom.is(Op::equal) && atom[1].is_identifier() && !atom[1].is(Op::number);
        for_each_part(atom, Op::value, [&](Term value) {
            if (value[0].is(Op::finish)) uses.push_back(is_test && atom[0] == value ? atom : value);
        });
    };
    for_each_atom(formula, note);
    for (const LineId line : reasoner_.background.lines_about(formula))
        for_each_atom(reasoner_.writer.formula(line), note);
    bool is_news = false;
    for (const Term use : uses) is_news = account_for(use) || is_news;
    return is_news;
}

std::optional<LineId> Cases::derive(Term formula, bool with_rules) {
    // Far more than any case that a search has settled should take, so that only a hopeless one meets it.
    constexpr std::uint64_t work = 50'000'000, work_with_rules = 1'000'000;
    Proof& proof = reasoner_.writer.proof;
    std::vector<LineId> hypotheses = reasoner_.background.lines_about(formula);
    if (with_rules) {
        hypotheses = deduction::Relevance(reasoner_.query, proof, formula, reasoner_.background.lines()).with_facts();
        for (std::size_t i = 0, count = hypotheses.size(); i < count; ++i) {
            for_each_part(reasoner_.writer.formula(hypotheses[i]), Op::value, [&](Term value) {
                if (const Found found = value.has(Op::variable) ? Found() : reasoner_.answer(value))
                    hypotheses.push_back(found.line);
            });
        }
    }
    return deduction::derive(reasoner_.query, proof, hypotheses, formula, with_rules ? work_with_rules : work).line;
}

std::optional<LineId> Cases::prove(Term formula) {
    Writer& writer = reasoner_.writer;
    while (true) {
        Writer::Draft draft(writer);
        const Term rest = reasoner_.simplify(formula);
        if (rest.is(Op::truth)) return draft.write(formula, Rule::evaluate);
        if (rest.is(Op::falsity)) return {};
        if (trace_back(rest)) continue;
        std::optional<LineId> line = derive(rest, false);
        if (!line && !deferred_.empty()) {
            for (const Term axiom : std::exchange(deferred_, {})) reasoner_.background.learn(writer.axiom(axiom));
            continue;
        }
        if (!line && !reasoner_.theory.domain().general.empty()) line = derive(rest, true);
        return line && rest != formula ? draft.write(formula, Rule::evaluate, line) : line;
    }
}

void Cases::secure(Term condition) {
    const Writer::Draft scratch(reasoner_.writer);
    for (const Term part : conjuncts(reasoner_.simplify(condition))) {
        if (part.is(Op::knows) && part[0] == reasoner_.theory.planner && !part[2].is(Op::standard_id)) {
            secure(part[2]);
        } else if (part.is(Op::disjunction) && part.has(Op::knows)) {
            for (const Term option : part.args()) secure(option);
        } else if (const std::optional<LineId> line = part.is(Op::knows) ? std::nullopt : prove(part)) {
            reasoner_.background.learn(*line);
        }
    }
}

}  // namespace hence::narration
