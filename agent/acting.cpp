// How an agent hands out orders, and what it makes of the game's reports.
#include <fmt/core.h>

#include "agent/mind.hpp"
#include "agent/reading.hpp"

namespace hence::agent {
namespace {

void gather_open(const Phrase& phrase, std::vector<Phrase>& found) {
    if (phrase.is(Op::open) && std::ranges::find(found, phrase) == found.end()) found.push_back(phrase);
    for (const Phrase& arg : phrase.args()) gather_open(arg, found);
}

std::vector<Phrase> open_arguments(const Phrase& action) {
    std::vector<Phrase> found;
    if (action.has(Op::open)) gather_open(action, found);
    return found;
}

// What stands in `action` wherever `pattern` has a variable.
void gather_values(const Phrase& pattern, const Phrase& action, std::vector<Phrase>& found) {
    if (pattern.is(Op::variable)) found.push_back(action);
    for (std::size_t i = 0; i < std::min(pattern.size(), action.size()); ++i)
        gather_values(pattern[i], action[i], found);
}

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

std::optional<Order> Mind::next() {
    keep_time();
    if (is_linked() && !scheduler_->problem_of(*this)) {
        if (deliberate()) return std::nullopt;
        unlink();
    }
    const Step* step = course_ && doubt_.empty() && !scheduler_->problem_of(*this) ? course_->next() : nullptr;
    if (!step || !is_ready(*step)) {
        excused_ = excused_ && !doubt_.empty();
        return std::nullopt;
    }
    const Phrase action = course_->named(book_, step->action);
    Undertaking one{static_cast<OrderId>(last_order_ + 1),
                    pursued_,
                    {course_->named(book_, step->actor), action, commons_.now, step->duration},
                    action,
                    step->number};
    if (!action.has(Op::open)) begin(one);
    ++last_order_;
    ++course_->begun;
    return order_of(under_way_.emplace_back(std::move(one)));
}

std::optional<double> Mind::due() const {
    if (!course_ || !course_->lemma->plan.end) return std::nullopt;
    return (course_->next() ? course_->next()->start : course_->lemma->plan.end).value_or(0).to_double();
}

bool Mind::is_ready(const Step& step) {
    const auto comes_first = [&](const Undertaking& one) {
        return !step.start || !one.deed.duration || *one.finish() <= *step.start + instant ||
               (!commons_.domain.concurrent && one.deed.actor == step.actor);
    };
    if (std::ranges::any_of(under_way_, comes_first) || (step.start && *step.start > commons_.now + instant))
        return false;
    if (step.start && !excused_ && is_late(*step.start)) doubt(fmt::format("it is late for {}", text(step.action)));
    // The game does not say when a callback would give another answer, so it is asked again before each step.
    for (const auto& [subject, value] :
         commons_.suppliers.empty() ? std::span<const Statement>() : course_->lemma->premises) {
        if (!commons_.supplied(subject)) continue;
        const Phrase now = beliefs_.value(subject);
        if (course_->is_upset_by(subject, now, finished()))
            doubt(fmt::format("it assumed {}, but {}", describe(subject, value), describe(subject, now)));
    }
    return doubt_.empty();
}

void Mind::foresee(Undertaking& undertaking) const {
    Scene scene(beliefs_);
    if (undertaking.deed.duration) {
        scene.obstacle(undertaking.deed, Phase::throughout);
        undertaking.needs = scene.consulted();
    }
    undertaking.consequences = scene.consequences(undertaking.deed, Phase::finish);
}

// Once all of the action's arguments are known.
void Mind::begin(Undertaking& undertaking) {
    foresee(undertaking);
    if (!undertaking.deed.duration) return;
    const Consequences at_start = Scene(beliefs_).consequences(undertaking.deed, Phase::start);
    Changes changes;
    believe(at_start, changes);
    for (const Change& change : changes) {
        if (is_fluent(change.subject)) undertaking.started.push_back(change);
    }
    absorb(changes, false);
    assign_workers(undertaking);
}

// A loan shows as a rise in the resource's companion fluent.
void Mind::assign_workers(Undertaking& undertaking) const {
    for (const auto& [subject, held, after] : undertaking.started) {
        const Phrase& before = held.value;
        if (!before || !after || !before.is(Op::number) || !after.is(Op::number)) continue;
        Rational wanted = after.number() - before.number();
        for (const auto& [name, resource] : workers_) {
            const auto employs = [&, &name = name](const Undertaking& one) {
                return std::ranges::count(one.workers, name) > 0;
            };
            if (wanted <= 0 || resource != subject || std::ranges::any_of(under_way_, employs)) continue;
            undertaking.workers.push_back(name);
            wanted -= 1;
        }
    }
}

void Mind::enlist(const Phrase& worker, const Phrase& resource) {
    const Phrase busy = resource.is(Op::symbol) ? book_.name(fmt::format("{}.busy", resource.name())) : Phrase();
    if (!busy || !busy.frozen()) throw InputError({}, fmt::format("no action borrows {}", book_.text(resource)));
    if (std::ranges::count(workers_, worker, &Worker::name) > 0)
        throw InputError({}, fmt::format("{} is already enlisted", book_.text(worker)));
    workers_.push_back({worker, commons_.subject(inward(book_.make(Op::symbol, resource.args(), busy)))});
}

void Mind::dismiss(const Phrase& worker) {
    if (std::erase_if(workers_, [&](const Worker& one) { return one.name == worker; }) == 0)
        throw InputError({}, fmt::format("{} is not enlisted", book_.text(worker)));
    keep_time();
    const auto job = std::ranges::find_if(
        under_way_, [&](const Undertaking& one) { return std::ranges::count(one.workers, worker) > 0; });
    if (job != under_way_.end()) call_off(job->id, fmt::format("{} is gone", book_.text(worker)));
}

Phrase Mind::pattern_of(const Phrase& action) const {
    Phrase pattern = action;
    for (const Phrase& open : open_arguments(action))
        pattern = book_.replace(pattern, open, book_.make(Op::variable, {}, book_.name("any")));
    return pattern;
}

Order Mind::order_of(const Undertaking& undertaking) const {
    const Phrase& action = undertaking.deed.action;
    Order order{undertaking.id, undertaking.goal, text(undertaking.deed.actor), text(action),
                std::string(action.name())};
    for (const Phrase& argument : action.args()) order.arguments.push_back(text(argument));
    for (const Phrase& open : open_arguments(action)) order.open.push_back(text(open));
    for (const auto& [fresh, subject] : undertaking.consequences.lessons)
        order.learns.push_back(subject ? commons_.describe(outward(subject)) : fmt::format("${}", fresh.name()));
    for (const Phrase& worker : undertaking.workers) order.workers.push_back(book_.text(worker));
    if (undertaking.deed.duration) order.duration = undertaking.deed.duration->to_double();
    const auto aim = std::ranges::find(aims_, undertaking.goal, &Aim::id);
    if (aim == aims_.end() || !undertaking.planned.has(Op::open)) return order;
    std::vector<Phrase> tried;
    for (const Aim::Failure& failure : aim->failures) {
        if (failure.action != pattern_of(undertaking.planned)) continue;
        for (const Phrase& attempt : failure.tried) gather_values(failure.action, attempt, tried);
    }
    for (const Phrase& value : tried) order.tried.push_back(text(value));
    return order;
}

std::vector<Order> Mind::under_way() const {
    std::vector<Order> orders;
    orders.reserve(under_way_.size());
    for (const Undertaking& one : under_way_) orders.push_back(order_of(one));
    return orders;
}

Undertaking& Mind::undertaking(OrderId order) {
    const auto found = std::ranges::find(under_way_, order, &Undertaking::id);
    if (found == under_way_.end()) throw InputError({}, fmt::format("order {} is not under way", index(order)));
    return *found;
}

Order Mind::bind(OrderId order, std::span<const Phrase> values) {
    keep_time();
    Undertaking& one = undertaking(order);
    const std::vector<Phrase> open = open_arguments(one.deed.action);
    if (open.empty() || values.size() != open.size())
        throw InputError(
            {}, fmt::format("{} has {} open argument(s), not {}", text(one.deed.action), open.size(), values.size()));
    Phrase action = one.deed.action;
    for (std::size_t i = 0; i < open.size(); ++i) action = book_.replace(action, open[i], inward(values[i]));
    if (const Aim* owner = find_aim(one.goal)) {
        for (const Aim::Failure& failure : owner->failures) {
            if (std::ranges::count(failure.tried, action) > 0)
                throw InputError({}, fmt::format("{} has already failed", text(action)));
        }
    }
    one.deed.action = action;
    begin(one);
    return order_of(one);
}

// What cannot be believed as a value, for want of another, is believed as an equation.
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

void Mind::learn(const Undertaking& done, std::span<const Phrase> values, Held told, Changes& changes) {
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto& [fresh, subject] = done.consequences.lessons[i];
        told.value = inward(values[i]);
        if (fresh && course_ && done.step > 0) {
            const Phrase interval = book_.make(Op::occurrence, {book_.number(done.step)});
            if (const Phrase broken =
                    course_->learn(book_, book_.make(Op::fresh, {interval}, fresh.head()), told.value))
                doubt(fmt::format("it assumed {}, but learned {}", book_.formula_text(outward(broken)),
                                  text(told.value)));
        }
        if (!subject) continue;
        std::vector<Statement> statements{{subject, told.value}};
        if (!is_fluent(subject))
            statements =
                as_statements(commons_, told.value == commons_.truth ? subject : book_.make(Op::negation, {subject}));
        for (const auto& [known, value] : statements) {
            const Held before = beliefs_.held(known);
            // The plan goes on with the answer, so the agent must believe it, even over what it once saw.
            Changes news;
            if (before.value && before.value != value) beliefs_.overwrite(known, {value, told.source, told.time}, news);
            Changes lesson;
            beliefs_.take(known, {value, told.source, told.time}, lesson);
            for (Change& change : lesson)
                (change.subject == known && fresh ? changes : news).push_back(std::move(change));
            absorb(news, true);
        }
    }
}

void Mind::succeed(OrderId order, std::span<const Phrase> learned, const Phrase& source, double time) {
    keep_time();
    Undertaking& one = undertaking(order);
    if (one.deed.action.has(Op::open))
        throw InputError({}, fmt::format("{} has an argument that is not bound", text(one.deed.action)));
    const std::vector<Consequences::Lesson>& lessons = one.consequences.lessons;
    if (learned.size() != lessons.size())
        throw InputError(
            {}, fmt::format("{} learns {} value(s), not {}", text(one.deed.action), lessons.size(), learned.size()));
    for (std::size_t i = 0; i < lessons.size(); ++i) {
        if (!lessons[i].fresh && learned[i] != commons_.truth && learned[i] != commons_.falsity)
            throw InputError({}, fmt::format("expected true or false, found '{}'", book_.text(learned[i])));
    }
    Consequences effects = one.deed.duration ? Scene(beliefs_).consequences(one.deed, Phase::finish) : one.consequences;
    for (std::size_t i = 0; i < lessons.size(); ++i) {
        for (Statement& write : effects.writes) {
            if (lessons[i].fresh) write.value = book_.replace(write.value, lessons[i].fresh, inward(learned[i]));
        }
    }
    const Undertaking done = std::move(one);
    under_way_.erase(under_way_.begin() + (&one - under_way_.data()));
    cancel_recheck();
    Changes changes;
    if (done.deed.actor != beliefs_.persona.inner)
        effects.writes.push_back({commons_.commitment(done.deed.actor, done.deed.action), commons_.falsity});
    believe(effects, changes);
    learn(done, learned, {{}, source, time}, changes);
    absorb(changes, false);
    excused_ = false;
    wake();
    if (done.deed.duration &&
        (is_late(*done.finish()) || *done.finish() > commons_.now + instant + exact(commons_.settings.slack)))
        doubt(fmt::format("{} finished {}", text(done.deed.action), *done.finish() < commons_.now ? "late" : "early"));
    if (restored_ && !done.deed.duration) restored_->steps.erase(restored_->steps.begin());
    Aim* owner = find_aim(done.goal);
    if (!owner) return;
    if (!owner->failures.empty())
        std::erase_if(owner->failures,
                      [&](const Aim::Failure& failure) { return failure.action == pattern_of(done.planned); });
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
    Undertaking& one = undertaking(order);
    Changes changes;
    for (const Change& effect : one.started)
        beliefs_.overwrite(effect.subject, {undone(beliefs_, effect), {}, commons_.time}, changes);
    if (course_ && one.step > 0 && one.step == course_->begun) --course_->begun;
    under_way_.erase(under_way_.begin() + (&one - under_way_.data()));
    cancel_recheck();
    absorb(changes, false);
}

}  // namespace hence::agent
