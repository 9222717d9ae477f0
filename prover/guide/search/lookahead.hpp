// Carries out a relaxed plan for as far as it will really go, mending it on the way. In an easy task one call covers
// hundreds of steps for the price of one relaxed plan. The idea is from Vidal's YAHSP.
#pragma once

#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

class Lookahead {
public:
    explicit Lookahead(Problem& problem);

    // Follows the planner's latest plan, which must be from `state`. Moves the state on, and returns the steps taken.
    const Path& follow(StateBuffer& state);

private:
    using Proposition = Relaxation::Proposition;
    using Move = Relaxation::Move;
    static constexpr std::uint32_t nothing = UINT32_MAX;

    // What the relaxed plan has to do with one proposition.
    struct Role {
        std::uint32_t order = nothing;  // its place among the subgoals, while it has still to be made true
        std::uint32_t consumers = 0;    // the pending subgoals that need it
        bool goal = false;
        bool earned = false;  // made true as a subgoal
        bool mended = false;  // a step has been added for its sake already
        // The rest holds for one round.
        std::uint32_t round = 0;
        std::uint32_t enables = nothing;  // the first pending subgoal that waits for this alone
        bool kept = false;                // a pending subgoal needs it and leaves it true
        bool in_use = false;              // a candidate needs it and leaves it true
    };
    struct Candidate {
        OperatorId id;
        std::uint32_t order;
        bool planned, mends;
    };

    Role& current(Proposition proposition);
    bool deletes(OperatorId id, Proposition proposition) const;
    void retire(Proposition subgoal);
    void survey(State state);
    void add_substitutes(State state);
    bool enables(OperatorId id, std::uint32_t order) const;
    std::optional<std::uint32_t> rank(State state, const Candidate& candidate);
    bool take(StateBuffer& state, const Candidate& candidate);
    bool take_inert(StateBuffer& state);
    bool take_best(StateBuffer& state);

    Problem& problem_;
    const Relaxation& relaxation_;
    const RelaxedPlanner& planner_;
    std::vector<Role> roles_;
    std::uint32_t round_ = 0;
    std::vector<Proposition> pending_, retiring_;
    std::vector<Candidate> candidates_;
    Path applicable_, taken_;
};

}  // namespace hence::guide
