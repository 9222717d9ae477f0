// Finds a short relaxed plan from a state, as FF does. Its length is a good guess at the distance to the goal, and its
// first steps are good ones to try.
#pragma once

#include <optional>

#include "prover/guide/search/relaxation.hpp"

namespace hence::guide {

class RelaxedPlanner {
public:
    using Proposition = Relaxation::Proposition;
    using Move = Relaxation::Move;

    explicit RelaxedPlanner(const Relaxation& relaxation);

    // The number of operators in the plan. Null if there is none, and so no real plan either.
    std::optional<std::uint32_t> plan(State state, std::span<const Proposition> goal);

    // With another number than 0, ties are broken in another way.
    std::uint32_t variant = 0;

    // The rest is about the latest plan.
    bool reached(Proposition proposition) const { return labels_[proposition].cost != unreached; }
    // What it makes true, each after all that its supporter needs.
    std::span<const Proposition> subgoals() const { return subgoals_; }
    Move supporter(Proposition subgoal) const { return labels_[subgoal].supporter; }
    std::span<const OperatorId> operators() const { return operators_; }

private:
    static constexpr std::uint32_t unreached = UINT32_MAX;
    static constexpr std::uint32_t max_cost = 1U << 20;
    struct Label {
        std::uint32_t cost;
        Move supporter;
    };
    // A move with one need, which takes no counting.
    struct Edge {
        Proposition given;
        Move move;
    };
    struct Tally {
        std::uint32_t missing;
        std::uint32_t cost;
    };

    bool explore(State state, std::span<const Proposition> goal);
    void extract();

    const Relaxation& relaxation_;
    Lists<Edge> edges_;
    Lists<std::uint32_t> waiting_;  // places in `tallies_`
    std::vector<Move> tallied_;
    std::vector<Tally> fresh_tallies_, tallies_;
    std::vector<Label> labels_;
    std::vector<Proposition> queue_;
    std::size_t settled_ = 0;  // how much of the queue
    std::vector<std::uint8_t> wanted_, closed_, counted_;
    std::vector<Proposition> subgoals_;
    std::vector<OperatorId> operators_;
};

}  // namespace hence::guide
