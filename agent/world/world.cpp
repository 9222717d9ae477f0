#include "agent/world/world.hpp"

#include <fmt/core.h>

#include <numeric>

namespace hence::agent {

World::World(Commons& commons, const Script& script, std::uint64_t seed)
    : commons_(commons),
      book_(commons.book),
      script_(script),
      truth_(commons, commons.persona(commons.self)),
      dice_(seed),
      spent_(script.triggers.size()) {
    Changes ignored;
    for (const auto& [subject, value] : script.facts) {
        if (!is_formula(subject)) set(subject, value, ignored);
    }
    for (const auto& [subject, value] : script.facts) {
        if (is_formula(subject)) truth_.take(subject, {value, {}, commons.time}, ignored);
    }
}

void World::set(const Phrase& subject, const Phrase& value, Changes& changes) {
    truth_.overwrite(subject, {value && value.is_identifier() ? value : Phrase(), {}, commons_.time}, changes);
}

Statement World::about(const Phrase& name, const Statement& statement) const {
    return {book_.replace(statement.subject, commons_.self, name), book_.replace(statement.value, commons_.self, name)};
}

void World::introduce(const Script::Part& part) {
    Changes ignored;
    for (const auto& [subject, value] : commons_.stated) {
        if (!subject.mentions(commons_.self)) continue;
        const Statement own = about(part.name, {subject, value});
        if (!truth_.own().contains(own.subject) && !commons_.stated.contains(own.subject))
            set(own.subject, own.value, ignored);
    }
    for (const Script::Part* role : {&script_.everyone, &part}) {
        for (const Statement& statement : role->truths) {
            const Statement own = about(part.name, statement);
            set(own.subject, own.value, ignored);
        }
    }
}

World::Attempt World::attempt(const Deed& deed, Phase phase) {
    Attempt attempt;
    {
        Scene scene(truth_, commons_.view_of(deed.actor));
        const bool starts = phase == Phase::start || !deed.duration;
        attempt.obstacle = scene.obstacle(deed, starts ? Phase::start : Phase::throughout);
        if (!attempt.obstacle && !starts) attempt.obstacle = scene.obstacle(deed, Phase::finish);
        if (!attempt.obstacle) attempt.consequences = scene.consequences(deed, phase);
        attempt.handled = scene.consulted();
    }
    for (const auto& [action, chance] : script_.failures) {
        if (!attempt.obstacle && phase == Phase::finish && fits(action, deed.action) && roll() < chance[0])
            attempt.obstacle = "it does not work";
    }
    if (attempt.obstacle) return attempt;
    choose_outcomes(deed, attempt.consequences);
    invent_values(attempt.consequences);
    for (const auto& [subject, value] : attempt.consequences.writes) {
        set(subject, value, attempt.changes);
        if (std::ranges::count(attempt.handled, subject) == 0) attempt.handled.push_back(subject);
    }
    return attempt;
}

void World::choose_outcomes(const Deed& deed, Consequences& consequences) {
    const auto odds = std::ranges::find_if(
        script_.odds, [&](const Script::Chance& chance) { return fits(chance.action, deed.action); });
    for (const std::vector<Consequences::Outcome>& outcomes : consequences.choices) {
        std::vector<double> weights = odds == script_.odds.end() ? std::vector<double>() : odds->weights;
        weights.resize(outcomes.size(), 1);
        std::partial_sum(weights.begin(), weights.end(), weights.begin());
        const std::size_t drawn = std::ranges::upper_bound(weights, roll() * weights.back()) - weights.begin();
        for (const auto& [subject, value] : outcomes[std::min(drawn, outcomes.size() - 1)])
            std::ranges::find(consequences.writes, subject, &Statement::subject)->value = value;
    }
}

// A run-time value that is not read from the world is a new thing. The lesson is left with its name.
void World::invent_values(Consequences& consequences) {
    const auto invent = [&](const Phrase& fresh) {
        Phrase name = book_.name(fmt::format("{}-{}", fresh.name(), ++invented_));
        for (Statement& write : consequences.writes) write.value = book_.replace(write.value, fresh, name);
        return name;
    };
    for (auto& [fresh, subject] : consequences.lessons) {
        if (!subject) fresh = invent(fresh);
    }
    for (const Statement& write : consequences.writes) {
        if (write.value && write.value.is(Op::fresh)) invent(Phrase(write.value));
    }
}

void World::take_back(const Changes& effects) {
    Changes ignored;
    for (const Change& effect : effects) set(effect.subject, undone(truth_, effect), ignored);
}

std::optional<Rational> World::duration(const Deed& deed) const {
    return Scene(truth_, commons_.view_of(deed.actor)).duration(deed);
}

Changes World::keep_time() {
    Changes changes;
    truth_.catch_up(changes, /*is_world=*/true);
    return changes;
}

Changes World::fire_triggers() {
    Changes changes;
    for (std::size_t i = 0; i < spent_.size(); ++i) {
        const auto& [condition, settings, repeats] = script_.triggers[i];
        if (spent_[i]) continue;
        for (const Phrase& instance : std::vector(Scene(truth_).instances(settings, condition))) {
            spent_[i] = !repeats;
            for (std::size_t j = 0; j + 1 < instance.size(); j += 2)
                set(commons_.subject(instance[j]), instance[j + 1], changes);
        }
    }
    return changes;
}

std::vector<Phrase> World::visible_to(const Phrase& name) const {
    std::vector<Phrase> subjects;
    if (script_.sights.empty()) return subjects;
    Scene scene(truth_, commons_.view_of(name));
    for (const Script::Sight& sight : script_.sights) {
        const auto [fluent, condition] = about(name, {sight.fluent, sight.condition});
        for (const Phrase& instance : scene.instances(fluent, condition))
            subjects.push_back(commons_.subject(instance));
    }
    return subjects;
}

bool World::is_within_earshot(const Phrase& name, const Phrase& other) const {
    if (!script_.company) return true;
    const Phrase condition =
        book_.replace(book_.replace(script_.company, commons_.self, name), script_.neighbour, other);
    // The usual condition, that two fluents are equal, is asked of every pair in a crowd, and needs no evaluator.
    const auto is_primitive = [&](const Phrase& side) {
        return is_fluent(side) && side[1].is_identifier() && truth_.value(side);
    };
    if (condition.is(Op::equal) && is_primitive(condition[0]) && is_primitive(condition[1]))
        return truth_.value(condition[0]) == truth_.value(condition[1]);
    return !Scene(truth_, commons_.view_of(name)).instances(other, condition).empty();
}

bool World::holds_for(const Phrase& name, const Objective& objective, std::vector<Phrase>& consulted) const {
    Scene scene(truth_, commons_.view_of(name));
    const std::optional<bool> truth = scene.holds(book_.replace(objective.closed, commons_.self, name));
    consulted = scene.consulted();
    // What the present state cannot show, such as an order of events or what someone knows, the proof has shown.
    const Phrase& goal = objective.closed;
    return truth.value_or(goal.has(Op::before) || goal.has(Op::knows) || goal.has(Op::occurs) || !goal.has(Op::end));
}

std::optional<Belief> World::reading_of(const Phrase& subject) const {
    Scene scene(truth_);
    if (is_fluent(subject)) {
        const std::vector<Phrase> values = scene.instances(subject, commons_.truth);
        return values.empty() ? std::nullopt : std::optional(Belief{book_.text(values[0])});
    }
    const std::optional<bool> truth = scene.holds(subject);
    return truth ? std::optional(Belief{*truth ? "true" : "false"}) : std::nullopt;
}

bool World::can_be_learned(const Phrase& subject) const {
    for (const Action& action : commons_.domain.actions) {
        for (const Law& law : action.laws) {
            const auto senses = [&](const Effect& effect) {
                return effect.kind == Effect::Kind::sense && fits(book_.phrase(effect.fluent), subject[1]);
            };
            if (std::ranges::any_of(law.effects, senses)) return true;
        }
    }
    return false;
}

}  // namespace hence::agent
