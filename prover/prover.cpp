#include "prover/prover.hpp"

#include <fmt/core.h>

#include <new>

#include "logic/past.hpp"
#include "logic/print.hpp"
#include "prover/deduction/abduction.hpp"
#include "prover/guide/guide.hpp"
#include "prover/narration/narrator.hpp"

namespace hence {
namespace {

Outcome gave_up(std::string reason) { return {Outcome::Status::gave_up, {}, std::move(reason)}; }

Outcome proved(Query& query, Proof proof, Statistics& statistics) {
    const PhaseTimer timer(statistics, "check");
    return {Outcome::Status::proved, check(query, std::move(proof))};
}

Proof timed_narration(Query& query, const Advice& advice, Statistics& statistics) {
    const PhaseTimer timer(statistics, "proof");
    for (std::size_t i = 0; statistics.trace && i < advice.steps.size(); ++i)
        statistics.trace("assume " + print(advice.steps[i].action));
    return narration::narrate(query, advice);
}

// Follows guidance to its outcome. Advice that cannot be proved settles nothing.
Outcome follow(Query& query, const Guidance& guidance, Statistics& statistics) {
    if (guidance.kind == Guidance::Kind::impossible) return {Outcome::Status::no_plan, {}, guidance.reason};
    if (guidance.kind == Guidance::Kind::undecided) return gave_up(guidance.reason);
    Proof proof;
    try {
        proof = timed_narration(query, guidance.advice, statistics);
    } catch (const Rejected& fault) {
        return gave_up(fmt::format("the plan that was found cannot be proved: {}", fault.what()));
    }
    return proved(query, std::move(proof), statistics);
}

Outcome search(Query& query, const Options& options, Statistics& statistics) {
    if (options.search == Search::deduction)
        return follow(query, deduction::abduce(query, options, statistics), statistics);
    Outcome guided = follow(query, guide::advise(query, options, statistics), statistics);
    if (guided.status != Outcome::Status::gave_up || options.search != Search::automatic) return guided;
    Outcome deduced = follow(query, deduction::abduce(query, options, statistics), statistics);
    if (deduced.status == Outcome::Status::gave_up)
        deduced.reason = fmt::format("{}; {}", guided.reason, deduced.reason);
    return deduced;
}

// Finding no plan shows that there is none only if the search had all that the theory says to go on.
Outcome hedged(Outcome failure, Query& query, bool met_hard_arithmetic) {
    if (met_hard_arithmetic) return gave_up(fmt::format("{}; {}", Arithmetic::too_hard, failure.reason));
    const std::optional<Position> event = legacy_of(query.theory, query.terms).doubt;
    if (!event) return failure;
    return gave_up(fmt::format("what the past event at {} left behind is not worked out, so state it for t-now; {}",
                               event->to_string(), failure.reason));
}

// What planning and validating have in common.
template <class Attempt>
Outcome within_limits(Query& query, const Attempt& attempt) {
    const Theory& theory = query.theory;
    if (!theory.goal()) throw InputError({}, "there is no goal; state one with (goal FORMULA)");
    try {
        narration::require_consistent_facts(query);
        if (!theory.domain().unsupported.empty()) {
            const Axiom& axiom = theory.domain().unsupported.front();
            return gave_up(fmt::format("planning cannot account for the axiom at {}: {}", axiom.where.to_string(),
                                       print_formula(axiom.formula)));
        }
        const std::size_t undecided = query.arithmetic.undecided();
        Outcome outcome = attempt();
        if (outcome.theorem) return outcome;
        return hedged(std::move(outcome), query, query.arithmetic.undecided() > undecided);
    } catch (const LimitReached& limit) {
        return gave_up(limit.what());
    } catch (const std::bad_alloc&) {
        return gave_up("the memory limit was reached");
    }
}

}  // namespace

Outcome plan(Query& query, const Options& options, Statistics& statistics) {
    return within_limits(query, [&] { return search(query, options, statistics); });
}

Outcome validate(Query& query, const Advice& advice, Statistics& statistics) {
    return within_limits(query, [&]() -> Outcome {
        try {
            return proved(query, timed_narration(query, advice, statistics), statistics);
        } catch (const Rejected& fault) {
            return {Outcome::Status::no_plan, {}, fault.what()};
        }
    });
}

}  // namespace hence
