#include "agent/patterns.hpp"

#include <algorithm>

namespace hence::agent {
namespace {

bool extend_match(const Phrase& pattern, const Phrase& phrase, Match& values) {
    if (pattern.is(Op::variable)) {
        for (const auto& [variable, value] : values) {
            if (variable == pattern) return value == phrase;
        }
        values.emplace_back(pattern, phrase);
        return true;
    }
    if (!pattern.has(Op::variable)) return pattern == phrase;
    const auto extend = [&](const Phrase& part, const Phrase& other) { return extend_match(part, other, values); };
    return pattern.op() == phrase.op() && pattern.head() == phrase.head() &&
           std::ranges::equal(pattern.args(), phrase.args(), extend);
}

}  // namespace

std::optional<Match> match_of(const Phrase& pattern, const Phrase& phrase) {
    Match values;
    if (!extend_match(pattern, phrase, values)) return std::nullopt;
    return values;
}

Phrase filled_in(Phrasebook& book, Phrase phrase, const Match& values) {
    for (const auto& [variable, value] : values) phrase = book.replace(phrase, variable, value);
    return phrase;
}

Phrase variable_beyond(const Phrase& condition, const Phrase& phrase) {
    if (phrase.is(Op::variable)) return condition.mentions(phrase) ? Phrase() : phrase;
    for (const Phrase& arg : phrase.args()) {
        if (Phrase variable = variable_beyond(condition, arg)) return variable;
    }
    return {};
}

Phrase timeless(Phrasebook& book, const Phrase& phrase, const Phrase& time) {
    const auto is_reading = [&](const Phrase& part) { return part.is(Op::value) && (!time || part[0] == time); };
    if (phrase.is(Op::equal) && is_reading(phrase[0]) && phrase[1].is(Op::truth))
        return timeless(book, phrase[0][1], time);
    if (is_reading(phrase)) return timeless(book, phrase[1], time);
    std::vector<Phrase> args;
    for (const Phrase& arg : phrase.args()) args.push_back(timeless(book, arg, time));
    return args.empty() ? phrase : book.make(phrase.op(), args, phrase.head());
}

}  // namespace hence::agent
