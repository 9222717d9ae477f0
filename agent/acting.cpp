// How an agent hands out orders.
#include <fmt/core.h>

#include "agent/mind.hpp"
#include "agent/patterns.hpp"

namespace hence::agent {
namespace {

void gather_open(const Phrase& phrase, std::vector<Phrase>& found) {
    if (phrase.is(Op::open) && !std::ranges::contains(found, phrase)) found.push_back(phrase);
    for (const Phrase& arg : phrase.args()) gather_open(arg, found);
}

std::vector<Phrase> open_arguments(const Phrase& action) {
    std::vector<Phrase> found;
    if (action.has(Op::open)) gather_open(action, found);
    return found;
}

bool employs(const Undertaking& undertaking, const Phrase& worker) {
    return std::ranges::contains(undertaking.workers, worker);
}

// What stands in `action` wherever `pattern` has a variable.
void gather_values(const Phrase& pattern, const Phrase& action, std::vector<Phrase>& found) {
    if (pattern.is(Op::variable)) found.push_back(action);
    for (std::size_t i = 0; i < std::min(pattern.size(), action.size()); ++i)
        gather_values(pattern[i], action[i], found);
}

}  // namespace

std::optional<Order> Mind::next() {
    // A game asks every agent in every frame, and most of a busy crowd is waiting its turn.
    if (awaits_prover_ && is_linked()) return std::nullopt;
    keep_time();
    if (is_linked() && !scheduler_->problem_of(*this)) {
        awaits_prover_ = deliberate() != nullptr;
        if (awaits_prover_) return std::nullopt;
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
    if (step->start && *step->start < commons_.now) one.delay = commons_.now - *step->start;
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
        return !step.start || !one.deed.duration || one.planned_finish() <= *step.start + instant ||
               (!commons_.domain.concurrent && one.deed.actor == step.actor);
    };
    if (std::ranges::any_of(under_way_, comes_first) || (step.start && *step.start > commons_.now + instant))
        return false;
    if (step.start && !excused_ && is_late(*step.start)) doubt(fmt::format("it is late for {}", text(step.action)));
    if (!commons_.suppliers.empty()) review_supplied();
    return doubt_.empty();
}

// The game does not say when a callback would give another answer, so it is asked again before each step.
void Mind::review_supplied() {
    for (const auto& [subject, assumed] : course_->lemma->premises) {
        if (!commons_.supplied(subject)) continue;
        const Phrase found = beliefs_.value(subject);
        if (course_->is_upset_by(subject, found, finished())) doubt(describe_surprise(subject, assumed, found));
    }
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

// A loan shows as a rise in the fluent RESOURCE.busy.
void Mind::assign_workers(Undertaking& undertaking) const {
    for (const auto& [subject, held, after] : undertaking.started) {
        const Phrase& before = held.value;
        if (!before || !after || !before.is(Op::number) || !after.is(Op::number)) continue;
        Rational wanted = after.number() - before.number();
        for (const Worker& worker : workers_) {
            const auto has_it = [&](const Undertaking& one) { return employs(one, worker.name); };
            if (wanted <= 0 || worker.resource != subject || std::ranges::any_of(under_way_, has_it)) continue;
            undertaking.workers.push_back(worker.name);
            wanted -= 1;
        }
    }
}

void Mind::enlist(const Phrase& worker, const Phrase& resource) {
    const Phrase busy = resource.is(Op::symbol) ? book_.name(fmt::format("{}.busy", resource.name())) : Phrase();
    if (!busy || !busy.frozen()) throw InputError({}, fmt::format("no action borrows {}", book_.text(resource)));
    if (std::ranges::contains(workers_, worker, &Worker::name))
        throw InputError({}, fmt::format("{} is already enlisted", book_.text(worker)));
    workers_.push_back({worker, commons_.subject(inward(book_.make(Op::symbol, resource.args(), busy)))});
}

void Mind::dismiss(const Phrase& worker) {
    if (std::erase_if(workers_, [&](const Worker& one) { return one.name == worker; }) == 0)
        throw InputError({}, fmt::format("{} is not enlisted", book_.text(worker)));
    keep_time();
    const auto job = std::ranges::find_if(under_way_, [&](const Undertaking& one) { return employs(one, worker); });
    if (job != under_way_.end()) call_off(job->id, fmt::format("{} is gone", book_.text(worker)));
}

// The same for every try at an action, whatever the plan called its open arguments.
Phrase Mind::pattern_of(const Phrase& action) const {
    Phrase pattern = action;
    for (const Phrase& open : open_arguments(action))
        pattern = book_.replace(pattern, open, variable_named(book_, "any"));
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
            if (std::ranges::contains(failure.tried, action))
                throw InputError({}, fmt::format("{} has already failed", text(action)));
        }
    }
    one.deed.action = action;
    begin(one);
    return order_of(one);
}

}  // namespace hence::agent
