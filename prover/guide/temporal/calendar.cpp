#include "prover/guide/temporal/calendar.hpp"

#include <algorithm>

namespace hence::guide::temporal {
namespace {

void keep_earlier(std::optional<Calendar::Date>& first, std::optional<Calendar::Date> date) {
    if (date && (!first || *date < *first)) first = std::move(date);
}

}  // namespace

Calendar::Calendar(const ClockedTask& task, const Footprints& footprints, Budget& budget)
    : last_single(task.now), task_(task), budget_(budget), thread_of_(task.events.size(), SIZE_MAX) {
    for (std::uint32_t i = 0; i < task.events.size(); ++i) {
        const TimedEvent& event = task.events[i];
        for (const Access access : footprints_.emplace_back(footprints.of({.conditional = event.changes})).accesses) {
            users_[access.variable].emplace_back(i, access.mode);
        }
        last_single = std::max(last_single, event.time);
        if (event.period > 0) cycle = cycle == 0 ? event.period : cycle * (cycle / event.period).denominator();
    }
    Set<Variable> followed;
    for (std::uint32_t first = 0; first < task.events.size(); ++first) {
        if (thread_of_[first] != SIZE_MAX) continue;
        thread_of_[first] = threads_.size();
        std::vector<std::uint32_t>& thread = threads_.emplace_back(1, first);
        for (std::size_t i = 0; i < thread.size(); ++i) {
            budget.spend();
            for (const Access access : footprints_[thread[i]].accesses) {
                if (!followed.insert(access.variable).second) continue;
                for (const auto& [other, mode] : users_[access.variable]) {
                    if (thread_of_[other] == SIZE_MAX) thread.push_back(other);
                    thread_of_[other] = thread_of_[first];
                }
            }
        }
    }
}

bool Calendar::touches(const Footprint& footprint) const {
    return std::ranges::any_of(footprint.accesses, [&](Access access) { return users_.contains(access.variable); });
}

std::optional<Calendar::Date> Calendar::next(std::uint32_t event, const Progress& progress) const {
    budget_.spend();
    const Rational& period = task_.events[event].period;
    const std::optional<Date>& last = progress[thread_of_[event]];
    Date date{task_.events[event].time, event};
    if (!last || date > *last) return date;
    if (period == 0) return std::nullopt;
    date.time += ((last->time - date.time) / period).floor() * period;
    if (date <= *last) date.time += period;
    return date;
}

std::optional<Calendar::Date> Calendar::next_in_thread(std::size_t thread, const Progress& progress) const {
    std::optional<Date> first;
    for (const std::uint32_t event : threads_[thread]) keep_earlier(first, next(event, progress));
    return first;
}

std::optional<Calendar::Date> Calendar::next_of_all(const Progress& progress) const {
    std::optional<Date> first;
    for (std::size_t thread = 0; thread < threads_.size(); ++thread)
        keep_earlier(first, next_in_thread(thread, progress));
    return first;
}

std::optional<Calendar::Date> Calendar::next_conflict(Access access, const Progress& progress) const {
    std::optional<Date> first;
    const auto users = users_.find(access.variable);
    if (users == users_.end()) return first;
    for (const auto& [event, mode] : users->second) {
        if (!commute(mode, access.mode)) keep_earlier(first, next(event, progress));
    }
    return first;
}

}  // namespace hence::guide::temporal
