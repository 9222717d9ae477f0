// How the world carries out orders. An action without a duration takes one unit of time, unless the theory has a clock
// of its own, and happens all at once when that is up; so of two who want the same thing, only one gets it.
#include <fmt/format.h>

#include "agent/reading.hpp"
#include "agent/world/simulation.hpp"

namespace hence::agent {

void Simulation::start(Character& character, Order order) {
    last_deed_ = crowd_.time();
    if (!order.open.empty() && !bind(character, order)) {
        record(Entry::Kind::failure, &character, fmt::format("has nobody left for {}", order.action));
        return character.agent.fail(order.id);
    }
    const Deed deed{read_identifier(commons_, order.actor), read_action(commons_, order.action), commons_.now,
                    order.duration ? std::optional(exact(*order.duration)) : std::nullopt};
    Job job{std::move(order), deed, crowd_.time()};
    job.finish += job.order.duration.value_or(commons_.theory.timed() ? 0 : 1);
    if (deed.actor != character.part.name && find(deed.actor)) {
        record(Entry::Kind::thought, &character, fmt::format("waits for {} to {}", job.order.actor, job.order.action));
        job.finish = std::numeric_limits<double>::infinity();
        if (std::ranges::count(waiters_, &character) == 0) waiters_.push_back(&character);
    } else if (deed.duration) {
        const World::Attempt attempt = world_.attempt(deed, Phase::start);
        if (attempt.obstacle) return disappoint(character, job, attempt);
        job.started = attempt.changes;
        const std::string by =
            job.order.workers.empty() ? "" : fmt::format(" with {}", fmt::join(job.order.workers, ", "));
        record(Entry::Kind::deed, &character, fmt::format("begins {}{}", job.order.action, by));
    }
    character.jobs.push_back(std::move(job));
    finish_due(character);
}

// Offers the next character within earshot who has not been tried. One who is alone in the world meets a stranger.
bool Simulation::bind(Character& character, Order& order) {
    const auto offer = [&](const std::string& name) {
        if (std::ranges::count(order.tried, name) > 0) return false;
        order = character.agent.bind(order.id, std::vector(order.open.size(), name));
        return true;
    };
    if (characters_.size() == 1) return offer("someone");
    const auto first = static_cast<std::size_t>(world_.roll() * static_cast<double>(characters_.size()));
    for (std::size_t i = 0; i < characters_.size(); ++i) {
        const Character& other = characters_[(first + i) % characters_.size()];
        if (&other != &character && world_.is_within_earshot(character.part.name, other.part.name) && offer(other.name))
            return true;
    }
    return false;
}

void Simulation::finish_due(Character& character) {
    constexpr double noise = 1e-9;
    const auto is_due = [&](const Job& job) { return job.finish <= crowd_.time() + noise; };
    while (std::ranges::any_of(character.jobs, is_due)) {
        // What the character has called off does not finish.
        while (const std::optional<Notice> notice = character.agent.notice()) report(character, *notice);
        const auto due = std::ranges::find_if(character.jobs, is_due);
        if (due == character.jobs.end()) return;
        const Job job = std::move(*due);
        character.jobs.erase(due);
        finish(character, job);
    }
}

void Simulation::finish(Character& character, const Job& job) {
    last_deed_ = crowd_.time();
    World::Attempt attempt = world_.attempt(job.deed, Phase::finish);
    if (attempt.obstacle) return disappoint(character, job, attempt);
    const bool is_own = job.deed.actor == character.part.name;
    if (!job.deed.duration)
        record(Entry::Kind::deed, &character,
               is_own ? fmt::format("does {}", job.order.action)
                      : fmt::format("has {} do {}", job.order.actor, job.order.action));
    Provenance provenance;
    const auto learned = converse(character, job.deed, attempt.consequences)
                             ? answers(character, job.deed, attempt.consequences, provenance)
                             : std::nullopt;
    if (!learned) {
        world_.take_back(attempt.changes);
        world_.take_back(job.started);
        if (&character != player_) character.agent.fail(job.order.id);
        return;
    }
    if (&character != player_) character.agent.succeed(job.order.id, *learned, provenance);
    release_waiters(job.deed, attempt.handled);
    for (const std::vector<Consequences::Outcome>& outcomes : attempt.consequences.choices) {
        std::vector<std::string> results;
        for (const Statement& write : outcomes.front())
            results.push_back(commons_.describe(Statement{write.subject, world_.truth().value(write.subject)}));
        record(Entry::Kind::deed, &character, fmt::format("rolls {}", fmt::join(results, " and ")));
    }
    show(character, attempt.handled);
    look_around(character);
    if (!job.deed.duration && commons_.theory.timed()) announce(world_.fire_triggers());
}

// The character sees what stood in its way. But to find a thing gone is not to see where it went, if it has a way to
// find that out.
void Simulation::disappoint(Character& character, const Job& job, const World::Attempt& attempt) {
    world_.take_back(job.started);
    std::vector<Phrase> plain;
    std::vector<std::string> surprises;
    for (const Phrase& subject : attempt.handled) {
        const Phrase value = world_.truth().value(subject);
        const std::string fluent = commons_.describe(subject);
        const std::optional<Belief> belief = character.agent.belief(fluent);
        const bool is_evident = value && (!value.is(Op::symbol) || subject.mentions(character.part.name) ||
                                          !world_.can_be_learned(subject));
        // What an action under way has taken is not a surprise, and the character takes it back for itself.
        if (job.deed.duration && std::ranges::count(job.started, subject, &Change::subject) > 0) continue;
        if (is_evident) plain.push_back(subject);
        if (!belief || belief->value == commons_.book.text(value)) continue;
        surprises.push_back(is_evident ? commons_.describe(Statement{subject, value})
                                       : fmt::format("{} is not {}", fluent, belief->value));
        if (!is_evident) character.agent.forget(fluent);
    }
    record(Entry::Kind::failure, &character,
           fmt::format("fails to {}: {}", job.order.action,
                       surprises.empty() ? *attempt.obstacle : fmt::format("{}", fmt::join(surprises, ", "))));
    // An order without a duration is reported last, so that the character knows why it failed.
    if (&character != player_ && job.deed.duration) character.agent.fail(job.order.id);
    show(character, plain);
    look_around(character);
    if (&character != player_ && !job.deed.duration) character.agent.fail(job.order.id);
}

void Simulation::release_waiters(const Deed& deed, std::span<const Phrase> handled) {
    std::erase_if(waiters_, [](const Character* waiter) { return waiter->jobs.empty(); });
    for (Character* waiter : waiters_) {
        while (const std::optional<Notice> notice = waiter->agent.notice()) report(*waiter, *notice);
        const auto job = std::ranges::find_if(waiter->jobs, [&](const Job& one) {
            return one.deed.actor == deed.actor && one.deed.action == deed.action && deed.actor != waiter->part.name;
        });
        if (job == waiter->jobs.end()) continue;
        waiter->agent.succeed(job->order.id);
        waiter->jobs.erase(job);
        show(*waiter, handled);
    }
}

}  // namespace hence::agent
