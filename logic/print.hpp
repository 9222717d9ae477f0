// Terms and formulas as TAL text that reads back.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "logic/term.hpp"

namespace hence {

// A term, on one line. A formula that is a bare atom needs `print_formula` to get its brackets.
std::string print(Term term);
std::string print_formula(Term formula);

// As `print_formula`, broken and indented to fit `width` columns where it can.
std::string print_wrapped(Term formula, std::size_t width, std::size_t indent = 0);

// For proof files: also shows which interval a `$x` in an axiom belongs to.
std::string print_exact(Term formula);

// The word that TAL has for a built-in operator, and the reverse. Words are in lower case.
std::string_view keyword(Op op);
std::optional<Op> operator_named(std::string_view word);

}  // namespace hence
