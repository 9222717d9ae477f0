#include "prover/deduction/unifier.hpp"

#include "logic/rational.hpp"

namespace hence::deduction {

Term first_unknown(Term term) {
    if (!term.has(Op::variable)) return {};
    if (is_unknown(term)) return term;
    for (const Term arg : term.args()) {
        if (const Term found = first_unknown(arg)) return found;
    }
    return {};
}

Term Unifier::unknown(Term variable) {
    const Term number = terms_.number(static_cast<std::int64_t>(values_.size()));
    values_.emplace_back();
    return terms_.named(Op::variable, variable.head(), {&number, 1});
}

TermList Unifier::rename(std::span<const Term> variables, Bindings& renaming) {
    TermList unknowns;
    for (const Term variable : variables) {
        unknowns.push_back(unknown(variable));
        renaming.bind(variable, unknowns.back());
    }
    return unknowns;
}

bool Unifier::unify(Term a, Term b) {
    a = root(a);
    b = root(b);
    if (a == b) return true;
    // Of two unknowns the younger is bound, so that merely matching a new pattern narrows nothing.
    if (is_unknown(b) && (!is_unknown(a) || number_of(a) < number_of(b))) std::swap(a, b);
    if (is_unknown(a)) {
        if (occurs_in(a, b)) return false;
        values_[number_of(a)] = b;
        trail_.push_back(number_of(a));
        return true;
    }
    if (!a.has(Op::variable) && !b.has(Op::variable)) return false;
    // Going under a quantifier could bind an unknown to one of its variables.
    if (is_quantifier(a.op())) return resolve(a) == resolve(b);
    return a.op() == b.op() && a.head() == b.head() &&
           std::ranges::equal(a.args(), b.args(), [&](Term x, Term y) { return unify(x, y); });
}

bool Unifier::unifiable(Term a, Term b) {
    const Mark before = mark();
    const bool unified = unify(a, b);
    undo(before);
    return unified;
}

Term Unifier::root(Term term) const {
    while (is_unknown(term) && values_[number_of(term)]) term = values_[number_of(term)];
    return term;
}

Term Unifier::resolve(Term term) const {
    term = root(term);
    if (term.is(Op::variable) || !term.has(Op::variable)) return term;
    TermList args;
    for (const Term arg : term.args()) args.push_back(resolve(arg));
    return std::ranges::equal(args, term.args()) ? term : terms_.with_args(term, args);
}

void Unifier::undo(Mark mark) {
    for (; trail_.size() > mark.bound; trail_.pop_back()) values_[trail_.back()] = {};
    values_.resize(mark.unknowns);
}

bool Unifier::narrowed_since(Mark mark) const {
    return std::ranges::any_of(std::span(trail_).subspan(mark.bound), [&](std::size_t n) { return n < mark.unknowns; });
}

std::size_t Unifier::number_of(Term unknown) { return static_cast<std::size_t>(*unknown[0].number().to_integer()); }

bool Unifier::occurs_in(Term unknown, Term term) const {
    term = root(term);
    if (term.is(Op::variable) || !term.has(Op::variable)) return term == unknown;
    return std::ranges::any_of(term.args(), [&](Term arg) { return occurs_in(unknown, arg); });
}

}  // namespace hence::deduction
