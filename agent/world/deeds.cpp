// How the world carries out orders. An action without a duration takes one unit of time, unless the theory has a clock
// of its own, and happens all at once when that is up; so of two who want the same thing, only one gets it.
#include <fmt/format.h>

#include "agent/reading.hpp"
#include "agent/world/simulation.hpp"

namespace hence::agent {
namespace {

// A person has no proof, and a hope is none.
bool has_proof(const Agent& agent) { return agent.footing() == Agent::Footing::proved; }

}  // namespace

void Simulation::start(Character& character, Order order) {
    last_deed_ = crowd_.time();
    if (!order.open.empty() && !bind(character, order)) {
        record(Entry::Kind::failure, &character, fmt::format("have nobody left for {}", order.action));
        return character.agent.fail(order.id);
    }
    Job job{order, {read_identifier(commons_, order.actor), read_action(commons_, order.action), commons_.now}};
    Deed& deed = job.deed;
    if (deed.actor != character.part.name && find(deed.actor)) return await(character, std::move(job));
    world_.assume(character.chart);
    if (order.duration) deed.duration = world_.duration(deed, exact(*order.duration));
    job.finish = crowd_.time() + deed.duration.value_or(commons_.theory.timed() ? 0 : 1).to_double();
    job.is_walk = atlas_ && deed.actor == character.part.name && atlas_->is_walk(deed.action);
    if (deed.duration) {
        const World::Attempt begun = world_.attempt(deed, Phase::start, has_proof(character.agent));
        if (begun.obstacle) return disappoint(character, job, begun);
        job.started = begun.changes;
    }
    if (job.is_walk && !steer(character, job, atlas_->set_out(deed.actor, deed.action))) return;
    if (deed.duration || job.is_walk) {
        const std::string by = order.workers.empty() ? "" : fmt::format(" with {}", fmt::join(order.workers, ", "));
        record(Entry::Kind::deed, &character, script_.wording.of(order.action).value_or("begin " + order.action) + by);
    }
    character.jobs.push_back(std::move(job));
    finish_due(character);
}

// The step is another character's, who will do it in their own time.
void Simulation::await(Character& character, Job job) {
    record(Entry::Kind::thought, &character,
           fmt::format("wait for {} to {}", job.order.actor, script_.wording(job.order.action)));
    job.finish = std::numeric_limits<double>::infinity();
    if (!std::ranges::contains(waiters_, &character)) waiters_.push_back(&character);
    character.jobs.push_back(std::move(job));
}

// Offers the next character within earshot who has not been tried. One who is alone in the world meets a stranger.
bool Simulation::bind(Character& character, Order& order) {
    const Character* other = companion_of(character, order.tried);
    if (!other && (characters_.size() > 1 || !order.tried.empty())) return false;
    order = character.agent.bind(order.id, std::vector(order.open.size(), other ? other->name : "someone"));
    return true;
}

// Says whether the walk goes on.
bool Simulation::steer(Character& character, Job& job, const Atlas::Progress& progress) {
    if (progress.arrival) {
        if (!progress.remark.empty()) record(Entry::Kind::deed, &character, progress.remark);
        job.finish = *progress.arrival;
        return true;
    }
    atlas_->halt(character.part.name);
    disappoint(character, job, {progress.remark});
    chart(character);
    return false;
}

void Simulation::follow_walk(Character& character) {
    hear_out(character);
    const auto walk = std::ranges::find_if(character.jobs, &Job::is_walk);
    if (walk == character.jobs.end()) return;
    Job job = std::move(*walk);
    character.jobs.erase(walk);
    if (steer(character, job, atlas_->follow(character.part.name))) character.jobs.push_back(std::move(job));
}

void Simulation::stop(Character& character, OrderId order) {
    const auto found = std::ranges::find(character.jobs, order, [](const Job& one) { return one.order.id; });
    if (found == character.jobs.end()) return;
    const Job job = std::move(*found);
    character.jobs.erase(found);
    world_.take_back(job.started);
    if (job.is_walk && atlas_->halt(character.part.name)) chart(character);
}

void Simulation::finish_due(Character& character) {
    constexpr double noise = 1e-9;
    const auto is_due = [&](const Job& job) {
        return job.finish <= crowd_.time() + noise && !world_.holds_up(job.deed);
    };
    while (std::ranges::any_of(character.jobs, is_due)) {
        // What the character has called off does not finish.
        hear_out(character);
        const auto due = std::ranges::find_if(character.jobs, is_due);
        if (due == character.jobs.end()) return;
        const Job job = std::move(*due);
        character.jobs.erase(due);
        finish(character, job);
        if (job.is_walk && atlas_->halt(character.part.name)) chart(character);
    }
}

void Simulation::finish(Character& character, const Job& job) {
    last_deed_ = crowd_.time();
    world_.assume(character.chart);
    const World::Attempt attempt = world_.attempt(job.deed, Phase::finish, has_proof(character.agent));
    if (attempt.obstacle) return disappoint(character, job, attempt);
    if (const std::string& action = job.order.action; !job.deed.duration && !job.is_walk) {
        const std::string deed = script_.wording.of(action).value_or("do " + action);
        record(Entry::Kind::deed, &character,
               job.deed.actor == character.part.name ? deed : fmt::format("have {} {}", job.order.actor, deed));
    }
    if (!deliver(character, job, attempt)) return;
    converse(character, job.deed, attempt.consequences);
    release_waiters(job.deed, attempt.handled);
    record_dice(character, attempt.consequences);
    show(character, attempt.handled);
    look_around(character);
    if (!job.deed.duration && commons_.theory.timed()) announce(world_.fire_triggers());
}

// Reports on an action that the world has allowed. It still fails if a request is refused or a question gets no answer.
bool Simulation::deliver(Character& character, const Job& job, const World::Attempt& attempt) {
    Provenance provenance;
    std::optional<std::vector<std::string>> learned;
    if (ask_favours(character, attempt.consequences))
        learned = answers(character, job.deed, attempt.consequences, provenance);
    if (learned) {
        if (&character != player_) character.agent.succeed(job.order.id, *learned, provenance);
        return true;
    }
    world_.take_back(attempt.changes);
    world_.take_back(job.started);
    if (&character != player_) character.agent.fail(job.order.id);
    return false;
}

void Simulation::record_dice(const Character& character, const Consequences& consequences) {
    for (const std::vector<Consequences::Outcome>& outcomes : consequences.choices) {
        std::vector<std::string> results;
        for (const Statement& write : outcomes.front())
            results.push_back(words({write.subject, world_.truth().value(write.subject)}));
        record(Entry::Kind::deed, &character, fmt::format("roll the dice: {}", fmt::join(results, " and ")));
    }
}

// The beliefs that a failure shows to be wrong, in words. It adds to `seen` the fluents whose values it shows. To find
// a thing gone is not to see where it went, if there is a way to find that out, so such a belief is only forgotten.
std::vector<std::string> Simulation::surprises_in(Character& character, const Job& job, const World::Attempt& attempt,
                                                  std::vector<Phrase>& seen) {
    std::vector<std::string> surprises;
    for (const Phrase& subject : attempt.handled) {
        // What an action under way has taken is not a surprise, and the character takes it back for itself.
        if (std::ranges::contains(job.started, subject, &Change::subject)) continue;
        const Phrase value = world_.truth().value(subject);
        const bool is_hidden = !value || (value.is(Op::symbol) && !subject.mentions(character.part.name) &&
                                          world_.can_be_learned(subject));
        if (!is_hidden) seen.push_back(subject);
        const std::optional<Belief> belief = character.belief(subject);
        if (!belief || belief->value == commons_.book.text(value)) continue;
        if (is_hidden) character.agent.forget(fact_of({{subject}}));
        surprises.push_back(
            is_hidden ? script_.wording(fmt::format("(not (= {} {}))", commons_.describe(subject), belief->value))
                      : words({subject, value}));
    }
    return surprises;
}

// The action has failed, and the character sees what stood in its way.
void Simulation::disappoint(Character& character, const Job& job, const World::Attempt& attempt) {
    world_.take_back(job.started);
    std::vector<Phrase> seen;
    std::string reason = fmt::format("{}", fmt::join(surprises_in(character, job, attempt, seen), ", "));
    if (reason.empty()) {
        reason = script_.wording.within(*attempt.obstacle);
        // No fluent explains it, so perhaps the world denies one of the theory's atoms about the things at hand.
        for (const Statement& fact : script_.facts) {
            const auto is_in_it = [&](const Phrase& thing) { return fact.subject.mentions(thing); };
            if (is_atom(fact.subject) && std::ranges::any_of(job.deed.action.args(), is_in_it))
                seen.push_back(fact.subject);
        }
    }
    record(Entry::Kind::failure, &character, fmt::format("fail to {}: {}", script_.wording(job.order.action), reason));
    // An order without a duration is reported last, so that the character knows why it failed.
    if (&character != player_ && job.deed.duration) character.agent.fail(job.order.id);
    show(character, seen);
    look_around(character);
    if (&character != player_ && !job.deed.duration) character.agent.fail(job.order.id);
}

void Simulation::release_waiters(const Deed& deed, std::span<const Phrase> handled) {
    std::erase_if(waiters_, [](const Character* waiter) { return waiter->jobs.empty(); });
    for (Character* waiter : waiters_) {
        hear_out(*waiter);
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
