// A closed-world theory in the form that grounding works on: no time points, negation only on literals, and variables
// as slots of one frame. A variable's slot comes after those of the variables in whose scope it stands.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "prover/guide/ground/join.hpp"
#include "prover/guide/task.hpp"
#include "prover/kernel/query.hpp"

namespace hence::guide {

// Thrown on meeting something that this grounder does not take.
struct Outside {
    std::string reason;
};
[[noreturn]] void outside(std::string_view complaint, Term culprit);

struct Amount {
    Op op;         // as in ExpressionNode
    Literal atom;  // the fluent of a value; a number is the one slot
    std::vector<Amount> parts = {};
};

// Finds values for some variables: all that can make a formula true in a reachable state, and perhaps more.
struct Generator {
    Slots variables;
    std::vector<Join> joins;  // alternatives

    bool may_repeat() const { return joins.size() != 1 || joins[0].unknowns().size() > variables.size(); }
};

struct Formula {
    enum class Kind : std::uint8_t { all, any, literal, comparison, forall, exists };
    Kind kind = Kind::all;
    std::vector<Formula> parts = {};  // of a quantifier, its body
    Literal literal = {};
    Op relation = Op::equal;
    std::vector<Amount> sides = {};
    Generator instances = {};  // of a quantifier, those that may decide it

    bool is_true() const { return kind == Kind::all && parts.empty(); }
};

struct LiftedUpdate {
    Update::Kind kind;
    Literal fluent;
    Amount amount;
};

struct LiftedChange {
    std::vector<Literal> literals;
    std::vector<LiftedUpdate> updates;
};

// The effects that one law has in one phase.
struct LiftedEffect {
    Formula condition;
    Generator locals;
    LiftedChange change;
    std::vector<std::vector<LiftedChange>> choices;
    std::vector<Literal> observed;
};

struct LiftedEvent {
    Formula precondition;
    std::vector<LiftedEffect> effects;
};

// Whenever the generator has a solution, the heads are reachable.
struct Inference {
    Generator body;
    std::vector<Literal> heads;
};

// An action, or a definition with its body as the precondition.
struct Schema {
    Term name;
    Inference reach;  // its variables are the parameters
    std::vector<Inference> reach_conditional;
    LiftedEvent start, finish;  // a plain action has only a start
    Formula throughout;
    std::vector<Amount> costs;
    bool durative = false;
    Literal defined;
    std::uint32_t stratum = 0;

    std::vector<Slice<Term>> instances;  // the arguments, as reachability finds them
};

struct LiftedNarration {
    Rational time, period;
    Schema schema;  // without parameters; its start is the event
};

struct Lifted {
    Frame frame;
    std::deque<Relation> relations;  // true or false
    std::deque<Relation> functions;  // numeric
    std::vector<Schema> actions, definitions;
    std::vector<LiftedNarration> narrative;
    std::vector<std::pair<Term, Formula>> goals;  // each conjunct, as stated and as compiled
    std::vector<Amount> metric;                   // one or none
    std::vector<Literal> unknown;
};

// The relations hold the atoms that are stated true at t-now. Throws Outside.
Lifted lift(Query& query);

// Adds to the relations all that can come true if deletes are ignored, and lists the instances of each schema.
void reach(Lifted& lifted, Task& task, Query& query);

}  // namespace hence::guide
