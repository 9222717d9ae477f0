// A sequence of moves with its states and its timetable, which grows and shrinks at one end. Whatever it accepts is
// possible in time: the conditions hold, throughout and at both ends, and every narrated event is accounted for.
#pragma once

#include "prover/guide/temporal/occasion.hpp"
#include "prover/guide/temporal/timetable.hpp"

namespace hence::guide::temporal {

struct Decision {
    OperatorId move;
    std::uint32_t variant = 0;  // of the duration
    friend bool operator==(Decision, Decision) = default;
};
using Sequence = std::vector<Decision>;

// What a plan is judged by, in this order.
struct Merit {
    Rational cost, end;
    friend auto operator<=>(const Merit&, const Merit&) = default;
};

class Course {
public:
    struct Running {
        std::uint32_t place;  // of its start
        Rational used = {};   // how long after that is the last event that must come before its finish, in ticks
    };
    struct Step {
        Decision decision;
        Point start = {}, finish = {};  // the same for a single event
        Length length = {};
        Rational spent = {};  // by all the steps so far
        Timetable::Mark mark = {};
        SmallVector<Running, 2> running = {};         // after it: the steps that have started, oldest first
        std::optional<Calendar::Date> previous = {};  // for a narrated event, where its thread stood
    };

    // Why moves were turned down, or schedules narrowed, for reasons that a search must know to claim completeness.
    struct Doubts {
        bool too_slow = false;       // a move failed on time alone
        bool finish_moved = false;   // a later event put off an earlier start
        bool self_overlap = false;   // an action was not started again while it ran
        bool lost_patience = false;  // a periodic event was not waited for
    };

    explicit Course(Repertoire& moves);

    // On failure nothing has changed.
    bool take(Decision decision);
    void back_to(std::size_t kept);
    // Starts afresh, and says whether all the moves work.
    bool follow(const Sequence& sequence);

    // If the goal can hold from here with no more moves.
    std::optional<Merit> conclude(Advice* advice = nullptr, Terms* terms = nullptr);
    // What it is so far.
    Merit merit() { return merit_in(state()); }

    // The moves worth trying next. Waiting for periodic events is offered only up to the analysis's patience.
    void offer(Sequence& found);

    std::size_t size() const { return steps_.size() - 1; }
    const Step& operator[](std::size_t place) const { return steps_[place + 1]; }
    Sequence sequence() const;
    State state() const { return states_.data() + size() * width_; }
    std::span<const Running> running() const { return steps_.back().running; }
    const Timetable& timetable() const { return timetable_; }
    const Calendar::Progress& progress() const { return progress_; }
    const Rational& end() const { return timetable_.ticks(end_); }

    // Whether an action was turned down for taking no time, which PDDL allows and a proof does not.
    bool was_too_brief() const { return occasion_.was_too_brief; }

    Repertoire& repertoire;
    Doubts doubts;
    // If the last move failed because it would not fit inside a running step, the move that finishes that step.
    std::optional<OperatorId> obstacle;

private:
    bool perform(Step& step, State from, Word* to);
    bool start(Step& step, std::uint32_t durative, const Operator& event, State from, Word* to);
    bool finish(const Step& started, const Operator& event, State from, Word* to);
    bool narrate(Step& step, State from, Word* to);
    bool happen(Point point, const Footprint& footprint);
    bool fit_in(Point point, const Footprint& footprint);
    bool fit_clock(Point point, const Footprint& footprint, std::span<const Point> read_at);
    bool ends_in_time(Point point);
    Merit merit_in(State last);
    bool apply(const Operator& event, Word* to);
    bool charge(Step& step, const Operator& event);
    bool keeps_running(State now) const;
    std::uint32_t durative_of(const Step& step) const { return repertoire[step.decision.move].source; }
    void write_advice(Advice& advice, Terms& terms) const;

    const Analysis& analysis_;
    StateSpace& space_;
    const std::size_t width_;
    Timetable timetable_;
    Occasion occasion_;
    Point end_;

    std::vector<Step> steps_;  // the first stands for the initial state
    StateBuffer states_;       // one after each
    StateBuffer halfway_;
    Calendar::Progress progress_;
    Path offered_;
};

}  // namespace hence::guide::temporal
