// Carries out a relaxed plan for as far as it will really go, mending it on the way. In an easy task one call covers
// thousands of steps for the price of one relaxed plan. The idea is from Vidal's YAHSP.
#pragma once

#include "prover/guide/search/sketch.hpp"

namespace hence::guide {

class Lookahead {
public:
    explicit Lookahead(Problem& problem);

    // Follows the planner's latest plan, which must be from `state`. Moves the state on, and returns the steps taken.
    const Path& follow(StateBuffer& state);

private:
    using Proposition = Relaxation::Proposition;
    using Move = Relaxation::Move;

    struct Candidate {
        enum class Kind : std::uint8_t {
            planned,     // the subgoal's supporter
            substitute,  // another way to the subgoal
            mend,        // restores the one thing that the supporter lacks
        };
        Kind kind;
        OperatorId id;
        Proposition subgoal;
    };
    // What a step would undo.
    struct Damage {
        bool anything = false;
        bool in_use = false;  // something that another candidate needs and would leave true
        bool kept = false;    // the same for a pending subgoal
        bool goal = false;
        bool work = false;  // a subgoal that has yet to be used
    };

    Damage damage(State state, OperatorId id) const;
    bool spares(OperatorId id, Proposition subgoal) const;
    bool leads_on(OperatorId id) const;
    bool uses_latest(OperatorId id) const;
    bool take(StateBuffer& state, const Candidate& candidate);
    void take_obvious(StateBuffer& state);
    void list_candidates(State state);
    std::optional<std::uint32_t> rank(State state, const Candidate& candidate) const;
    bool take_best(StateBuffer& state);

    Problem& problem_;
    const Relaxation& relaxation_;
    Sketch sketch_;
    std::vector<std::uint32_t> in_use_;  // by proposition, the last round in which it was
    std::uint32_t round_ = 0;
    std::uint32_t mends_ = 0;  // since the last subgoal was reached. They are limited, so the whole ends.
    std::vector<Candidate> candidates_;
    Path applicable_, taken_;
};

}  // namespace hence::guide
