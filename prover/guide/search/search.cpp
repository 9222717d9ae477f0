#include "prover/guide/search/search.hpp"

#include <algorithm>

#include "prover/guide/numeric/metric.hpp"
#include "prover/guide/numeric/strategies.hpp"
#include "prover/guide/search/elimination.hpp"
#include "prover/guide/search/estimators.hpp"
#include "prover/guide/search/optimal.hpp"
#include "prover/guide/search/portfolio.hpp"

namespace hence::guide {
namespace {

SearchResult conclude(RaceResult result, Problem& problem, const std::optional<numeric::Envelope>& envelope = {}) {
    problem.statistics.strategy = result.winner;
    if (result.status == Strategy::Status::found) return {Guidance::Kind::found, std::move(result.plan), {}};
    if (result.status != Strategy::Status::exhausted)
        return {Guidance::Kind::undecided, {}, "the search ran out of work"};
    if (envelope && !envelope->obstacle.empty()) return {Guidance::Kind::impossible, {}, envelope->obstacle};
    if (problem.planner.plan(problem.start.data(), problem.goals)) {
        return {Guidance::Kind::impossible, {}, "no state that actions can lead to meets the whole goal"};
    }
    const auto lost = std::ranges::find_if(problem.goal.required, [&](Fact fact) {
        return !problem.planner.reached(static_cast<Relaxation::Proposition>(fact));
    });
    const bool named = lost != problem.goal.required.end();
    return {Guidance::Kind::impossible, {}, unreachable(named ? describe(problem.space.task()[*lost]) : "")};
}

// Only steps that cost nothing can be needless in a cheapest plan.
void drop_free_steps(Path& plan, Problem& problem, Costs& costs) {
    if (std::ranges::none_of(plan, [&](OperatorId id) { return costs.least()[index(id)] == 0; })) return;
    Path shorter = plan;
    drop_needless_steps(shorter, problem.space, problem.start.data(), problem.goal);
    if (costs.of(shorter, problem.start.data()) <= costs.of(plan, problem.start.data())) plan = std::move(shorter);
}

Entrant as_told(Problem& problem, Costs& costs, const Options& options) {
    const auto steered = [&](Search order, Heuristic usual) {
        return [&, order, usual] {
            const Heuristic chosen = options.heuristic == Heuristic::automatic ? usual : options.heuristic;
            auto estimator =
                options.estimate ? custom_estimator(options, problem, costs) : make_estimator(chosen, problem, costs);
            return best_first_search(problem, costs, {order, std::move(estimator)});
        };
    };
    const auto blind = [&](Search order) { return [&, order] { return best_first_search(problem, costs, {order}); }; };
    switch (options.search) {
        // A cheapest plan is found by going outwards in cost, and not in steps.
        case Search::bfs: return {"bfs", blind(options.optimal ? Search::astar : Search::bfs)};
        case Search::dfs: return {"dfs", blind(Search::dfs)};
        case Search::greedy: return {"greedy", steered(Search::greedy, Heuristic::ff)};
        default: return {"astar", steered(Search::astar, Heuristic::lmcut)};
    }
}

// Why the search cannot promise a cheapest plan, or nothing.
std::string_view doubt_about_cost(const Task& task, const Options& options, Budget& budget) {
    if (task.metric && !numeric::metric_never_falls(task, budget)) {
        return "a step may lower the metric, so no plan can be shown to be the cheapest";
    }
    if (options.search == Search::dfs || options.search == Search::greedy) {
        return "dfs and greedy do not find a cheapest plan; use astar, bfs or auto";
    }
    const bool overestimates = options.heuristic == Heuristic::goal_count || options.heuristic == Heuristic::add ||
                               options.heuristic == Heuristic::ff;
    return overestimates ? "this heuristic may miss the cheapest plan; use blind, max or lmcut" : "";
}

}  // namespace

SearchResult find_plan(const Task& task, const Options& options, Budget& budget, Statistics& statistics,
                       std::uint64_t work_limit) {
    if (const std::string_view doubt = options.optimal ? doubt_about_cost(task, options, budget) : ""; !doubt.empty()) {
        return {Guidance::Kind::undecided, {}, std::string(doubt)};
    }
    StateSpace space(task, budget);
    Heuristics heuristics(space, task.goal);
    Problem problem = heuristics.pose(task.initial, task.goal, statistics);
    Costs costs(space);
    const bool told =
        options.search != Search::automatic || options.heuristic != Heuristic::automatic || options.estimate;
    std::optional<numeric::Envelope> envelope;
    if (space.counts()) {
        envelope = numeric::envelope_of(task, budget);
        if (!envelope->obstacle.empty() || ((told || options.optimal) && numeric::soon_refuted(problem, *envelope))) {
            return conclude({Strategy::Status::exhausted}, problem, envelope);
        }
    }
    std::vector<Entrant> entrants = greedy_entrants(problem);
    if (envelope) numeric::add_entrants(entrants, problem, *envelope);
    RaceResult result = told              ? Race(problem, {as_told(problem, costs, options)}).run(work_limit)
                        : options.optimal ? find_cheapest(problem, costs, infinite_cost, work_limit)
                                          : find_good(problem, std::move(entrants), costs, work_limit);
    if (result.status == Strategy::Status::found && !told) drop_free_steps(result.plan, problem, costs);
    if (result.status == Strategy::Status::found && options.optimal && !costs.exact()) {
        return {Guidance::Kind::undecided, {}, "a cost is negative or too fine to tell which plan is cheapest"};
    }
    return conclude(std::move(result), problem, envelope);
}

struct Replanner::Tables {
    StateSpace space;
    Statistics& statistics;
    std::optional<Heuristics> heuristics = {};
};

Replanner::Replanner(const Task& task, Budget& budget, Statistics& statistics)
    : tables_(new Tables{{task, budget}, statistics}) {}

Replanner::~Replanner() = default;

SearchResult Replanner::find_plan(std::span<const Fact> state, const Condition& goal, std::uint64_t work_limit) {
    std::optional<Heuristics>& heuristics = tables_->heuristics;
    if (!heuristics || !heuristics->relaxation.covers(goal)) heuristics.emplace(tables_->space, goal);
    Problem problem = heuristics->pose(state, goal, tables_->statistics);
    Race race(problem, greedy_entrants(problem));
    return conclude(find_any(race, problem, work_limit), problem);
}

Guidance guidance_of(SearchResult result, const Task& task, Terms& terms) {
    Guidance guidance{result.kind, {}, std::move(result.reason)};
    guidance.advice.steps.reserve(result.path.size());
    for (const OperatorId id : result.path) guidance.advice.steps.push_back(step_of(task[id], terms));
    return guidance;
}

}  // namespace hence::guide
