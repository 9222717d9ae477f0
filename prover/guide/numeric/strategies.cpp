#include "prover/guide/numeric/strategies.hpp"

#include "prover/guide/numeric/capping.hpp"
#include "prover/guide/numeric/greedy.hpp"
#include "prover/guide/search/search.hpp"

namespace hence::guide::numeric {
namespace {

class Refuter : public Strategy {
public:
    Refuter(const Problem& problem, const Envelope& envelope)
        : task_(capped(problem.space.task(), envelope, problem.space.budget())) {
        if (task_) searcher_.emplace(*task_, problem.space.budget(), statistics_);
    }

    Status step() override {
        if (!task_) return Status::failed;
        work_ *= 2;
        switch (searcher_->find_plan(task_->initial, task_->goal, work_).kind) {
            case Guidance::Kind::found: return Status::failed;
            case Guidance::Kind::impossible: return Status::exhausted;
            default: return Status::searching;
        }
    }

private:
    std::optional<Task> task_;
    Statistics statistics_;
    std::optional<Replanner> searcher_;
    std::uint64_t work_ = 5000;
};

Entrant refuter(Problem& problem, const Envelope& envelope, std::uint64_t delay) {
    return {"capping", [&] { return std::make_unique<Refuter>(problem, envelope); }, delay};
}

// If each quantity only ever moves one way and the goal asks for no amount, numbers are mere limits on a classical
// task.
bool numbers_only_limit(const Task& task) {
    std::vector<std::uint8_t> rises(task.quantities.size()), falls(task.quantities.size());
    bool steady = task.goal.comparisons.empty();
    for (const Operator& event : task.operators) {
        for_each_change(event, [&](const Change& change) {
            for (const auto [kind, quantity, amount] : change.updates) {
                (task[amount].number < 0 ? falls : rises)[index(quantity)] = 1;
                steady = steady && kind == Update::Kind::increase && task[amount].op == Op::number &&
                         !(rises[index(quantity)] != 0 && falls[index(quantity)] != 0);
            }
        });
    }
    return steady;
}

}  // namespace

void add_entrants(std::vector<Entrant>& entrants, Problem& problem, const Envelope& envelope) {
    const std::uint64_t head_start = 20 * problem.relaxation.move_count() + 20'000;
    const std::uint64_t delay = numbers_only_limit(problem.space.task()) ? head_start : 0;
    for (Entrant& classical : entrants) classical.delay += 2 * (head_start - delay);

    const auto model = std::make_shared<std::optional<Subgoals>>();
    const auto subgoals = [&problem, model]() -> const Subgoals& {
        return *model ? **model : model->emplace(problem.space.task(), problem.space.budget());
    };
    constexpr std::uint64_t share = 4;
    entrants.push_back(
        {"means-ends", [=, &problem] { return subgoal_search(problem, subgoals(), {.pursues = true}); }, delay, share});
    entrants.push_back(
        {"subgoals", [=, &problem] { return subgoal_search(problem, subgoals(), {}); }, delay + head_start, share});
    entrants.push_back({"additive subgoals",
                        [=, &problem] { return subgoal_search(problem, subgoals(), {.additive = true}); },
                        delay + head_start, share});
    entrants.push_back(
        {"value width", [=, &problem] { return value_width_search(problem, subgoals()); }, delay + head_start, share});
    entrants.push_back(refuter(problem, envelope, head_start));
}

bool soon_refuted(Problem& problem, const Envelope& envelope) {
    constexpr std::uint64_t work_limit = 2'000'000;
    const Entrant entrant = refuter(problem, envelope, 0);
    return Race(problem, {entrant}).run(work_limit).status == Strategy::Status::exhausted;
}

}  // namespace hence::guide::numeric
