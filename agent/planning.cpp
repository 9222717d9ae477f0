// What an agent asks of the prover, and how it takes up and leaves the plans that come back.
#include "agent/mind.hpp"

namespace hence::agent {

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

// The planner's own reason would quote the condition that shuns them, which the author never wrote.
std::string Mind::blame_failures(const Problem& problem) const {
    std::string reason = "there is no plan without what keeps failing:";
    for (const Phrase& action : problem.shunned) reason += " " + text(action);
    return reason;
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
        if (solution.is_impossible && !problem.shunned.empty()) solution.reason = blame_failures(problem);
        get_stuck(solved, solution.is_impossible ? Notice::Kind::stuck : Notice::Kind::undecided,
                  std::move(solution.reason));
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
    note(Notice::Kind::planned, aim);
    if (aim.is_unanswered()) accept(aim);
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

}  // namespace hence::agent
