#include "agent/world/simulation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "agent/reading.hpp"
#include "logic/budget.hpp"

namespace hence::agent {
namespace {

std::vector<SExpr> forms_of(std::vector<Lore::File> files, std::deque<Source>& sources) {
    std::vector<SExpr> forms;
    for (Lore::File& file : files)
        std::ranges::move(read_sexprs(sources.emplace_back(std::move(file.name), std::move(file.contents))),
                          std::back_inserter(forms));
    return forms;
}

std::string sentence(const Notice& notice) {
    constexpr auto openings = std::to_array<std::string_view>({"plans for", "replans for", "stops", "achieves",
                                                               "has no plan for", "finds no plan for", "gives up",
                                                               "agrees to", "refuses to", "finds out about"});
    return fmt::format("{} {}{}{}", openings.at(index(notice.kind)), notice.subject, notice.reason.empty() ? "" : ": ",
                       notice.reason);
}

}  // namespace

std::string to_string(const Entry& entry) {
    return fmt::format("{:>6}  {} {}\n", entry.time, entry.who.empty() ? "the world:" : entry.who, entry.text);
}

Simulation::Simulation(const Lore& lore, std::vector<Lore::File> world, Options options)
    : options_(std::move(options)),
      forms_(forms_of(std::move(world), sources_)),
      crowd_(lore, read_settings(forms_, options_.settings)),
      commons_(crowd_.commons()),
      script_(read_script(commons_, forms_)),
      world_(commons_, script_, options_.seed),
      last_deed_(crowd_.time()) {
    if (!options_.until) options_.until = script_.until;
    if (script_.cast.empty()) {
        Script::Part& hero = script_.cast.emplace_back(Script::Part{commons_.self});
        if (script_.everyone.wants.empty() || script_.goal || commons_.theory.goal())
            hero.wants.push_back({script_.goal && !commons_.theory.goal() ? *script_.goal : crowd_.wish()});
    } else if (std::ranges::all_of(script_.cast, [](const Script::Part& part) { return part.wants.empty(); }) &&
               commons_.theory.goal()) {
        script_.cast.front().wants.push_back({crowd_.wish()});
    }
    const Phrase player = options_.player.empty() ? Phrase() : read_identifier(commons_, options_.player);
    if (player && std::ranges::count(script_.cast, player, &Script::Part::name) == 0) script_.cast.push_back({player});
    for (const Script::Part& part : script_.cast) world_.introduce(part);
    survey();
    for (const Script::Part& part : script_.cast) {
        Character& character = characters_.emplace_back(
            Character{part, commons_.book.text(part.name), Agent(crowd_, commons_.book.text(part.name))});
        by_name_.emplace(part.name, &character);
        if (part.name == player) player_ = &character;
        enter(character);
    }
}

// Finds the resources that are borrowed, and how long the world may keep a character waiting.
void Simulation::survey() {
    constexpr std::string_view loan = ".busy";
    for (const InitialValue& initial : commons_.theory.initial_values()) {
        const std::string_view name = initial.fluent.name();
        if (initial.fluent.size() == 0 && name.ends_with(loan))
            resources_.push_back(commons_.book.name(name.substr(0, name.size() - loan.size())));
    }
    double period = 0;
    for (const auto& [happening, repeat] : world_.truth().backdrop()->narrative()) {
        const Term formula = happening.formula;
        last_happening_ =
            std::max(last_happening_, (formula.is(Op::occurs) ? formula[1][1] : formula[0][0]).number().to_double());
        period = std::max(period, repeat.to_double());
    }
    longest_wait_ = period + 2 * commons_.settings.retry_after + 1;
}

void Simulation::enter(Character& character) {
    for (const Script::Part* part : {&script_.everyone, &character.part}) {
        give(character, part->truths);
        give(character, part->beliefs);
        for (const Script::Want& want : &character == player_ ? std::span<const Script::Want>() : part->wants)
            character.errands.push_back({character.agent.want(want.wish, want.desire), want});
    }
    began_with_errands_ = began_with_errands_ || !std::ranges::all_of(character.errands, is_standing);
    muster(character);
}

Simulation::Character* Simulation::find(const Phrase& name) {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
}

Agent& Simulation::character(std::string_view name) {
    if (Character* found = find(read_identifier(commons_, name))) return found->agent;
    throw InputError({}, fmt::format("there is no character called {}", name));
}

std::vector<std::string> Simulation::cast() const {
    std::vector<std::string> names;
    for (const Character& character : characters_) names.push_back(character.name);
    return names;
}

std::string Simulation::truth(std::string_view fluent) {
    return commons_.book.text(world_.truth().value(read_subjects(commons_, fluent).at(0)));
}

// A player is told only what is done and said within earshot.
void Simulation::record(Entry::Kind kind, const Character* who, std::string text) {
    if (player_ && who != player_ && !options_.detailed) {
        const bool is_outward = who && kind != Entry::Kind::thought;
        if (!is_outward || !world_.is_within_earshot(player_->part.name, who->part.name)) return;
    }
    if (options_.record) options_.record({kind, crowd_.time(), who ? who->name : "", std::move(text)});
}

Simulation::Ending Simulation::run() {
    for (std::optional<double> moment = crowd_.time(); moment && !has_quit_; moment = next_moment()) {
        crowd_.set_time(*moment);
        announce(world_.keep_time());
        // Who goes first when two want the same thing is up to the dice.
        const auto first = static_cast<std::size_t>(world_.roll() * static_cast<double>(characters_.size()));
        for (std::size_t i = 0; i < characters_.size(); ++i) finish_due(characters_[(first + i) % characters_.size()]);
        announce(world_.fire_triggers());
        for (Character& character : characters_) {
            if (character.jobs.empty()) look_around(character);
        }
        settle(first);
    }
    Ending ending = Ending::fulfilled;
    for (const Character& character : characters_) {
        for (const Errand& errand : character.errands) {
            if (!errand.want.desire.standing && ending != Ending::unfulfilled)
                ending = errand.undecided ? Ending::undecided : Ending::unfulfilled;
        }
    }
    return ending;
}

// Lets everyone think and act until nothing more can happen without the clock moving.
void Simulation::settle(std::size_t first) {
    constexpr int most_rounds = 1'000'000;
    constexpr std::uint64_t slice = 1'000'000;
    bool is_lively = true;
    for (int round = 0; is_lively && !has_quit_; ++round) {
        if (round == most_rounds) throw LimitReached("the characters act for ever without time passing");
        do {
            if (options_.on_poll) options_.on_poll();
        } while (!crowd_.think({.work = slice}));
        is_lively = player_ && play();
        for (std::size_t i = 0; i < characters_.size(); ++i)
            is_lively = attend(characters_[(first + i) % characters_.size()]) || is_lively;
        is_lively = is_lively || !crowd_.think({.work = 0});
    }
}

// Says whether the character did anything.
bool Simulation::attend(Character& character) {
    std::optional<Order> order = character.agent.next();
    while (const std::optional<Notice> notice = character.agent.notice()) report(character, *notice);
    if (order) start(character, std::move(*order));
    return order.has_value();
}

void Simulation::report(Character& character, const Notice& notice) {
    const auto errand = std::ranges::find(character.errands, notice.goal, &Errand::id);
    if (errand != character.errands.end()) {
        errand->undecided = notice.kind == Notice::Kind::undecided;
        if (notice.kind == Notice::Kind::achieved && !errand->want.desire.standing)
            return check_achievement(character, notice);
    }
    std::string text = sentence(notice);
    if (const auto intention = notice.kind == Notice::Kind::planned ? character.agent.intention() : std::nullopt) {
        if (options_.detailed) text += fmt::format(": {}", fmt::join(intention->steps, " "));
        if (!intention->hopes.empty()) text += fmt::format(", hoping for {}", fmt::join(intention->hopes, " and "));
    }
    record(Entry::Kind::thought, &character, std::move(text));
    if (notice.kind != Notice::Kind::aborted) return;
    const auto job = std::ranges::find(character.jobs, notice.order, [](const Job& one) { return one.order.id; });
    if (job == character.jobs.end()) return;
    world_.take_back(job->started);
    character.jobs.erase(job);
}

// A character that thinks itself done looks to make sure, and if it is not, sets out again.
void Simulation::check_achievement(Character& character, const Notice& notice) {
    const auto errand = std::ranges::find(character.errands, notice.goal, &Errand::id);
    std::vector<Phrase> consulted;
    if (world_.holds_for(character.part.name, *errand->want.wish.objective, consulted)) {
        character.errands.erase(errand);
        return record(Entry::Kind::thought, &character, sentence(notice));
    }
    record(Entry::Kind::thought, &character, fmt::format("finds that {} does not hold after all", notice.subject));
    show(character, consulted);
    if (++errand->disappointments < commons_.settings.patience)
        errand->id = character.agent.want(errand->want.wish, errand->want.desire);
}

// Without an end time, the story is over when every errand is done, or when nothing has happened for too long for
// anything to come of waiting.
std::optional<double> Simulation::next_moment() const {
    const double now = crowd_.time(), tick = std::floor(now) + 1;
    double next = std::numeric_limits<double>::infinity();
    bool is_watchful = player_ || !script_.triggers.empty() || !commons_.domain.rates.empty();
    bool has_errands = false;
    for (const Character& character : characters_) {
        for (const Job& job : character.jobs) next = std::min(next, job.finish);
        if (const std::optional<double> due = character.agent.due(); due && *due > now) next = std::min(next, *due);
        is_watchful = is_watchful || character.agent.status() == Agent::Status::stuck;
        has_errands = has_errands || !std::ranges::all_of(character.errands, is_standing);
    }
    const bool is_busy = std::isfinite(next);
    if (!options_.until && !player_) {
        const bool may_wait = has_errands && now < std::max(last_deed_, last_happening_) + longest_wait_;
        if ((began_with_errands_ && !has_errands) || (!is_busy && !may_wait)) return std::nullopt;
    }
    next = std::min({next, is_watchful || !is_busy ? tick : next, world_.truth().next_happening()});
    // The crowd's clock has six decimal places, and must not fall short of the moment.
    constexpr double scale = 1e6, noise = 1e-3;
    next = std::max(std::ceil(next * scale - noise), std::round(now * scale) + 1) / scale;
    return next > options_.until.value_or(next) ? std::nullopt : std::optional(next);
}

// With no rules of sight, whoever has a belief about a fluent notices the world change it.
void Simulation::announce(const Changes& changes) {
    if (changes.empty()) return;
    for (const auto& [subject, before, after] : changes) {
        if (is_fluent(subject)) record(Entry::Kind::event, nullptr, commons_.describe(Statement{subject, after}));
    }
    for (Character& character : characters_) {
        std::vector<Phrase> noticed;
        for (const Change& change : script_.sights.empty() ? span_of(changes) : std::span<const Change>()) {
            if (is_fluent(change.subject) && character.agent.belief(commons_.describe(change.subject)))
                noticed.push_back(change.subject);
        }
        show(character, noticed);
        look_around(character);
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
    for (const Statement& statement : options_.detailed ? std::span(statements) : std::span<Statement>()) {
        const std::string fact = commons_.describe(world_.about(character.part.name, statement));
        record(Entry::Kind::detail, &character,
               fmt::format("{} {}", provenance.source.empty() ? "sees" : "hears", fact));
    }
    character.agent.observe(Fact{std::make_shared<const std::vector<Statement>>(std::move(statements))}, provenance);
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
