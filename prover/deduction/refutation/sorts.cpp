#include "prover/deduction/refutation/sorts.hpp"

namespace hence::deduction {

void SortInference::observe(Term term) {
    if (term.size() == 0 || !observed_.insert(term).second) return;
    for (const Term arg : term.args()) observe(arg);
    if (is_connective(term.op())) return;
    for (std::size_t i = 0; i < term.size(); ++i) {
        if (is_time_place(term, i)) {
            // A numeral can be a time, but that makes no time of an amount.
            if (!term[i].is(Op::number)) merge(sort_of(term[i]), time());
            continue;
        }
        const SortId expected = term.is(Op::equal) ? sort_of(term[0]) : place(term, i + 1);
        merge(sort_of(term[i]), expected);
    }
}

SortId SortInference::place(Term term, std::size_t position) {
    const bool numeric = term.is(Op::number) || is_arithmetic(term.op()) || is_comparison(term.op());
    const std::pair key =
        numeric ? std::pair(terms_.number(0), std::size_t{0}) : std::pair(family(term, position), position);
    const auto [entry, is_new] = places_.try_emplace(key, static_cast<SortId>(parents_.size()));
    if (is_new) parents_.push_back(entry->second);
    SortId sort = entry->second;
    while (parents_[index(sort)] != sort) sort = parents_[index(sort)] = parents_[index(parents_[index(sort)])];
    return sort;
}

// A term that stands for all those that have the same places.
Term SortInference::family(Term term, std::size_t position) const {
    if (term.is(Op::symbol)) return term.head();
    if (term.is(Op::variable) || term.is(Op::parameter)) return term;
    if (term.is(Op::value) && position == 0 && term[1].is(Op::symbol))
        return terms_.value(terms_.now(), term[1].head());
    return terms_.number(1 + static_cast<int>(term.op()));
}

}  // namespace hence::deduction
