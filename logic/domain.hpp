// The general part of a theory: what actions need and do, and how fluents hang together. Agents share one.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/bindings.hpp"
#include "logic/rational.hpp"
#include "logic/source.hpp"

namespace hence {

// A closed formula that a proof may cite.
struct Axiom {
    Term formula;
    Position where;
};

// When in an occurrence something is tested or happens. Only a requirement can be `throughout`.
enum class Phase : std::uint8_t { start, throughout, finish };

// The point of the occurrence that a condition in that phase speaks of.
constexpr Op tested_at(Phase phase) {
    return phase == Phase::start ? Op::start : phase == Phase::throughout ? Op::started : Op::finishing;
}

struct Effect {
    enum class Kind : std::uint8_t {
        assign,    // (= (value (finish ?i) FLUENT) VALUE), or at (started ?i)
        choose,    // (or OUTCOME...), each outcome a conjunction of assignments
        sense,     // (knows AGENT (finish ?i) (= (value (finish ?i) FLUENT) $VALUE))
        identify,  // (knows AGENT (finish ?i) (standard-id VALUE))
        observe,   // (or (knows AGENT (finish ?i) VALUE) (knows AGENT (finish ?i) (not VALUE)))
        inform,    // (knows AGENT (finish ?i) VALUE), for any other formula
        occlude,   // (occlude ?i FLUENT), or the published clause with not-overlap
    };
    Kind kind;
    Phase phase;
    Term formula;  // as it stands in the law's consequent
    Term agent, fluent, value;
    std::vector<Effect> outcomes;  // for `choose`: the assignments of all its outcomes
};

// (forall (VARIABLES) (-> (and CONDITIONS... OCCURS) (and EFFECTS...))). An axiom with nested conditional effects
// becomes several laws. A variable that OCCURS lacks takes every value that meets the condition.
struct Law {
    Axiom axiom;
    Term occurs;      // (occurs AGENT ?i ACTION)
    Term condition;   // the antecedent without `occurs`, about (start ?i), or (finishing ?i) for effects at the finish
    TermList locals;  // the variables of the condition and the effects that `occurs` lacks
    std::vector<Effect> effects;
};

// A declared precondition. Its free variables are those of `occurs`. At the start it speaks of (start ?i) and may
// bound (duration ?i); throughout, of (started ?i), which stands for every state inside; at the finish, of
// (finishing ?i).
struct Requirement {
    Term occurs;
    Phase phase;
    Term condition;
    Position where;
};

// What an occurrence adds to the plan's cost, as a term about (start ?i).
struct Cost {
    Term occurs;
    Term amount;
    Position where;
};

// All that is said about the actions with one name.
struct Action {
    Term name;
    std::vector<Law> laws;
    // If any matches an occurrence, all that match must hold. Otherwise the condition of some law must.
    std::vector<Requirement> requirements;
    std::vector<Requirement> timings;  // what axioms say of its duration, until `Theory::finish` makes requirements
    std::vector<Cost> costs;
    // Whether it has a duration or phases. If not, it is one event and takes no time on the clock.
    bool durative = false;
};

// (forall (VARIABLES) (-> BODY HEAD)), where HEAD is an atom, a negated atom or (= (value ?t FLUENT) VALUE).
// It says when the head holds, and nothing about when it does not.
struct HornRule {
    Axiom axiom;
    Term body, head;
};

// FLUENT is true at TIME exactly when the least fixed point of its definitions says so, and otherwise false.
struct Definition {
    Term time, fluent;
    Term body;  // its free variables are `time` and those of `fluent`
    Position where;
    std::size_t stratum = 0;  // a body negates only fluents of lower strata
};

// Holds in every state. Given at t-now, and to be proved after each event that may disturb it.
struct Constraint {
    Axiom axiom;
    Term time;
    Term body;  // its free variables other than `time` are universal
};

// Between events, FLUENT changes by `slope` in each unit of time until it meets `bound`.
struct Rate {
    Term fluent;
    Rational slope;
    std::optional<Rational> bound;
    Position where;
};

struct Domain {
    std::vector<Action> actions;
    std::vector<HornRule> rules;
    std::vector<Definition> definitions;
    std::vector<Constraint> constraints;
    std::vector<Rate> rates;
    // Whatever else has a quantifier. Includes the Horn rules.
    std::vector<Axiom> general;
    // Axioms that planning cannot account for. With any, a proof may assume no occurrence and no persistence.
    std::vector<Axiom> unsupported;

    // Names of predicates that hold only where listed, and of fluents that are false at t-now unless stated.
    Set<Term> closed_predicates, closed_fluents;
    // Names of fluents that some effect may change, and of those that rules or definitions give.
    // An effect on a fluent that is itself a variable may change any, and is noted as the null term.
    Set<Term> written, derived;

    bool concurrent = false;  // whether one agent's occurrences may overlap
    Rational separation;      // the least time between two events of which one depends on the other
    Rational default_cost = 1;

    bool timed = false;  // whether it speaks of durations, rates or the clock
    Map<Term, std::size_t> action_index;
    Map<Term, Position> citable;  // the laws and the general axioms

    const Action* action_named(Term name) const;
    const Rate* rate_of(Term fluent) const;
    bool may_write(Term fluent) const { return written.contains(fluent.head()) || written.contains(Term()); }
};

}  // namespace hence
