// Which goal to pursue, and when to give one up.
#include "agent/mind.hpp"

#include <fmt/core.h>

#include "agent/reading.hpp"

namespace hence::agent {

using Kind = Notice::Kind;

Mind::Mind(std::shared_ptr<Scheduler> scheduler, const Phrase& name)
    : scheduler_(std::move(scheduler)),
      commons_(*scheduler_->commons),
      book_(commons_.book),
      beliefs_(commons_, commons_.persona(name)),
      clock_seen_(commons_.theory.now.to_double()) {
    if (name != commons_.self && !scheduler_->by_name.emplace(name, this).second)
        throw InputError({}, fmt::format("there is already an agent called {}", book_.text(name)));
}

Mind::~Mind() {
    scheduler_->cancel(*this);
    scheduler_->by_name.erase(beliefs_.persona.name);
    for (const Aim& aim : aims_) tell_asker(aim, false);
}

Agent::Status Mind::status() const {
    if (is_linked() || scheduler_->problem_of(*this)) return Agent::Status::thinking;
    if (course_ || !under_way_.empty()) return Agent::Status::acting;
    return std::ranges::any_of(aims_, &Aim::is_put_off) ? Agent::Status::stuck : Agent::Status::idle;
}

GoalId Mind::want(std::shared_ptr<const Objective> objective, const Desire& desire) {
    require_sensible(desire.priority);
    if (const Phrase& other = beliefs_.persona.other; other && objective->stated.mentions(other))
        objective = objective_of(commons_, inward(objective->stated));
    aims_.push_back({static_cast<GoalId>(++last_goal_), std::move(objective), desire});
    wake();
    return aims_.back().id;
}

Aim* Mind::find_aim(GoalId goal) {
    const auto found = std::ranges::find(aims_, goal, &Aim::id);
    return found == aims_.end() ? nullptr : &*found;
}

Aim& Mind::aim(GoalId goal) {
    if (Aim* found = find_aim(goal)) return *found;
    throw InputError({}, fmt::format("the agent has no goal {}", index(goal)));
}

void Mind::set_priority(GoalId goal, double priority) {
    require_sensible(priority);
    aim(goal).desire.priority = priority;
    wake();
}

void Mind::drop(GoalId goal) {
    Aim& dropped = aim(goal);
    tell_asker(dropped, false);
    dropped.desire.standing = false;
    end_aim(dropped);
}

bool Mind::think(const Allowance& allowance) {
    keep_time();
    return scheduler_->think(allowance, *this);
}

void Mind::cancel() {
    const Problem* problem = scheduler_->problem_of(*this);
    Aim* pending = problem ? find_aim(problem->goal) : deliberate();
    scheduler_->cancel(*this);
    if (!pending) return;
    if (pending->id == pursued_) leave_course();
    const GoalId goal = pending->id;
    get_stuck(*pending, Kind::undecided, "planning was cancelled");
    if (Aim* kept = find_aim(goal)) kept->state = Aim::State::resting;
    wake();
}

// Decides all that takes no proving. Returns the goal that does, if any.
Aim* Mind::deliberate() {
    review_aims();
    if (restored_ && doubt_.empty() && under_way_.empty()) leave_course();
    refuse_outranked_requests();
    while (Aim* best = most_pressing()) {
        // A request that must wait for other favours is still answered at once.
        const auto request = std::ranges::find_if(aims_, &Aim::is_unanswered);
        if (request != aims_.end() && !best->is_unanswered()) return &*request;
        if (best->id == pursued_) {
            if (!is_over()) return doubt_.empty() ? nullptr : best;
            review_outcome(*best);
        } else if (!best->favour && holds(beliefs_, *best->objective)) {
            achieve(*best);
        } else if (!reuse_lemma(*best)) {
            return best;
        }
    }
    return nullptr;
}

// Once every step of the course is done.
void Mind::review_outcome(Aim& aim) {
    const Lemma& lemma = *course_->lemma;
    const bool is_sure = doubt_.empty() && !lemma.is_hopeful && !lemma.branches;
    if (is_sure || holds(beliefs_, *aim.objective)) {
        achieve(aim);
    } else if (lemma.branches) {
        leave_course();
    } else {
        break_course(aim, "the goal does not hold");
    }
}

// Adopts a lemma that needs no checking by the kernel. Says whether there was one.
bool Mind::reuse_lemma(Aim& aim) {
    if (!commons_.settings.reuse_lemmas || !aim.failures.empty() || !under_way_.empty()) return false;
    const auto* lemma = scheduler_->library.find(aim.objective->stated, beliefs_);
    if (!lemma || (*lemma)->plan.end || (*lemma)->context != beliefs_.context()) return false;
    ++commons_.counts.reuses;
    adopt(aim, *lemma, false);
    return true;
}

void Mind::receive(const Problem& problem, Solution solution) {
    Aim& solved = aim(problem.goal);
    if (solution.lemma && solved.is_unanswered() && &solved != most_pressing()) {
        // The plan for a favour that must wait shows only that it can be done. It is made again when its turn comes.
        ++(solution.searched ? commons_.counts.searches : commons_.counts.reuses);
        accept(solved);
        return wake();
    }
    // A new course is made around the orders under way as they really began.
    for (Undertaking& one : under_way_) {
        if (solution.lemma) one.delay = 0;
    }
    conclude(problem, std::move(solution));
}

void Mind::review_aims() {
    for (std::size_t i = aims_.size(); i-- > 0;) {
        Aim& aim = aims_[i];
        if (std::exchange(aim.touched, false) && !aim.favour) {
            const bool is_true = holds(beliefs_, *aim.objective);
            if (is_true && aim.state != Aim::State::met) {
                achieve(aim);
                continue;
            }
            if (!is_true && aim.state == Aim::State::met) aim.state = Aim::State::open;
        }
        if (!deserves_retry(aim)) continue;
        aim.state = Aim::State::open;
        aim.failures.clear();
    }
}

bool Mind::deserves_retry(const Aim& aim) const {
    if (!aim.is_put_off()) return false;
    const bool has_rested = commons_.time >= aim.stuck_at + commons_.settings.retry_after;
    const bool has_waited = has_rested && commons_.time > aim.stuck_at;
    if (aim.state == Aim::State::resting) return has_waited;
    // Where the clock stands still, an agent with nothing else to do need not wait for it.
    if (aim.has_news) return has_rested || (!course_ && commons_.time == aim.stuck_at);
    // No news comes when a failed action would work, or a callback would give another answer.
    return has_waited && (!aim.failures.empty() || !commons_.suppliers.empty());
}

// A tie goes to the goal being pursued.
std::pair<double, bool> Mind::urgency(const Aim& aim) const {
    const bool is_pursued = aim.id == pursued_;
    return {aim.desire.priority + (is_pursued ? commons_.settings.commitment : 0), is_pursued};
}

Aim* Mind::most_pressing() {
    Aim* best = nullptr;
    for (Aim& aim : aims_) {
        if (aim.state == Aim::State::open && (!best || urgency(aim) > urgency(*best))) best = &aim;
    }
    return best;
}

bool Mind::is_over() const {
    if (!course_ || course_->next() || !under_way_.empty()) return false;
    return !course_->lemma->plan.end || *course_->lemma->plan.end <= commons_.now + instant;
}

// A standing goal stays, with a clean slate.
void Mind::end_aim(Aim& aim) {
    if (const Problem* problem = scheduler_->problem_of(*this); problem && problem->goal == aim.id)
        scheduler_->cancel(*this);
    if (aim.id == pursued_) leave_course();
    if (aim.desire.standing) {
        aim.setbacks = 0;
        aim.nearest = SIZE_MAX;
        aim.failures.clear();
    } else {
        aims_.erase(aims_.begin() + (&aim - aims_.data()));
    }
    if (!aims_.empty()) wake();
}

void Mind::achieve(Aim& aim) {
    const bool took_effort = aim.id == pursued_ || aim.was_stuck || aim.setbacks > 0;
    if (took_effort || !aim.desire.standing) note(Kind::achieved, aim);
    aim.state = Aim::State::met;
    aim.was_stuck = false;
    tell_asker(aim, false);
    end_aim(aim);
}

void Mind::get_stuck(Aim& aim, Kind kind, std::string reason) {
    if (aim.favour) return give_up(aim, std::move(reason));
    if (!std::exchange(aim.was_stuck, true)) note(kind, aim, std::move(reason));
    aim.state = Aim::State::stuck;
    aim.stuck_at = commons_.time;
    aim.has_news = false;
}

// Setbacks add up only while the agent gets no nearer, so a long errand survives any number of them.
void Mind::break_course(Aim& aim, const std::string& reason) {
    ++commons_.counts.replans;
    // What raised the doubt says more than the prover does, unless it was only that the agent has been restored.
    note(Kind::broken, aim, doubt_.empty() || (restored_ && !reason.empty()) ? reason : doubt_);
    if (const std::size_t left = rest().steps.size(); left < aim.nearest) {
        aim.nearest = left;
        aim.setbacks = 0;
    }
    leave_course();
    if (++aim.setbacks >= commons_.settings.patience)
        give_up(aim, fmt::format("{} plans broke with no progress", aim.setbacks));
}

void Mind::give_up(Aim& aim, std::string reason) {
    note(aim.is_unanswered() ? Kind::refused : Kind::abandoned, aim, std::move(reason));
    tell_asker(aim, false);
    aim.state = Aim::State::resting;
    aim.stuck_at = commons_.time;
    aim.was_stuck = true;
    end_aim(aim);
}

}  // namespace hence::agent
