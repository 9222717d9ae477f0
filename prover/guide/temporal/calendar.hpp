// The narrated events, sorted into threads that have nothing to do with each other. A search moves each thread on by
// itself, so to plan for one window it need not pass through the opening and closing of all the others.
#pragma once

#include "prover/guide/temporal/footprint.hpp"

namespace hence::guide::temporal {

class Calendar {
public:
    // One happening of one of the task's events. They happen in this order.
    struct Date {
        Rational time;
        std::uint32_t event;
        friend auto operator<=>(const Date&, const Date&) = default;
    };
    // For each thread, the last to have happened.
    using Progress = std::vector<std::optional<Date>>;

    Calendar(const ClockedTask& task, const Footprints& footprints, Budget& budget);

    std::size_t thread_count() const { return threads_.size(); }
    std::size_t thread_of(std::uint32_t event) const { return thread_of_[event]; }
    const Footprint& footprint(std::uint32_t event) const { return footprints_[event]; }
    bool touches(const Footprint& footprint) const;

    // When the event next happens, if it ever does.
    std::optional<Date> next(std::uint32_t event, const Progress& progress) const;
    std::optional<Date> next_in_thread(std::size_t thread, const Progress& progress) const;
    std::optional<Date> next_of_all(const Progress& progress) const;
    // The first that conflicts with the access.
    std::optional<Date> next_conflict(Access access, const Progress& progress) const;

    // From `last_single` on, the events repeat after each `cycle`, which is zero if none is periodic.
    Rational last_single, cycle;

private:
    const ClockedTask& task_;
    Budget& budget_;
    std::vector<Footprint> footprints_;
    Map<Variable, std::vector<std::pair<std::uint32_t, Access::Mode>>> users_;
    std::vector<std::size_t> thread_of_;
    std::vector<std::vector<std::uint32_t>> threads_;
};

}  // namespace hence::guide::temporal
