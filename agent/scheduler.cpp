#include "agent/scheduler.hpp"

#include <fmt/core.h>

#include "prover/fiber.hpp"

namespace hence::agent {
namespace {

// A turn is long enough for an ordinary problem. Each paused search holds its memory, so there are few at a time.
constexpr std::uint64_t work_of_a_turn = 16'384;
constexpr std::size_t most_paused = 4;
// What an agent's thinking counts for, beyond the prover's work.
constexpr std::uint64_t work_of_a_thought = 16;

}  // namespace

class Scheduler::Meter {
public:
    Meter(const Allowance& allowance, Counts& counts)
        : counts_(counts), began_at_(counts.work), allowed_(allowance.work) {
        constexpr double longest = 1e6;
        if (allowance.seconds < longest) {
            const std::chrono::duration<double> span(std::max(allowance.seconds, 0.0));
            const auto length = std::chrono::duration_cast<Clock::duration>(span);
            last_look_ = Clock::now();
            deadline_ = last_look_ + length;
            widest_margin_ = length / 8;
        }
    }

    void charge(std::uint64_t work) { counts_.work += work; }
    std::uint64_t spent() const { return counts_.work - began_at_; }

    // Time is up when another stretch as long as the longest so far, such as a call to Z3, would overrun it.
    bool is_out() {
        if (spent() >= allowed_) return true;
        if (!deadline_) return false;
        const Clock::time_point now = Clock::now();
        margin_ = std::clamp(now - std::exchange(last_look_, now), margin_, widest_margin_);
        return now + margin_ >= *deadline_;
    }

private:
    using Clock = Budget::Clock;

    Counts& counts_;
    std::uint64_t began_at_, allowed_;
    std::optional<Clock::time_point> deadline_;
    Clock::time_point last_look_;
    Clock::duration margin_{}, widest_margin_{};
};

struct Scheduler::Worker {
    Thinker* thinker = nullptr;
    Problem problem;
    Solution solution;
    Budget budget;
    Meter* meter = nullptr;
    std::uint64_t charged = 0, turn_ends = 0;
    const std::function<void()>* errand = nullptr;  // what it has paused to have done on the game's stack
    Fiber fiber;                                    // last, since unwinding its job needs the rest

    void settle_up() { meter->charge(budget.spent() - std::exchange(charged, budget.spent())); }

    void poll(std::uint64_t work_limit) {
        settle_up();
        if (budget.spent() > work_limit)
            throw LimitReached(fmt::format("the work limit of {} was reached", work_limit));
        if (budget.spent() >= turn_ends || meter->is_out()) fiber.pause();
    }

    void solve_problem() {
        solution = solve(thinker->beliefs(), problem, budget, [this](const std::function<void()>& call) {
            errand = &call;
            fiber.pause();
        });
    }
};

Scheduler::Scheduler(std::shared_ptr<Commons> shared) : commons(std::move(shared)) {
    idle_.push_back(std::make_unique<Worker>());
}

Scheduler::~Scheduler() = default;

const Problem* Scheduler::problem_of(const Thinker& thinker) const {
    const auto found = std::ranges::find(paused_, &thinker, &Worker::thinker);
    return found == paused_.end() ? nullptr : &(*found)->problem;
}

std::unique_ptr<Scheduler::Worker> Scheduler::take_paused(const Thinker& thinker) {
    const auto found = std::ranges::find(paused_, &thinker, &Worker::thinker);
    if (found == paused_.end()) return nullptr;
    std::unique_ptr<Worker> worker = std::move(*found);
    paused_.erase(found);
    return worker;
}

void Scheduler::cancel(const Thinker& thinker) {
    if (std::unique_ptr<Worker> worker = take_paused(thinker)) {
        worker->fiber.begin(nullptr);
        retire(std::move(worker));
    }
}

void Scheduler::begin(Thinker& thinker, Meter& meter) {
    thinker.unlink();
    meter.charge(work_of_a_thought);
    std::optional<Problem> problem = thinker.pose();
    if (!problem) return;
    if (idle_.empty()) idle_.push_back(std::make_unique<Worker>());
    std::unique_ptr<Worker> worker = std::move(idle_.back());
    idle_.pop_back();
    worker->thinker = &thinker;
    worker->problem = std::move(*problem);
    worker->charged = 0;
    worker->budget = {};
    worker->budget.memory_limit = commons->settings.memory_limit;
    worker->budget.on_poll = [this, busy = worker.get()] { busy->poll(commons->settings.work_limit); };
    worker->fiber.begin([busy = worker.get()] { busy->solve_problem(); });
    run(std::move(worker), meter);
}

void Scheduler::run(std::unique_ptr<Worker> worker, Meter& meter) {
    worker->meter = &meter;
    worker->turn_ends = worker->budget.spent() + work_of_a_turn;
    Thinker& thinker = *worker->thinker;
    while (!worker->fiber.resume()) {
        if (!worker->errand) return paused_.push_back(std::move(worker));
        // If the game's callback throws, the worker is lost and the problem is posed again.
        wake(thinker);
        (*std::exchange(worker->errand, nullptr))();
    }
    worker->settle_up();
    thinker.receive(std::exchange(worker->problem, {}), std::exchange(worker->solution, {}));
    retire(std::move(worker));
}

// Agents that think alone may have paused many searches at once, and their stacks are not worth keeping.
void Scheduler::retire(std::unique_ptr<Worker> worker) {
    if (idle_.size() <= most_paused) idle_.push_back(std::move(worker));
}

bool Scheduler::think(const Allowance& allowance) {
    Meter meter(allowance, commons->counts);
    // Paused searches and new problems get equal shares of the work.
    std::uint64_t next_turn = 0;
    while ((!waiting_.empty() || !paused_.empty()) && !meter.is_out()) {
        const bool is_crowded = waiting_.empty() || paused_.size() >= most_paused;
        if (!paused_.empty() && (is_crowded || meter.spent() >= next_turn)) {
            run(take_paused(*paused_.front()->thinker), meter);
            next_turn = meter.spent() + work_of_a_turn;
        } else {
            begin(waiting_.front(), meter);
        }
    }
    return waiting_.empty() && paused_.empty();
}

bool Scheduler::think(const Allowance& allowance, Thinker& thinker) {
    Meter meter(allowance, commons->counts);
    while (thinker.is_linked() || problem_of(thinker)) {
        if (meter.is_out()) return false;
        if (std::unique_ptr<Worker> worker = take_paused(thinker)) {
            run(std::move(worker), meter);
        } else {
            begin(thinker, meter);
        }
    }
    return true;
}

}  // namespace hence::agent
