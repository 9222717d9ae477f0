// A person as one of the characters. The world treats their actions like anyone's, and they know only what they meet.
#include <fmt/format.h>

#include "agent/reading.hpp"
#include "agent/world/simulation.hpp"
#include "extract/typography.hpp"
#include "logic/print.hpp"

namespace hence::agent {
namespace {

constexpr std::string_view player_help =
    "ACTION ARGUMENT...   do an action of the theory\n"
    "tell NAME FACT       say something, true or not, to someone in your company\n"
    "ask NAME QUESTION    ask for a fluent's value, or whether a formula holds\n"
    "look, wait [TIME], quit\n";

std::string as_text(const Finding& finding) {
    if (finding.verdict != Finding::Verdict::yes)
        return finding.verdict == Finding::Verdict::no ? "no" : "I don't know";
    std::vector<std::string> answers;
    for (const std::vector<std::string>& values : finding.answers) {
        if (!values.empty()) answers.push_back(fmt::format("{}", fmt::join(values, " ")));
    }
    return answers.empty() ? "yes" : fmt::format("{}", fmt::join(answers, ", "));
}

}  // namespace

// Says whether the player was free to give an order.
bool Simulation::play() {
    if (!player_->jobs.empty() || crowd_.time() < player_rests_until_) return false;
    chronicle_.flush();
    const std::optional<std::string> command = options_.prompt(std::exchange(answer_, {}));
    try {
        has_quit_ = !command;
        if (command) answer_ = obey(*command);
    } catch (const InputError& error) {
        answer_ = fmt::format("{}\n", error.what());
    }
    return true;
}

// Returns what there is to say to the player. An action of the theory takes precedence over `look` and `wait`.
std::string Simulation::obey(std::string_view command) {
    std::string_view rest = command;
    const std::string verb = fold_case(take_word(rest));
    const bool is_action = commons_.domain.action_named(commons_.book.name(verb).frozen()) != nullptr;
    if (verb.empty() || verb == "help") return list_commands();
    if (verb == "tell" || verb == "ask") return speak(verb == "ask", rest);
    if (verb == "look" && (!is_action || rest.empty())) return describe_surroundings();
    if (verb == "quit") {
        has_quit_ = true;
    } else if (verb == "wait" && !is_action) {
        const std::string_view span = take_word(rest);
        const std::optional<Rational> length = span.empty() ? Rational(1) : Rational::parse(span);
        if (!length || *length <= 0) return "expected a length of time\n";
        player_rests_until_ = crowd_.time() + length->to_double();
    } else {
        act(verb.starts_with('(') ? std::string(command) : fmt::format("({})", command));
    }
    return {};
}

std::string Simulation::list_commands() const {
    std::vector<std::string> actions;
    for (const Action& action : commons_.domain.actions) {
        if (const TermList patterns = patterns_of(action); !patterns.empty()) actions.push_back(print(patterns[0]));
    }
    return fmt::format("{}The actions are {}\n", player_help, fmt::join(actions, " "));
}

void Simulation::act(const std::string& text) {
    const Phrase action = read_action(commons_, text);
    Order order{.actor = player_->name, .action = commons_.book.text(action)};
    world_.assume(player_->chart);
    if (const std::optional<Rational> duration = world_.duration({player_->part.name, action, commons_.now}))
        order.duration = duration->to_double();
    start(*player_, std::move(order));
}

std::string Simulation::speak(bool asks, std::string_view text) {
    const std::string_view name = take_word(text);
    if (text.empty()) return "expected a name, and then what to say\n";
    Character* hearer = find(read_identifier(commons_, name));
    if (!hearer || hearer == player_ || !world_.is_within_earshot(player_->part.name, hearer->part.name))
        return fmt::format("{} is not here\n", name);
    if (!asks) {
        give(*hearer, read_facts(commons_, text), {player_->name});
        return fmt::format("{} listens\n", hearer->name);
    }
    const Phrase subject = as_subject(commons_, text);
    if (!subject) return fmt::format("{} says: {}\n", hearer->name, as_text(hearer->agent.ask(text)));
    const std::optional<Belief> word = word_of(*hearer, subject, true);
    if (word) give(*player_, {{subject, read_identifier(commons_, word->value)}}, word->provenance);
    return fmt::format("{} says: {}\n", hearer->name, word ? word->value : "I don't know");
}

std::string Simulation::describe_surroundings() {
    std::vector<std::string> facts, company;
    for (const Phrase& subject : world_.visible_to(player_->part.name)) {
        const Phrase value = world_.truth().value(subject);
        if (value && value != commons_.falsity) facts.push_back(words({subject, value}));
    }
    for (const Character& other : characters_) {
        if (&other != player_ && world_.is_within_earshot(player_->part.name, other.part.name))
            company.push_back(other.name);
    }
    return fmt::format("It is {}. You see: {}\nWith you: {}\n", chronicle_.clock(crowd_.time()), fmt::join(facts, "; "),
                       fmt::join(company, ", "));
}

}  // namespace hence::agent
