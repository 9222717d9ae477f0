// What every search of a timed task wants to know about it, worked out once.
#pragma once

#include "prover/guide/temporal/calendar.hpp"

namespace hence::guide::temporal {

// Of a durative action. Both read what must hold throughout, and the start reads what bounds the duration.
struct Halves {
    Footprint start, finish;
    // If the duration is free and has consequences, the comparisons that it could be chosen to meet.
    std::vector<Comparison> targets;
    bool is_flexible = false;

    bool uses_duration() const { return start.uses_duration || finish.uses_duration; }
};

class Analysis {
public:
    Analysis(const ClockedTask& analysed, Budget& allowed);

    const ClockedTask& task;
    Budget& budget;
    const Footprints footprints;
    const Calendar calendar;

    std::vector<Footprint> plain;  // by operator
    std::vector<Halves> halves;    // by durative
    Footprint goal;                // reads the metric too

    Rational release;                  // no plan ends before it
    std::optional<Rational> deadline;  // no plan ends after it
    bool has_drift = false;            // some event minds the clock
    bool uses_duration = false;
    // Whether a sequence of events that works at any times also works, and is over soonest, at the earliest ones.
    bool earliest_is_best = true;
    // Whether nothing is gained by sitting through more than a full cycle of narrated events.
    bool cycles_are_alike = true;
    // Whether the cost of a plan never falls as it goes on, and how fast it rises with the clock.
    bool cost_only_rises = true;
    Rational cost_of_time;
    // The longest that it can make sense to wait for one step, and the last time that a condition names.
    Rational patience, last_named;

    // Whether a sequence of events can fail merely for being too slow.
    bool has_time_limits() const { return has_drift || !task.events.empty(); }

private:
    template <class Visit>
    void for_each_event(const Visit& visit);
    void add_footprints();
    void note_goal_time(const Comparison& comparison, const Rational& weight, const Rational& named);
    void add_targets();
    void judge_drift(const Operator& event, const Footprint& footprint);
    void judge_costs();
    void judge_waiting();
};

}  // namespace hence::guide::temporal
