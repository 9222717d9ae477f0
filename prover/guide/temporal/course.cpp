#include "prover/guide/temporal/course.hpp"

#include <algorithm>

namespace hence::guide::temporal {

using Kind = Move::Kind;

Course::Course(Repertoire& moves)
    : repertoire(moves),
      analysis_(moves.analysis),
      space_(moves.space),
      width_(space_.width()),
      timetable_(analysis_.task, analysis_.footprints.variable_count(), !analysis_.has_drift, analysis_.budget),
      occasion_(moves, timetable_.instant()),
      end_(timetable_.add(Turn::goal)),
      steps_(1),
      states_(space_.pack(moves.task.initial)),
      halfway_(width_),
      progress_(analysis_.calendar.thread_count()) {
    timetable_.require_from(end_, analysis_.release);
    // A deadline that cannot be met even so is found out by `conclude`.
    if (analysis_.deadline) timetable_.require_by(end_, std::max(*analysis_.deadline, analysis_.release));
}

bool Course::take(Decision decision) {
    analysis_.budget.spend(8 + width_ / 8);
    obstacle.reset();
    states_.resize(std::max(states_.size(), (steps_.size() + 1) * width_));
    steps_.push_back({.decision = decision,
                      .spent = steps_.back().spent,
                      .mark = timetable_.mark(),
                      .running = steps_.back().running});
    const Move& move = repertoire[decision.move];
    if (move.kind == Kind::narrated) steps_.back().previous = progress_[analysis_.calendar.thread_of(move.source)];
    Word* const to = states_.data() + size() * width_;
    if (perform(steps_.back(), to - width_, to) && keeps_running(to)) return true;
    back_to(size() - 1);
    return false;
}

void Course::back_to(std::size_t kept) {
    if (kept < size()) timetable_.undo((*this)[kept].mark);
    for (; size() > kept; steps_.pop_back()) {
        const Move& move = repertoire[steps_.back().decision.move];
        if (move.kind == Kind::narrated) progress_[analysis_.calendar.thread_of(move.source)] = steps_.back().previous;
    }
}

bool Course::follow(const Sequence& sequence) {
    std::size_t shared = 0;
    while (shared < std::min(size(), sequence.size()) && (*this)[shared].decision == sequence[shared]) ++shared;
    back_to(shared);
    return std::all_of(sequence.begin() + static_cast<std::ptrdiff_t>(shared), sequence.end(),
                       [&](Decision next) { return take(next); });
}

Sequence Course::sequence() const {
    Sequence decisions;
    for (std::size_t i = 0; i < size(); ++i) decisions.push_back((*this)[i].decision);
    return decisions;
}

bool Course::perform(Step& step, State from, Word* to) {
    const Move& move = repertoire[step.decision.move];
    const Operator& event = repertoire.task[step.decision.move];
    if (move.kind == Kind::narrated) return narrate(step, from, to);
    if (move.kind == Kind::finish) {
        const auto started = std::ranges::find_if(
            step.running, [&](const Running& other) { return durative_of((*this)[other.place]) == move.source; });
        if (started == step.running.end()) return false;
        const Step& first_half = (*this)[started->place];
        step.running.erase(started);
        return finish(first_half, event, from, to);
    }
    if (!analysis_.task.concurrent && !step.running.empty()) return false;
    step.start = step.finish = timetable_.add(Turn::start);
    if (move.kind == Kind::plain) {
        occasion_.begin(from, event, analysis_.plain[move.source]);
        return happen(step.start, analysis_.plain[move.source]) && charge(step, event) && apply(event, to) &&
               ends_in_time(step.start);
    }
    if (move.kind == Kind::start) {
        doubts.self_overlap |= space_.holds(from, move.running);
        if (space_.holds(from, move.running) || !start(step, move.source, event, from, to)) return false;
        step.running.push_back({static_cast<std::uint32_t>(size() - 1)});
        return true;
    }
    const Durative& action = analysis_.task.duratives[move.source];
    return start(step, move.source, action.start, from, halfway_.data()) && keeps_running(halfway_.data()) &&
           space_.holds(halfway_.data(), action.throughout) && finish(step, action.finish, halfway_.data(), to);
}

bool Course::start(Step& step, std::uint32_t durative, const Operator& event, State from, Word* to) {
    occasion_.begin_start(from, durative, step.decision.variant);
    if (!happen(step.start, analysis_.halves[durative].start) || !charge(step, event)) return false;
    step.length = occasion_.length;
    step.finish = timetable_.add_finish(step.start, step.length.least, step.length.most);
    return ends_in_time(step.finish) && apply(event, to);
}

bool Course::ends_in_time(Point point) {
    const bool fits = timetable_.order(point, end_);
    doubts.too_slow |= !fits;
    return fits;
}

bool Course::finish(const Step& started, const Operator& event, State from, Word* to) {
    const Footprint& footprint = analysis_.halves[durative_of(started)].finish;
    occasion_.begin(from, event, footprint);
    occasion_.length = started.length;
    const Rational planned = timetable_.ticks(started.finish);
    const bool happens = happen(started.finish, footprint);
    doubts.finish_moved |= timetable_.ticks(started.finish) != planned;
    return happens && apply(event, to);
}

bool Course::narrate(Step& step, State from, Word* to) {
    const std::uint32_t source = repertoire[step.decision.move].source;
    const std::size_t thread = analysis_.calendar.thread_of(source);
    const std::optional<Calendar::Date> date = analysis_.calendar.next_in_thread(thread, progress_);
    if (!date || date->event != source) return false;
    progress_[thread] = date;
    step.start = step.finish = timetable_.add(Turn::narrated);
    timetable_.require_from(step.start, date->time);
    timetable_.require_by(step.start, date->time);
    const Operator& event = repertoire.task[step.decision.move];
    occasion_.begin(from, event, analysis_.calendar.footprint(source));
    return happen(step.start, analysis_.calendar.footprint(source)) && apply(event, to);
}

// Finds a time for the event that `occasion_` has begun.
bool Course::happen(Point point, const Footprint& footprint) {
    if (!footprint.minds_clock()) {
        occasion_.readings.clear();
        return occasion_.possible_at({}) && fit_in(point, footprint);
    }
    SmallVector<Point> read_at;
    for (const QuantityRate* rate : footprint.rates) {
        read_at.push_back(timetable_.latest({analysis_.footprints.of(rate->quantity), Access::Mode::write}));
    }
    if (fit_in(point, footprint) && fit_clock(point, footprint, read_at)) return true;
    doubts.too_slow = true;
    return false;
}

// The event goes after what it depends on, and before what is bound to come later in the sequence and depends on it.
bool Course::fit_in(Point point, const Footprint& footprint) {
    bool fits = timetable_.place(point, footprint.accesses);
    for (auto& [place, used] : steps_.back().running) {
        const Step& other = (*this)[place];
        if (!fits || !footprint.conflicts_with(analysis_.halves[durative_of(other)].finish)) continue;
        const Rational planned = timetable_.ticks(other.finish);
        fits = timetable_.order(point, other.finish);
        if (!fits) obstacle = static_cast<OperatorId>(index(other.decision.move) + 1);
        used = std::max(used, timetable_.ticks(point) - timetable_.ticks(other.start));
        doubts.finish_moved |= timetable_.ticks(other.finish) != planned;
    }
    if (!progress_.empty() && timetable_.turn(point) != Turn::narrated) {
        for (const Access access : footprint.accesses) {
            const std::optional<Calendar::Date> date = analysis_.calendar.next_conflict(access, progress_);
            fits = fits && (!date || timetable_.keep_before_narrated(point, date->time));
        }
    }
    doubts.too_slow |= !fits;
    return fits;
}

// The state is about to record values that depend on times, so those times must not move any more.
bool Course::fit_clock(Point point, const Footprint& footprint, std::span<const Point> read_at) {
    occasion_.readings.clear();
    for (std::size_t i = 0; i < read_at.size(); ++i) {
        occasion_.readings.emplace_back(footprint.rates[i], timetable_.clock(read_at[i]));
    }
    const std::optional<Rational> chance = occasion_.first_chance(timetable_.clock(point));
    if (!chance || !timetable_.require_from(point, *chance)) return false;
    for (std::size_t i = 0; i < read_at.size(); ++i) {
        const Rational elapsed = *chance - occasion_.readings[i].second;
        if (!timetable_.require(read_at[i], point, elapsed) || !timetable_.require(point, read_at[i], -elapsed))
            return false;
    }
    const std::optional<Rational> latest = footprint.pinned ? chance : occasion_.last_chance(*chance);
    return !latest || timetable_.require_by(point, *latest);
}

bool Course::apply(const Operator& event, Word* to) {
    if (!space_.apply(event, occasion_.seen(), to)) return false;
    // States that differ only in when they were reached are the same state.
    if (analysis_.has_drift) space_.assign(to, analysis_.task.time, 0);
    if (analysis_.has_drift || analysis_.uses_duration) space_.assign(to, analysis_.task.length, 0);
    return true;
}

bool Course::charge(Step& step, const Operator& event) {
    const std::optional<Rational> cost = space_.value(occasion_.seen(), event.cost);
    if (cost) step.spent += *cost;
    return cost.has_value();
}

bool Course::keeps_running(State now) const {
    return std::ranges::all_of(steps_.back().running, [&](const Running& other) {
        return space_.holds(now, analysis_.task.duratives[durative_of((*this)[other.place])].throughout);
    });
}

std::optional<Merit> Course::conclude(Advice* advice, Terms* terms) {
    if (!running().empty()) return std::nullopt;
    const Timetable::Mark mark = timetable_.mark();
    const Operator goal{.precondition = analysis_.task.goal};
    occasion_.begin(state(), goal, analysis_.goal);
    std::optional<Merit> found;
    if (happen(end_, analysis_.goal)) {
        found = merit_in(occasion_.seen());
        if (advice) write_advice(*advice, *terms);
    }
    timetable_.undo(mark);
    return found;
}

Merit Course::merit_in(State last) {
    Merit so_far{steps_.back().spent, timetable_.clock(end_)};
    if (const auto& metric = analysis_.task.metric) {
        std::copy_n(last, width_, halfway_.data());
        space_.assign(halfway_.data(), analysis_.task.time, so_far.end);
        so_far.cost = space_.value(halfway_.data(), *metric).value_or(0);
    }
    return so_far;
}

void Course::write_advice(Advice& advice, Terms& terms) const {
    Rational last;
    for (std::size_t i = 0; i < size(); ++i) {
        const Step& step = (*this)[i];
        const Kind kind = repertoire[step.decision.move].kind;
        if (kind == Kind::narrated || kind == Kind::finish) continue;
        AdvisedStep& advised = advice.steps.emplace_back(step_of(repertoire.task[step.decision.move], terms));
        advised.start = timetable_.clock(step.start);
        last = std::max(last, timetable_.ticks(step.finish));
        if (kind == Kind::plain) continue;
        const bool is_fixed = step.length.most == step.length.least;
        advised.duration = is_fixed ? step.length.least : timetable_.clock(step.finish) - *advised.start;
    }
    std::ranges::stable_sort(advice.steps, {}, &AdvisedStep::start);
    if (end() > last) advice.end = timetable_.clock(end_);
}

void Course::offer(Sequence& found) {
    found.clear();
    repertoire.offer(state(), offered_);
    for (const OperatorId id : offered_) {
        const Move& move = repertoire[id];
        const bool starts = move.kind == Kind::whole || move.kind == Kind::start;
        if (move.kind != Kind::finish && !analysis_.task.concurrent && !running().empty()) continue;
        const std::size_t variants = starts ? variant_count(analysis_.halves[move.source]) : 1;
        for (std::uint32_t variant = 0; variant < variants; ++variant) found.push_back({id, variant});
    }
    for (std::size_t thread = 0; thread < progress_.size(); ++thread) {
        const std::optional<Calendar::Date> date = analysis_.calendar.next_in_thread(thread, progress_);
        if (!date || date->time > analysis_.deadline.value_or(date->time)) continue;
        if (date->time <= std::max(timetable_.clock(end_), analysis_.last_named) + analysis_.patience) {
            found.push_back({repertoire.narrating(date->event)});
        } else {
            doubts.lost_patience = true;
        }
    }
}

}  // namespace hence::guide::temporal
