// Gives clock times to a sequence of events: each is as early as it can be while every pair that conflicts stays in
// the order of the sequence. So the sequence and the timetable have the same outcome.
#pragma once

#include <span>

#include "prover/guide/temporal/footprint.hpp"
#include "prover/guide/temporal/network.hpp"

namespace hence::guide::temporal {

// The order in which events that share a clock time happen.
enum class Turn : std::uint8_t { narrated, finish, start, goal };

class Timetable {
public:
    struct Mark {
        Network::Mark network;
        std::size_t placed;
    };

    // Unless `may_round`, the times of finishes are exact, as they must be if anything reads the clock.
    Timetable(const Task& task, std::size_t variables, bool may_round, Budget& budget);

    // Every call that can fail may leave the timetable fit only for `undo`.
    Point add(Turn turn);
    // The finish of what starts at `start`. Without `longest`, it may come any time later.
    Point add_finish(Point start, const Rational& shortest, const std::optional<Rational>& longest);

    // Puts the event after all those placed so far that it conflicts with.
    bool place(Point point, std::span<const Access> accesses);
    // As for two events that conflict.
    bool order(Point first, Point second);
    bool keep_before_narrated(Point point, const Rational& clock);
    // These take no notice of separation.
    bool require(Point from, Point to, const Rational& gap) { return network_.require(from, to, gap * scale_); }
    bool require_from(Point point, const Rational& clock) { return require(Point::origin, point, clock - now_); }
    bool require_by(Point point, const Rational& clock) { return require(point, Point::origin, now_ - clock); }

    Turn turn(Point point) const { return kinds_[index(point)].turn; }
    Rational clock(Point point) const { return now_ + network_.time(point) / scale_; }
    // In units of the timetable's own. The origin is at 0.
    const Rational& ticks(Point point) const { return network_.time(point); }
    const Rational& ticks_per_unit() const { return scale_; }
    // The least time by which one event is kept after another, where they may not coincide.
    const Rational& instant() const { return instant_; }

    // The latest event, among those placed, that the access must follow; the origin if there is none.
    Point latest(Access access) const;

    // Whether two steps were ever held an instant apart only because advice cannot say which of them comes first.
    bool has_nudged() const { return has_nudged_; }

    Mark mark() const { return {network_.mark(), placed_.size()}; }
    void undo(const Mark& mark);

private:
    struct Kind {
        Turn turn;
        bool rounded;  // it is really up to a tick earlier than the network has it
    };
    struct Entry {
        Point point;
        Access::Mode mode;
        std::uint32_t run;  // where the entries that commute with it begin
    };

    std::span<const Entry> conflicting(Access access) const;

    Network network_;
    const Rational now_;
    const bool separated_;
    const Rational instant_;
    // With a separation it is the tick, which keeps most times whole and their arithmetic quick.
    const Rational scale_;
    const Rational gap_;  // an instant, in ticks
    const bool rounds_;
    bool has_nudged_ = false;

    std::vector<Kind> kinds_;                  // by point
    std::vector<std::vector<Entry>> history_;  // by variable
    std::vector<Variable> placed_;
};

}  // namespace hence::guide::temporal
