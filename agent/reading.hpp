// From the game's text to phrases. Each function throws InputError.
#pragma once

#include "agent/commons.hpp"

namespace hence::agent {

// Any number of ground formulas about the present, (at TIME FORMULA...) and (every PERIOD (at ...)).
std::vector<Statement> read_facts(Commons& commons, std::string_view text);
std::vector<Statement> read_facts(Commons& commons, std::span<const SExpr> forms);
// The statements that a formula amounts to, for one that the runtime has made.
std::vector<Statement> as_statements(Commons& commons, const Phrase& formula);

// The subject that stands for a fluent. Null if the text is anything else.
Phrase as_subject(Commons& commons, std::string_view text);
// The subject of a fluent, or the subjects of facts.
std::vector<Phrase> read_subjects(Commons& commons, std::string_view text);

// A formula in which fluents are read at `time`, which is a variable's name or else t-now.
Phrase read_formula(Commons& commons, std::string_view text, std::string_view time = {});
Phrase read_formula(Commons& commons, const SExpr& form, std::string_view time = {});
// A fluent, which may have variables, and whose arguments are read at t-now.
Phrase read_fluent(Commons& commons, const SExpr& form);
Phrase read_identifier(Commons& commons, std::string_view text);

// The domain must have an action of that name, with that many arguments.
void require_action(const Domain& domain, Term action, Position where);
// The forms in which the theory speaks of the action, such as (walk ?to).
TermList patterns_of(const Action& action);
// An action without variables.
Phrase read_action(Commons& commons, std::string_view text);
// An action that may have variables.
Phrase read_action(Commons& commons, const SExpr& form);

// With no text, the theory's own.
std::shared_ptr<const Objective> read_goal(Commons& commons, std::string_view text);
std::shared_ptr<const Objective> objective_of(Commons& commons, const Phrase& goal);

}  // namespace hence::agent
