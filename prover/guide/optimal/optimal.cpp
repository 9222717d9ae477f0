#include "prover/guide/optimal/optimal.hpp"

#include "prover/guide/search/estimators.hpp"

namespace hence::guide {

RaceResult find_cheapest(Problem& problem, Costs& costs, Cost bound, std::uint64_t work_limit) {
    const auto with = [&](Heuristic heuristic) {
        return best_first_search(problem, costs,
                                 {Search::astar, make_estimator(heuristic, problem, costs), nullptr, bound});
    };
    const Entrant entrants[] = {
        {"landmark cut", [&] { return with(Heuristic::lmcut); }},
        {"blind", [&] { return with(Heuristic::blind); }, 20'000},
    };
    return race(entrants, problem, work_limit);
}

}  // namespace hence::guide
