#include "agent/world/world.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "logic/preconditions.hpp"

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
        if (!is_formula(subject)) truth_.put(subject, {value, {}, commons.time}, ignored);
    }
    // The theory's bounds and disjunctions still count, unless the world shows them to be wrong.
    const bool overrules = !truth_.is_consistent();
    for (const auto& [subject, value] : script.facts) {
        if (overrules && !is_formula(subject)) set(subject, value, ignored);
    }
    for (const auto& [subject, value] : script.facts) {
        if (is_formula(subject)) truth_.take(subject, {value, {}, commons.time}, ignored);
    }
    settle_unknowns();
    for (const Script::Shift& shift : script.shifts) shifts_due_.push_back(shift.time);
}

// A closed fluent that the world does not state is false, if it can be.
void World::settle_unknowns() {
    std::vector<Phrase> open;
    for (const Term fluent : commons_.theory.unknowns()) {
        const Phrase subject = commons_.subject(book_.phrase(fluent));
        if (commons_.is_closed(subject) && !truth_.value(subject)) open.push_back(subject);
    }
    Changes ignored;
    const auto suppose = [&](const Phrase& subject, const Phrase& value) {
        truth_.put(subject, {value, {}, commons_.time}, ignored);
    };
    for (const Phrase& subject : open) suppose(subject, commons_.falsity);
    if (open.empty() || truth_.is_consistent()) return;
    for (const Phrase& subject : open) suppose(subject, {});
    for (const Phrase& subject : open) {
        for (const Phrase& value : {commons_.falsity, commons_.truth, Phrase()}) {
            suppose(subject, value);
            if (truth_.is_consistent()) break;
        }
    }
}

