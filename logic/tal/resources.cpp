#include "logic/tal/resources.hpp"

#include <fmt/core.h>

#include "logic/tal/vocabulary.hpp"

namespace hence {
namespace {

std::string busy_name(std::string_view resource) { return fmt::format("{}.busy", resource); }

// Null if nothing borrows the resource.
Term busy_fluent(Term resource, Terms& terms, const Vocabulary& vocabulary) {
    const Term name = terms.find_name(busy_name(resource.name()));
    return name && vocabulary.is_fluent(name) ? terms.apply(name, resource.args()) : Term();
}

}  // namespace

void declare_loans(const SExpr& action, Terms& terms, Vocabulary& vocabulary) {
    std::size_t place = 0;  // in a :borrow clause, counted from 1
    for (const SExpr& item : action.items) {
        if (item.text.starts_with(':')) {
            place = item.is(":borrow") ? 1 : 0;
        } else if (place > 0) {
            if (place++ % 2 != 0) continue;
            const std::string_view name = (item.size() > 0 ? item[0] : item).word("a resource");
            const TermList arguments(item.size() > 0 ? item.size() - 1 : 0);
            vocabulary.add_fluent({terms.name(busy_name(name)), arguments, terms.name("number")});
        }
    }
}

void add_initial_loans(Theory& theory, const Vocabulary& vocabulary) {
    for (std::size_t i = 0, stated = theory.initial_values().size(); i < stated; ++i) {
        const InitialValue initial = theory.initial_values()[i];
        if (!initial.value.is(Op::number) || !initial.fluent.is(Op::symbol)) continue;
        const Term busy = busy_fluent(initial.fluent, theory.terms(), vocabulary);
        if (busy && !theory.stated_value(busy)) theory.add_initial(busy, theory.terms().number(0), initial.where);
    }
}

bool ResourceClauses::is_key(const SExpr& key) {
    return key.is(":require") || key.is(":borrow") || key.is(":consume") || key.is(":produce");
}

void ResourceClauses::read(const SExpr& key, std::span<const SExpr> values) {
    if (values.size() % 2 != 0) values.back().reject("an amount and then a resource");
    const Term start = terms_.make(Op::start, {interval_});
    for (std::size_t i = 0; i < values.size(); i += 2) {
        const Term amount = formulas_.term_at(values[i], start);
        if (amount.is_identifier() && (!amount.is(Op::number) || amount.number() < 0)) {
            values[i].reject("an amount of zero or more");
        }
        const Term resource = formulas_.fluent_at(values[i + 1], start);
        if (!resource.is(Op::symbol)) values[i + 1].reject("a resource");
        auto found = std::ranges::find(dealings_, resource, &Dealings::resource);
        Dealings& dealings = found == dealings_.end() ? dealings_.emplace_back(Dealings{resource}) : *found;
        Term& total = key.is(":require")   ? dealings.required
                      : key.is(":borrow")  ? dealings.borrowed
                      : key.is(":consume") ? dealings.consumed
                                           : dealings.produced;
        total = sum(total, amount);
    }
}

void ResourceClauses::expand(Domain& domain, TermList& preconditions, TermList& throughout, TermList& effects) const {
    for (const auto& [resource, required, borrowed, consumed, produced] : dealings_) {
        // Even one that nothing changes must not be folded away as a constant, or its lack could not be named.
        domain.written.insert(resource.head());
        const Term busy = busy_fluent(resource, terms_, vocabulary_);
        if (const Term taken = sum(borrowed, consumed)) {
            const Term stock = at(Op::start, resource);
            const Term spare = busy ? terms_.make(Op::subtract, {stock, at(Op::start, busy)}) : stock;
            preconditions.push_back(terms_.make(Op::at_least, {spare, taken}));
        }
        if (required) throughout.push_back(terms_.make(Op::at_least, {at(Op::started, resource), required}));
        if (borrowed) effects.push_back(change(Phase::start, busy, Op::add, borrowed));
        if (consumed) effects.push_back(change(Phase::start, resource, Op::subtract, consumed));
        if (borrowed) effects.push_back(change(Phase::finish, busy, Op::subtract, borrowed));
        if (produced) effects.push_back(change(Phase::finish, resource, Op::add, produced));
    }
}

Term ResourceClauses::sum(Term a, Term b) const {
    if (!a || !b) return a ? a : b;
    return a.is(Op::number) && b.is(Op::number) ? terms_.number(a.number() + b.number()) : terms_.make(Op::add, {a, b});
}

Term ResourceClauses::at(Op point, Term fluent) const { return terms_.value(terms_.make(point, {interval_}), fluent); }

Term ResourceClauses::change(Phase phase, Term fluent, Op op, Term amount) const {
    const bool at_start = phase == Phase::start;
    return terms_.equal(at(at_start ? Op::started : Op::finish, fluent),
                        terms_.make(op, {at(at_start ? Op::start : Op::finishing, fluent), amount}));
}

}  // namespace hence
