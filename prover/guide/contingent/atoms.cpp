#include "prover/guide/contingent/atoms.hpp"

#include "logic/print.hpp"

namespace hence::guide::contingent {
namespace {

// Arithmetic and constructors make new values without end.
constexpr std::size_t max_values = 48;

}  // namespace

bool is_valued(Term atom) {
    return atom.is(Op::equal) && atom[0].is(Op::value) && atom[0][1].is(Op::symbol) && atom[0][1].is_identifier() &&
           atom[1].is_identifier();
}

Atoms::Values& Atoms::values(Term fluent) {
    Values& found = values_[fluent];
    if (const Term initial = found.listed.empty() ? query_.theory.initial_value(fluent) : Term())
        found.listed.push_back(initial);
    return found;
}

bool Atoms::list(Term fluent, Term value) {
    Values& found = values(fluent);
    if (std::ranges::contains(found.listed, value)) return true;
    if ((value.is(Op::number) || value.size() > 0) && found.is_split && found.listed.size() >= max_values) {
        gap = print(fluent) + " may take too many values";
        return false;
    }
    found.listed.push_back(value);
    grew_ = grew_ || found.is_split;
    return true;
}

TermList Atoms::listed(Term fluent) {
    Values& found = values(fluent);
    if (!std::exchange(found.is_split, true)) split_.push_back(fluent);
    return found.listed;
}

Term Atoms::atom(Term fluent, Term value) {
    const Term made = terms_.equal(terms_.value(terms_.now(), fluent), value);
    if (!known_.insert(made).second) return made;
    all_.push_back(made);
    values(fluent).read.push_back(value);
    list(fluent, value);
    return made;
}

Term Atoms::unchanging(Term formula) {
    if (!formula.is(Op::symbol) || !formula.is_identifier())
        gap = "the search takes " + print_formula(formula) + " as a whole";
    if (known_.insert(formula).second) all_.push_back(formula);
    return formula;
}

// An innermost value that the state at `time` gives, if there is one. Those that may change come first.
Term Atoms::first_value(Term term, Term time) const {
    Term changing, fixed;
    for_each_part(term, Op::value, [&](Term value) {
        if (!value[1].is(Op::symbol) || !value[1].is_identifier()) return;
        if (!query_.theory.domain().may_write(value[1])) fixed = value;
        if (value != fixed && value[0] == time) changing = value;
    });
    return changing ? changing : fixed;
}

Term Atoms::expand(Term formula, Term time) {
    query_.budget.spend();
    if (formula.is(Op::truth) || formula.is(Op::falsity)) return formula;
    if (formula.is(Op::knows) && formula[0] == query_.theory.planner && !formula[2].is(Op::standard_id))
        return expand(instances_.simplify(formula[2]), time);
    if (!is_connective(formula.op())) return expand_atomic(formula, time);
    const bool is_quantified = is_quantifier(formula.op());
    TermList parts =
        is_quantified ? instances_.bodies(formula) : TermList(formula.args().begin(), formula.args().end());
    for (Term& part : parts) part = expand(part, time);
    if (!is_quantified) return terms_.with_args(formula, parts);
    return formula.is(Op::forall) ? terms_.conjunction(parts) : terms_.disjunction(parts);
}

Term Atoms::expand_atomic(Term formula, Term time) {
    if (formula.is(Op::equal) && formula[0].is_identifier()) formula = terms_.equal(formula[1], formula[0]);
    const Term value = formula.is(Op::knows) && !formula[2].is(Op::standard_id) ? Term() : first_value(formula, time);
    if (!value) return unchanging(formula);
    const Term fluent = value[1];
    const Domain& domain = query_.theory.domain();
    if (is_valued(formula))
        return domain.derived.contains(fluent.head()) ? derived(value, formula[1], time) : atom(fluent, formula[1]);
    // Such as a bound on an unknown price.
    if (listed(fluent).empty() && !domain.may_write(fluent))
        return unchanging(replace(terms_, formula, time, terms_.now()));
    TermList options;
    for (const Term each : listed(fluent)) {
        const Term rest = expand(instances_.simplify(replace(terms_, formula, value, each)), time);
        if (!rest.is(Op::falsity)) options.push_back(terms_.make(Op::conjunction, {atom(fluent, each), rest}));
    }
    return terms_.disjunction(options);
}

// That a derived fluent has the result. A derivation that needs itself is none.
Term Atoms::derived(Term value, Term result, Term time) {
    if (std::ranges::contains(deriving_, value)) return terms_.boolean(result.is(Op::falsity));
    deriving_.push_back(value);
    TermList ways;
    const auto consider = [&](Term head, Term stated, Term body) {
        Bindings bindings;
        if (!match(head, stated, bindings)) return;
        body = substitute(terms_, body, bindings);
        ways.push_back(expand(instances_.simplify(for_some(terms_, body)), time));
    };
    const Domain& domain = query_.theory.domain();
    for (const Definition& definition : domain.definitions)
        consider(terms_.value(definition.time, definition.fluent), value, definition.body);
    const bool is_denied = !ways.empty() && result.is(Op::falsity);
    for (const HornRule& rule : domain.rules) consider(rule.head, terms_.equal(value, result), rule.body);
    deriving_.pop_back();
    const Term some = terms_.disjunction(ways);
    return is_denied ? terms_.negation(some) : some;
}

Cases Atoms::cases(Term term, Term time) {
    if (term.is_identifier()) return {{terms_.boolean(true), term}};
    Cases found;
    const Term value = first_value(term, time);
    if (!value) gap = "the search cannot list the values of " + print(term);
    for (const Term each : value ? listed(value[1]) : TermList()) {
        query_.budget.spend();
        for (const auto& [condition, result] :
             cases(instances_.simplify_term(replace(terms_, term, value, each)), time))
            found.emplace_back(terms_.make(Op::conjunction, {atom(value[1], each), condition}), result);
    }
    return found;
}

Term Atoms::is_listed(Term term, Term time) {
    TermList options;
    for (const auto& [condition, result] : cases(term, time)) options.push_back(condition);
    return terms_.disjunction(options);
}

}  // namespace hence::guide::contingent
