// The runtime's benchmarks, and what they share.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <stdexcept>
#include <vector>

namespace hence::bench {

inline double seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// The time that this thread has run, which leaves out other processes' turns.
inline double cpu_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

inline double quantile(std::vector<double> samples, double share) {
    std::ranges::sort(samples);
    return samples.at(static_cast<std::size_t>(share * static_cast<double>(samples.size() - 1)));
}

// Microseconds for one call: the median of many short batches.
template <class Call>
double microseconds(const Call& call, double (*clock)() = cpu_seconds) {
    constexpr double batch_seconds = 2e-4, total_seconds = 0.3;
    std::vector<double> batches;
    int calls = 1;
    for (const double end = clock() + total_seconds; clock() < end || batches.size() < 5;) {
        const double began = clock();
        for (int i = 0; i < calls; ++i) call();
        const double took = clock() - began;
        batches.push_back(took / calls * 1e6);
        if (took < batch_seconds) calls *= 2;
    }
    return quantile(batches, 0.5);
}

// A benchmark whose work went wrong has measured nothing.
inline void ensure(bool condition, const char* fault) {
    if (!condition) throw std::logic_error(fault);
}

class Targets {
public:
    void check(bool is_met, std::string_view target) {
        fmt::print("{}: {}\n", is_met ? "met" : "MISSED", target);
        exit_code = is_met ? exit_code : 1;
    }

    int exit_code = 0;
};

// main.cpp says what each does.
void compare_plans(Targets& targets, std::string_view only);
void time_frames(Targets& targets, std::size_t npcs);
void weigh_replans(Targets& targets, std::size_t replans);
void play_on_two_threads(std::size_t npcs);
void time_interfaces();

}  // namespace hence::bench
