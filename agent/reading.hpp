// From the game's text to phrases. Each function throws InputError.
#pragma once

#include "agent/commons.hpp"

namespace hence::agent {

// Any number of ground formulas about the present, (at TIME FORMULA...) and (every PERIOD (at ...)).
std::vector<Statement> read_facts(Commons& commons, std::string_view text);
std::vector<Statement> read_facts(Commons& commons, std::span<const SExpr> forms);
// The same for a formula that the runtime has made.
std::vector<Statement> as_statements(Commons& commons, const Phrase& formula);

// Null unless the text is a fluent.
Phrase as_subject(Commons& commons, std::string_view text);
// Those of a fluent, or of facts.
std::vector<Phrase> read_subjects(Commons& commons, std::string_view text);

// A formula in which fluents are read at `time`, which is a variable's name or else t-now.
Phrase read_formula(Commons& commons, std::string_view text, std::string_view time = {});
Phrase read_formula(Commons& commons, const SExpr& form, std::string_view time = {});
// A fluent, which may have variables, and whose arguments are read at t-now.
Phrase read_fluent(Commons& commons, const SExpr& form);
Phrase read_identifier(Commons& commons, std::string_view text);
Phrase read_action(Commons& commons, std::string_view text);
// It may have variables.
Phrase read_action(Commons& commons, const SExpr& form);

std::shared_ptr<const Objective> objective_of(Commons& commons, const Phrase& goal);

}  // namespace hence::agent
