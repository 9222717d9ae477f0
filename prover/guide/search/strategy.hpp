// One way to search, which advances in small steps so that several can take turns on one thread.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "prover/guide/search/relaxed_plan.hpp"
#include "prover/guide/search/search_tree.hpp"
#include "prover/options.hpp"

namespace hence::guide {

// What is asked, and the tables that all strategies share.
struct Problem {
    StateSpace& space;
    const Relaxation& relaxation;
    RelaxedPlanner& planner;
    Statistics& statistics;
    StateBuffer start;
    Condition goal;
    std::vector<Relaxation::Proposition> goals;  // the same in the relaxation
};

// The shared tables of a task, for any goal that the relaxation covers.
struct Heuristics {
    Heuristics(StateSpace& states, const Condition& goal)
        : space(states), relaxation(states, goal), planner(relaxation) {}

    Problem pose(std::span<const Fact> start, const Condition& goal, Statistics& statistics) {
        return {space, relaxation, planner, statistics, space.pack(start), goal, relaxation.propositions(goal)};
    }

    StateSpace& space;
    Relaxation relaxation;
    RelaxedPlanner planner;
};

void trace_expansion(const Problem& problem, const Path& path);

inline void note_expansion(const Problem& problem, const SearchTree& tree, Node node) {
    ++problem.statistics.expanded;
    if (problem.statistics.trace) trace_expansion(problem, tree.path_to(node));
}

class Strategy {
public:
    enum class Status : std::uint8_t {
        searching,
        found,
        exhausted,  // there is no plan, or none within the bound that it was given
        failed,     // it has stopped, but it may have missed a plan
    };

    virtual ~Strategy() = default;
    virtual Status step() = 0;

    Path plan;                           // once found
    std::uint32_t nearest = UINT32_MAX;  // the shortest relaxed plan that it has seen, if it makes any
};

struct Entrant {
    std::string_view name;
    // Called at its first turn, so that one that is never needed costs nothing.
    std::function<std::unique_ptr<Strategy>()> make;
    std::uint64_t delay = 0;  // the work that the others do first
    std::uint64_t share = 1;
};

struct RaceResult {
    Strategy::Status status;  // `searching` if the work ran out
    Path plan = {};
    std::string_view winner = {};
    std::uint64_t work = 0;  // the winner's own
};

// Gives the entrants turns, in proportion to their shares of the work. The one that has come nearest to the goal
// gets more.
class Race {
public:
    Race(Problem& problem, std::vector<Entrant> entrants);

    // Until one has an answer. Run again, it goes on with the others.
    RaceResult run(std::uint64_t work_limit);
    void keep_only(std::string_view name);

private:
    struct Runner {
        Entrant entrant;
        std::uint64_t clock;
        std::unique_ptr<Strategy> strategy;
        std::uint64_t work = 0;
    };

    Problem& problem_;
    std::vector<Runner> runners_;
};

}  // namespace hence::guide
