// What characters say to each other. They speak from their own beliefs, or lie, and never from the world's truth.
#include <fmt/core.h>

#include "agent/reading.hpp"
#include "agent/world/simulation.hpp"

namespace hence::agent {

Simulation::Character* Simulation::hearer_of(const Deed& deed) {
    return deed.action.size() > 0 && deed.action[0] != deed.actor ? find(deed.action[0]) : nullptr;
}

// What the speaker would say of a fluent or a formula, dated as of when it was so.
std::optional<Belief> Simulation::word_of(Character& speaker, const Phrase& subject, bool may_deduce) {
    for (const Statement& told : speaker.part.lies) {
        const Statement lie = world_.about(speaker.part.name, told);
        if (lie.subject == subject) return Belief{commons_.book.text(lie.value), {speaker.name}};
    }
    const std::string text = commons_.describe(subject);
    if (std::optional<Belief> belief = is_fluent(subject) ? speaker.agent.belief(text) : std::nullopt) {
        belief->provenance.source = speaker.name;
        return belief;
    }
    if (!may_deduce) return std::nullopt;
    const Finding finding =
        speaker.agent.ask(is_fluent(subject) ? fmt::format("(= (value t-now {}) ?answer)", text) : text);
    if (is_fluent(subject))
        return finding.answers.empty() ? std::nullopt : std::optional(Belief{finding.answers[0][0], {speaker.name}});
    if (finding.verdict == Finding::Verdict::unknown) return std::nullopt;
    return Belief{finding.verdict == Finding::Verdict::yes ? "true" : "false", {speaker.name}};
}

// The chronicle has it only if it changes the hearer's mind.
void Simulation::pass_on(Character& speaker, Character& hearer, const Phrase& subject) {
    const std::optional<Belief> word = word_of(speaker, subject, false);
    if (!word) return;
    const std::string fluent = commons_.describe(subject);
    const auto agrees = [&] {
        const std::optional<Belief> held = hearer.agent.belief(fluent);
        return held && held->value == word->value;
    };
    if (agrees()) return;
    const Statement statement{subject, read_identifier(commons_, word->value)};
    give(hearer, {statement}, word->provenance);
    if (agrees())
        record(Entry::Kind::speech, &speaker, fmt::format("tells {} {}", hearer.name, commons_.describe(statement)));
}

// Delivers an action's requests, tellings and gossip. Says whether every request was accepted.
bool Simulation::converse(Character& character, const Deed& deed, const Consequences& consequences) {
    for (const auto& [subject, value] : consequences.writes) {
        const Phrase& fluent = subject[1];
        Character* asked = fluent.size() == 2 && value == commons_.truth ? find(fluent[0]) : nullptr;
        if (!asked || asked == &character || subject != commons_.commitment(fluent[0], fluent[1])) continue;
        if (asked == player_) return false;
        asked->agent.request(character.name, commons_.book.text(fluent[1]), asked->part.helpfulness);
        asked->agent.think();
        bool accepted = false;
        while (const std::optional<Notice> notice = asked->agent.notice()) {
            accepted = accepted || notice->kind == Notice::Kind::accepted;
            report(*asked, *notice);
        }
        if (!accepted) return false;
    }
    for (const auto& [name, content] : consequences.tellings) {
        Character* hearer = find(name);
        if (!hearer || hearer == &character || content.has(Op::variable) || content.has(Op::fresh)) continue;
        is_fluent(content) ? pass_on(character, *hearer, content)
                           : give(*hearer, as_statements(commons_, content), {character.name});
    }
    Character* hearer = hearer_of(deed);
    for (const auto& [action, topics] :
         hearer ? std::span<const Script::Gossip>(script_.gossip) : std::span<const Script::Gossip>()) {
        for (const Phrase& topic : fits(action, deed.action) ? std::span(topics) : std::span<const Phrase>()) {
            const auto [known, is_new] = topics_.try_emplace(topic);
            if (is_new) known->second = world_.truth().subjects_named(topic);
            for (const Phrase& subject : known->second) {
                pass_on(character, *hearer, subject);
                pass_on(*hearer, character, subject);
            }
        }
    }
    return true;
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
            record(Entry::Kind::speech, asked ? asked : &character,
                   fmt::format("does not know {}", commons_.describe(subject)));
            return std::nullopt;
        }
        provenance = word->provenance;
        values.push_back(word->value);
        const Statement statement{subject, read_identifier(commons_, word->value)};
        const std::string fact = commons_.describe(statement);
        record(Entry::Kind::speech, asked ? asked : &character,
               asked ? fmt::format("tells {} {}", character.name, fact) : "learns " + fact);
        if (&character == player_ && is_fluent(subject)) give(character, {statement}, provenance);
    }
    return values;
}

}  // namespace hence::agent
