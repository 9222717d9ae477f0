// Means-ends analysis in the real state: takes the goals one by one, and for each does what its cheapest way needs, as
// often as that takes. What gets used up is fetched again, which a relaxed plan never foresees. It does not backtrack.
#pragma once

#include "prover/guide/numeric/estimate.hpp"

namespace hence::guide::numeric {

class Pursuit {
public:
    Pursuit(const Subgoals& subgoals, StateSpace& space);

    // A stretch of steps, and the state after it.
    struct Leg {
        Path steps;
        StateBuffer end;
    };
    // Goes on until the goal holds or it is stuck. A leg ends where more of the goal holds than before, and at the end.
    // Each `attempt` breaks ties in another way.
    std::vector<Leg> run(State start, std::uint64_t attempt);

private:
    // A need that is being met by taking a way. The first frame stands for the goal.
    struct Frame {
        Need need;
        Way way;
        double wanted;        // the margin to build up while it is easy, for the sake of the frames below
        std::uint32_t tries;  // how many more of the way's needs may be taken up without progress
    };

    std::span<const Need> needs_of(const Frame& frame) const;
    void push(const Frame& frame);
    void pop();
    bool advance();
    Need most_pressing(const Frame& frame);
    bool take_up(Need need);
    std::uint32_t tries_for(Way way) const;
    Way ready_way(Need need);
    double times_for(Need need, Way way, double wanted) const;
    double harm_of(OperatorId id, Need need) const;
    double demand_for(Need need) const;
    bool apply(Frame& frame);
    bool rethink();
    std::uint64_t shuffled(std::size_t id) const;

    const Subgoals& subgoals_;
    StateSpace& space_;
    View view_;
    Estimate estimate_;
    StateBuffer state_;
    std::vector<Frame> frames_;
    std::vector<std::uint32_t> wanted_by_;  // for each need, how many frames' ways have it
    std::vector<std::uint8_t> pursued_;
    std::size_t acted_on_ = 0;  // the frames that were there at the last step
    bool labels_fresh_ = false;
    std::uint64_t attempt_ = 0;
    std::size_t fewest_unmet_ = 0;
    std::int64_t patience_ = 0, full_patience_ = 0;
    Map<std::size_t, std::uint32_t> visited_;
    Path steps_;
    std::vector<Leg> legs_;
};

}  // namespace hence::guide::numeric
