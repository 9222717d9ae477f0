// Turns advice into a proof. It assumes the advised occurrences one after another, and proves of each just what the
// kernel will ask, with no search over plans. Time and size are near-linear in the plan.
#pragma once

#include <map>

#include "prover/advice.hpp"
#include "prover/narration/reasoner.hpp"

namespace hence::narration {

// Throws Rejected, naming the step and the condition that fail.
Proof narrate(Query& query, const Advice& advice);

// Adds a stage, whose lines are numbered from 0, to the proof of those before it.
void append_stage(Proof& proof, Proof stage);

// Throws InputError, naming both, if ground facts clash.
void require_consistent_facts(Query& query);

// For advice that gives no duration: the greatest lower bound that the requirements state outright.
Rational least_duration(Reasoner& reasoner, Term occurs);

// Narrates a step at a time. Each method throws Rejected, after which the narrator is of no more use.
class Narrator {
public:
    // With a hypothesis, it tells a later stage of a plan that branches.
    Narrator(Query& query, Proof::Claim claim, bool thorough = false, Term hypothesis = {});

    void step(const AdvisedStep& step);
    // Lets steps finish and narrated events happen, up to and including that clock time.
    void wait_until(const Rational& clock);
    // Brings a moment into the story: t-end, or any identifier.
    void arrive(Term point, const std::optional<Rational>& clock = {});
    // Arrives at t-end, once every step has finished.
    void end(const std::optional<Rational>& clock = {});
    // Adds the last line, which is the goal or for an answer perhaps its negation, and gives the proof. On failure
    // another formula may still be tried.
    Proof conclude(Term formula);
    // In its place, ends a stage in a proof by cases.
    Proof branch(std::span<const AdvisedBranch> branches, std::span<const Advice> lemmas);

    Reasoner& reasoner() { return reasoner_; }

private:
    void complete(Term interval, const Rational& clock);
    void narrate_next();
    void after_event(LineId line);
    void secure_conditions(const Action& action, Term occurs);
    Term with_open_arguments(Term action, std::size_t number);
    std::string describe(Term interval) const;

    Reasoner reasoner_;
    Terms& terms_;
    Writer& writer_;
    Story& story_;
    const bool by_cases_;
    Rational clock_;
    std::multimap<Rational, Term> pending_;  // intervals that are yet to finish, and moments that the goal names
};

}  // namespace hence::narration
