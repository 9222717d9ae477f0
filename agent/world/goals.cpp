// What characters make of their goals, and whether the world agrees.
#include <fmt/format.h>

#include "agent/world/simulation.hpp"

namespace hence::agent {
namespace {

std::string_view verb_for(Notice::Kind kind) {
    switch (kind) {
        case Notice::Kind::planned: return "plan for";
        case Notice::Kind::broken: return "replan for";
        case Notice::Kind::aborted: return "cease to";
        case Notice::Kind::achieved: return "achieve";
        case Notice::Kind::stuck: return "have no plan for";
        case Notice::Kind::undecided: return "find no plan for";
        case Notice::Kind::abandoned: return "give up on";
        case Notice::Kind::accepted: return "agree to";
        case Notice::Kind::refused: return "refuse to";
        case Notice::Kind::revised: return "find out that";
    }
    return {};
}

}  // namespace

void Simulation::hear_out(Character& character) {
    while (std::optional<Notice> notice = character.agent.notice()) report(character, std::move(*notice));
}

void Simulation::report(Character& character, Notice notice, const Character* asker) {
    using Kind = Notice::Kind;
    const auto errand = std::ranges::find(character.errands, notice.goal, &Errand::id);
    const bool is_errand = errand != character.errands.end() && notice.kind != Kind::aborted;
    notice.subject = is_errand && !errand->want->label.empty() ? errand->want->label : script_.wording(notice.subject);
    if (is_errand) errand->undecided = notice.kind == Kind::undecided;
    if (notice.kind == Kind::planned) return report_plan(character, notice, is_errand, asker);
    if (is_errand && notice.kind == Kind::achieved && !errand->is_standing())
        return check_achievement(character, *errand, notice);
    if (is_errand && notice.kind != Kind::broken && notice.goal == character.pursued) character.pursued = {};

    // Why there is no plan is an argument in the theory's own terms.
    const bool is_formal = notice.kind == Kind::stuck || notice.kind == Kind::undecided || notice.kind == Kind::refused;
    std::string text = is_formal ? notice.reason : script_.wording.within(notice.reason);
    if (notice.kind != Kind::revised) text = notice.subject + (text.empty() ? "" : ": ") + text;
    // The deeds themselves show that a need was met.
    record(notice.kind == Kind::achieved ? Entry::Kind::detail : Entry::Kind::thought, &character,
           fmt::format("{} {}", verb_for(notice.kind), text), asker);
    if (notice.kind == Kind::aborted) stop(character, notice.order);
}

// A plan is worth a line if it is for another errand than the last one was, or if it rests on hopes.
void Simulation::report_plan(Character& character, const Notice& notice, bool is_errand, const Character* asker) {
    const bool is_new_errand = std::exchange(character.pursued, notice.goal) != notice.goal && is_errand;
    std::string text = fmt::format("{} {}", verb_for(notice.kind), notice.subject);
    std::vector<std::string> hopes;
    if (auto intention = options_.detailed || character.agent.footing() == Agent::Footing::hopeful
                             ? character.agent.intention()
                             : std::nullopt) {
        if (options_.detailed) text += fmt::format(": {}", fmt::join(intention->steps, " "));
        hopes = std::move(intention->hopes);
    }
    // A hope ends with the action that it is pinned on, which the deeds will show.
    for (std::string& hope : hopes) {
        if (!options_.detailed) hope = hope.substr(0, hope.rfind(" after "));
    }
    if (!hopes.empty()) text += script_.wording.within(fmt::format(", hoping that {}", fmt::join(hopes, " and ")));
    record(is_new_errand || !hopes.empty() ? Entry::Kind::thought : Entry::Kind::detail, &character, std::move(text),
           asker);
}

// To know a thing is to be right about it.
bool Simulation::is_fulfilled(Character& character, const Errand& errand, std::vector<Phrase>& consulted) {
    const Objective& objective = *errand.want->wish.objective;
    const auto is_mistaken = [&](const Phrase& subject) {
        const std::optional<Belief> belief = character.belief(subject);
        const Phrase value = world_.truth().value(subject);
        return belief && value && belief->value != commons_.book.text(value);
    };
    return world_.holds_for(character.part.name, objective, consulted) &&
           !(objective.closed.has(Op::knows) && std::ranges::any_of(consulted, is_mistaken));
}

// A character that thinks itself done looks to make sure, and if it is not, sets out again.
void Simulation::check_achievement(Character& character, Errand& errand, const Notice& notice) {
    std::vector<Phrase> consulted;
    if (is_fulfilled(character, errand, consulted)) {
        std::erase_if(character.errands, [&](const Errand& one) { return one.id == notice.goal; });
        return record(Entry::Kind::thought, &character, fmt::format("{} {}", verb_for(notice.kind), notice.subject));
    }
    record(Entry::Kind::thought, &character, fmt::format("find that {} is still to be achieved", notice.subject));
    show(character, consulted);
    if (++errand.disappointments < commons_.settings.patience)
        errand.id = character.agent.want(errand.want->wish, errand.want->desire);
}

// A goal about the present may hold without its owner's knowing.
Simulation::Ending Simulation::take_stock() {
    Ending ending = Ending::fulfilled;
    for (Character& character : characters_) {
        for (const Errand& errand : character.errands) {
            if (errand.is_standing()) continue;
            const Objective& objective = *errand.want->wish.objective;
            std::vector<Phrase> consulted;
            const bool holds = is_evident(objective) && is_fulfilled(character, errand, consulted);
            const Phrase shown = world_.about(character.part.name, {objective.shown}).subject;
            const std::string& label = errand.want->label;
            const std::string goal = label.empty() ? script_.wording(commons_.describe(shown)) : label;
            record(Entry::Kind::thought, &character, (holds ? "end up with " : "end without ") + goal);
            if (!holds && ending != Ending::unfulfilled)
                ending = errand.undecided ? Ending::undecided : Ending::unfulfilled;
        }
    }
    return ending;
}

}  // namespace hence::agent
