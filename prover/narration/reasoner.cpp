#include "prover/narration/reasoner.hpp"

namespace hence::narration {

Reasoner::Reasoner(Query& asked, Proof::Claim claim, bool is_thorough, Term hypothesis)
    : query(asked),
      theory(asked.theory),
      terms(asked.terms),
      thorough(is_thorough),
      writer(asked.terms, claim),
      evaluator(asked),
      story(asked, evaluator, claim) {
    if (hypothesis) {
        story.resume();
        const LineId line = writer.write(hypothesis, Rule::lemma);
        for (const Term part : conjuncts(hypothesis)) background.learn(writer.part_of(line, part));
    }
    for (const Axiom& axiom : theory.ground()) {
        // There may be thousands of clauses, and as many stages, few of which need any.
        if (hypothesis && !thorough && axiom.formula.is(Op::disjunction) && !axiom.formula.has(Op::knows)) {
            cases.defer(axiom.formula);
        } else {
            background.learn(writer.axiom(axiom.formula));
        }
    }
}

Found Reasoner::answer(Term term) {
    const auto known = remembered_.find(term);
    return known != remembered_.end() ? known->second : find(term);
}

Term Reasoner::lookup(Term term) {
    const Found found = answer(term);
    if (found && found.line != Chaining::provisional) writer.cite(found.line);
    return found.value;
}

Found Reasoner::remember(Term term, Found found) {
    remembered_.insert_or_assign(term, found);
    return found;
}

Found Reasoner::find(Term term) {
    if (term.is(Op::value)) {
        const Found found = term[1].is(Op::symbol) && theory.domain().derived.contains(term[1].head())
                                ? Found()
                                : inertia.value_of(term);
        return found ? found : chaining.derive(term);
    }
    if (term.op() < Op::equal && !term.is(Op::symbol)) return {};
    if (!is_ground(term)) return {};
    Found found;
    if (term.is(Op::symbol) && theory.is_fact(term)) return remember(term, {terms.boolean(true), writer.axiom(term)});
    if (term.is(Op::before)) found = find_order(term);
    if (term.is(Op::knows)) found = knowledge.recall(term);
    if (!found && term.has(Op::knows)) found = attitudes.find(term);
    if (!found && !is_connective(term.op())) found = chaining.derive(term);
    if (!found && (term.is(Op::equal) || is_comparison(term.op()))) found = background.calculate(term);
    return found || !thorough ? found : background.deduce(term);
}

Found Reasoner::find_order(Term before) {
    const std::optional<Place> first = story.timeline().find(before[0]), second = story.timeline().find(before[1]);
    if (!first || !second) return {};
    return remember(before, {terms.boolean(*first < *second),
                             writer.write(*first < *second ? before : terms.negation(before), Rule::precedes)});
}

bool Reasoner::assumed_distinct(Term fresh, Term other) {
    if (!story.may_assume_distinct(fresh, other)) return false;
    writer.cite(writer.once(terms.negation(terms.equal(fresh, other)), Rule::distinct));
    return true;
}

std::optional<LineId> Reasoner::establish(Term formula) {
    Writer::Draft draft(writer);
    if (!simplify(formula).is(Op::truth)) return std::nullopt;
    return draft.write(formula, Rule::evaluate);
}

bool Reasoner::satisfy(std::span<const Term> variables, Term condition, Bindings& bindings) {
    const Writer::Draft scratch(writer);
    bool satisfied = false;
    evaluator.instances(variables, condition, *this, bindings, [&](const Bindings& values, Term met) {
        satisfied = met.is(Op::truth);
        if (satisfied) bindings = values;
        return !satisfied;
    });
    return satisfied;
}

LineId Reasoner::apply(Term axiom, const Bindings& bindings) {
    LineId line = writer.axiom(axiom);
    if (axiom.is(Op::forall)) {
        Bindings all;
        TermList values;
        for (const Term variable : axiom.bound()) {
            // Where the condition holds whatever the variable is, anything will do.
            values.push_back(bindings[variable] ? bindings[variable] : theory.planner);
            all.bind(variable, values.back());
        }
        line = writer.write(substitute(terms, axiom.body(), all), Rule::forall_elim, {line}, values);
    }
    const Term instance = writer.formula(line);
    if (!instance.is(Op::implies)) return line;
    const std::optional<LineId> antecedent = establish(instance[0]);
    require(antecedent.has_value(), "the conditions of an axiom could not be proved");
    return writer.write(instance[1], Rule::implies_elim, {line, *antecedent});
}

void Reasoner::note_occurrence(LineId line) {
    occurrences_.push_back(writer.formula(line));
    remember(writer.formula(line), {terms.boolean(true), line});
}

}  // namespace hence::narration
