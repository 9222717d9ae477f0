// Turns advice into a proof. It assumes the advised occurrences one after another, and proves of each just what the
// kernel will ask, with no search over plans. Time and size are near-linear in the plan.
#pragma once

#include <map>

#include "prover/advice.hpp"
#include "prover/narration/reasoner.hpp"

namespace hence::narration {

// Throws Rejected, naming the step and the condition that fail.
Proof narrate(Query& query, const Advice& advice);

// Throws InputError, naming both, if ground facts clash.
void require_consistent_facts(Query& query);

// The same a step at a time. Each method throws Rejected, after which the narrator is of no more use.
class Narrator {
public:
    Narrator(Query& query, Proof::Claim claim, bool thorough = false);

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

    Reasoner& reasoner() { return reasoner_; }

private:
    void complete(Term interval, const Rational& clock);
    void narrate_next();
    void after_event(LineId line);
    Term with_open_arguments(Term action, std::size_t number);
    Rational least_duration(Term occurs);
    std::string describe(Term interval) const;

    Reasoner reasoner_;
    Terms& terms_;
    Writer& writer_;
    Story& story_;
    Rational clock_;
    std::multimap<Rational, Term> pending_;  // intervals that are yet to finish, and moments that the goal names
};

}  // namespace hence::narration