void World::assume(std::span<const Statement> statements) {
    Changes ignored;
    for (const auto& [subject, value] : statements) set(subject, value, ignored);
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

// The first condition for starting that is false, or else the first that is open.
std::optional<std::string> World::objection(Scene& scene, const Deed& deed, bool is_proved) const {
    std::optional<std::string> fault = scene.obstacle(deed, Phase::start);
    if (!fault) return fault;
    Terms terms(commons_.theory.shared_terms());
    const Term occurs =
        terms.make(Op::occurs, {book_.term(deed.actor, terms), terms.occurrence(0), book_.term(deed.action, terms)});
    const Term precondition = precondition_of(terms, *commons_.domain.action_named(occurs[2].head()), occurs);
    Phrase open;
    for (const Term part : conjuncts(precondition)) {
        const Phrase condition = commons_.view_of(deed.actor).outward(book_, book_.phrase(part));
        const std::optional<bool> truth = scene.holds(condition);
        if (!truth && !open) open = condition;
        if (truth.value_or(true)) continue;
        if (condition.has(Op::variable) || condition.is(Op::falsity)) return fault;
        if (condition.is(Op::negation)) return commons_.describe(timeless(book_, condition[0]));
        return "it is not so that " + commons_.describe(timeless(book_, condition));
    }
    if (!open) return fault;
    if (is_proved) return std::nullopt;
    return "the world does not state that " + commons_.describe(timeless(book_, open));
}

World::Attempt World::attempt(const Deed& deed, Phase phase, bool is_proved) {
    Attempt attempt;
    {
        Scene scene(truth_, commons_.view_of(deed.actor));
        const bool starts = phase == Phase::start || !deed.duration;
        attempt.obstacle = starts ? objection(scene, deed, is_proved) : scene.obstacle(deed, Phase::throughout);
        if (!attempt.obstacle && !starts) attempt.obstacle = scene.obstacle(deed, Phase::finish);
        if (!attempt.obstacle) attempt.consequences = scene.consequences(deed, phase);
        attempt.handled = scene.consulted();
    }
    for (const auto& [action, chance] : script_.mishaps) {
        if (!attempt.obstacle && phase == Phase::finish && fits(action, deed.action) && roll() < chance)
            attempt.obstacle = "it does not work";
    }
    if (attempt.obstacle) return attempt;
    choose_outcomes(deed, attempt.consequences);
    invent_values(attempt.consequences);
    for (const auto& [subject, value] : attempt.consequences.writes) {
        set(subject, value, attempt.changes);
        if (!std::ranges::contains(attempt.handled, subject)) attempt.handled.push_back(subject);
    }
    return attempt;
}

void World::choose_outcomes(const Deed& deed, Consequences& consequences) {
    const auto odds =
        std::ranges::find_if(script_.odds, [&](const Script::Odds& one) { return fits(one.action, deed.action); });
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

bool World::holds_up(const Deed& deed) const {
    return std::ranges::any_of(script_.delays, [&](const Script::Delay& delay) {
        const std::optional<Match> values = match_of(delay.action, deed.action);
        return values && !is_met(deed.actor, filled_in(book_, delay.until, *values));
    });
}

bool World::is_met(const Phrase& name, const Phrase& condition) const {
    return !Scene(truth_, commons_.view_of(name))
                .instances(name, book_.replace(condition, commons_.self, name))
                .empty();
}

void World::take_back(const Changes& effects) {
    Changes ignored;
    for (const Change& effect : effects) set(effect.subject, undone(truth_, effect), ignored);
}

std::optional<Rational> World::duration(Deed deed, const std::optional<Rational>& planned) const {
    deed.duration = planned;
    if (planned && !Scene(truth_, commons_.view_of(deed.actor)).obstacle(deed, Phase::start)) return planned;
    deed.duration.reset();
    const std::optional<Rational> least = Scene(truth_, commons_.view_of(deed.actor)).duration(deed);
    return least ? least : planned;
}

World::News World::keep_time() {
    constexpr double noise = 1e-9;
    News news;
    truth_.catch_up(news.changes, /*is_world=*/true);
    for (std::size_t i = 0; i < shifts_due_.size(); ++i) {
        if (shifts_due_[i] > commons_.time + noise) continue;
        news.shifts.push_back(&script_.shifts[i]);
        const double period = script_.shifts[i].period;
        shifts_due_[i] += period > 0 ? period * (std::floor((commons_.time + noise - shifts_due_[i]) / period) + 1)
                                     : std::numeric_limits<double>::infinity();
    }
    return news;
}

double World::next_happening() const {
    double next = truth_.next_happening();
    for (const double due : shifts_due_) next = std::min(next, due);
    return next;
}

// All are tested before any takes effect, so that two which undo each other take turns.
World::News World::fire_triggers() {
    News news;
    std::vector<Phrase> settings;
    for (std::size_t i = 0; i < spent_.size(); ++i) {
        const Script::Trigger& trigger = script_.triggers[i];
        if (spent_[i]) continue;
        const std::vector<Phrase> instances = Scene(truth_).instances(trigger.settings, trigger.condition);
        if (instances.empty()) continue;
        spent_[i] = !trigger.repeats;
        for (const Phrase& instance : instances) std::ranges::copy(instance.args(), std::back_inserter(settings));
        for (const Script::Shift& shift : trigger.shifts) news.shifts.push_back(&shift);
    }
    for (std::size_t i = 0; i < settings.size(); i += 2)
        set(commons_.subject(settings[i]), settings[i + 1], news.changes);
    return news;
}

std::vector<Phrase> World::visible_to(const Phrase& name) const {
    std::vector<Phrase> subjects;
    if (script_.sights.empty()) return subjects;
    Scene scene(truth_, commons_.view_of(name));
    for (const Script::Sight& sight : script_.sights) {
        const auto [fluent, condition] = about(name, {sight.fluent, sight.condition});
        const auto add_instances = [&](const Phrase& pattern, const Phrase& test) {
            for (const Phrase& instance : scene.instances(pattern, test))
                subjects.push_back(commons_.subject(instance));
        };
        if (!variable_beyond(condition, fluent)) {
            add_instances(fluent, condition);
            continue;
        }
        // A variable that the condition leaves free stands for anything of which the world says something.
        for (const Phrase& stated : truth_.subjects_named(fluent.head())) {
            if (const auto values = match_of(fluent, stated[1]))
                add_instances(stated[1], filled_in(book_, condition, *values));
        }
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
    return is_met(name, condition);
}

bool World::holds_for(const Phrase& name, const Objective& objective, std::vector<Phrase>& consulted) const {
    Scene scene(truth_, commons_.view_of(name));
    const std::optional<bool> truth = scene.holds(book_.replace(objective.closed, commons_.self, name));
    consulted = scene.consulted();
    // What the present state cannot show, the proof has shown.
    return truth.value_or(!is_evident(objective));
}

bool is_evident(const Objective& objective) {
    const Phrase& goal = objective.closed;
    return goal.has(Op::end) && !goal.has(Op::before) && !goal.has(Op::knows) && !goal.has(Op::occurs);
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
