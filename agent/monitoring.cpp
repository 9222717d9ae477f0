// How an agent takes in change. An observation only marks what it touches; the thinking that this calls for comes
// later.
#include <fmt/core.h>

#include "agent/mind.hpp"

namespace hence::agent {

void Mind::observe(std::span<const Statement> statements, const Phrase& source, double time) {
    keep_time();
    Changes changes;
    for (const auto& [subject, value] : statements)
        beliefs_.take(inward(subject), {inward(value), source, time}, changes);
    for (const auto& [subject, before, after] : changes) {
        const bool was_hearsay = before.value && before.source && before.source != commons_.from_lore;
        if (source || !was_hearsay) continue;
        std::string reason = fmt::format("{} had said {}, but {}", book_.text(before.source),
                                         describe(subject, before.value), describe(subject, after));
        note({.kind = Notice::Kind::revised, .subject = subject, .reason = std::move(reason)});
    }
    absorb(changes, true);
}

void Mind::forget(std::span<const Phrase> subjects) {
    keep_time();
    Changes changes;
    for (const Phrase& subject : subjects) beliefs_.forget(inward(subject), changes);
    absorb(changes, true);
}

void Mind::vanish(const Phrase& object) {
    keep_time();
    const Phrase gone = inward(object);
    Changes changes;
    beliefs_.vanish(gone, changes);
    absorb(changes, true);
    // Nothing need be believed of a thing for a plan to use it, so no proof would notice.
    const auto uses = [&](const Step& step) { return step.action.mentions(gone) || step.actor == gone; };
    if (pursued_ != GoalId() && std::ranges::any_of(rest().steps, uses)) {
        doubt_ = fmt::format("{} is gone", text(gone));
        break_course(aim(pursued_), {});
        wake();
    }
}

// What is not news is what the plan foresaw: the agent's own effects, and happenings that it knew of.
void Mind::absorb(const Changes& changes, bool is_news) {
    for (const Change& change : changes) {
        touch_aims(change.subject, is_news);
        if (!is_news) continue;
        review_orders(change.subject);
        if (course_ && !is_own_doing(change)) review_course(change);
    }
}

void Mind::touch_aims(const Phrase& subject, bool is_news) {
    for (Aim& aim : aims_) {
        const bool concerns = aim.objective->concerns(subject);
        const bool may_unstick = is_news && aim.state == Aim::State::stuck && !aim.has_news;
        aim.touched = aim.touched || concerns;
        aim.has_news = aim.has_news || may_unstick;
        if (concerns || may_unstick) wake();
    }
}

// Calls off the orders that cannot go on now that the subject has changed.
void Mind::review_orders(const Phrase& subject) {
    for (std::size_t i = under_way_.size(); i-- > 0;) {
        const Undertaking& one = under_way_[i];
        if (!std::ranges::contains(one.needs, subject)) continue;
        if (auto obstacle = Scene(beliefs_).obstacle(one.deed, Phase::throughout))
            call_off(one.id, std::move(*obstacle));
    }
}

void Mind::review_course(const Change& change) {
    const auto& [subject, before, after] = change;
    // To learn of an atom that was unknown takes nothing from a proof, but may dash a hope.
    const bool is_context = is_happening(subject) || (is_atom(subject) && (before.value || course_->lemma->is_hopeful));
    if (!is_context && !course_->is_upset_by(subject, after, finished())) return;
    doubt(before.value && !is_context ? describe_surprise(subject, before.value, after)
                                      : "it learned " + describe(subject, after));
}

// The game may show an action's effects before it reports the action done, and a walker passes through other places.
bool Mind::is_own_doing(const Change& change) {
    for (Undertaking& one : under_way_) {
        const auto write = std::ranges::find(one.consequences.writes, change.subject, &Statement::subject);
        if (write == one.consequences.writes.end() || one.deed.duration || one.deed.actor != beliefs_.persona.inner)
            continue;
        if (write->value == change.after || !change.after || !change.after.is(Op::number)) return true;
        // Something else has changed the quantity, so the action will leave it at another value.
        const Phrase& before = change.before.value;
        const bool is_known = write->value && write->value.is(Op::number) && before && before.is(Op::number);
        if (is_known) {
            const Consequences now = Scene(beliefs_).consequences(one.deed, Phase::finish);
            const auto again = std::ranges::find(now.writes, change.subject, &Statement::subject);
            write->value = again == now.writes.end() ? change.after : again->value;
        } else {
            write->value = change.after;
        }
    }
    return false;
}

void Mind::doubt(std::string reason) {
    if (pursued_ == GoalId()) return;
    if (doubt_.empty()) doubt_ = std::move(reason);
    wake();
}

// How many of the course's steps, from the first, are all over.
std::uint32_t Mind::finished() const {
    std::uint32_t count = course_->begun;
    for (const Undertaking& one : under_way_) {
        if (one.step > 0) count = std::min(count, one.step - 1);
    }
    return count;
}

bool Mind::is_late(const Rational& due) const { return commons_.now > due + instant + exact(commons_.settings.slack); }

void Mind::keep_time() {
    if (std::exchange(clock_seen_, commons_.time) == commons_.time) return;
    Changes changes;
    beliefs_.catch_up(changes);
    absorb(changes, false);
    for (Aim& aim : aims_) {
        aim.touched = aim.touched || aim.objective->drifts;
        if (aim.touched || deserves_retry(aim)) wake();
    }
    if (!course_ || !course_->lemma->plan.end) return;
    if (is_over()) wake();
    // With no deadline and nothing else due to happen, lateness can wait until the action is over.
    const auto overdue = std::ranges::find_if(
        under_way_, [&](const Undertaking& one) { return one.deed.duration && is_late(*one.finish()); });
    if (overdue != under_way_.end() &&
        (aim(pursued_).objective->drifts || commons_.speaks_of_clock || !beliefs_.backdrop()->narrative().empty()))
        doubt(fmt::format("{} is taking too long", text(overdue->deed.action)));
}

}  // namespace hence::agent
