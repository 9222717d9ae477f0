// A task with uncertainty, ready to search: its formulas as diagrams, and how actions change what the agent believes.
//
// The variables that are always known come first and are kept as plain bits. Then come the chances, and then the
// uncertain ones, each followed by a copy that holds its next value while an action is worked out.
#pragma once

#include <string>
#include <vector>

#include "prover/guide/contingent/diagrams.hpp"
#include "prover/guide/contingent/sketch.hpp"

namespace hence::guide::contingent {

// The states that the agent cannot tell apart.
struct Belief {
    Assignment certain;
    Diagram worlds;

    friend bool operator==(const Belief&, const Belief&) = default;
    friend std::size_t hash_value(const Belief& belief);
};

struct Look {
    Diagram condition, test;
    Term stated;
};

struct Move {
    Term action;
    Diagram precondition;
    std::optional<Rational> cost;  // unless it depends on the state
    Map<Variable, Diagram> next;   // of the variables that it may change, from the state before and the chances
    std::vector<Look> looks;
    bool by_chance = false;
};

enum class MoveId : std::uint32_t {};

// What the agent believes after a move, given what it saw.
struct Result {
    Belief belief;
    Literals seen;  // for each look that tells it something, the look's place and whether its test holds
};

class Model {
public:
    Model(const Sketch& sketch, Query& asked);

    const Move& operator[](MoveId id) const { return moves[index(id)]; }

    bool knows(const Belief& belief, Diagram formula) {
        const Diagram rest = settle(formula, belief);
        return rest != Diagram::never && diagrams.entails(belief.worlds, rest);
    }
    bool includes(const Belief& whole, const Belief& part) {
        return whole.certain == part.certain && diagrams.entails(part.worlds, whole.worlds);
    }
    // What is left of the formula once the certain variables have their values.
    Diagram settle(Diagram formula, const Belief& belief) const {
        return diagrams.follow(formula, belief.certain, first_chance);
    }

    // Before anything is seen.
    Belief progress(const Belief& belief, const Move& move);
    // One result for each thing that may be seen.
    SmallVector<Result, 2> results(const Belief& belief, const Move& move);
    // The states in which the move can be made and is sure to lead into `after`.
    Diagram regress(Diagram after, const Move& move);
    // Moves one state on, with the chances that it has.
    void progress(Assignment& world, const Move& move) const;

    // With a variable for each argument that is left open.
    Term action(MoveId id) const;
    // About (finish $i-0) if it may change, and otherwise about t-now.
    Term formula(Literal literal) const;
    Variable size() const { return static_cast<Variable>(atoms.size()); }

    Query& query;
    Diagrams diagrams;
    std::vector<Term> atoms;              // by variable; null for the chances and the copies
    std::vector<std::uint32_t> clusters;  // by variable
    Variable first_chance = 0, first_uncertain = 0;
    std::vector<Move> moves;
    Belief initial;
    Diagram lasting = Diagram::always;  // holds in every state, and a proof can show that from the theory alone
    std::vector<Diagram> goals;
    std::string gap;

private:
    void lay_out(const Sketch& sketch);
    void add_initial(const Sketch& sketch);
    void add_move(const ActionSketch& action, Diagram invariant);
    Diagram compile(Term formula);
    Diagram conjoin(std::vector<Diagram> parts);
    bool may_change(Term atom) const;

    Map<Term, Diagram> compiled_;
    Map<Term, SmallVector<Variable, 2>> variables_of_;  // by fluent
    Diagram chances_ = Diagram::always;
};

}  // namespace hence::guide::contingent
