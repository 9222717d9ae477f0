// The public classes, which read the game's text and leave the rest to Mind and Scheduler.
#include "agent/agent.hpp"

#include <fmt/core.h>

#include "agent/mind.hpp"
#include "agent/reading.hpp"

namespace hence::agent {
namespace {

const Settings& checked(const Settings& settings) {
    for (const double span : {settings.commitment, settings.retry_after, settings.trust, settings.slack}) {
        if (exact(span) < 0) throw InputError({}, fmt::format("expected a setting of zero or more, found {}", span));
    }
    if (settings.patience < 1 || settings.attempts < 1)
        throw InputError({}, "patience and attempts must be at least 1");
    return settings;
}

std::vector<Phrase> read_values(Commons& commons, std::span<const std::string> texts) {
    std::vector<Phrase> values;
    for (const std::string& text : texts) values.push_back(read_identifier(commons, text));
    return values;
}

Phrase read_name(Commons& commons, std::string_view text) {
    Phrase name = read_identifier(commons, text);
    if (!name.is(Op::symbol) || name.size() > 0) throw InputError({}, fmt::format("expected a name, found '{}'", text));
    return name;
}

Phrase source_of(Commons& commons, const Provenance& provenance) {
    return provenance.source.empty() ? Phrase() : read_name(commons, provenance.source);
}

double time_of(const Commons& commons, const Provenance& provenance) {
    const double time = provenance.time ? exact(*provenance.time).to_double() : commons.time;
    if (time > commons.time) throw InputError({}, fmt::format("the time {} is still to come", time));
    return time;
}

}  // namespace

bool Settings::set(std::string_view name, double value) {
    const auto offer = [&]<class Field>(std::string_view word, Field& field) {
        if (word != name) return false;
        const double most = std::is_same_v<Field, int> ? 1e9 : 1e15;
        if (!(value >= 0 && value <= most))
            throw InputError({}, fmt::format("{} must be from 0 to {}, not {}", name, most, value));
        field = static_cast<Field>(value);
        return true;
    };
    return offer("commitment", commitment) || offer("patience", patience) || offer("attempts", attempts) ||
           offer("retry-after", retry_after) || offer("trust", trust) || offer("slack", slack) ||
           offer("quick", quick) || offer("hopeful", hopeful) || offer("reuse-lemmas", reuse_lemmas) ||
           offer("warm-up", warm_up) || offer("work-limit", work_limit) || offer("memory-limit", memory_limit);
}

Crowd::Crowd(const Lore& lore, const Settings& settings)
    : commons_(std::make_shared<Commons>(lore.loaded_, checked(settings))),
      scheduler_(std::make_shared<Scheduler>(commons_)) {
    // Indexing the lore's atoms cannot be paused, so it is done before the first frame.
    if (settings.warm_up) Beliefs(*commons_, commons_->persona(commons_->self)).backdrop();
}

Fact Crowd::fact(std::string_view text) {
    return {std::make_shared<const std::vector<Statement>>(read_facts(*commons_, text))};
}

Wish Crowd::wish(std::string_view text) {
    if (!text.empty()) return {objective_of(*commons_, read_formula(*commons_, text, "t"))};
    const Goal* goal = commons_->theory.goal();
    if (!goal) throw InputError({}, "there is no goal; state one with (goal FORMULA)");
    return {objective_of(*commons_, commons_->book.phrase(goal->stated))};
}

void Crowd::supply(std::string_view fluent, Supplier supplier) {
    const Phrase name = read_name(*commons_, fluent);
    if (!commons_->lore->vocabulary.is_fluent(name.frozen()))
        throw InputError({}, fmt::format("'{}' is not a declared fluent", fluent));
    if (commons_->domain.written.contains(name.frozen()) || commons_->domain.derived.contains(name.frozen()))
        throw InputError({}, fmt::format("the theory gives '{}' its values, so the game cannot", fluent));
    if (!supplier) throw InputError({}, "expected a callback");
    const auto source = std::make_shared<const Source>("trusted callback", std::string(fluent));
    commons_->suppliers.insert_or_assign(
        name, Commons::Supplied{std::move(supplier), commons_->vocabulary.signature(name.frozen()), source});
}

double Crowd::time() const { return commons_->time; }

void Crowd::set_time(double time) {
    const Rational now = exact(time);
    if (now < commons_->now)
        throw InputError({}, fmt::format("the clock cannot go back from {} to {}", commons_->time, time));
    commons_->now = now;
    commons_->time = now.to_double();
}

bool Crowd::think(const Allowance& allowance) { return scheduler_->think(allowance); }
const Counts& Crowd::counts() const { return commons_->counts; }

Agent::Agent(Crowd& crowd, std::string_view name)
    : mind_(std::make_unique<Mind>(crowd.scheduler_,
                                   name.empty() ? crowd.commons_->self : read_name(*crowd.commons_, name))) {}
Agent::Agent(std::unique_ptr<Mind> mind) : mind_(std::move(mind)) {}
Agent Agent::restore(Crowd& crowd, std::string_view saved) { return Agent(Mind::restore(crowd.scheduler_, saved)); }
Agent::Agent(Agent&&) noexcept = default;
Agent& Agent::operator=(Agent&&) noexcept = default;
Agent::~Agent() = default;

std::string Agent::name() const { return mind_->commons().book.text(mind_->beliefs().persona.name); }
Agent::Status Agent::status() const { return mind_->status(); }

void Agent::observe(const Fact& fact, const Provenance& provenance) {
    Commons& commons = mind_->commons();
    if (!fact.statements || fact.statements->empty()) return;
    if (!commons.book.owns(fact.statements->front().subject)) throw InputError({}, "the fact is another crowd's");
    mind_->observe(*fact.statements, source_of(commons, provenance), time_of(commons, provenance));
}

void Agent::observe(std::string_view facts, const Provenance& provenance) {
    Commons& commons = mind_->commons();
    mind_->observe(read_facts(commons, facts), source_of(commons, provenance), time_of(commons, provenance));
}

void Agent::forget(std::string_view subject) { mind_->forget(read_subjects(mind_->commons(), subject)); }

void Agent::forget(const Fact& fact) {
    if (!fact.statements) return;
    for (const Statement& statement : *fact.statements) mind_->forget({&statement.subject, 1});
}

void Agent::vanish(std::string_view object) { mind_->vanish(read_identifier(mind_->commons(), object)); }

std::optional<Belief> Agent::belief(std::string_view fluent) {
    const std::vector<Phrase> subjects = read_subjects(mind_->commons(), fluent);
    if (subjects.size() != 1) throw InputError({}, "expected one fluent or one fact");
    return mind_->belief(subjects[0]);
}

std::optional<Belief> Agent::belief(const Fact& fact) {
    if (!fact.statements || fact.statements->size() != 1) throw InputError({}, "expected one fact");
    return mind_->belief(fact.statements->front().subject);
}

Finding Agent::ask(std::string_view question) { return mind_->ask(read_formula(mind_->commons(), question)); }

GoalId Agent::want(const Wish& wish, const Desire& desire) {
    if (!wish.objective || !mind_->commons().book.owns(wish.objective->stated))
        throw InputError({}, "expected a goal that this crowd has read");
    return mind_->want(wish.objective, desire);
}

GoalId Agent::want(std::string_view goal, const Desire& desire) {
    return mind_->want(objective_of(mind_->commons(), read_formula(mind_->commons(), goal, "t")), desire);
}

void Agent::set_priority(GoalId goal, double priority) { mind_->set_priority(goal, priority); }
void Agent::drop(GoalId goal) { mind_->drop(goal); }

GoalId Agent::request(std::string_view asker, std::string_view action, double priority) {
    Commons& commons = mind_->commons();
    const Phrase name = read_name(commons, asker);
    if (name == mind_->beliefs().persona.name) throw InputError({}, "an agent cannot ask a favour of itself");
    return mind_->request(name, read_action(commons, action), priority);
}

bool Agent::think(const Allowance& allowance) { return mind_->think(allowance); }
void Agent::cancel() { mind_->cancel(); }

std::optional<Order> Agent::next() { return mind_->next(); }
std::optional<double> Agent::due() const { return mind_->due(); }
std::vector<Order> Agent::under_way() const { return mind_->under_way(); }

Order Agent::bind(OrderId order, std::span<const std::string> values) {
    return mind_->bind(order, read_values(mind_->commons(), values));
}

void Agent::succeed(OrderId order, std::span<const std::string> learned, const Provenance& provenance) {
    Commons& commons = mind_->commons();
    mind_->succeed(order, read_values(commons, learned), source_of(commons, provenance), time_of(commons, provenance));
}

void Agent::fail(OrderId order) { mind_->fail(order); }
void Agent::abort(OrderId order) { mind_->abort(order); }

void Agent::enlist(std::string_view worker, std::string_view resource) {
    mind_->enlist(read_identifier(mind_->commons(), worker), read_identifier(mind_->commons(), resource));
}

void Agent::dismiss(std::string_view worker) { mind_->dismiss(read_identifier(mind_->commons(), worker)); }

std::optional<Notice> Agent::notice() { return mind_->notice(); }
std::optional<Intention> Agent::intention() const { return mind_->intention(); }
std::string Agent::proof() { return mind_->proof(); }
std::string Agent::why_not(GoalId goal) { return mind_->why_not(goal); }
std::string Agent::dump() { return mind_->dump(); }
std::string Agent::save() { return mind_->save(); }

}  // namespace hence::agent
