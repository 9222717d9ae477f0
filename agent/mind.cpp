// Which goal to pursue, and by which plan.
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
    const auto is_put_off = [](const Aim& aim) { return aim.state >= Aim::State::stuck; };
    return std::ranges::any_of(aims_, is_put_off) ? Agent::Status::stuck : Agent::Status::idle;
}

GoalId Mind::want(std::shared_ptr<const Objective> objective, const Desire& desire) {
    exact(desire.priority);
    if (const Phrase& other = beliefs_.persona.other; other && objective->stated.mentions(other))
        objective = objective_of(commons_, inward(objective->stated));
    aims_.push_back({static_cast<GoalId>(++last_goal_), std::move(objective), desire});
    wake();
    return aims_.back().id;
}

GoalId Mind::request(const Phrase& asker, const Phrase& action, double priority) {
    const Phrase interval = book_.make(Op::variable, {}, book_.name("i"));
    const GoalId goal = want(
        objective_of(commons_, book_.make(Op::occurs, {beliefs_.persona.inner, interval, inward(action)})), {priority});
    aims_.back().favour = {asker, inward(action)};
    return goal;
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
    exact(priority);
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
    while (Aim* best = most_pressing()) {
        if (best->id == pursued_) {
            if (!is_over()) return doubt_.empty() ? nullptr : best;
            const bool is_sure = doubt_.empty() && !course_->lemma->is_hopeful && !course_->lemma->branches;
            if (is_sure || holds(beliefs_, *best->objective)) {
                achieve(*best);
            } else if (course_->lemma->branches) {
                leave_course();
            } else {
                break_course(*best, "the goal does not hold");
            }
        } else if (!best->favour && holds(beliefs_, *best->objective)) {
            achieve(*best);
        } else {
            const bool may_reuse = commons_.settings.reuse_lemmas && best->failures.empty() && under_way_.empty();
            const auto* lemma = may_reuse ? scheduler_->library.find(best->objective->stated, beliefs_) : nullptr;
            if (!lemma || (*lemma)->plan.end || (*lemma)->context != beliefs_.context()) return best;
            ++commons_.counts.reuses;
            adopt(*best, *lemma, false);
        }
    }
    return nullptr;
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
    if (aim.state < Aim::State::stuck) return false;
    const bool has_rested = commons_.time >= aim.stuck_at + commons_.settings.retry_after;
    const bool has_waited = has_rested && commons_.time > aim.stuck_at;
    if (aim.state == Aim::State::resting) return has_waited;
    // Where the clock stands still, an agent with nothing else to do need not wait for it.
    if (aim.has_news) return has_rested || (!course_ && commons_.time == aim.stuck_at);
    // No news comes when a failed action would work, or a callback would give another answer.
    return has_waited && (!aim.failures.empty() || !commons_.suppliers.empty());
}

// Also turns down the requests that would have to wait.
Aim* Mind::most_pressing() {
    const auto urgency = [&](const Aim& aim) {
        const bool is_pursued = aim.id == pursued_;
        return std::pair(aim.desire.priority + (is_pursued ? commons_.settings.commitment : 0), is_pursued);
    };
    Aim* best = nullptr;
    for (Aim& aim : aims_) {
        if (aim.state == Aim::State::open && (!best || urgency(aim) > urgency(*best))) best = &aim;
    }
    for (Aim& aim : aims_) {
        if (!aim.favour || aim.favour->accepted || &aim == best) continue;
        give_up(aim, "it has something more pressing to do");
        return most_pressing();
    }
    return best;
}

bool Mind::is_over() const {
    if (!course_ || course_->next() || !under_way_.empty()) return false;
    return !course_->lemma->plan.end || *course_->lemma->plan.end <= commons_.now + instant;
}

// An action without a duration has not happened until it is reported, so it is still among the steps.
Draft Mind::rest() const {
    if (!course_) return restored_.value_or(Draft());
    const bool repeats =
        std::ranges::any_of(under_way_, [](const Undertaking& one) { return one.step > 0 && !one.deed.duration; });
    return course_->rest(book_, course_->begun - (repeats ? 1 : 0));
}

Problem Mind::problem_for(const Aim& aim) const {
    Problem problem{aim.id, aim.objective};
    for (const Aim::Failure& failure : aim.failures) {
        if (failure.count >= commons_.settings.attempts) problem.shunned.push_back(failure.action);
    }
    const bool carries_on = aim.id == pursued_ || commons_.domain.concurrent;
    Set<Phrase> told;
    for (const Undertaking& one : under_way_) {
        if (!carries_on) {
            for (const Change& effect : one.started)
                problem.supposed.push_back({effect.subject, undone(beliefs_, effect)});
        } else if (one.deed.duration) {
            // Two workers who began one action together would read as one occurrence, so their starts are set apart.
            const Phrase to = book_.number(expected_finish(one, commons_.now));
            Phrase occurs;
            for (Rational from = std::min(one.deed.start, commons_.now - instant);
                 !occurs || !told.insert(occurs).second; from -= instant) {
                const Phrase interval = book_.make(Op::interval, {book_.number(from), to});
                occurs = book_.make(Op::occurs, {one.deed.actor, interval, one.deed.action});
            }
            problem.under_way.push_back(occurs);
        }
    }
    return problem;
}

