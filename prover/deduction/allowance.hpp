// A share of a query's budget. Running out of it ends one attempt, where running out of the budget ends the query.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "logic/budget.hpp"

namespace hence::deduction {

class Allowance {
public:
    Allowance(Budget& budget, std::uint64_t work)
        : budget_(budget), end_(budget.spent() + std::min(work, unlimited - budget.spent())) {}

    static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

    // Says whether any is left afterwards.
    bool spend(std::uint64_t units = 1) const {
        budget_.spend(units);
        return !exhausted();
    }
    bool exhausted() const { return budget_.spent() >= end_; }
    std::uint64_t left() const { return exhausted() ? 0 : end_ - budget_.spent(); }

    // At most `work` of what is left.
    Allowance part(std::uint64_t work) const { return {budget_, std::min(work, left())}; }

private:
    Budget& budget_;
    std::uint64_t end_;
};

// Memory that one attempt holds, and gives back to the budget when it ends.
class HeldMemory {
public:
    explicit HeldMemory(Budget& budget) : budget_(budget) {}
    ~HeldMemory() { budget_.allocate(-bytes_); }
    HeldMemory(const HeldMemory&) = delete;
    HeldMemory& operator=(const HeldMemory&) = delete;

    void grow(std::size_t bytes) {
        bytes_ += static_cast<std::ptrdiff_t>(bytes);
        budget_.allocate(static_cast<std::ptrdiff_t>(bytes));
    }

private:
    Budget& budget_;
    std::ptrdiff_t bytes_ = 0;
};

}  // namespace hence::deduction
