#include "prover/guide/guide.hpp"

#include "logic/uncertainty.hpp"
#include "prover/guide/contingent/contingent.hpp"
#include "prover/guide/ground/grounder.hpp"
#include "prover/guide/open/open.hpp"
#include "prover/guide/search/search.hpp"
#include "prover/guide/speech/speech.hpp"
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

Guidance advise_alone(Query& query, const Options& options, Statistics& statistics) {
    const Domain& domain = query.theory.domain();
    if (!has_cases(query.theory)) return advise_one_course(query, options, statistics);
    // In a closed world the search by cases misses nothing. In an open one, it cannot plan with run-time values.
    const auto is_closed = [&](Term name) { return domain.closed_fluents.contains(name); };
    if (std::ranges::all_of(domain.written, is_closed)) return advise_by_cases(query, options, statistics);
    Guidance plain = advise_one_course(query, options, statistics);
    if (plain.kind == Guidance::Kind::impossible || (plain.kind == Guidance::Kind::found && !options.optimal)) return plain;
    return advise_by_cases(query, options, statistics);
}

}  // namespace

Guidance advise(Query& query, const Options& options, Statistics& statistics) {
    const auto search = [&](Query& asked) { return advise_alone(asked, options, statistics); };
    std::optional<Guidance> with_others = speech::advise(query, search);
    return with_others ? std::move(*with_others) : search(query);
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
