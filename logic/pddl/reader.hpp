// Reads a PDDL domain and problem as a closed-world TAL theory. docs/pddl.md describes the translation.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "logic/tal/vocabulary.hpp"
#include "logic/theory.hpp"

namespace hence::pddl {

// Whether the text opens as a PDDL domain or problem does.
bool recognises(std::string_view text);

// The sources hold one domain and one problem between them. The theory is left unfinished, so that more can be added
// in TAL, for which `vocabulary` gets the declarations.
// Appends a diagnostic to `warnings` for each repair, and throws InputError.
void read(std::span<const Source* const> sources, Theory& theory, Vocabulary& vocabulary,
          std::vector<std::string>& warnings);

}  // namespace hence::pddl
