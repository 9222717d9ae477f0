// The choices of a backward proof: the ways to meet a need, and to protect an assumption of persistence.
#pragma once

#include <functional>

#include "prover/deduction/abduction/conditions.hpp"

namespace hence::deduction {

// An effect that would change a link's fluent if its step came in between.
struct Threat {
    std::size_t link;
    Node step;
    const Law* law = nullptr;  // null if it is sure to fire
    const Effect* effect = nullptr;
};

class Repairs {
public:
    // Takes up a repaired plan, and says whether the search is over.
    using Then = std::function<bool(PartialPlan&)>;

    Repairs(Query& query, Conditions& conditions, Then then);

    // How many charged steps a plan may have, and whether a step is free when nothing else could meet its need.
    std::size_t bound = 0;
    bool forced_steps_are_free = false;
    bool bound_reached = false;

    // The need that can be met in the fewest ways, and of those the latest. Null if all have to wait.
    struct Pick {
        const Need* need = nullptr;
        bool hopeless = false;
    };
    Pick pick(const PartialPlan& plan);
    std::optional<Threat> find_threat(const PartialPlan& plan);

    // Each tries its ways in turn, until `then` says that the search is over.
    bool meet(const PartialPlan& plan, const Need& need);
    bool avert(const PartialPlan& plan, const Threat& threat);

    template <class Edit>
    bool attempt(const PartialPlan& plan, const Edit& edit) {
        query_.budget.spend(8 + plan.needs.size() + plan.links.size());
        const Unifier::Mark mark = unifier_.mark();
        PartialPlan repaired = plan;
        const bool over = edit(repaired) && then_(repaired);
        unifier_.undo(mark);
        return over;
    }

private:
    // A law's variables as unknowns of one step.
    struct Instance {
        Bindings renaming;
        TermList locals;
    };
    // A value that may be the one needed. One that is assumed is that at t-now of any fluent of which nothing is said.
    struct Source {
        Term fluent, value;
        bool assumed = false;
    };
    // About how many there are to meet a need, and never too few.
    struct Ways {
        std::size_t count = SIZE_MAX;  // as it stands if the need has to wait
        std::uint64_t schemas = 0;     // if all take a new step, a bit for each action that it could be
    };

    Ways ways(const PartialPlan& plan, const Need& need);
    bool is_derived(const Need& need) const;
    bool serves(const Effect& effect, const Need& need) const;
    Source given_by(const Effect& effect) const;
    bool tells_planner(const Effect& effect) const;
    bool accepts(const Need& need, Term value) const;
    std::size_t ways_at_hand(const PartialPlan& plan, const Need& need) const;
    SmallVector<Source> initial_sources(const Need& need) const;
    bool may_add_step(const PartialPlan& plan, bool free);

    bool meet_from_theory(const PartialPlan& plan, const Need& need);
    bool meet_initially(const PartialPlan& plan, const Need& need);
    bool meet_by_rule(const PartialPlan& plan, const Need& need);
    bool use_rule(PartialPlan& plan, const HornRule& rule, Term goal, const Need& context);
    bool meet_by_definition(const PartialPlan& plan, const Need& need, const Need& context);
    bool meet_by_effect(const PartialPlan& plan, const Need& need);
    bool meet_by_applied_law(const PartialPlan& plan, const Need& need);
    template <class Place>
    bool meet_by_law_of(const Action& schema, const PartialPlan& plan, const Need& need, const Place& place);
    bool use(PartialPlan& plan, Node step, const Effect& effect, const Need& need);
    bool use_knowledge(PartialPlan& plan, Node from, Term known, const Need& need);

    bool add_step(PartialPlan& plan, const Action& schema, const Law& law, bool own);
    bool is_open(const PartialPlan& plan, Node step, const Law& law) const;
    Instance instantiate(const Law& law, Node step);
    bool apply(PartialPlan& plan, const Step& step, const Law& law);
    bool keep(PartialPlan& plan, const Step& step, const AppliedLaw& applied, const Constraint& constraint);
    std::optional<Threat> sure_threat(const PartialPlan& plan, std::size_t link, Term fluent);
    std::optional<Threat> possible_threat(const PartialPlan& plan, std::size_t link, Term fluent, const Step& step);
    bool threatens(const Step& step, const Law& law, Term written, Term fluent);

    Query& query_;
    Terms& terms_;
    const Domain& domain_;
    Conditions& conditions_;
    Unifier& unifier_;
    Then then_;
    Map<Term, std::vector<const InitialValue*>> stated_;  // by the fluent's name
    Term committed_;                                      // null unless other agents can be counted on
};

}  // namespace hence::deduction
