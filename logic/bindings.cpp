#include "logic/bindings.hpp"

#include <array>

#include "logic/rational.hpp"

namespace hence {
namespace {

template <class Change>
Term map_args(Terms& terms, Term term, const Change& change) {
    // Most terms have one or two arguments, and proving is mostly substituting.
    if (term.size() == 1 || term.size() == 2) {
        const std::array args{change(term[0]), term.size() == 2 ? change(term[1]) : Term()};
        const bool is_same = args[0] == term[0] && (term.size() == 1 || args[1] == term[1]);
        return is_same ? term : terms.with_args(term, {args.data(), term.size()});
    }
    TermList args;
    bool changed = false;
    for (const Term arg : term.args()) {
        args.push_back(change(arg));
        changed = changed || args.back() != arg;
    }
    return changed ? terms.with_args(term, args) : term;
}

void gather_free(Term term, const Bindings& bindings, TermList& hidden, TermList& found) {
    if (!term.has(Op::variable)) return;
    if (term.is(Op::variable)) {
        if (!std::ranges::contains(hidden, term) && !std::ranges::contains(found, term) && !bindings[term])
            found.push_back(term);
    } else if (is_quantifier(term.op())) {
        hidden.append_range(term.bound());
        gather_free(term.body(), bindings, hidden, found);
        hidden.resize(hidden.size() - term.bound().size());
    } else {
        for (const Term arg : term.args()) gather_free(arg, bindings, hidden, found);
    }
}

void gather_conjuncts(Term formula, TermList& found) {
    if (formula.is(Op::conjunction)) {
        for (const Term part : formula.args()) gather_conjuncts(part, found);
    } else if (!formula.is(Op::truth)) {
        found.push_back(formula);
    }
}

}  // namespace

Term substitute(Terms& terms, Term term, const Bindings& bindings) {
    if (!term.has(Op::variable)) return term;
    if (term.is(Op::variable)) {
        const Term value = bindings[term];
        return value ? value : term;
    }
    if (!is_quantifier(term.op()))
        return map_args(terms, term, [&](Term arg) { return substitute(terms, arg, bindings); });
    Bindings inner = bindings;
    for (const Term variable : term.bound()) inner.bind(variable, {});
    return terms.quantified(term.op(), term.bound(), substitute(terms, term.body(), inner));
}

Term replace(Terms& terms, Term term, Term from, Term to) {
    if (term == from) return to;
    if (term < from || !term.has(from.op())) return term;
    return map_args(terms, term, [&](Term arg) { return replace(terms, arg, from, to); });
}

bool match(Term pattern, Term term, Bindings& bindings) {
    if (!pattern.has(Op::variable)) return pattern == term;
    if (pattern.is(Op::variable)) {
        if (const Term value = bindings[pattern]) return value == term;
        bindings.bind(pattern, term);
        return true;
    }
    if (pattern.op() != term.op() || pattern.head() != term.head() || pattern.size() != term.size()) return false;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (!match(pattern[i], term[i], bindings)) return false;
    }
    return true;
}

bool may_equal(Term a, Term b) {
    if (a == b || !is_constructed(a) || !is_constructed(b)) return true;
    if (a.is_identifier() && b.is_identifier()) return false;
    return a.head() == b.head() && std::ranges::equal(a.args(), b.args(), may_equal);
}

Term fold(Terms& terms, Op op, Term left, Term right) {
    if (!left.is(Op::number) || !right.is(Op::number) || (op == Op::divide && right.number() == 0)) {
        return terms.make(op, {left, right});
    }
    const Rational &a = left.number(), &b = right.number();
    switch (op) {
        case Op::add: return terms.number(a + b);
        case Op::subtract: return terms.number(a - b);
        case Op::multiply: return terms.number(a * b);
        case Op::divide: return terms.number(a / b);
        case Op::minimum: return a <= b ? left : right;
        default: return a >= b ? left : right;
    }
}

TermList free_variables(Term term, const Bindings& bindings) {
    TermList hidden, found;
    gather_free(term, bindings, hidden, found);
    return found;
}

bool is_ground(Term term, const Bindings& bindings) {
    if (!term.has(Op::variable)) return true;
    if (term.is(Op::variable)) return static_cast<bool>(bindings[term]);
    if (is_quantifier(term.op())) return free_variables(term, bindings).empty();
    return std::ranges::all_of(term.args(), [&](Term arg) { return is_ground(arg, bindings); });
}

Term for_all(Terms& terms, Term formula, const Bindings& bindings) {
    return terms.quantified(Op::forall, free_variables(formula, bindings), formula);
}

Term for_some(Terms& terms, Term formula, const Bindings& bindings) {
    return terms.quantified(Op::exists, free_variables(formula, bindings), formula);
}

Bindings variables_of(Term pattern) {
    Bindings own;
    match(pattern, pattern, own);
    return own;
}

TermList conjuncts(Term formula) {
    TermList found;
    gather_conjuncts(formula, found);
    return found;
}

bool contains(Term term, Term part) {
    if (term == part) return true;
    // A term is made after its parts, so an older one cannot hold `part`.
    if (term < part || !term.has(part.op())) return false;
    return std::ranges::any_of(term.args(), [&](Term arg) { return contains(arg, part); });
}

}  // namespace hence
