// What the runtime's benchmarks share. Each prints its figures, and exits with 1 if one misses its target.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <vector>

namespace hence::bench {

inline double seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline double quantile(std::vector<double> samples, double share) {
    std::ranges::sort(samples);
    return samples.at(static_cast<std::size_t>(share * static_cast<double>(samples.size() - 1)));
}

// Microseconds for one call: the median of many short batches, so that another process's turn does not count.
template <class Call>
double microseconds(const Call& call) {
    constexpr double batch_seconds = 2e-4, total_seconds = 0.3;
    std::vector<double> batches;
    int calls = 1;
    for (const double end = seconds() + total_seconds; seconds() < end || batches.size() < 5;) {
        const double began = seconds();
        for (int i = 0; i < calls; ++i) call();
        const double took = seconds() - began;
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

template <class Run>
int run_benchmark(const Run& run) noexcept {
    try {
        Targets targets;
        run(targets);
        return targets.exit_code;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}

}  // namespace hence::bench
