// A theory as ground actions over atoms (see atoms.hpp), with all that is uncertain about it. It has each effect just
// as the kernel will see it, so that what a plan is found to need is also enough to prove it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "prover/kernel/query.hpp"

namespace hence::guide::contingent {

// Where the condition holds before the action, the fluent is given the value: an identifier, or the
// (value t-now FLUENT) that is copied.
struct Setting {
    Term condition, fluent, value;
};

// Where the condition is known before the action, the agent knows after it whether the test holds.
struct Sight {
    Term condition, test;
    Term stated;  // the test as a plan has it, about (finish $i-1)
};

struct ActionSketch {
    Term action, precondition;
    std::optional<Rational> cost;  // unless it depends on the state
    std::vector<Setting> settings;
    std::vector<Sight> sights;
};

struct Sketch {
    std::vector<Term> atoms;
    std::vector<Term> chances;  // further atoms, which take any truth value at each step and so pick its outcome
    std::vector<ActionSketch> actions;
    std::vector<Term> initial;  // what holds at first, beside the theory's stated values and closed worlds
    Term invariant;
    std::vector<Term> goals;  // one of them must be known to hold

    std::string gap;          // why a plan may be missed, if it may
    std::vector<Term> exact;  // unless each of these holds at first, a fluent may have a value that was not thought of
};

Sketch sketch(Query& query);

}  // namespace hence::guide::contingent
