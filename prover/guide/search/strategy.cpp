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

Race::Race(Problem& problem, std::vector<Entrant> entrants) : problem_(problem) {
    runners_.reserve(entrants.size());
    for (Entrant& entrant : entrants) {
        const std::uint64_t delay = entrant.delay;
        runners_.push_back({std::move(entrant), delay, nullptr});
    }
}

void Race::keep_only(std::string_view name) {
    std::erase_if(runners_, [&](const Runner& runner) { return runner.entrant.name != name; });
}

RaceResult Race::run(std::uint64_t work_limit) {
    using Status = Strategy::Status;
    // A turn is long enough that a strategy's tables stay in the cache, and short next to the work that has been done.
    constexpr std::uint64_t least_turn = 2000;
    constexpr std::uint64_t turns_per_doubling = 32;
    constexpr std::uint64_t leader_share = 3;
    const Budget& budget = problem_.space.budget();
    const std::uint64_t began = budget.spent();
    while (!runners_.empty()) {
        const std::uint64_t before = budget.spent();
        if (before - began >= work_limit) return {Status::searching};
        const auto runner = std::ranges::min_element(runners_, {}, &Runner::clock);
        if (!runner->strategy) runner->strategy = runner->entrant.make();
        if (problem_.statistics.trace) problem_.statistics.trace(fmt::format("strategy: {}", runner->entrant.name));
        const std::uint64_t turn = least_turn + (before - began) / turns_per_doubling;
        Status status = runner->strategy->step();
        while (status == Status::searching && budget.spent() - before < turn) status = runner->strategy->step();
        runner->work += budget.spent() - before;
        const bool leads =
            runner->strategy->nearest != UINT32_MAX && std::ranges::all_of(runners_, [&](const Runner& other) {
                return &other == &*runner || !other.strategy || other.strategy->nearest > runner->strategy->nearest;
            });
        runner->clock += 1 + (budget.spent() - before) / (runner->entrant.share * (leads ? leader_share : 1));
        if (status == Status::searching) continue;
        RaceResult result{status, std::move(runner->strategy->plan), runner->entrant.name, runner->work};
        runners_.erase(runner);
        if (status != Status::failed) return result;
    }
    return {Status::failed};
}

}  // namespace hence::guide
