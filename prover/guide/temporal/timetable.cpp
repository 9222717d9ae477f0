#include "prover/guide/temporal/timetable.hpp"

#include <utility>

namespace hence::guide::temporal {
namespace {

// A thousandth of the finest step between the task's own times, so that no run of them adds up to such a step.
Rational instant_of(const Task& task) {
    if (task.separation > 0) return task.separation;
    Rational steps = 1;
    const auto refine = [&](const Rational& number) { steps = refined(steps, number); };
    refine(task.now);
    for (const TimedEvent& event : task.events) {
        refine(event.time);
        refine(event.period);
    }
    for (std::uint32_t i = 0; i < task.expression_count() && steps < 1'000'000; ++i) refine(task[Expression{i}].number);
    return 1 / (steps * 1000);
}

}  // namespace

Timetable::Timetable(const Task& task, std::size_t variables, bool may_round, Budget& budget)
    : network_(budget),
      now_(task.now),
      separated_(task.separation > 0),
      instant_(instant_of(task)),
      scale_(separated_ ? 1 / instant_ : 1),
      gap_(instant_ * scale_),
      rounds_(separated_ && may_round),
      kinds_{{Turn::narrated, false}},
      history_(variables) {}

Point Timetable::add(Turn turn) {
    kinds_.push_back({turn, false});
    return network_.add_point(0);
}

// A duration such as 750/154 is rounded up to a whole tick. That keeps every start a short decimal, and leaves room
// for a reader of the plan who sees only some digits of the duration.
Point Timetable::add_finish(Point start, const Rational& shortest, const std::optional<Rational>& longest) {
    Rational length = shortest * scale_;
    const bool rounded = rounds_ && longest == shortest && length.denominator() != 1;
    if (rounded) length = length.floor() + 1;
    kinds_.push_back({Turn::finish, rounded});
    const Point finish = network_.add_point(ticks(start) + length);
    network_.require(start, finish, length);
    if (longest) network_.require(finish, start, rounded ? -length : -*longest * scale_);
    return finish;
}

std::span<const Timetable::Entry> Timetable::conflicting(Access access) const {
    std::span<const Entry> entries = history_[index(access.variable)];
    if (!entries.empty() && commute(entries.back().mode, access.mode)) entries = entries.first(entries.back().run);
    return entries.empty() ? entries : entries.subspan(entries.back().run);
}

bool Timetable::place(Point point, std::span<const Access> accesses) {
    Point followed = Point::origin;
    for (const Access access : accesses) {
        for (const Entry& entry : conflicting(access)) {
            if (entry.point != std::exchange(followed, entry.point) && !order(entry.point, point)) return false;
        }
        std::vector<Entry>& entries = history_[index(access.variable)];
        const bool joins = !entries.empty() && commute(entries.back().mode, access.mode);
        entries.push_back(
            {point, access.mode, joins ? entries.back().run : static_cast<std::uint32_t>(entries.size())});
        placed_.push_back(access.variable);
    }
    return true;
}

bool Timetable::order(Point first, Point second) {
    const Kind earlier = kinds_[index(first)];
    const Kind later = kinds_[index(second)];
    const bool both_narrated = earlier.turn == Turn::narrated && later.turn == Turn::narrated;
    if (later.turn == Turn::goal || both_narrated) return network_.require(first, second, 0);
    if (separated_) return network_.require(first, second, later.rounded ? 2 : 1);
    if (earlier.turn < later.turn || later.turn == Turn::start) return network_.require(first, second, 0);
    // A start and its own finish are well apart, and so are the events of an agent that does one thing at a time.
    has_nudged_ = has_nudged_ || (later.turn == Turn::finish && ticks(second) <= ticks(first));
    return network_.require(first, second, gap_);
}

bool Timetable::keep_before_narrated(Point point, const Rational& clock) { return require_by(point, clock - instant_); }

Point Timetable::latest(Access access) const {
    Point found = Point::origin;
    for (const Entry& entry : conflicting(access)) {
        if (ticks(entry.point) >= ticks(found)) found = entry.point;
    }
    return found;
}

void Timetable::undo(const Mark& mark) {
    network_.undo(mark.network);
    kinds_.resize(mark.network.points);
    for (; placed_.size() > mark.placed; placed_.pop_back()) history_[index(placed_.back())].pop_back();
}

}  // namespace hence::guide::temporal
