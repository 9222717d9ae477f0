// What one event does. Every law that may match an occurrence counts, whether or not a proof has a use for it.
#pragma once

#include <optional>
#include <vector>

#include "prover/kernel/evaluator.hpp"
#include "prover/kernel/theorem.hpp"

namespace hence {

// A law with values for its variables, whose condition is not known to be false.
struct Firing {
    const Law* law;
    Term occurs;
    Bindings bindings;
    Term condition;  // what is left of it; any variable in it stands for all the values that were not tried
    bool certain;    // the law matches the occurrence as written, and its condition is true
};

// A fluent that an event may change.
struct Write {
    Term fluent;
    Term value;                      // not simplified; null for mere occlusion
    const Effect* effect = nullptr;  // null for a dated value
    std::uint32_t firing = 0;
    std::uint32_t outcome = 0;  // of a choice
};

struct Event {
    Term before, after;  // the time points on either side; an event may lack the first
    std::optional<Rational> clock;
    std::optional<StepId> step;
    std::vector<Firing> firings;
    std::vector<Write> writes;
};

// Works out events under what is given. Each method throws Rejected with a reason in the author's terms.
class EventReader {
public:
    EventReader(Query& query, Evaluator& evaluator, Given& given)
        : query_(query), terms_(query.terms), evaluator_(evaluator), given_(given) {}

    // Adds the firings and writes of the occurrence's effects in that phase.
    void fire(Event& event, Term occurs, Phase phase);

    // The declared conditions for the phase, or at the start, if none is declared, those of some law.
    void require_conditions(Term occurs, Phase phase);
    TermList throughout_conditions(Term occurs);
    Rational cost(Term occurs);

    void require_consistent(const Event& event);
    bool leaves_alone(const Event& event, const Write& write, Term fluent);

    // Names the first part of the condition that stands in the way.
    [[noreturn]] void fail(Term condition, const Bindings& bindings, Position where);

private:
    // `needs` is what must be so for a pattern to match: true, unless the occurrence holds unknown values.
    struct Match {
        Bindings bindings;
        Term needs;
    };
    std::optional<Match> match_occurrence(Term pattern, Term occurs);
    void add_writes(Event& event, Phase phase);
    bool may_clash(const Event& event, const Write& a, const Write& b);
    bool is_refuted(std::initializer_list<Term> parts);
    bool assumed_apart(Term a, Term b);

    Query& query_;
    Terms& terms_;
    Evaluator& evaluator_;
    Given& given_;
};

inline void require(bool condition, const char* fault) {
    if (!condition) throw Rejected(fault);
}

}  // namespace hence
