// A relaxed plan that is being carried out: which of its subgoals are still pending, and what each of them lacks. A
// step costs time in proportion to what it touches, not to the length of the plan.
#pragma once

#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

class Sketch {
public:
    using Proposition = Relaxation::Proposition;
    using Move = Relaxation::Move;
    static constexpr std::uint32_t nothing = UINT32_MAX;

    // What the plan has to do with one proposition.
    struct Role {
        std::uint32_t order = nothing;  // its place among the subgoals, while it is pending
        std::uint32_t missing = 0;      // how many of its supporter's needs are false
        std::uint32_t consumers = 0;    // the pending subgoals that need it
        std::uint32_t keepers = 0;      // those of them that leave it true
        std::uint32_t first_watch = nothing;
        bool involved = false, holds = false, goal = false;
        bool earned = false;  // made true as a subgoal

        bool pending() const { return order != nothing; }
    };

    explicit Sketch(Problem& problem) : problem_(problem), relaxation_(problem.relaxation), planner_(problem.planner) {}

    // Takes up the planner's latest plan, which must be from this state.
    void begin(State state);
    // Moves the state on, if the operator applies.
    bool take(StateBuffer& state, OperatorId id);
    // Ends a subgoal, and with it those that served only this one.
    void retire(Proposition subgoal);

    const Role& operator[](Proposition proposition) const { return roles_[proposition]; }
    // In order.
    std::span<const Proposition> pending();
    // The first pending subgoal that lacks nothing else.
    std::optional<Proposition> waiting_for(Proposition lacked) const;
    bool deletes(OperatorId id, Proposition proposition) const;

    // Subgoals that have lately become ready, or all that another one lacks. The latest is last.
    std::vector<Proposition> stirred;

private:
    struct Watch {
        Proposition subgoal;
        std::uint32_t next;
    };

    void involve(State state, Proposition proposition);
    void refresh(State state, Proposition proposition);
    bool keeps(Move move, Proposition needed) const;

    Problem& problem_;
    const Relaxation& relaxation_;
    const RelaxedPlanner& planner_;
    std::vector<Role> roles_;
    std::vector<Watch> watches_;
    std::vector<Proposition> pending_, retiring_, touched_;
    std::vector<Proposition> indirect_;  // those that can change without being in an operator's lists
};

}  // namespace hence::guide
