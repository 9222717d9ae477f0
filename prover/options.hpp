// How to look for a plan, and what looking cost.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "logic/rational.hpp"
#include "logic/term.hpp"

namespace hence {

enum class Search : std::uint8_t { automatic, deduction, bfs, dfs, astar, greedy };

// What `astar` and `greedy` steer by. `blind`, `max` and `lmcut` never overestimate.
enum class Heuristic : std::uint8_t { automatic, blind, goal_count, max, add, ff, lmcut };

// A state of the search, as far as it bears on the goal. Fluents that never change are in the theory, not here.
struct StateView {
    std::vector<std::pair<Term, Term>> facts;  // a fluent and its value, which is null for one that is simply true
    std::vector<std::pair<Term, Rational>> quantities;
};

struct Options {
    Search search = Search::automatic;
    bool optimal = false;
    Heuristic heuristic = Heuristic::automatic;
    // If set, it takes the place of `heuristic`: the cost still to pay from a state, or infinity for a dead end.
    std::function<double(const StateView&)> estimate = {};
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
    // If set, it is told each move of the search, in words.
    std::function<void(std::string_view)> trace;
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
