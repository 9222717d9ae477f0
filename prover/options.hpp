// How to look for a plan, and what looking cost.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hence {

enum class Search : std::uint8_t { automatic, deduction, bfs, dfs, astar, greedy };

struct Options {
    Search search = Search::automatic;
    bool optimal = false;
};

// Kept up to date while a query runs, so that `Budget::on_poll` can show progress.
struct Statistics {
    std::string_view phase;
    std::vector<std::pair<std::string_view, double>> seconds;  // for each phase that has ended
    std::uint64_t facts = 0;
    std::uint64_t operators = 0;
    std::uint64_t expanded = 0;
    std::uint64_t generated = 0;
    std::string strategy;  // the one that gave the answer
};

// Names the phase under way, and records its time when it ends.
class PhaseTimer {
public:
    PhaseTimer(Statistics& statistics, std::string_view phase);
    ~PhaseTimer();
    PhaseTimer(const PhaseTimer&) = delete;
    PhaseTimer& operator=(const PhaseTimer&) = delete;

private:
    Statistics& statistics_;
    std::string_view phase_;
    double began_;
};

}  // namespace hence
