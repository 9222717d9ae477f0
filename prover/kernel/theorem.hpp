// The kernel's verdict. Only `check` can make a Theorem, and a plan can be read from nothing else.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "prover/kernel/proof.hpp"
#include "prover/kernel/query.hpp"

namespace hence {

// The proof is not a proof of the goal from the theory.
class Rejected : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

enum class StepId : std::uint32_t {};
enum class StageId : std::uint32_t {};

struct Occurrence {
    Term agent, interval, action;
    LineId line{};
    Rational cost;
    std::optional<Rational> start, duration;  // in a timed plan; only a durative action has a duration
    std::vector<Term> learns;                 // run-time values, in the order of the effects that reveal them
};

struct Persistence {
    Term fluent, from, to;
    LineId line{};
};

struct Ordering {
    StepId before, after;
};

// After a stage's steps the agent knows whether each test holds, and at least one does. Any of those may be taken.
struct Branch {
    Term test;     // `true` if there is no choice; the last of several denies the others
    StageId next;  // a later stage
};

// All that one stage of a proof assumes, found admissible. Without clock times, the steps work in any order that the
// orderings allow, one at a time.
struct Assumptions {
    std::vector<Occurrence> occurrences;  // in order of their starts
    std::vector<Ordering> orderings;      // one finishes before the other starts; some may follow from others
    std::vector<Persistence> persistence;
    std::vector<Term> distinctness;  // each is (not (= $x t))
    Term hypothesis;                 // what is known as a stage other than the first begins, at (finish $i-0)
    std::vector<Branch> branches;    // none if the goal holds after the steps
    Rational cost;                   // from here on, at worst
    Term planner;
    std::vector<Term> points;            // every time point, in the story's order
    std::optional<Rational> begin, end;  // the clock at t-now and at t-end, in a timed plan
};

class Theorem {
public:
    const Proof& proof() const { return proof_; }
    // A plan begins with the first, and has others only if it branches. Each numbers its steps from 1.
    const std::vector<Assumptions>& stages() const { return stages_; }
    const Assumptions& assumptions() const { return stages_.front(); }
    // Keeps alive the terms of both.
    const std::shared_ptr<Terms>& terms() const { return terms_; }

private:
    friend Theorem check(Query& query, Proof proof);
    Theorem(std::shared_ptr<Terms> terms, Proof proof, std::vector<Assumptions> stages)
        : terms_(std::move(terms)), proof_(std::move(proof)), stages_(std::move(stages)) {}

    std::shared_ptr<Terms> terms_;
    Proof proof_;
    std::vector<Assumptions> stages_;
};

// Throws Rejected, naming the line and the fault.
Theorem check(Query& query, Proof proof);

}  // namespace hence
