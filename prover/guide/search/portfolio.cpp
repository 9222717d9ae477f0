#include "prover/guide/search/portfolio.hpp"

#include <algorithm>

#include "prover/guide/numeric/strategies.hpp"
#include "prover/guide/pruning/pairs.hpp"
#include "prover/guide/search/elimination.hpp"
#include "prover/guide/search/greedy.hpp"
#include "prover/guide/search/optimal.hpp"

namespace hence::guide {
namespace {

constexpr std::string_view first_entrant = "lookahead";
constexpr std::string_view thrifty_entrant = "width 1";

// Searches the task without the operators that no plan can have, if they are many enough to matter.
class ViableSearch : public Strategy {
public:
    explicit ViableSearch(const Problem& whole) : whole_(whole), analysis_(whole) {}

    Status step() override {
        if (!search_) return !analysis_.advance() || begin() ? Status::searching : Status::failed;
        const Status status = search_->step();
        nearest = search_->nearest;
        for (const OperatorId id : search_->plan) plan.push_back(analysis_.viable()[index(id)]);
        return status;
    }

private:
    bool begin() {
        const Task& task = whole_.space.task();
        if (analysis_.viable().size() * 50 >= task.operators.size() * 49) return false;
        task_ = task;
        task_.operators.clear();
        for (const OperatorId id : analysis_.viable()) task_.operators.push_back(task[id]);
        task_.initial.clear();
        whole_.space.for_each_fact(whole_.start.data(), [&](Fact fact) { task_.initial.push_back(fact); });
        heuristics_.emplace(space_.emplace(task_, whole_.space.budget()), whole_.goal);
        problem_.emplace(heuristics_->pose(task_.initial, whole_.goal, whole_.statistics));
        search_ = lazy_search(*problem_, {.landmarks = true, .novelty = true});
        return true;
    }

    const Problem& whole_;
    PairAnalysis analysis_;
    Task task_;
    std::optional<StateSpace> space_;
    std::optional<Heuristics> heuristics_;
    std::optional<Problem> problem_;
    std::unique_ptr<Strategy> search_;
};

// The work that goes into showing that no plan is cheaper than this one. A million units are about 20 ms.
std::uint64_t patience(const Problem& problem, const Path& plan) {
    constexpr std::size_t short_plan = 16;
    constexpr std::size_t long_plan = 40;
    constexpr std::size_t few_moves = 2000;
    // Gathering makes the plan of even a tiny quest long, and the heuristics count no repetitions.
    const Task& task = problem.space.task();
    if (!task.quantities.empty() && task.operators.size() <= 32 && plan.size() <= 2 * long_plan) return 3'000'000;
    if (plan.size() > long_plan || problem.relaxation.move_count() > few_moves) return 0;
    return plan.size() <= short_plan ? 1'500'000 : 60'000;
}

// The work that width search gets when lookahead, which is apt to wander, has found the first plan. The further
// that is from the relaxed plan's length, the likelier it is that it does better.
std::uint64_t second_chance(Problem& problem, const Path& plan, std::uint64_t spent) {
    const std::size_t relaxed = problem.planner.plan(problem.start.data(), problem.goals).value_or(0);
    if (plan.size() <= relaxed + relaxed / 16) return 0;
    const std::uint64_t usual = problem.relaxation.move_count() * plan.size() / 2;
    const std::uint64_t worth = 5 * plan.size() > 7 * relaxed ? std::min(usual, 12 * spent) : 0;
    return std::clamp<std::uint64_t>(worth, 100'000, 10'000'000);
}

}  // namespace

// No one search wins everywhere. Lookahead goes first, since it settles most tasks within a few relaxed plans.
std::vector<Entrant> greedy_entrants(Problem& problem) {
    const std::uint64_t head_start = 4 * problem.relaxation.move_count() + 5000;
    std::vector<Entrant> entrants = {
        {first_entrant, [&] { return lazy_search(problem, {.lookahead = true}); }},
        {thrifty_entrant, [&] { return width_search(problem, {}); }, head_start, 2},
        {"landmarks", [&] { return lazy_search(problem, {.landmarks = true, .novelty = true}); }, head_start},
        {"width 1, diving", [&] { return width_search(problem, {.dives = true}); }, 12 * head_start},
        {"width 2", [&] { return width_search(problem, {.pairs = true}); }, 12 * head_start},
    };
    if (PairAnalysis::suits(problem.space)) {
        entrants.push_back(
            {"viable operators", [&] { return std::make_unique<ViableSearch>(problem); }, 12 * head_start});
    }
    return entrants;
}

RaceResult find_any(Race& race, Problem& problem, std::uint64_t work_limit) {
    RaceResult result = race.run(work_limit);
    if (result.status == Strategy::Status::found) {
        drop_needless_steps(result.plan, problem.space, problem.start.data(), problem.goal);
    }
    return result;
}

RaceResult find_good(Problem& problem, std::vector<Entrant> entrants, Costs& costs, std::uint64_t work_limit) {
    Race race(problem, std::move(entrants));
    RaceResult best = find_any(race, problem, work_limit);
    if (best.status != Strategy::Status::found) return best;
    const auto worth = [&](const Path& plan) { return std::pair(costs.of(plan, problem.start.data()), plan.size()); };
    if (const std::uint64_t work = patience(problem, best.plan)) {
        RaceResult cheapest = find_cheapest(problem, costs, worth(best.plan).first, work);
        if (cheapest.status == Strategy::Status::found) return cheapest;
        if (cheapest.status == Strategy::Status::exhausted) return best;
    }
    const bool by_numbers = best.winner == numeric::hasty_entrant;
    if (best.winner != first_entrant && !by_numbers) return best;
    race.keep_only(by_numbers ? numeric::thrifty_entrant : thrifty_entrant);
    const std::uint64_t work = by_numbers ? 100'000 + best.work / 2 : second_chance(problem, best.plan, best.work);
    RaceResult other = find_any(race, problem, work);
    return other.status == Strategy::Status::found && worth(other.plan) < worth(best.plan) ? other : best;
}

}  // namespace hence::guide
