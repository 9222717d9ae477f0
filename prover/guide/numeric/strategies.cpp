#include "prover/guide/numeric/strategies.hpp"

#include "prover/guide/numeric/capping.hpp"
#include "prover/guide/numeric/greedy.hpp"
#include "prover/guide/numeric/spending.hpp"
#include "prover/guide/search/search.hpp"

namespace hence::guide::numeric {
namespace {

// Tries each quantity that cannot be replenished, and then searches the capped task, for twice as long each time.
class Refuter : public Strategy {
public:
    Refuter(const Problem& problem, Envelope& envelope)
        : task_(problem.space.task()),
          budget_(problem.space.budget()),
          envelope_(envelope),
          purses_(one_way_quantities(task_)),
          capped_(capped(task_, envelope, budget_)) {}

    Status step() override {
        if (!purses_.empty()) {
            envelope_.obstacle = overspending(task_, purses_.back(), envelope_, budget_);
            purses_.pop_back();
            return envelope_.obstacle.empty() ? Status::searching : Status::exhausted;
        }
        if (!capped_) return Status::failed;
        if (!searcher_) searcher_.emplace(*capped_, budget_, statistics_);
        work_ *= 2;
        switch (searcher_->find_plan(capped_->initial, capped_->goal, work_).kind) {
            case Guidance::Kind::found: return Status::failed;
            case Guidance::Kind::impossible: return Status::exhausted;
            default: return Status::searching;
        }
    }

private:
    const Task& task_;
    Budget& budget_;
    Envelope& envelope_;
    std::vector<Quantity> purses_;
    std::optional<Task> capped_;
    Statistics statistics_;
    std::optional<Replanner> searcher_;
    std::uint64_t work_ = 5000;
};

Entrant refuter(Problem& problem, Envelope& envelope, std::uint64_t delay) {
    return {"refutation", [&] { return std::make_unique<Refuter>(problem, envelope); }, delay};
}

bool numbers_only_limit(const Task& task) {
    return task.goal.comparisons.empty() && one_way_quantities(task).size() == task.quantities.size();
}

}  // namespace

void add_entrants(std::vector<Entrant>& entrants, Problem& problem, Envelope& envelope) {
    const std::uint64_t head_start = 20 * problem.relaxation.move_count() + 20'000;
    // Where nothing is replenished and the goal asks for no amount, the classical searches know as much as these.
    const std::uint64_t delay = numbers_only_limit(problem.space.task()) ? head_start : 0;
    for (Entrant& classical : entrants) {
        classical.delay += 2 * (head_start - delay);
        if (delay == 0) classical.share = 1;
    }

    const auto model = std::make_shared<std::optional<Subgoals>>();
    const auto subgoals = [&problem, model]() -> const Subgoals& {
        return *model ? **model : model->emplace(problem.space.task(), problem.space.budget());
    };
    const std::uint64_t share = problem.goal.comparisons.empty() ? 2 : 6;
    entrants.push_back(
        {hasty_entrant, [=, &problem] { return subgoal_search(problem, subgoals(), true); }, delay, share});
    entrants.push_back({thrifty_entrant, [=, &problem] { return subgoal_search(problem, subgoals(), false); },
                        delay + head_start, share});
    entrants.push_back(
        {"value width", [=, &problem] { return value_width_search(problem, subgoals()); }, delay + head_start, share});
    entrants.push_back(refuter(problem, envelope, head_start));
}

bool soon_refuted(Problem& problem, Envelope& envelope) {
    constexpr std::uint64_t work_limit = 2'000'000;
    const Entrant entrant = refuter(problem, envelope, 0);
    return Race(problem, {entrant}).run(work_limit).status == Strategy::Status::exhausted;
}

}  // namespace hence::guide::numeric
