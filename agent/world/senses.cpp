// How facts reach characters.
#include <fmt/core.h>

#include "agent/world/simulation.hpp"

namespace hence::agent {

// With no rules of sight, whoever has a belief about a fluent notices the world change it.
void Simulation::announce(const World::News& news) {
    if (news.changes.empty() && news.shifts.empty()) return;
    for (const auto& [subject, before, after] : news.changes) {
        if (is_fluent(subject) && (!routine_.contains(subject) || characters_.size() == 1))
            record(Entry::Kind::event, nullptr, words({subject, after}));
    }
    for (const Script::Shift* shift : news.shifts) {
        record(Entry::Kind::event, nullptr, std::string(shift->words));
        atlas_->change(shift->overlay);
    }
    for (Character& character : characters_) {
        std::vector<Phrase> noticed;
        for (const Change& change : news.changes) {
            if (script_.sights.empty() && is_fluent(change.subject) && character.belief(change.subject))
                noticed.push_back(change.subject);
        }
        show(character, noticed);
        look_around(character);
        if (news.shifts.empty()) continue;
        follow_walk(character);
        chart(character);
    }
}

void Simulation::look_around(Character& character) {
    show(character, world_.visible_to(character.part.name));
    muster(character);
}

void Simulation::show(Character& character, std::span<const Phrase> subjects) {
    std::vector<Statement> seen;
    for (const Phrase& subject : subjects) {
        if (Phrase value = world_.truth().value(subject)) seen.push_back({subject, std::move(value)});
    }
    give(character, std::move(seen));
}

// Every fact that reaches a character, other than as an action's answer, comes through here.
void Simulation::give(Character& character, std::vector<Statement> statements, const Provenance& provenance) {
    if (statements.empty()) return;
    for (const Statement& statement : statements) {
        note_topic(statement.subject);
        if (!options_.detailed) continue;
        const Statement fact = world_.about(character.part.name, statement);
        const std::optional<Belief> held = character.belief(fact.subject);
        if (!held || held->value != commons_.book.text(fact.value))
            record(Entry::Kind::detail, &character,
                   fmt::format("{} {}", provenance.source.empty() ? "see" : "hear", commons_.describe(fact)));
    }
    character.agent.observe(fact_of(std::move(statements)), provenance);
}

void Simulation::chart(Character& character) {
    if (!atlas_) return;
    character.chart = atlas_->chart(character.part.name);
    give(character, character.chart);
}

// Keeps one named worker for each unit of a resource that actions borrow.
void Simulation::muster(Character& character) {
    constexpr std::int64_t most_workers = 10'000;
    for (const Phrase& resource : resources_) {
        const Phrase amount = world_.truth().value(commons_.subject(resource));
        if (!amount || !amount.is(Op::number)) continue;
        const auto count = static_cast<std::size_t>(
            std::clamp<std::int64_t>(amount.number().floor().to_integer().value_or(0), 0, most_workers));
        auto& [workers, hired] = character.crews[resource];
        while (workers.size() < count)
            character.agent.enlist(workers.emplace_back(fmt::format("{}-{}", resource.name(), ++hired)),
                                   resource.name());
        for (; workers.size() > count; workers.pop_back()) character.agent.dismiss(workers.back());
    }
}

}  // namespace hence::agent
