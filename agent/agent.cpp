// The public classes, which read the game's text and leave the rest to Mind and Scheduler.
#include "agent/agent.hpp"

#include <fmt/core.h>

#include "agent/mind.hpp"
#include "agent/reading.hpp"

namespace hence::agent {
namespace {

// Calls `visit` with the name of each setting, its field, and its least value.
void for_each_setting(auto& settings, const auto& visit) {
    visit("commitment", settings.commitment, 0);
    visit("patience", settings.patience, 1);
    visit("attempts", settings.attempts, 1);
    visit("retry-after", settings.retry_after, 0);
    visit("trust", settings.trust, 0);
    visit("slack", settings.slack, 0);
    visit("quick", settings.quick, 0);
    visit("hopeful", settings.hopeful, 0);
    visit("reuse-lemmas", settings.reuse_lemmas, 0);
    visit("warm-up", settings.warm_up, 0);
    visit("work-limit", settings.work_limit, 0);
    visit("memory-limit", settings.memory_limit, 0);
}

template <class Field>
void require_in_range(std::string_view name, double value, double least, Position where = {}) {
    auto most = static_cast<double>(std::numeric_limits<Field>::max());
    if (std::is_floating_point_v<Field>) most = largest_number;
    if (!(value >= least && value <= most))
        throw InputError(where, fmt::format("{} must be from {} to {}, not {}", name, least, most, value));
}

Settings checked(const Settings& settings) {
    for_each_setting(settings, []<class Field>(std::string_view name, Field field, double least) {
        require_in_range<Field>(name, static_cast<double>(field), least);
    });
    return settings;
}

// A fact holds phrases of the crowd that read it, which mean nothing to another.
std::span<const Statement> statements_in(const Fact& fact, const Commons& commons) {
    if (!fact.statements || fact.statements->empty()) return {};
    if (!commons.book.owns(fact.statements->front().subject)) throw InputError({}, "the fact is another crowd's");
    return *fact.statements;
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

void Settings::set(std::string_view name, double value, Position where) {
    std::vector<std::string_view> names;
    for_each_setting(*this, [&]<class Field>(std::string_view known, Field& field, double least) {
        names.push_back(known);
        if (known != name) return;
        require_in_range<Field>(name, value, least, where);
        // The largest 64-bit count rounds up as a double, and would not convert back.
        constexpr double largest_count = 1e18;
        field = static_cast<Field>(std::min(value, largest_count));
    });
    if (!std::ranges::contains(names, name))
        throw InputError(where, fmt::format("there is no setting '{}'{}", name, suggestion(name, names)));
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

Wish Crowd::wish(std::string_view text) { return {read_goal(*commons_, text)}; }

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
    mind_->observe(statements_in(fact, commons), source_of(commons, provenance), time_of(commons, provenance));
}

void Agent::observe(std::string_view facts, const Provenance& provenance) {
    Commons& commons = mind_->commons();
    mind_->observe(read_facts(commons, facts), source_of(commons, provenance), time_of(commons, provenance));
}

void Agent::forget(std::string_view subject) { mind_->forget(read_subjects(mind_->commons(), subject)); }

void Agent::forget(const Fact& fact) {
    for (const Statement& statement : statements_in(fact, mind_->commons())) mind_->forget({&statement.subject, 1});
}

void Agent::vanish(std::string_view object) { mind_->vanish(read_identifier(mind_->commons(), object)); }

std::optional<Belief> Agent::belief(std::string_view fluent) {
    const std::vector<Phrase> subjects = read_subjects(mind_->commons(), fluent);
    if (subjects.size() != 1) throw InputError({}, "expected one fluent or one fact");
    return mind_->belief(subjects[0]);
}

std::optional<Belief> Agent::belief(const Fact& fact) {
    const std::span<const Statement> statements = statements_in(fact, mind_->commons());
    if (statements.size() != 1) throw InputError({}, "expected one fact");
    return mind_->belief(statements[0].subject);
}

Finding Agent::ask(std::string_view question) { return mind_->ask(read_formula(mind_->commons(), question)); }

GoalId Agent::want(const Wish& wish, const Desire& desire) {
    if (!wish.objective || !mind_->commons().book.owns(wish.objective->stated))
        throw InputError({}, "expected a goal that this crowd has read");
    return mind_->want(wish.objective, desire);
}

GoalId Agent::want(std::string_view goal, const Desire& desire) {
    return mind_->want(read_goal(mind_->commons(), goal), desire);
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
Agent::Footing Agent::footing() const { return mind_->footing(); }
std::string Agent::proof() { return mind_->proof(); }
std::string Agent::why_not(GoalId goal) { return mind_->why_not(goal); }
std::string Agent::dump() { return mind_->dump(); }
std::string Agent::save() { return mind_->save(); }

}  // namespace hence::agent
