#include "prover/guide/search/strategy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "logic/print.hpp"

namespace hence::guide {

void trace_expansion(const Problem& problem, const Path& path) {
    if (path.empty()) return problem.statistics.trace("expand the first state");
    const Operator& last = problem.space.task()[path.back()];
    std::string action = last.name ? print(last.name) : "waiting";
    for (const Term argument : last.arguments) action.append(" ").append(print(argument));
    problem.statistics.trace(fmt::format("expand the state after step {}, {}", path.size(), action));
}

RaceResult race(std::span<const Entrant> entrants, Problem& problem, std::uint64_t work_limit) {
    // Long enough that a strategy's tables stay in the cache, and short next to the work that has been done.
    constexpr std::uint64_t least_turn = 2000;
    constexpr std::uint64_t turns_per_doubling = 32;
    struct Runner {
        const Entrant* entrant;
        std::uint64_t clock;
        std::unique_ptr<Strategy> strategy;
    };
    std::vector<Runner> runners;
    runners.reserve(entrants.size());
    for (const Entrant& entrant : entrants) runners.push_back({&entrant, entrant.delay, nullptr});
    const Budget& budget = problem.space.budget();
    const std::uint64_t began = budget.spent();
    while (!runners.empty()) {
        const std::uint64_t before = budget.spent();
        if (before - began >= work_limit) return {Strategy::Status::searching};
        const auto runner = std::ranges::min_element(runners, {}, &Runner::clock);
        if (!runner->strategy) runner->strategy = runner->entrant->make();
        if (problem.statistics.trace) problem.statistics.trace(fmt::format("strategy: {}", runner->entrant->name));
        const std::uint64_t turn = least_turn + (before - began) / turns_per_doubling;
        Strategy::Status status = runner->strategy->step();
        while (status == Strategy::Status::searching && budget.spent() - before < turn)
            status = runner->strategy->step();
        runner->clock += 1 + (budget.spent() - before) / runner->entrant->share;
        if (status == Strategy::Status::failed) {
            runners.erase(runner);
        } else if (status != Strategy::Status::searching) {
            problem.statistics.strategy = runner->entrant->name;
            return {status, std::move(runner->strategy->plan)};
        }
    }
    return {Strategy::Status::failed};
}

}  // namespace hence::guide
