// The ways in which a condition may come to hold. Every formula here is about t-end, which stands for whenever it is
// needed, and its free variables are existential.
#pragma once

#include <vector>

#include "logic/bindings.hpp"
#include "logic/source.hpp"

namespace hence::explain {

struct Way {
    enum class Kind : std::uint8_t { action, rule, alternative };
    Kind kind = Kind::alternative;
    Term action = {};
    Position where = {};
    std::vector<Term> parts = {};  // all that it needs
    std::size_t at_start = 0;      // how many of them, from the first, it needs at once
    Term unmet = {};               // if set, a part that no step affects, and that rules the way out
};

// What would have to happen to a fluent for a condition to come true.
struct Change {
    enum class Kind : std::uint8_t { set, raise, lower, reveal, any };
    Kind kind;
    Term fluent;
    Term value = {};         // for `set`
    bool on_balance = true;  // so that to hand back a loan does not count
};

// The condition comes true only through one of these, if through fluents at all.
std::vector<Change> changes_for(Term condition);

// Whether it is (knows AGENT TIME (standard-id ...)).
inline bool is_naming(Term formula) { return formula.is(Op::knows) && formula[2].is(Op::standard_id); }

// 1 if the effect's value is its fluent plus an amount, -1 if it is minus one, and otherwise 0.
int sign_of_increment(Term fluent, Term value);

}  // namespace hence::explain
