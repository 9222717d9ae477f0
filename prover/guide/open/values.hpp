// The values that fluents take in the open-world guide. Beside identifiers there are:
//   unknowns    (value t-now f), and what an effect leaves in a fluent. Each equals itself, and may equal anything.
//   quantities  stand-ins for numbers that only the search will know, such as the present wealth.
//   summaries   one term for infinitely many values. They keep the task finite.
// Arithmetic over all of these has a normal form, so that equal sums are one term.
#pragma once

#include <optional>
#include <utility>

#include "logic/bindings.hpp"
#include "logic/rational.hpp"

namespace hence::guide::open {

inline bool has_quantity(Term value) {
    return value.has(Op::parameter) || value.has(Op::clock) || value.has(Op::duration);
}
inline bool has_unknown(Term value) { return value.has(Op::value) || value.has(Op::fresh); }
inline bool has_summary(Term value) { return value.has(Op::open); }

// Calls `visit` on the largest parts of the value that are not made by constructors.
template <class Visit>
void for_each_unknown(Term value, const Visit& visit) {
    if (value.is_identifier() || value.is(Op::variable)) return;
    if (!value.is(Op::symbol)) return visit(value);
    for (const Term part : value.args()) for_each_unknown(part, visit);
}

// How many unknowns stand inside each other.
std::size_t nesting(Term value);

// A number plus multiples of other terms.
struct Linear {
    Rational constant;
    SmallVector<std::pair<Term, Rational>, 2> parts;  // in order of their terms, with no factor of zero

    Linear() = default;
    explicit Linear(Term value) { add(value, 1); }
    Linear(Term minuend, Term subtrahend);

    void add(Term value, const Rational& factor);
    Term term(Terms& terms) const;
};

// `left` is less than `right`, or at most that.
struct Inequality {
    Op relation;
    Term left, right;
};
// What a comparison says, or with `positive` false, what its negation does.
Inequality inequality_of(Term comparison, bool positive);

// Either end may be missing.
struct Range {
    std::optional<Rational> least, most;

    void add(const Range& other, const Rational& factor);
};

class Values {
public:
    explicit Values(Terms& terms);

    // The latest value that an effect has left in `place`, and the latest that it has given its `$x` there.
    Term renewed(Term place) const { return renewed(place, label_); }
    Term renewed(Term place, Term name) const { return terms_.named(Op::fresh, name, std::span(&place, 1)); }
    Term quantity(Term fluent) const { return terms_.named(Op::parameter, label_, std::span(&fluent, 1)); }
    // Stands for every numeral from `least` up, or for all of them.
    Term numerals(const std::optional<Rational>& least) const;

    static bool is_numerals(Term value) { return value.is(Op::open) && value.size() == 1; }
    // What numerals a numeral or a summary of them covers.
    static Range range(Term value);

    Term calculate(Op op, Term left, Term right) const;

    Term forgotten;  // stands for the unknowns that have no term of their own
    Term anything;   // stands for every value
    Term spare;      // an identifier that the theory does not mention
    Term arbitrary;  // another, which no step mentions either

private:
    Terms& terms_;
    Term label_;
};

}  // namespace hence::guide::open
