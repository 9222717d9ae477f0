#include "prover/guide/search/portfolio.hpp"

#include <algorithm>

#include "prover/guide/numeric/strategies.hpp"
#include "prover/guide/pruning/pairs.hpp"
#include "prover/guide/search/detours.hpp"
#include "prover/guide/search/elimination.hpp"
#include "prover/guide/search/greedy.hpp"
#include "prover/guide/search/optimal.hpp"
#include "prover/guide/search/shortcuts.hpp"

namespace hence::guide {
namespace {

constexpr std::string_view first_entrant = "lookahead";
constexpr std::string_view thrifty_entrant = "width 1";
constexpr std::string_view diving_entrant = "width 1, diving";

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
        search_ = lazy_search(*problem_, {.landmarks = true, .novelty = true, .trusting = true});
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

Entrant lookahead_entrant(Problem& problem) {
    return {first_entrant, [&] { return lazy_search(problem, {.lookahead = true}); }, 0, 2};
}

std::size_t relaxed_length(const Problem& problem) {
    return problem.planner.plan(problem.start.data(), problem.goals).value_or(0);
}

// The work that goes into showing that no plan is cheaper than this one. A million units are about 20 ms.
std::uint64_t patience(const Problem& problem, const Path& plan) {
    constexpr std::size_t short_plan = 16;
    constexpr std::size_t long_plan = 40;
    constexpr std::size_t few_moves = 2000;
    // Gathering makes the plan of even a tiny quest long, and the heuristics count no repetitions.
    const Task& task = problem.space.task();
    if (problem.space.counts() && task.operators.size() <= 32 && plan.size() <= 2 * long_plan) return 3'000'000;
    if (plan.size() > long_plan || problem.relaxation.move_count() > few_moves) return 0;
    return plan.size() <= short_plan ? 1'500'000 : 60'000;
}

// Lookahead is quick but apt to wander, so unless its plan is about as short as the relaxed plan, others are tried.
// Width search is slower but goes straighter, and gets more work after a plan that is very long. Then lookahead runs
// again with its ties broken otherwise.
void try_again(Race& race, Problem& problem, const RaceResult& first, const std::function<void(RaceResult)>& offer) {
    constexpr std::uint64_t little = 50'000;
    constexpr std::uint32_t max_variants = 16;
    const std::size_t length = first.plan.size();
    const std::uint64_t work = first.work;
    const std::size_t relaxed = relaxed_length(problem);
    if (length <= relaxed + relaxed / 32) return;

    const std::uint64_t ample = std::min({problem.relaxation.move_count() * length / 2, 24 * work, 200 * little});
    race.keep_only(thrifty_entrant);
    offer(find_any(race, problem, 4 * length > 9 * relaxed ? std::max(ample, little) : little));

    const Budget& budget = problem.space.budget();
    const std::uint64_t end = budget.spent() + std::clamp(3 * work, 2 * little, 20 * little);
    while (budget.spent() + work < end && ++problem.planner.variant <= max_variants) {
        Race again(problem, {lookahead_entrant(problem)});
        offer(find_any(again, problem, end - budget.spent()));
    }
    problem.planner.variant = 0;
}

}  // namespace

// No one search wins everywhere. Lookahead goes first, since it settles most tasks within a few relaxed plans.
std::vector<Entrant> greedy_entrants(Problem& problem) {
    const std::uint64_t head_start = 4 * problem.relaxation.move_count() + 5000;
    std::vector<Entrant> entrants = {
        lookahead_entrant(problem),
        {thrifty_entrant, [&] { return width_search(problem, {}); }, head_start, 4},
        {"landmarks", [&] { return lazy_search(problem, {.landmarks = true, .novelty = true}); }, head_start, 3},
        {diving_entrant, [&] { return width_search(problem, {.dives = true}); }, 12 * head_start},
        {"width 2", [&] { return width_search(problem, {.pairs = true}); }, 12 * head_start},
    };
    if (PairAnalysis::suits(problem.space)) {
        entrants.push_back(
            {"viable operators", [&] { return std::make_unique<ViableSearch>(problem); }, 12 * head_start, 3});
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
    const Budget& budget = problem.space.budget();
    const std::uint64_t began = budget.spent();
    Race race(problem, std::move(entrants));
    RaceResult best = find_any(race, problem, work_limit);
    if (best.status != Strategy::Status::found) return best;
    const auto worth = [&](const Path& plan) { return std::pair(costs.of(plan, problem.start.data()), plan.size()); };
    if (const std::uint64_t work = patience(problem, best.plan)) {
        RaceResult cheapest = find_cheapest(problem, costs, worth(best.plan).first, work);
        if (cheapest.status == Strategy::Status::found) return cheapest;
        if (cheapest.status == Strategy::Status::exhausted) return best;
    }
    const auto offer = [&](RaceResult other) {
        if (other.status == Strategy::Status::found && worth(other.plan) < worth(best.plan)) best = std::move(other);
    };
    if (best.winner == first_entrant || best.winner == diving_entrant) {
        try_again(race, problem, best, offer);
    } else if (best.winner == numeric::hasty_entrant) {
        race.keep_only(numeric::thrifty_entrant);
        offer(find_any(race, problem, 100'000 + best.work / 2));
    }
    const std::uint64_t spent = budget.spent() - began;
    const bool is_cut = cut_detours(best.plan, problem, costs, 60'000 + spent / 2);
    // A plan that undoes much of its own work, as in a puzzle, is the kind that passes near itself.
    const bool is_winding = !problem.space.counts() && 2 * best.plan.size() > 5 * relaxed_length(problem);
    if ((is_winding && take_shortcuts(best.plan, problem, costs, spent / 2)) || is_cut) {
        drop_needless_steps(best.plan, problem.space, problem.start.data(), problem.goal);
    }
    return best;
}

}  // namespace hence::guide
