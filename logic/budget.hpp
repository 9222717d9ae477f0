// How long a query may run. Every loop whose length the input controls calls `spend`, which is the one place where
// a query is stopped, paused or asked about its progress.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <stdexcept>

namespace hence {

// A stated limit was reached. The message names it.
class LimitReached : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Budget {
public:
    using Clock = std::chrono::steady_clock;

    // Units between two looks at the clock. A unit is some tens of nanoseconds of work: a term built, a fact visited.
    static constexpr std::uint64_t poll_interval = 512;

    Clock::time_point deadline = Clock::time_point::max();
    std::size_t memory_limit = std::numeric_limits<std::size_t>::max();

    // Called once in each poll interval. It may throw LimitReached to cancel the query, or suspend it (see Fiber).
    std::function<void()> on_poll;

    void spend(std::uint64_t units = 1) {
        spent_ += units;
        if (spent_ >= next_poll_) poll();
    }

    // Accounts for memory that grows with the search. Negative amounts give it back.
    void allocate(std::ptrdiff_t bytes);

    // The same on every run, so it is what strategies are interleaved and cut off by.
    std::uint64_t spent() const { return spent_; }

private:
    void poll();

    std::uint64_t spent_ = 0;
    std::uint64_t next_poll_ = poll_interval;
    std::size_t allocated_ = 0;
};

}  // namespace hence
