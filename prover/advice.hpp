// What a search hands to the prover: which occurrences to assume. Nothing here is trusted.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/rational.hpp"
#include "logic/term.hpp"

namespace hence {

struct AdvisedStep {
    // An argument may be a variable, which the plan leaves open. It may also be any term for a value that has been
    // learned by then, such as (value t-now (agent-owner object-axe)), (value (start $i-3) f) or $x-2, where the
    // numbers count the advice's steps from 1. The prover puts the run-time variable in its place.
    Term action;
    Term agent = {};  // null for the planning agent
    // For a timed theory. Events at one time happen in this order: the narrated ones, the finishes, the starts.
    std::optional<Rational> start = {};
    std::optional<Rational> duration = {};  // of a durative action
};

struct AdvisedBranch {
    Term test;         // about the state after a step, as in (= (value (finish $i-2) f) true)
    std::size_t next;  // a later stage; the first of `Advice::lemmas` is 1
};

struct Advice {
    std::vector<AdvisedStep> steps;  // in order of their starts
    std::optional<Rational> end;     // when the goal holds, if that is later than the last finish

    // For a plan that branches. It takes the first branch whose test holds, and the last one has none.
    std::vector<AdvisedBranch> branches = {};
    std::vector<Advice> lemmas = {};  // of the first stage: all the others
    Term hypothesis = {};             // of the others: what is known as they begin, about (finish $i-0) and t-now
};

struct Guidance {
    enum class Kind : std::uint8_t {
        found,
        impossible,  // the search was complete, so there is no plan
        undecided,   // this search does not apply to the theory, or found nothing but may have missed a plan
    };
    Kind kind = Kind::undecided;
    Advice advice;
    std::string reason;  // one line, unless a plan was found
};

}  // namespace hence