std::optional<Problem> Mind::pose() {
    keep_time();
    const Aim* best = deliberate();
    if (const Problem* begun = scheduler_->problem_of(*this); begun && best && begun->goal == best->id)
        return std::nullopt;
    scheduler_->cancel(*this);
    unlink();
    if (!best) return std::nullopt;
    Problem problem = problem_for(*best);
    if (best->id == pursued_) {
        // What the rest needs to know from an action under way, only its end can tell.
        const auto teaches = [](const Undertaking& one) {
            return one.deed.duration && !one.consequences.lessons.empty();
        };
        if (std::ranges::any_of(under_way_, teaches)) return std::nullopt;
        problem.may_search = false;
        if (course_ && (course_->lemma->branches || course_->lemma->is_hopeful)) return problem;
        const Draft draft = rest();
        if (draft.end) problem.drafts.push_back(retimed(draft, commons_.now, under_way_, true));
        problem.drafts.push_back(retimed(draft, commons_.now, under_way_, false));
    } else if (commons_.settings.reuse_lemmas) {
        if (const auto* lemma = scheduler_->library.find(best->objective->stated, beliefs_);
            lemma && problem.under_way.empty())
            problem.drafts.push_back(retimed((*lemma)->plan, commons_.now, {}, true));
    }
    return problem;
}

void Mind::conclude(const Problem& problem, Solution solution) {
    keep_time();
    Aim& solved = aim(problem.goal);
    const bool is_recheck = !problem.may_search, is_stale = solution.version != beliefs_.version();
    ++(is_recheck ? commons_.counts.rechecks : solution.searched ? commons_.counts.searches : commons_.counts.reuses);
    wake();
    if (!solution.lemma) {
        if (is_recheck) {
            break_course(solved, solution.reason);
            return scheduler_->hasten(*this);
        }
        get_stuck(solved, solution.is_impossible ? Kind::stuck : Kind::undecided, std::move(solution.reason));
        if (Aim* kept = find_aim(problem.goal)) kept->has_news = is_stale;
        return;
    }
    const Lemma& lemma = *solution.lemma;
    // One that branches would still apply once its test was answered, and would ask again for ever.
    const bool is_general =
        problem.shunned.empty() && problem.under_way.empty() && !lemma.is_hopeful && !lemma.branches;
    if (solution.searched && is_general && commons_.settings.reuse_lemmas)
        scheduler_->library.add(solved.objective->stated, solution.lemma);
    adopt(solved, solution.lemma, is_recheck);
    if (is_stale && (lemma.context != beliefs_.context() || !lemma.premises_hold(beliefs_)))
        doubt("things changed while it was being proved");
}

void Mind::adopt(Aim& aim, std::shared_ptr<const Lemma> lemma, bool is_recheck) {
    if (!is_recheck) leave_course();
    pursued_ = aim.id;
    course_.emplace(std::move(lemma));
    restored_.reset();
    doubt_.clear();
    excused_ = is_recheck;
    for (Undertaking& one : under_way_) {
        one.step = one.deed.duration ? 0 : ++course_->begun;
    }
    if (is_recheck) return;
    aim.was_stuck = false;
    note(Kind::planned, aim);
    if (aim.favour && !std::exchange(aim.favour->accepted, true)) {
        note(Kind::accepted, aim);
        tell_asker(aim, true);
    }
}

// Where actions overlap, those under way carry on, and the next plan is made around them.
void Mind::leave_course() {
    cancel_recheck();
    for (std::size_t i = under_way_.size(); i-- > 0;) {
        under_way_[i].step = 0;
        if (!commons_.domain.concurrent || !under_way_[i].deed.duration)
            call_off(under_way_[i].id, "its plan was dropped");
    }
    course_.reset();
    restored_.reset();
    doubt_.clear();
    pursued_ = {};
}

void Mind::cancel_recheck() {
    const Problem* problem = scheduler_->problem_of(*this);
    if (problem && !problem->may_search) scheduler_->cancel(*this);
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
    note(Kind::broken, aim, doubt_.empty() ? reason : doubt_);
    if (const std::size_t left = rest().steps.size(); left < aim.nearest) {
        aim.nearest = left;
        aim.setbacks = 0;
    }
    leave_course();
    if (++aim.setbacks >= commons_.settings.patience)
        give_up(aim, fmt::format("{} plans broke with no progress", aim.setbacks));
}

void Mind::give_up(Aim& aim, std::string reason) {
    note(aim.favour && !aim.favour->accepted ? Kind::refused : Kind::abandoned, aim, std::move(reason));
    tell_asker(aim, false);
    aim.state = Aim::State::resting;
    aim.stuck_at = commons_.time;
    aim.was_stuck = true;
    end_aim(aim);
}

void Mind::tell_asker(const Aim& aim, bool committed) {
    const auto asker = aim.favour ? scheduler_->by_name.find(aim.favour->asker) : scheduler_->by_name.end();
    if (asker == scheduler_->by_name.end()) return;
    Mind& other = *asker->second;
    const Phrase action = outward(aim.favour->action);
    // One who is waiting for a favour that has been done hears of it from the game.
    const auto awaits = [&](const Undertaking& one) { return one.deed.action == other.inward(action); };
    if (aim.state == Aim::State::met && std::ranges::any_of(other.under_way_, awaits)) return;
    const Statement word{commons_.commitment(beliefs_.persona.name, action), commons_.boolean(committed)};
    // Nobody knows better than the one who gives a promise, so this counts as seen.
    other.observe({&word, 1}, {}, commons_.time);
}

}  // namespace hence::agent
