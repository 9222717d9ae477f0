// Which terms are worth trying for a variable. Argument places fall into one sort when some term or variable stands in
// both, so a time is never tried for a villager. Sorts only steer the search and have no logical force.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "logic/containers.hpp"
#include "logic/rational.hpp"
#include "logic/term.hpp"

namespace hence::deduction {

enum class SortId : std::uint32_t {};

inline bool is_time_place(Term term, std::size_t i) {
    return term.is(Op::value) ? i == 0 : term.is(Op::knows) && i == 1;
}

class SortInference {
public:
    explicit SortInference(Terms& terms) : terms_(terms) {}

    // Takes note of where each part of a term or formula stands.
    void observe(Term term);
    SortId sort_of(Term term) { return place(term, 0); }
    SortId time() { return sort_of(terms_.now()); }
    SortId amount() { return sort_of(terms_.number(0)); }

private:
    // The sort of the term itself at position 0, and those of its arguments from 1.
    SortId place(Term term, std::size_t position);
    Term family(Term term, std::size_t position) const;
    void merge(SortId a, SortId b) { parents_[index(a)] = b; }

    Terms& terms_;
    Map<std::pair<Term, std::size_t>, SortId> places_;
    std::vector<SortId> parents_;
    Set<Term> observed_;
};

}  // namespace hence::deduction
