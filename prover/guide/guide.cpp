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
    if (closed.task && !closed.task->uncertain()) return solve(*closed.task, query, options, statistics);
    if (closed.task || closed.verdict == Guidance::Kind::undecided) return open::advise(query, options, statistics);
    return {closed.verdict, {}, std::move(closed.reason)};
}

Guidance advise_alone(Query& query, const Options& options, Statistics& statistics) {
    const Domain& domain = query.theory.domain();
    const bool is_uncertain = has_cases(query.theory);
    // In a closed world the search by cases misses nothing. In an open one, it cannot plan with run-time values.
    const auto is_closed = [&](Term name) { return domain.closed_fluents.contains(name); };
    if (is_uncertain && !options.optimal && std::ranges::all_of(domain.written, is_closed))
        return advise_by_cases(query, statistics);
    Guidance plain = advise_one_course(query, options, statistics);
    if (plain.kind != Guidance::Kind::undecided || query.theory.timed() || (options.optimal && !is_uncertain))
        return plain;
    const std::uint64_t work = is_uncertain ? 100'000'000 : 2'000'000;
    Guidance by_cases =
        options.optimal ? advise_cheapest_by_cases(query, statistics, work) : advise_by_cases(query, statistics, work);
    return by_cases.kind == Guidance::Kind::undecided && !is_uncertain ? plain : by_cases;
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
