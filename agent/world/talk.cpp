// What characters say to each other. They speak from their own beliefs, or lie, and never from the world's truth.
#include <fmt/core.h>

#include "agent/reading.hpp"
#include "agent/world/simulation.hpp"

namespace hence::agent {

Simulation::Character* Simulation::hearer_of(const Deed& deed) {
    return deed.action.size() > 0 && deed.action[0] != deed.actor ? find(deed.action[0]) : nullptr;
}

// Whoever the dice pick, of those within earshot.
Simulation::Character* Simulation::companion_of(const Character& character, std::span<const std::string> except) {
    const std::size_t first = world_.pick(characters_.size());
    for (std::size_t i = 0; i < characters_.size(); ++i) {
        Character& other = characters_[(first + i) % characters_.size()];
        if (&other != &character && !std::ranges::contains(except, other.name) &&
            world_.is_within_earshot(character.part.name, other.part.name))
            return &other;
    }
    return nullptr;
}

// The value that the character likes to give the subject, if any.
Phrase Simulation::lie_of(const Character& character, const Phrase& subject) const {
    for (const Script::Part* part : {&character.part, &script_.everyone}) {
        for (const Statement& told : part->lies) {
            if (const Statement lie = world_.about(character.part.name, told); lie.subject == subject) return lie.value;
        }
    }
    return {};
}

// What the speaker would say of a fluent or a formula, dated as of when it was so.
std::optional<Belief> Simulation::word_of(Character& speaker, const Phrase& subject, bool may_deduce) {
    if (const Phrase lie = lie_of(speaker, subject)) return Belief{commons_.book.text(lie), {speaker.name}};
    if (std::optional<Belief> belief = is_fluent(subject) ? speaker.belief(subject) : std::nullopt) {
        belief->provenance.source = speaker.name;
        return belief;
    }
    if (!may_deduce) return std::nullopt;
    const std::string text = commons_.describe(subject);
    const Finding finding =
        speaker.agent.ask(is_fluent(subject) ? fmt::format("(= (value t-now {}) ?answer)", text) : text);
    if (is_fluent(subject))
        return finding.answers.empty() ? std::nullopt : std::optional(Belief{finding.answers[0][0], {speaker.name}});
    if (finding.verdict == Finding::Verdict::unknown) return std::nullopt;
    return Belief{finding.verdict == Finding::Verdict::yes ? "true" : "false", {speaker.name}};
}

// Says whether that changed the hearer's mind. The chronicle has it only if so.
bool Simulation::pass_on(Character& speaker, Character& hearer, const Phrase& subject) {
    const std::optional<Belief> word = word_of(speaker, subject, false);
    if (!word || lie_of(hearer, subject)) return false;
    const auto agrees = [&] {
        const std::optional<Belief> held = hearer.belief(subject);
        return held && held->value == word->value;
    };
    if (agrees()) return false;
    const Statement statement{subject, read_identifier(commons_, word->value)};
    give(hearer, {statement}, word->provenance);
    if (!agrees()) return false;
    record(Entry::Kind::speech, &speaker, fmt::format("tell {} that {}", hearer.name, words(statement)), &hearer);
    return true;
}

// Says whether every request was accepted.
bool Simulation::ask_favours(Character& character, const Consequences& consequences) {
    for (const auto& [subject, value] : consequences.writes) {
        const Phrase& fluent = subject[1];
        Character* asked = fluent.size() == 2 && value == commons_.truth ? find(fluent[0]) : nullptr;
        if (!asked || asked == &character || subject != commons_.commitment(fluent[0], fluent[1])) continue;
        if (asked == player_) return false;
        const GoalId favour =
            asked->agent.request(character.name, commons_.book.text(fluent[1]),
                                 asked->part.helpfulness.value_or(script_.everyone.helpfulness.value_or(1)));
        asked->agent.think();
        bool accepted = false;
        while (std::optional<Notice> notice = asked->agent.notice()) {
            accepted = accepted || (notice->kind == Notice::Kind::accepted && notice->goal == favour);
            report(*asked, std::move(*notice), &character);
        }
        if (!accepted) return false;
    }
    return true;
}

// Delivers what an action tells others, and the gossip that goes with it.
void Simulation::converse(Character& character, const Deed& deed, const Consequences& consequences) {
    for (const auto& [name, content] : consequences.tellings) {
        Character* hearer = find(name);
        if (!hearer || hearer == &character || content.has(Op::variable) || content.has(Op::fresh)) continue;
        if (is_fluent(content)) {
            pass_on(character, *hearer, content);
        } else {
            give(*hearer, as_statements(commons_, content), {character.name});
        }
    }
    for (const auto& [action, names] : script_.gossip) {
        if (!fits(action, deed.action)) continue;
        Character* hearer = hearer_of(deed) ? hearer_of(deed) : companion_of(character);
        if (!hearer) continue;
        // By value, since talk may bring up new topics.
        for (const Phrase& subject : std::vector(topics_)) {
            if (!std::ranges::contains(names, subject[1].head())) continue;
            if (!pass_on(character, *hearer, subject) && hearer != player_) pass_on(*hearer, character, subject);
        }
    }
}

void Simulation::note_topic(const Phrase& subject) {
    for (const Script::Gossip& gossip : script_.gossip) {
        if (is_fluent(subject) && std::ranges::contains(gossip.topics, subject[1].head()) &&
            noted_topics_.insert(subject).second)
            topics_.push_back(subject);
    }
}

// A question put to a character is answered from what that one knows. Anything else is learned from the world.
std::optional<std::vector<std::string>> Simulation::answers(Character& character, const Deed& deed,
                                                            const Consequences& consequences, Provenance& provenance) {
    Character* asked = fold_case(deed.action.name()).starts_with("ask") ? hearer_of(deed) : nullptr;
    std::vector<std::string> values;
    for (const auto& [invented, subject] : consequences.lessons) {
        if (!subject) {
            values.push_back(commons_.book.text(invented));
            continue;
        }
        const std::optional<Belief> word = asked ? word_of(*asked, subject, true) : world_.reading_of(subject);
        if (!word) {
            const std::string question = script_.wording(commons_.describe(subject));
            record(Entry::Kind::speech, asked ? asked : &character,
                   asked ? "do not know " + question
                         : fmt::format("learn nothing, as the world does not state {}", question),
                   &character);
            return std::nullopt;
        }
        provenance = word->provenance;
        values.push_back(word->value);
        const Statement statement{subject, read_identifier(commons_, word->value)};
        const std::string fact = words(statement);
        record(Entry::Kind::speech, asked ? asked : &character,
               asked ? fmt::format("tell {} that {}", character.name, fact) : "learn that " + fact, &character);
        if (&character == player_ && is_fluent(subject)) give(character, {statement}, provenance);
    }
    return values;
}

}  // namespace hence::agent
