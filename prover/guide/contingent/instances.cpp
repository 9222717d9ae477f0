#include "prover/guide/contingent/instances.hpp"

namespace hence::guide::contingent {
namespace {

bool is_idle(const Action& action, Term variable) {
    const auto needs_it = [&](const auto& part) { return contains(part.condition, variable); };
    const auto has_it = [&](const Effect& effect) { return contains(effect.formula, variable); };
    return action.laws.size() == 1 && action.costs.empty() && !needs_it(action.laws[0]) &&
           std::ranges::none_of(action.requirements, needs_it) && std::ranges::none_of(action.laws[0].effects, has_it);
}

std::vector<Term> statements(const Theory& theory, Terms& terms) {
    const Domain& domain = theory.domain();
    std::vector<Term> found{theory.goal()->formula};
    for (const std::span<const Axiom> axioms : {theory.facts(), theory.ground(), std::span(domain.general)}) {
        for (const Axiom& axiom : axioms) found.push_back(axiom.formula);
    }
    for (const InitialValue& initial : theory.initial_values())
        found.push_back(terms.equal(terms.value(terms.now(), initial.fluent), initial.value));
    for (const Term unknown : theory.unknowns()) found.push_back(terms.value(terms.now(), unknown));
    for (const Definition& definition : domain.definitions)
        found.insert(found.end(), {definition.fluent, definition.body});
    for (const Action& action : domain.actions) {
        for (const Law& law : action.laws) found.push_back(law.axiom.formula);
        for (const Requirement& needed : action.requirements)
            found.insert(found.end(), {needed.occurs, needed.condition});
    }
    return found;
}

}  // namespace

Term Instances::lookup(Term term) {
    const Theory& theory = query_.theory;
    if (term.is(Op::symbol)) return theory.is_fact(term) ? terms_.boolean(true) : Term();
    if (!term.is(Op::value) || !term[1].is(Op::symbol) || theory.domain().derived.contains(term[1].head())) return {};
    return term[0].is(Op::now) || !theory.domain().may_write(term[1]) ? theory.initial_value(term[1]) : Term();
}

void Instances::fill_pools() {
    pools_.emplace();
    const std::vector<Term> stated = statements(query_.theory, terms_);
    for (const Term formula : stated) sorts_.observe(formula);
    Set<Term> seen;
    const auto add = [&](Term term) {
        query_.budget.spend();
        if (term.is_identifier() && seen.insert(term).second) (*pools_)[sorts_.sort_of(term)].push_back(term);
    };
    add(query_.theory.planner);
    for (const Term formula : stated) {
        for (const Op op : {Op::symbol, Op::number, Op::truth, Op::falsity}) for_each_part(formula, op, add);
    }
}

TermList Instances::witnesses(Term variable, Term /*condition*/, const Bindings& /*bindings*/) {
    if (!pools_) fill_pools();
    const deduction::SortId sort = sorts_.sort_of(variable);
    TermList values = (*pools_)[sort];
    sampled_numbers_ = sampled_numbers_ || sort == sorts_.sort_of(terms_.number(0));
    values.push_back(spare());
    return values;
}

TermList Instances::bodies(Term quantified) {
    const Term body = quantified.body();
    const Term guard = quantified.is(Op::exists) ? body : body.is(Op::implies) ? body[0] : terms_.boolean(true);
    TermList found;
    evaluator.instances(quantified.bound(), guard, *this, {}, [&](const Bindings& bindings, Term) {
        if (free_variables(body, bindings).empty()) found.push_back(evaluator.simplify(body, *this, bindings));
        return true;
    });
    return found;
}

void Instances::add_occurrences(const Action& action, Term pattern, Term condition, std::vector<Term>& found) {
    Bindings given;
    if (!match(pattern[0], query_.theory.planner, given)) return;
    given.bind(pattern[1], terms_.occurrence(1));
    for (const Term variable : free_variables(pattern, given)) {
        if (is_idle(action, variable)) given.bind(variable, terms_.named(Op::open, variable.head()));
    }
    // An equation with a value that changes would bind an argument to that value, and not to each that it may have.
    while (condition.is(Op::exists)) condition = condition.body();
    TermList unchanging;
    for (const Term part : conjuncts(condition)) {
        if (!part.has(Op::value) && !part.has(Op::knows)) unchanging.push_back(part);
    }
    const Term test = terms_.conjunction(unchanging);
    const TermList variables = free_variables(terms_.make(Op::conjunction, {pattern, test}), given);
    evaluator.instances(variables, test, *this, given, [&](const Bindings& bindings, Term) {
        const Term occurs = substitute(terms_, pattern, bindings);
        if (occurs.has(Op::variable) || !listed_.insert(occurs).second) return true;
        constexpr std::ptrdiff_t bytes_per_action = 2000;
        query_.budget.allocate(bytes_per_action);
        found.push_back(occurs);
        return true;
    });
}

std::vector<Term> Instances::occurrences() {
    std::vector<Term> found;
    for (const Action& action : query_.theory.domain().actions) {
        // A declared precondition stands in for the conditions of the laws whose occurrences it covers.
        for (const Law& law : action.laws) {
            const auto covers = [&](const Requirement& requirement) {
                Bindings bindings;
                return match(requirement.occurs, law.occurs, bindings);
            };
            if (std::ranges::none_of(action.requirements, covers))
                add_occurrences(action, law.occurs, law.condition, found);
        }
        for (const Requirement& requirement : action.requirements)
            add_occurrences(action, requirement.occurs, requirement.condition, found);
    }
    return found;
}

}  // namespace hence::guide::contingent
