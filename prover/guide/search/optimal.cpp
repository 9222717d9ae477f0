#include "prover/guide/search/optimal.hpp"

#include <algorithm>

#include "prover/guide/search/estimators.hpp"

namespace hence::guide {

RaceResult find_cheapest(Problem& problem, Costs& costs, Cost bound, std::uint64_t work_limit) {
    std::optional<Symmetry> symmetry;
    const auto astar = [&](Heuristic heuristic) {
        return [&, heuristic] {
            const Symmetry* pruning = symmetry ? &*symmetry : nullptr;
            return best_first_search(problem, costs,
                                     {Search::astar, make_estimator(heuristic, problem, costs), bound, pruning});
        };
    };
    const Entrant informed{"landmark cut", astar(Heuristic::lmcut), 0, 2};

    // Most small tasks are over before the pruning could be set up.
    const std::uint64_t glance = std::min<std::uint64_t>(work_limit, 3000 + 20 * problem.space.task().operators.size());
    RaceResult result = Race(problem, {informed}).run(glance);
    if (result.status != Strategy::Status::searching || glance == work_limit) return result;

    // Where the cuts say little, as in puzzles, a search without them gets through many times as many states.
    if (problem.space.plain()) symmetry.emplace(problem);
    return Race(problem, {informed, {"blind", astar(Heuristic::blind), glance}}).run(work_limit - glance);
}

}  // namespace hence::guide
