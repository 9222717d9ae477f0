#include "agent/world/simulation.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ranges>

#include "agent/reading.hpp"

namespace hence::agent {

Simulation::Simulation(const Lore& lore, std::vector<Text> world, Options options)
    : options_(std::move(options)),
      forms_(read_world(std::move(world), options_.find, sources_)),
      crowd_(lore, read_settings(forms_, options_.settings)),
      commons_(crowd_.commons()),
      script_(read_script(commons_, forms_)),
      world_(commons_, script_, options_.seed),
      chronicle_(options_.print, script_.day),
      last_deed_(crowd_.time()) {
    if (!options_.until) options_.until = script_.until;
    if (script_.map) atlas_.emplace(commons_, script_, world_.truth(), options_.find, options_.on_poll);
    choose_cast();
    for (const Script::Part& part : script_.cast) {
        world_.introduce(part);
        const std::string name = commons_.book.text(part.name);
        turns_.push_back(&characters_.emplace_back(Character{part, name, Agent(crowd_, name)}));
        by_name_.emplace(part.name, turns_.back());
    }
    if (!options_.player.empty()) player_ = &named(options_.player);
    for (const std::string& name : options_.followed) followed_.push_back(&named(name));
    survey();
    for (Character& character : characters_) enter(character);
}

// With no characters there is just the theory's own agent. The theory's goal goes to the first, if nobody has another.
void Simulation::choose_cast() {
    std::vector<Script::Part>& cast = script_.cast;
    const Phrase player = options_.player.empty() ? Phrase() : read_identifier(commons_, options_.player);
    if (cast.empty()) cast.push_back({commons_.self});
    const auto is_aimless = [](const Script::Part& part) { return part.wants.empty(); };
    if (std::ranges::all_of(cast, is_aimless) && is_aimless(script_.everyone)) {
        const std::optional<Wish> goal = commons_.theory.goal() ? crowd_.wish() : script_.goal;
        if (goal) cast.front().wants.push_back({*goal});
        if (!goal && !player) throw InputError({}, "there is no goal; state one with (goal FORMULA) or :wants");
    }
    if (player && !std::ranges::contains(cast, player, &Script::Part::name)) cast.push_back({player});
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
    const auto note = [&](double time, double repeat) {
        last_happening_ = std::max(last_happening_, time);
        period = std::max(period, repeat);
    };
    for (const auto& [happening, repeat] : world_.truth().backdrop()->narrative()) {
        const Term formula = happening.formula;
        note((formula.is(Op::occurs) ? formula[1][1] : formula[0][0]).number().to_double(), repeat.to_double());
        if (repeat <= 0 || !formula.is(Op::equal)) continue;
        const Phrase fluent = commons_.book.phrase(formula[0][1]);
        const auto is_character = [&](const Phrase& name) { return name == commons_.self || find(name); };
        if (std::ranges::any_of(fluent.args(), is_character)) routine_.insert(commons_.subject(fluent));
    }
    for (const Script::Shift& shift : script_.shifts) note(shift.time, shift.period);
    longest_wait_ = period + 2 * commons_.settings.retry_after + 1;
}

void Simulation::enter(Character& character) {
    const Script::Part* everyone = &script_.everyone;
    for (const Script::Part* part : {everyone, &character.part}) {
        give(character, part->truths);
        give(character, part->beliefs);
        for (const Statement& lie : part->lies) note_topic(world_.about(character.part.name, lie).subject);
        if (&character == player_) continue;
        for (const Script::Want& want : part->wants)
            character.errands.push_back({character.agent.want(want.wish, want.desire), &want});
    }
    began_with_errands_ = began_with_errands_ || character.has_errands();
    chart(character);
}

Simulation::Character* Simulation::find(const Phrase& name) {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
}

Simulation::Character& Simulation::named(std::string_view name) {
    if (Character* found = find(read_identifier(commons_, name))) return *found;
    const std::vector<std::string> names = cast();
    throw InputError(
        {}, fmt::format("there is no character called {}{}", name, suggestion(name, {names.begin(), names.end()})));
}

std::vector<std::string> Simulation::cast() const {
    return {std::from_range, characters_ | std::views::transform(&Character::name)};
}

std::string Simulation::truth(std::string_view fluent) {
    return commons_.book.text(world_.truth().value(read_subjects(commons_, fluent).at(0)));
}

std::string Simulation::words(Statement fact) {
    if (is_formula(fact.subject)) fact.subject = timeless(commons_.book, fact.subject);
    return script_.wording(commons_.describe(fact));
}

// A player is told only what is done and said within earshot.
void Simulation::record(Entry::Kind kind, const Character* who, std::string text, const Character* other) {
    const Entry entry{kind, crowd_.time(), who ? who->name : "", std::move(text)};
    if (options_.record) options_.record(entry);
    if (!options_.print || (kind == Entry::Kind::detail && !options_.detailed)) return;
    const auto is_concerned = [&](const Character* one) { return one == who || one == other; };
    if (who && !followed_.empty() && std::ranges::none_of(followed_, is_concerned)) return;
    if (player_ && !is_concerned(player_) && !options_.detailed) {
        const bool is_outward = who && kind != Entry::Kind::thought;
        if (!is_outward || !world_.is_within_earshot(player_->part.name, who->part.name)) return;
    }
    chronicle_.add(entry);
}

Simulation::Ending Simulation::run() {
    try {
        for (std::optional<double> moment = crowd_.time(); moment && !has_quit_; moment = next_moment()) {
            crowd_.set_time(*moment);
            live_moment();
        }
        const Ending ending = take_stock();
        chronicle_.flush();
        return ending;
    } catch (...) {
        chronicle_.flush();
        throw;
    }
}

void Simulation::live_moment() {
    announce(world_.keep_time());
    // Who goes first when two want the same thing is up to the dice.
    for (std::size_t i = 1; i < turns_.size(); ++i) std::swap(turns_[i], turns_[world_.pick(i + 1)]);
    for (Character* character : turns_) finish_due(*character);
    announce(world_.fire_triggers());
    for (Character& character : characters_) {
        if (character.jobs.empty()) look_around(character);
    }
    settle();
    chronicle_.flush();
}

// Lets everyone think and act until nothing more can happen without the clock moving.
void Simulation::settle() {
    constexpr int most_rounds = 1'000'000;
    constexpr std::uint64_t slice = 1'000'000;
    bool is_lively = true;
    for (int round = 0; is_lively && !has_quit_; ++round) {
        if (round == most_rounds) throw LimitReached("the characters act for ever without time passing");
        do {
            if (options_.on_poll) options_.on_poll();
        } while (!crowd_.think({.work = slice}));
        is_lively = false;
        for (Character* character : turns_) {
            std::optional<Order> order = character->agent.next();
            hear_out(*character);
            if (order) start(*character, std::move(*order));
            is_lively = is_lively || order;
        }
        is_lively = is_lively || !crowd_.think({.work = 0}) || (player_ && play());
    }
}

// Without an end time, the story is over when every errand is done, or when nothing has happened for too long for
// anything to come of waiting.
bool Simulation::is_worth_waiting(bool is_busy) const {
    if (options_.until || player_) return true;
    if (!std::ranges::any_of(characters_, &Character::has_errands)) return is_busy && !began_with_errands_;
    return is_busy || crowd_.time() < std::max(last_deed_, last_happening_) + longest_wait_;
}

// The clock jumps to when something is next due, unless there is something to look at in each whole unit of time.
std::optional<double> Simulation::next_moment() const {
    const double now = crowd_.time();
    double next = player_rests_until_ > now ? player_rests_until_ : std::numeric_limits<double>::infinity();
    bool is_watchful = !script_.triggers.empty() || !script_.delays.empty() || !commons_.domain.rates.empty();
    for (const Character& character : characters_) {
        bool is_overdue = false;
        for (const Job& job : character.jobs) {
            if (job.finish > now || !world_.holds_up(job.deed)) next = std::min(next, job.finish);
            is_overdue = is_overdue || (job.order.duration && job.deed.start.to_double() + *job.order.duration <= now);
        }
        // One whose action is overdue expects it to end at any instant, which is no reason to stop the clock.
        if (const std::optional<double> due = character.agent.due(); due && *due > now && !is_overdue)
            next = std::min(next, *due);
        is_watchful = is_watchful || is_overdue || character.agent.status() == Agent::Status::stuck;
    }
    const bool is_busy = std::isfinite(next);
    if (!is_worth_waiting(is_busy)) return std::nullopt;
    if (is_watchful || !is_busy) next = std::min(next, std::floor(now) + 1);
    next = std::min(next, world_.next_happening());
    // The crowd's clock has six decimal places, and must not fall short of the moment.
    constexpr double scale = 1e6, noise = 1e-3;
    next = std::max(std::ceil(next * scale - noise), std::round(now * scale) + 1) / scale;
    return next > options_.until.value_or(next) ? std::nullopt : std::optional(next);
}

}  // namespace hence::agent
