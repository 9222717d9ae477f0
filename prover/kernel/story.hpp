// The admissibility check. A plan proof tells a story in order of time, and each assumption is checked against the
// story so far, so that justification runs forward. Every method throws Rejected.
#pragma once

#include "logic/agenda.hpp"
#include "prover/kernel/invariants.hpp"
#include "prover/kernel/timeline.hpp"

namespace hence {

// (finish $i-0): where a stage other than the first begins.
inline Term stage_origin(Terms& terms) { return terms.make(Op::finish, {terms.occurrence(0)}); }

class Story {
public:
    // A story that answers a question may begin before t-now, and has no steps.
    Story(Query& query, Evaluator& evaluator, Proof::Claim claim);

    // Begins a later stage of a plan: since t-now, anything that actions can do may have happened.
    void resume();
    // The point at which such a stage begins, or null in the first.
    Term origin() const { return origin_; }

    // Moves on to the next point: a step's (start $i) or (finishing $i), the point before the next narrated event,
    // t-end, or any identifier, as a moment at which nothing happens. A timed theory needs the clock.
    void arrive(Term point, const std::optional<Rational>& clock);
    void set_duration(Term interval, const Rational& duration);

    // Each makes the event at the point arrived at happen. `narrate` returns what the agenda says of it.
    void occur(Term occurs, Given& given, LineId line);
    void complete(Term interval, Given& given);
    Term narrate(Given& given);
    // The point to arrive at before `narrate`, or null if the next narrated event is a dated value, which needs none.
    Term narrated_point();

    void maintain(Term formula, Given& given);
    // Only a learned value may be assumed to differ, from what can be named and is not known to be the same.
    bool may_assume_distinct(Term fresh, Term other) const;
    void assume_persistence(Term fluent, Term from, Term to, Given& given);
    // What the fluent's value at `from` becomes by `to`, if nothing sets it between.
    Term carried(Term fluent, Term value, Term from, Term to) const;

    // (or UNCHANGED CAUSE...), for the step that finishes at `after`: the fluent keeps its value unless an effect sets
    // it.
    Term frame(Term fluent, Term after) const;

    // Each requires t-end to have been reached, and gives the cost: of a stage that branches, and of one that does not.
    Rational finish_stage() const;
    Rational conclude(Given& given);

    const Timeline& timeline() const { return timeline_; }
    const Agenda& agenda() const { return agenda_; }
    const std::vector<Term>& in_doubt() const { return invariants_.in_doubt(); }
    const std::vector<Occurrence>& steps() const { return steps_; }
    // The event at which the planning agent learns the run-time value, if it has.
    std::optional<std::uint32_t> learned_at(Term fresh) const;
    bool is_nameable(Term term, bool may_be_open) const;

private:
    void advance_clock(const Rational& clock, bool for_narrated);
    void happen(Event& event, Term after, Given& given);
    void learn(Event& event);
    Term sensed_meaning(Term fluent) const;
    Term meaning(Term term) const;
    Event& arrived_at(Op op, Term interval);
    EventReader reader(Given& given) { return {query_, evaluator_, given}; }

    Query& query_;
    Terms& terms_;
    Evaluator& evaluator_;
    Proof::Claim claim_;
    Term origin_;
    Timeline timeline_;
    Agenda agenda_;
    Invariants invariants_;
    std::vector<Occurrence> steps_;
    Map<Term, StepId> under_way_;  // by interval
    std::optional<Rational> next_duration_;
    Map<Term, std::uint32_t> learned_;
    Map<Term, Term> meanings_;  // of sensed values
};

}  // namespace hence
