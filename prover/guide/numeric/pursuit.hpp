// Means-ends analysis in the real state: takes the goals one by one, and for each does what its cheapest way needs, as
// often as that takes. What gets used up is fetched again, which a relaxed plan never foresees.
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
    // Each call breaks ties in another way.
    std::vector<Leg> run(State start);

private:
    // A need that is being met by taking a way. The first frame stands for the goal.
    struct Frame {
        Need need;
        Way way;
        double wanted = 0;        // the margin to build up while that is easy, for the sake of the frames below
        bool precaution = false;  // the way is to be taken although the need is met
        std::size_t tries = 0;    // how many more of the way's needs may be taken up before the next step
    };

    bool pursue(State start, Need precaution);
    std::span<const Need> needs_of(const Frame& frame) const;
    void push(Frame frame);
    void pop();
    void renew_tries(Frame& frame) const;
    bool advance();
    bool take_up_goal();
    bool take_up(Need need);
    bool take_precaution(Need need);
    bool apply(Frame& frame);
    bool rethink();
    bool do_without(Way way);

    Need most_pressing(const Frame& frame) const;
    Way ready_way(Need need) const;
    double times_for(Need need, Way way, double wanted = 0) const;
    double harm_of(OperatorId id, Need need) const;
    double use_of(Need need) const;
    std::size_t shuffled(std::size_t id) const;

    const Subgoals& subgoals_;
    StateSpace& space_;
    View view_;
    Estimate estimate_;
    bool labels_fresh_ = false;
    std::size_t attempt_ = 0;

    StateBuffer state_;
    std::vector<Frame> frames_;
    std::vector<std::uint32_t> wanted_by_;  // for each need, how many frames' ways have it
    std::vector<std::uint8_t> pursued_;
    std::vector<std::uint32_t> relapses_;  // how often each goal has been taken up; such a one is guarded the more
    Need lacking_ = Need::none;            // the amount that last ran out

    std::size_t fewest_unmet_ = 0;
    bool new_goal_ = false;  // whether the latest goal was taken up for the first time
    std::int64_t patience_ = 0, full_patience_ = 0;
    Map<std::size_t, std::uint32_t> visits_;  // by hash of the state
    Path steps_;
    std::vector<Leg> legs_;
};

}  // namespace hence::guide::numeric
