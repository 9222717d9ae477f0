// Makes the operators of an action's reachable instances, leaving out those that can never be taken.
#pragma once

#include "prover/guide/ground/instantiator.hpp"

namespace hence::guide {

class OperatorBuilder {
public:
    OperatorBuilder(Instantiator& instantiator, Task& task, const Rational& default_cost)
        : instantiator_(instantiator), task_(task), default_cost_(task.constant(default_cost)) {}

    // The arguments must be in the frame.
    void add(Schema& schema, Slice<Term> arguments);
    void add(LiftedNarration& narration);

private:
    struct Draft {
        Conjunction condition;
        Facts adds, deletes;
        SmallVector<Update, 2> updates;

        bool idle() const { return adds.empty() && deletes.empty() && updates.empty(); }
    };

    bool build(LiftedEvent& event, Operator& built);
    void add_effect(LiftedEffect& effect);
    void add_uncertain(const LiftedEffect& effect, const Conjunction& condition);
    bool add_change(const LiftedChange& change, Draft& draft);
    void rule_out(Conjunction condition);
    void rule_out_clashes();
    void drop_idle_conditions();
    void note_idle_reads(const LiftedEvent& event);
    void reconcile_updates();
    void reconcile(Update& a, Update& b, Conjunction both);
    void extract_duration(Durative& durative);
    std::optional<Expression> cost_of(const Schema& schema);
    Change keep(const Draft& draft);

    Instantiator& instantiator_;
    Task& task_;
    Expression default_cost_;

    // The event at hand.
    Draft plain_;  // its condition is the precondition
    std::vector<Draft> conditional_;
    std::vector<Conjunction> ruled_out_;  // where the event is inadmissible
    bool possible_ = true;
};

}  // namespace hence::guide
