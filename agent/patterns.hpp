// Phrases with variables in them, and phrases as an author writes them.
#pragma once

#include <optional>

#include "agent/phrase.hpp"

namespace hence::agent {

inline Phrase variable_named(Phrasebook& book, std::string_view name) {
    return book.make(Op::variable, {}, book.name(name));
}

// A value for each variable of a pattern.
using Match = SmallVector<std::pair<Phrase, Phrase>>;

// The values that make the pattern the phrase, if there are any.
std::optional<Match> match_of(const Phrase& pattern, const Phrase& phrase);
inline bool fits(const Phrase& pattern, const Phrase& phrase) { return match_of(pattern, phrase).has_value(); }

Phrase filled_in(Phrasebook& book, Phrase phrase, const Match& values);

// A variable of the phrase that the condition does not mention, or null.
Phrase variable_beyond(const Phrase& condition, const Phrase& phrase);

// Leaves out `value` and `= true` for the fluents that are read at `time`, or with no time for all of them.
Phrase timeless(Phrasebook& book, const Phrase& phrase, const Phrase& time = {});

}  // namespace hence::agent
