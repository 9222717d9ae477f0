// The shapes of the built-in operators, and of the formulas that sugar stands for.
#pragma once

#include <optional>

#include "logic/rational.hpp"
#include "logic/sexpr.hpp"
#include "logic/term.hpp"

namespace hence {

struct Shape {
    static constexpr std::size_t any = static_cast<std::size_t>(-1);
    std::size_t arity;
    std::string_view arguments;  // as an error message shows them
};

Shape shape_of(Op op);

// Nothing if the word is not a numeral. Throws InputError if it is too large.
std::optional<Rational> read_number(const SExpr& form);

// The agent knows that `term` is `answer`, and knows that as a standard identifier.
Term knows_value(Terms& terms, Term agent, Term time, Term term, Term answer);
Term knows_whether(Terms& terms, Term agent, Term time, Term formula);

}  // namespace hence
