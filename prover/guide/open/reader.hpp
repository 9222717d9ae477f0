// Works out the values of a theory's terms in a model, case by case.
#pragma once

#include <algorithm>

#include "prover/guide/open/pools.hpp"

namespace hence::guide::open {

// One way for things to be: values for the theory's variables, and what the state must be like.
struct Way {
    Bindings bindings;
    Case literals;
    Doubt doubt = Doubt::none;
    bool chosen = false;                // a variable could have had other values in the same state
    SmallVector<Term, 1> doubted = {};  // the unknowns and atoms behind the doubt

    bool doubtful() const { return doubt != Doubt::none; }
    bool doubts(Term unknown) const { return std::ranges::contains(doubted, unknown); }
};

using Ways = std::vector<Way>;

class Reader {
public:
    explicit Reader(Model& model) : model_(model), terms_(model.terms), pools_(model) {}

    // Null if the way leaves the value open. Call it only from an attempt, which must then give up.
    Term value(Term term, Way& way);
    // The same for a fluent, an atom or an action, whose arguments cannot be quantities.
    Term applied(Term term, Way& way);
    // The value, unless it is a quantity.
    Term listed(Term value);
    // For an attempt that cannot go on until the variable has a value.
    void ask_for(Term variable) { need_ = {.variable = variable}; }

    // Calls `attempt(way)`. Each time that returns false, splits the way on what was left open, and tries again.
    template <class Attempt>
    void branch(Way way, const Attempt& attempt) {
        model_.query.budget.spend(2);
        if (attempt(way)) return;
        for (Way& narrower : split(way)) branch(std::move(narrower), attempt);
    }

    // Whether the model can tell the fluent from all others.
    bool has_variable(Term fluent) const;
    Pools& pools() { return pools_; }

    // Turns to the variables of a scope (see Pools), and to an occurrence if there is one. While `exploring`, what is
    // read will be read again once the occurrence is ground.
    void begin(Term scope, Term occurs, Phase at, bool exploring = false);

    // For the finish of a durative action, which may read what was so before its start.
    void look_back(const Action& durative, const Case& at_start);
    // False if that was left open, as for an attempt.
    bool stop_looking_back();
    // Whether `(value time fluent)` is the fluent's value in the present state.
    bool is_present(Term time, Term fluent) const;

    // Whether all the unknowns in the term are arguments of the occurrence at hand, and so have been learned.
    bool is_named(Term term) const;

    Term action;  // the occurrence at hand, or null
    Phase phase = Phase::start;
    bool seeks_counterexample = false;  // to a universal formula, which steps about single things cannot make true
    // What the event at hand writes, for the terms that are about the state after it.
    const std::vector<Write>* written = nullptr;

    // A variable that is read or written: notes whether its unknown arguments need have been learned.
    void touch(VariableId id);

private:
    // One of these is set.
    struct Need {
        Term variable = {};
        VariableId fluent = VariableId::none;
        std::optional<Literal> literal = {};
    };

    Ways split(const Way& way);
    Term read(Term time, Term fluent, Way& way);
    Term time(Term term, Way& way);
    Term earlier_value(VariableId id);
    Term present_value(VariableId id, Way& way);
    Term derived_value(VariableId id, Way& way);
    Verdict settle(const Case& condition, const Way& way);
    Term rationed(Term source, Term result);

    struct Results {
        Set<Term> terms;
        std::optional<Rational> largest;
    };

    Model& model_;
    Terms& terms_;
    Pools pools_;
    Need need_;
    Term scope_;
    bool exploring_ = false;
    const Action* durative_ = nullptr;
    const Case* at_start_ = nullptr;
    std::optional<Need> need_at_start_;
    Map<Term, Results> results_;  // of each term of the theory that makes new values
};

// The literal that a defined fluent is not provably false.
Literal possibly(Model& model, Term fluent);
bool is_defined(const Domain& domain, Term fluent);

}  // namespace hence::guide::open
