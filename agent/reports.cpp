// What an agent makes of the game's reports on its orders.
#include <fmt/core.h>

#include "agent/mind.hpp"
#include "agent/reading.hpp"

namespace hence::agent {
namespace {

Aim::Failure& failure_of(Aim& aim, const Phrase& pattern) {
    const auto found = std::ranges::find(aim.failures, pattern, &Aim::Failure::action);
    return found == aim.failures.end() ? aim.failures.emplace_back(Aim::Failure{pattern}) : *found;
}

// That one of the outcomes came about. Null if that cannot be said without the values from before.
Phrase some_outcome(Phrasebook& book, const std::vector<Consequences::Outcome>& outcomes) {
    std::vector<Phrase> ways;
    for (const Consequences::Outcome& outcome : outcomes) {
        std::vector<Phrase> parts;
        for (const auto& [subject, value] : outcome) {
            if (!value.is_identifier()) return {};
            parts.push_back(book.make(Op::equal, {subject, value}));
        }
        ways.push_back(parts.size() == 1 ? parts[0] : book.make(Op::conjunction, parts));
    }
    return book.make(Op::disjunction, ways);
}

}  // namespace

// A value that depends on an unknown fluent is believed as an equation with it, unless that fluent changes too.
void Mind::believe(const Consequences& consequences, Changes& changes) {
    std::vector<Phrase> formulas;
    for (const auto& [subject, value] : consequences.writes) {
        const bool is_named = value && value.is_identifier();
        beliefs_.overwrite(subject, {is_named ? value : Phrase(), {}, commons_.time}, changes);
        const auto is_read = [&, &value = value](const Statement& write) { return value.mentions(write.subject); };
        if (value && !is_named && !value.has(Op::fresh) && !value.has(Op::variable) && !value.has(Op::occurrence) &&
            std::ranges::none_of(consequences.writes, is_read)) {
            formulas.push_back(book_.make(Op::equal, {subject, value}));
        }
    }
    for (const auto& outcomes : consequences.choices) formulas.push_back(some_outcome(book_, outcomes));
    for (const auto& [hearer, formula] : consequences.tellings) {
        if (is_fluent(formula) || formula.has(Op::variable) || formula.has(Op::fresh)) continue;
        formulas.push_back(hearer == beliefs_.persona.inner ? formula
                                                            : book_.make(Op::knows, {hearer, commons_.t_now, formula}));
    }
    for (const Phrase& formula : formulas) {
        if (!formula) continue;
        for (const auto& [subject, value] : as_statements(commons_, formula))
            beliefs_.take(subject, {value, {}, commons_.time}, changes);
    }
}

// Gives the course the value of one of its run-time variables.
void Mind::name_value(const Undertaking& done, const Phrase& fresh, const Phrase& value) {
    if (!course_ || done.step == 0) return;
    const Phrase interval = book_.make(Op::occurrence, {book_.number(done.step)});
    if (const Phrase broken = course_->learn(book_, book_.make(Op::fresh, {interval}, fresh.head()), value))
        doubt(fmt::format("it assumed {}, but learned {}", book_.formula_text(outward(broken)), text(value)));
}

// The plan foresaw that a run-time value would be learned, so that goes into `changes`. All else is news.
void Mind::learn(const Consequences::Lesson& lesson, const Held& told, Changes& changes) {
    const auto& [fresh, subject] = lesson;
    std::vector<Statement> statements{{subject, told.value}};
    if (!is_fluent(subject))
        statements =
            as_statements(commons_, told.value == commons_.truth ? subject : book_.make(Op::negation, {subject}));
    for (const auto& [known, value] : statements) {
        const Held answer{value, told.source, told.time};
        Changes news, taken;
        // The plan goes on with the answer, so the agent must believe it, even over what it once saw.
        if (const Phrase before = beliefs_.value(known); before && before != value)
            beliefs_.overwrite(known, answer, news);
        beliefs_.take(known, answer, taken);
        for (Change& change : taken) (fresh && change.subject == known ? changes : news).push_back(std::move(change));
        absorb(news, true);
    }
}

// Throws InputError unless the game has given all that it takes to know what the action did.
void Mind::require_complete(const Undertaking& undertaking, std::span<const Phrase> learned) const {
    const Phrase& action = undertaking.deed.action;
    const std::vector<Consequences::Lesson>& lessons = undertaking.consequences.lessons;
    if (action.has(Op::open)) throw InputError({}, fmt::format("{} has an argument that is not bound", text(action)));
    if (learned.size() != lessons.size())
        throw InputError({},
                         fmt::format("{} learns {} value(s), not {}", text(action), lessons.size(), learned.size()));
    for (std::size_t i = 0; i < lessons.size(); ++i) {
        if (!lessons[i].fresh && learned[i] != commons_.truth && learned[i] != commons_.falsity)
            throw InputError({}, fmt::format("expected true or false, found '{}'", book_.text(learned[i])));
    }
}

// A check of the course that is in progress took the order to be under way, so it is stopped.
Undertaking Mind::take_out(OrderId order) {
    Undertaking taken = std::move(undertaking(order));
    std::erase_if(under_way_, [&](const Undertaking& one) { return one.id == order; });
    cancel_recheck();
    return taken;
}

void Mind::succeed(OrderId order, std::span<const Phrase> learned, const Phrase& source, double time) {
    keep_time();
    const Undertaking& one = undertaking(order);
    require_complete(one, learned);
    Consequences effects = one.deed.duration ? Scene(beliefs_).consequences(one.deed, Phase::finish) : one.consequences;
    const Undertaking done = take_out(order);
    const std::vector<Consequences::Lesson>& lessons = done.consequences.lessons;
    for (std::size_t i = 0; i < lessons.size(); ++i) {
        if (!lessons[i].fresh) continue;
        const Phrase value = inward(learned[i]);
        for (Statement& write : effects.writes) write.value = book_.replace(write.value, lessons[i].fresh, value);
        name_value(done, lessons[i].fresh, value);
    }
    if (done.deed.actor != beliefs_.persona.inner)
        effects.writes.push_back({commons_.commitment(done.deed.actor, done.deed.action), commons_.falsity});

    Changes changes;
    believe(effects, changes);
    for (std::size_t i = 0; i < lessons.size(); ++i) {
        if (lessons[i].subject) learn(lessons[i], {inward(learned[i]), source, time}, changes);
    }
    absorb(changes, false);
    excused_ = false;
    wake();
    if (const std::optional<Rational> planned = done.finish()) {
        const bool is_early = *planned > commons_.now + instant + exact(commons_.settings.slack);
        if (is_early || is_late(*planned))
            doubt(fmt::format("{} finished {}", text(done.deed.action), is_early ? "early" : "late"));
    } else if (restored_) {
        restored_->steps.erase(restored_->steps.begin());
    }

    Aim* owner = find_aim(done.goal);
    if (!owner) return;
    const auto is_overcome = [&](const Aim::Failure& failure) { return failure.action == pattern_of(done.planned); };
    std::erase_if(owner->failures, is_overcome);
    if (owner->favour && owner->favour->action == done.deed.action) achieve(*owner);
}

void Mind::fail(OrderId order) {
    keep_time();
    const Undertaking one = undertaking(order);
    const bool is_explained = !doubt_.empty(), was_choice = one.planned != one.deed.action;
    withdraw(order);
    if (Aim* owner = find_aim(one.goal); owner && (was_choice || !is_explained)) {
        Aim::Failure& failure = failure_of(*owner, pattern_of(one.planned));
        if (was_choice) {
            failure.tried.push_back(one.deed.action);
        } else {
            // With its argument still open, the game had nobody to offer.
            failure.count += one.planned.has(Op::open) ? commons_.settings.attempts : 1;
        }
    }
    doubt(fmt::format("{} failed", text(one.deed.action)));
}

void Mind::abort(OrderId order) {
    keep_time();
    const Phrase action = undertaking(order).deed.action;
    withdraw(order);
    doubt(fmt::format("{} was aborted", text(action)));
}

void Mind::call_off(OrderId order, std::string reason) {
    const Undertaking& one = undertaking(order);
    note({Notice::Kind::aborted, one.goal, order, one.deed.action, reason});
    withdraw(order);
    doubt(std::move(reason));
}

// An action that does not finish is taken never to have begun: what it borrowed and spent comes back.
void Mind::withdraw(OrderId order) {
    const Undertaking one = take_out(order);
    Changes changes;
    for (const Change& effect : one.started)
        beliefs_.overwrite(effect.subject, {undone(beliefs_, effect), {}, commons_.time}, changes);
    if (course_ && one.step > 0 && one.step == course_->begun) --course_->begun;
    absorb(changes, false);
}

}  // namespace hence::agent
