// Guesses at values for a variable that no equation or table confines.
#include "logic/state_rules.hpp"
#include "prover/narration/reasoner.hpp"

namespace hence::narration {
namespace {

void gather_identifiers(Term term, std::vector<Term>& found) {
    for (const Term arg : term.args()) {
        if (arg.is_identifier() && !is_connective(term.op())) found.push_back(arg);
        gather_identifiers(arg, found);
    }
}

// What stands in `term` where the variable stands in `pattern`.
Term counterpart(Term pattern, Term term, Term variable) {
    if (pattern == variable) return term;
    for (std::size_t i = 0; pattern.op() == term.op() && i < std::min(pattern.size(), term.size()); ++i) {
        if (const Term found = counterpart(pattern[i], term[i], variable)) return found;
    }
    return {};
}

}  // namespace

TermList Reasoner::witnesses(Term variable, Term condition, const Bindings& bindings) {
    // Short of deduction, an atom that no rule concludes holds only where it is stated, and the evaluator tries those.
    const TermList parts = conjuncts(condition);
    const auto table = std::ranges::find_if(parts, [&](Term part) {
        return !thorough && part.is(Op::symbol) && std::ranges::contains(part.args(), variable) &&
               !chaining.concludes(part.head());
    });
    TermList values;
    if (table != parts.end()) {
        match_known(*table, variable, bindings, values);
    } else {
        values = plausible_values(variable, condition, bindings);
    }
    for (const Term value : values) writer.offer_witness(variable, value);
    return values;
}

TermList Reasoner::plausible_values(Term variable, Term condition, const Bindings& bindings) {
    TermList values;
    const Timeline& timeline = story.timeline();
    bool is_time = std::ranges::contains(time_variables(condition), variable), needs_rules = false;
    for_each_part(condition, Op::knows, [&](Term knows) { is_time = is_time || knows[1] == variable; });
    for (std::uint32_t event = 0; is_time && event < timeline.size(); ++event) {
        if (timeline[event].after) values.push_back(timeline[event].after);
    }
    for_each_part(condition, Op::value, [&](Term value) {
        if (!contains(value[1], variable)) return;
        needs_rules = needs_rules || !value[1].is(Op::symbol) || theory.domain().derived.contains(value[1].head());
        match_known(value[1], variable, bindings, values);
    });
    for_each_part(condition, Op::occurs, [&](Term occurs) { match_known(occurs, variable, bindings, values); });
    for_each_atom(condition, [&](Term atom, bool, bool negative) {
        if (!contains(atom, variable) || is_time) return;
        needs_rules = needs_rules || (atom.is(Op::symbol) && (negative || chaining.concludes(atom.head())));
        if (atom.is(Op::symbol)) match_known(atom, variable, bindings, values);
    });
    if (needs_rules) values.append_range(identifiers());
    return values;
}

// Holds a fluent, an atom or an occurrence against those that the proof has anything to say about.
void Reasoner::match_known(Term pattern, Term variable, const Bindings& bindings, TermList& values) {
    pattern = substitute(terms, pattern, bindings);
    const auto try_one = [&](Term known) {
        query.budget.spend();
        const Term value = may_equal(pattern, known) ? counterpart(pattern, known, variable) : Term();
        if (value && !value.has(Op::variable)) values.push_back(value);
    };
    if (pattern.is(Op::occurs)) std::ranges::for_each(occurrences_, try_one);
    if (!pattern.is(Op::symbol)) return;
    if (stated_fluents_.empty()) {
        for (const InitialValue& initial : theory.initial_values())
            stated_fluents_[initial.fluent.head()].push_back(initial.fluent);
    }
    std::ranges::for_each(stated_fluents_[pattern.head()], try_one);
    std::ranges::for_each(background.subjects(), try_one);
    for (const History& history : story.timeline().histories(pattern)) {
        for (const WriteId id : history.fluent ? history.writes.first(1) : history.writes)
            try_one(story.timeline()[id].fluent);
    }
}

// Everything that the theory names.
const std::vector<Term>& Reasoner::identifiers() {
    if (!identifiers_.empty()) return identifiers_;
    identifiers_.push_back(theory.planner);
    for (const std::span<const Axiom> axioms : {theory.facts(), theory.ground(), std::span(theory.domain().general)}) {
        for (const Axiom& axiom : axioms) gather_identifiers(axiom.formula, identifiers_);
    }
    for (const InitialValue& initial : theory.initial_values()) {
        gather_identifiers(initial.fluent, identifiers_);
        identifiers_.push_back(initial.value);
    }
    sort_unique(identifiers_);
    return identifiers_;
}

}  // namespace hence::narration
