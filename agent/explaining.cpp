// What an agent can say about what it believes, what it means to do, and why.
#include <fmt/core.h>

#include <array>

#include "agent/hoping.hpp"
#include "agent/mind.hpp"
#include "agent/reading.hpp"
#include "extract/fitch.hpp"
#include "logic/print.hpp"
#include "logic/tal/writer.hpp"
#include "prover/deduction/answer.hpp"
#include "prover/explain/why_not.hpp"
#include "prover/prover.hpp"

namespace hence::agent {
namespace {

// A query that is answered in one go, within the crowd's limits.
struct Inquiry {
    Inquiry(const Beliefs& beliefs, const Problem& problem)
        : theory(situation(beliefs, problem, budget)), query(theory, budget, beliefs.commons.arithmetic) {
        budget.memory_limit = beliefs.commons.settings.memory_limit;
        budget.on_poll = [this, limit = beliefs.commons.settings.work_limit] {
            if (budget.spent() > limit) throw LimitReached(fmt::format("the work limit of {} was reached", limit));
        };
    }

    Budget budget;
    Theory theory;
    Query query;
    Statistics statistics;
};

// In a file, a value that is dated now is an initial value, and may clash with what the agent has seen since. So each
// is left out, or if it repeats, begins one period later.
Beliefs as_for_a_file(Beliefs beliefs) {
    Phrasebook& book = beliefs.commons.book;
    const Rational& now = beliefs.commons.now;
    Changes ignored;
    for (const auto& [subject, value] : statements_of(*beliefs.backdrop(), book)) {
        if (!is_happening(subject) || !subject[0].is(Op::value) || subject[0][0].number() != now) continue;
        beliefs.put(subject, {}, ignored);
        const Phrase& period = subject[1];
        const Phrase next = book.make(Op::value, {book.number(now + period.number()), subject[0][1]});
        if (period.number() > 0) beliefs.put(book.make(Op::interval, {next, period}), {value}, ignored);
    }
    return beliefs;
}

}  // namespace

std::string_view name_of(Notice::Kind kind) {
    constexpr auto names =
        std::to_array<std::string_view>({"planned", "broken", "aborted", "achieved", "stuck", "undecided", "abandoned",
                                         "accepted", "refused", "revised"});
    return names.at(index(kind));
}

std::string Mind::describe(const Phrase& subject, const Phrase& value) const {
    return commons_.describe(Statement{outward(subject), outward(value)});
}

std::string Mind::describe_surprise(const Phrase& subject, const Phrase& assumed, const Phrase& found) const {
    return fmt::format("it assumed {}, but {}", describe(subject, assumed), describe(subject, found));
}

// The prover gives its reasons as text, with the agent under its inner name.
std::string Mind::outward_text(std::string text) const {
    const std::string_view inner = beliefs_.persona.inner.name(), name = beliefs_.persona.name.name();
    const auto is_gap = [&](std::size_t at) {
        return at == text.size() || std::string_view(" (),;\n").contains(text[at]);
    };
    for (std::size_t at = text.find(inner); at != std::string::npos; at = text.find(inner, at + 1)) {
        if ((at > 0 && !is_gap(at - 1)) || !is_gap(at + inner.size())) continue;
        text.replace(at, inner.size(), name);
        at += name.size();
    }
    return text;
}

void Mind::note(Notice::Kind kind, const Aim& aim, std::string reason) {
    note({kind, aim.id, {}, aim.favour ? aim.favour->action : aim.objective->shown, std::move(reason)});
}

void Mind::note(Note note) {
    constexpr std::size_t most_notes = 32;
    if (notes_.size() == most_notes) notes_.erase(notes_.begin(), notes_.begin() + most_notes / 4);
    notes_.push_back(std::move(note));
}

std::optional<Notice> Mind::notice() {
    if (notes_.empty()) return std::nullopt;
    Note first = std::move(notes_.front());
    notes_.erase(notes_.begin());
    std::string subject =
        first.kind == Notice::Kind::aborted ? text(first.subject) : commons_.describe(outward(first.subject));
    return Notice{first.kind, first.goal, first.order, std::move(subject), outward_text(std::move(first.reason))};
}

std::optional<Belief> Mind::belief(const Phrase& subject) {
    keep_time();
    const Held held = beliefs_.held(inward(subject));
    if (!held.value) return std::nullopt;
    if (is_fluent(subject) && commons_.domain.derived.contains(subject[1].head().frozen())) return std::nullopt;
    return Belief{text(held.value), {book_.text(held.source), held.time}};
}

Finding Mind::ask(const Phrase& question) {
    keep_time();
    Inquiry inquiry(beliefs_, {.objective = objective_of(commons_, inward(question))});
    const Reply reply = hence::ask(inquiry.query);
    Finding finding;
    if (reply.verdict == Reply::Verdict::no) finding.verdict = Finding::Verdict::no;
    if (reply.verdict != Reply::Verdict::yes) return finding;
    finding.verdict = Finding::Verdict::yes;
    for (const Term variable : reply.variables) finding.variables.push_back(print(variable));
    for (const Answer& answer : reply.answers) {
        std::vector<std::string>& values = finding.answers.emplace_back();
        for (const Term value : answer.values) values.push_back(text(book_.phrase(value)));
    }
    return finding;
}

std::optional<Intention> Mind::intention() const {
    if (!course_) return std::nullopt;
    Intention intention{.goal = pursued_, .hopes = course_->lemma->hopes};
    for (const Step& step : course_->rest(book_, finished()).steps) {
        const bool is_own = step.actor == beliefs_.persona.inner;
        intention.steps.push_back(is_own ? text(step.action)
                                         : fmt::format("{}: {}", text(step.actor), text(step.action)));
    }
    for (const Phrase& subject : course_->watched(finished())) {
        intention.watched.push_back(commons_.describe(outward(subject)));
        if (commons_.supplied(subject)) intention.trusted.push_back(intention.watched.back());
    }
    std::ranges::sort(intention.watched);
    std::ranges::sort(intention.trusted);
    return intention;
}

Agent::Footing Mind::footing() const {
    if (!course_) return Agent::Footing::none;
    return course_->lemma->is_hopeful ? Agent::Footing::hopeful : Agent::Footing::proved;
}

// A proof is not kept, since it is many times the size of its agent. The rest of the plan is proved again.
std::string Mind::proof() {
    keep_time();
    if (!course_) throw InputError({}, "the agent has no plan");
    Inquiry inquiry(beliefs_, problem_for(aim(pursued_)));
    if (const auto hoped = course_->lemma->is_hopeful ? hopeful_plan(inquiry.query, beliefs_) : std::nullopt) {
        std::string text;
        for (const std::string& hope : hoped->hopes) text += fmt::format("; hoping for {}\n", hope);
        return text + render_fitch(hoped->theorem, hoped->theory);
    }
    const Draft draft = retimed(rest(), commons_.now, under_way_, false);
    const Outcome outcome =
        course_->lemma->branches
            ? plan(inquiry.query, {}, inquiry.statistics)
            : validate(inquiry.query, advice_of(draft, book_, inquiry.query.terms), inquiry.statistics);
    if (!outcome.theorem)
        throw InputError({}, fmt::format("the plan has no proof from what is believed: {}", outcome.reason));
    return render_fitch(*outcome.theorem, inquiry.theory);
}

std::string Mind::why_not(GoalId goal) {
    keep_time();
    const Problem problem = problem_for(aim(goal));
    Inquiry inquiry(beliefs_, problem);
    const Outcome outcome = plan(inquiry.query, {}, inquiry.statistics);
    if (outcome.theorem) return {};
    if (outcome.status != Outcome::Status::no_plan) return outcome.reason + "\n";
    if (!problem.shunned.empty()) return blame_failures(problem) + "\n";
    return outward_text(outcome.reason + "\n" + to_text(explain::why_not(inquiry.query)));
}

std::string Mind::dump() {
    keep_time();
    const auto rank = [&](const Aim& aim) {
        return std::tuple(aim.id == pursued_, aim.state != Aim::State::met, aim.desire.priority);
    };
    const auto chosen = std::ranges::max_element(aims_, {}, rank);
    const Inquiry inquiry(as_for_a_file(beliefs_), chosen == aims_.end() ? Problem() : problem_for(*chosen));
    return fmt::format(";; What {} takes to be so. Here it is called {}.\n{}", book_.text(beliefs_.persona.name),
                       book_.text(beliefs_.persona.inner), write_tal(inquiry.theory));
}

}  // namespace hence::agent
