// Writes what other agents know as ordinary fluents, which any search can plan with.
//
// (aware WHO HOW SUBJECT) says that WHO knows the `value` of the fluent SUBJECT, or knows (whether V) it has the value
// V, or whether the atom SUBJECT holds. With (that A HOW), WHO knows that A is so aware. What is known is
// true, so to know that f is v is to be aware of f where f is v.
#pragma once

#include "logic/theory.hpp"

namespace hence::guide::speech {

class Topics {
public:
    Topics(Terms& terms, Term planner, bool others_act);

    // Whether the formula speaks of what anyone but the planning agent knows. `actor` is that of the action at hand.
    bool has_others(Term formula, Term actor = {}) const;

    // The same condition in terms of awareness.
    Term condition(Term formula, Term actor = {});
    // What a statement comes to: the awareness that it gives, and with `is_true` also what it tells of the world.
    Term statement(Term formula, bool is_true);
    // That all awareness of the fluent ends at `time`.
    Term forgetting(Term fluent, Term time);

    // The knowledge that an awareness stands for, or null for any other formula.
    Term knowledge(Term formula);
    bool is_awareness(Term fluent) const { return fluent.head() == aware_; }

    bool exact = true;          // whether all that was met could be said so
    bool has_informed = false;  // whether some agent is said to know something at all times

private:
    bool is_other(Term agent, Term actor) const { return agent != planner_ && (others_act_ || agent != actor); }
    Term attitude(Term name, const TermList& agents, Term how, Term subject);
    Term aware(Term time, const TermList& agents, Term how, Term subject) {
        return terms_.holds(time, attitude(aware_, agents, how, subject));
    }
    Term whether(Term value) { return terms_.apply(whether_, {value}); }
    Term needs(TermList agents, Term time, Term content, Term actor);
    Term needs_literal(const TermList& who, Term time, Term literal);
    Term gives(TermList agents, Term formula, Term time, bool is_true);

    Terms& terms_;
    Term planner_;
    bool others_act_;
    Term aware_, informed_, value_, whether_, that_;
};

}  // namespace hence::guide::speech
