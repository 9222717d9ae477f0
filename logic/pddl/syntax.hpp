// PDDL text to s-expressions. Slips that have only one reading are repaired, each with a warning: misplaced brackets
// before a keyword, and `not` without brackets of its own. Well-formed PDDL comes through as it is.
#pragma once

#include <string>
#include <vector>

#include "logic/sexpr.hpp"

namespace hence::pddl {

using Warnings = std::vector<std::string>;

std::vector<SExpr> read_forms(const Source& source, Warnings& warnings);

inline void warn(Warnings& warnings, Position where, std::string_view message) {
    warnings.push_back(diagnostic(where, "warning", message));
}

// For a feature of PDDL that has no translation.
[[noreturn]] inline void refuse(Position where, const std::string& feature) {
    throw InputError(where, feature + " are not supported");
}

inline bool is_variable(const SExpr& form) { return form.text.starts_with('?'); }

}  // namespace hence::pddl
