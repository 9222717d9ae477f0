// How an agent takes on what others ask of it, and keeps them told.
#include "agent/mind.hpp"
#include "agent/patterns.hpp"
#include "agent/reading.hpp"

namespace hence::agent {

GoalId Mind::request(const Phrase& asker, const Phrase& action, double priority) {
    const Phrase asked = inward(action);
    // A commitment is one fluent, so to ask again is only to be reminded of it.
    for (Aim& aim : aims_) {
        if (!aim.favour || aim.favour->asker != asker || aim.favour->action != asked) continue;
        set_priority(aim.id, priority);
        if (aim.favour->accepted) accept(aim);
        return aim.id;
    }
    const Phrase occurs = book_.make(Op::occurs, {beliefs_.persona.inner, variable_named(book_, "i"), asked});
    const GoalId goal = want(objective_of(commons_, occurs), {priority});
    aims_.back().favour = {asker, asked};
    return goal;
}

// A request may wait for other favours, but not for the agent's own affairs.
void Mind::refuse_outranked_requests() {
    const auto is_outranked = [&](const Aim& request) {
        return request.is_unanswered() && std::ranges::any_of(aims_, [&](const Aim& own) {
                   return !own.favour && own.state == Aim::State::open && urgency(own) >= urgency(request);
               });
    };
    for (std::size_t i = aims_.size(); i-- > 0;) {
        if (is_outranked(aims_[i])) give_up(aims_[i], "it has something more pressing to do");
    }
}

void Mind::accept(Aim& aim) {
    aim.favour->accepted = true;
    note(Notice::Kind::accepted, aim);
    tell_asker(aim, true);
}

void Mind::tell_asker(const Aim& aim, bool committed) {
    if (!aim.favour) return;
    const auto found = scheduler_->by_name.find(aim.favour->asker);
    if (found == scheduler_->by_name.end()) return;
    Mind& asker = *found->second;
    const Phrase &name = beliefs_.persona.name, action = outward(aim.favour->action);
    // One who is waiting for a favour that has been done hears of it from the game.
    const auto awaits = [&](const Undertaking& one) {
        return one.deed.actor == name && one.deed.action == asker.inward(action);
    };
    if (aim.state == Aim::State::met && std::ranges::any_of(asker.under_way_, awaits)) return;
    const Statement word{commons_.commitment(name, action), commons_.boolean(committed)};
    // Nobody knows better than the one who gives a promise, so this counts as seen.
    asker.observe({&word, 1}, {}, commons_.time);
}

}  // namespace hence::agent
