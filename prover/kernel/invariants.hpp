// What must hold in every state: the theory's constraints, and the throughout-conditions of occurrences under way.
// An event puts in doubt only the instances that it may touch, so keeping them costs time in proportion to the changes.
#pragma once

#include "prover/kernel/event.hpp"

namespace hence {

class Invariants {
public:
    explicit Invariants(Query& query) : query_(query), terms_(query.terms) {}

    // The conditions speak of (started INTERVAL).
    void begin(Term interval, const TermList& conditions);
    void end(Term interval);

    // Finds what must be proved of the state after the event.
    void review(const Event& event);

    const std::vector<Term>& in_doubt() const { return in_doubt_; }
    void settle(Term formula);

private:
    void review(Term body, Term time, const Event& event);
    void doubt(Term body, const Bindings& bindings);
    Term any_time() { return terms_.variable("any time"); }

    Query& query_;
    Terms& terms_;
    Map<Term, TermList> conditions_;  // of each occurrence under way
    Map<Term, std::size_t> holders_;  // how many of those need each condition
    TermList begun_;
    std::vector<Term> in_doubt_;
};

}  // namespace hence
