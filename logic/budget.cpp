#include "logic/budget.hpp"

#include <fmt/core.h>

namespace hence {

void Budget::allocate(std::ptrdiff_t bytes) {
    allocated_ += bytes;
    if (bytes > 0 && allocated_ > memory_limit) {
        throw LimitReached(fmt::format("the memory limit of {} MB was reached", memory_limit >> 20));
    }
}

void Budget::poll() {
    next_poll_ = spent_ + poll_interval;
    if (deadline != Clock::time_point::max() && Clock::now() >= deadline) {
        throw LimitReached("the time limit was reached");
    }
    if (on_poll) on_poll();
}

}  // namespace hence
