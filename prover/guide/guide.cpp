#include "prover/guide/guide.hpp"

#include "prover/guide/ground/grounder.hpp"
#include "prover/guide/open/open.hpp"
#include "prover/guide/search/search.hpp"
#include "prover/guide/temporal/advisor.hpp"

namespace hence::guide {

Guidance advise(Query& query, const Options& options, Statistics& statistics) {
    Grounding closed = [&] {
        const PhaseTimer timer(statistics, "ground");
        return ground_closed(query);
    }();
    if (closed.task) return solve(*closed.task, query, options, statistics);
    if (closed.verdict == Guidance::Kind::undecided) return open::advise(query, options, statistics);
    return {closed.verdict, {}, std::move(closed.reason)};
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
