#include "prover/guide/guide.hpp"

#include "logic/uncertainty.hpp"
#include "prover/guide/contingent/contingent.hpp"
#include "prover/guide/ground/grounder.hpp"
#include "prover/guide/open/open.hpp"
#include "prover/guide/search/search.hpp"
#include "prover/guide/temporal/advisor.hpp"

namespace hence::guide {

namespace {

Guidance advise_one_course(Query& query, const Options& options, Statistics& statistics) {
    Grounding closed = [&] {
        const PhaseTimer timer(statistics, "ground");
        return ground_closed(query);
    }();
    if (closed.task) return solve(*closed.task, query, options, statistics);
    if (closed.verdict == Guidance::Kind::undecided) return open::advise(query, options, statistics);
    return {closed.verdict, {}, std::move(closed.reason)};
}

}  // namespace

Guidance advise(Query& query, const Options& options, Statistics& statistics) {
    const Theory& theory = query.theory;
    if (!has_cases(theory)) return advise_one_course(query, options, statistics);
    // In a closed world the search by cases misses nothing. In an open one, it cannot plan with run-time values.
    const bool is_closed = std::ranges::all_of(
        theory.domain().written, [&](Term name) { return theory.domain().closed_fluents.contains(name); });
    if (!is_closed && !options.optimal) {
        Guidance plain = advise_one_course(query, options, statistics);
        if (plain.kind == Guidance::Kind::found) return plain;
    }
    return advise_by_cases(query, options, statistics);
}

Guidance solve(const Task& task, Query& query, const Options& options, Statistics& statistics) {
    const PhaseTimer timer(statistics, "search");
    statistics.facts = task.facts.size();
    statistics.operators = task.operators.size() + task.duratives.size();
    if (task.uncertain()) return {Guidance::Kind::undecided, {}, "the task has unknown facts or outcomes"};
    if (task.timed) return temporal::advise(task, query, options, statistics);
    return guidance_of(find_plan(task, options, query.budget, statistics), task, query.terms);
}

}  // namespace hence::guide
