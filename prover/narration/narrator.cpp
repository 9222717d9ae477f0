#include "prover/narration/narrator.hpp"

#include <fmt/core.h>

#include "logic/preconditions.hpp"
#include "logic/print.hpp"
#include "logic/uncertainty.hpp"

namespace hence::narration {
namespace {

Proof narrate_with(Query& query, const Advice& advice, std::span<const Advice> lemmas, bool thorough) {
    Narrator narrator(query, Proof::Claim::plan, thorough, advice.hypothesis);
    for (const AdvisedStep& step : advice.steps) narrator.step(step);
    narrator.end(advice.end);
    if (!advice.branches.empty()) return narrator.branch(advice.branches, lemmas);
    return narrator.conclude(query.theory.goal()->formula);
}

// Runs `act`, and says in whatever it rejects which part of the story that was.
template <class Describe, class Act>
void during(const Describe& describe, const Act& act) {
    try {
        act();
    } catch (const Rejected& fault) {
        throw Rejected(fmt::format("{}: {}", describe(), fault.what()));
    }
}

Proof narrate_stage(Query& query, const Advice& advice, std::span<const Advice> lemmas) {
    try {
        return narrate_with(query, advice, lemmas, false);
    } catch (const Rejected&) {
        // In a closed world with nothing left open, evaluation has decided all there is to decide.
        const Theory& theory = query.theory;
        if (!theory.domain().closed_fluents.empty() && theory.unknowns().empty() && theory.domain().general.empty())
            throw;
    }
    return narrate_with(query, advice, lemmas, true);
}

}  // namespace

Proof narrate(Query& query, const Advice& advice) {
    Proof proof = narrate_stage(query, advice, advice.lemmas);
    for (std::size_t i = 0; i < advice.lemmas.size(); ++i) {
        during([&] { return fmt::format("stage {}", i + 2); },
               [&] { append_stage(proof, narrate_stage(query, advice.lemmas[i], advice.lemmas)); });
    }
    return proof;
}

void require_consistent_facts(Query& query) {
    const Theory& theory = query.theory;
    if (theory.ground().empty() && theory.domain().constraints.empty()) return;
    try {
        Reasoner reasoner(query, Proof::Claim::answer, false);
        reasoner.background.require_satisfiable();
        for (const Axiom& axiom : theory.domain().general) {
            if (!axiom.formula.has(Op::now)) continue;
            Writer::Draft draft(reasoner.writer);
            const Term truth = reasoner.simplify(axiom.formula);
            if (truth.is(Op::falsity))
                throw Contradiction(reasoner.writer, theory,
                                    draft.write(truth, Rule::evaluate, reasoner.writer.axiom(axiom.formula)));
        }
    } catch (const Contradiction& contradiction) {
        throw contradiction.complaint();
    }
}

Narrator::Narrator(Query& query, Proof::Claim claim, bool thorough, Term hypothesis)
    : reasoner_(query, claim, thorough, hypothesis),
      terms_(query.terms),
      writer_(reasoner_.writer),
      story_(reasoner_.story),
      by_cases_(claim == Proof::Claim::plan && (hypothesis || has_cases(query.theory))),
      clock_(query.theory.now) {
    if (!story_.timeline().find(terms_.now())) pending_.emplace(clock_, terms_.now());
    const Goal* goal = query.theory.goal();
    if (!goal || !query.theory.timed()) return;
    for_each_part(goal->stated, Op::value, [&](Term value) {
        const bool is_told = value[0].is(Op::number) && (claim == Proof::Claim::answer || value[0].number() > clock_);
        if (is_told) pending_.emplace(value[0].number(), value[0]);
    });
}

void Narrator::arrive(Term point, const std::optional<Rational>& clock) {
    if (!reasoner_.theory.timed()) {
        const Term last = story_.timeline()[story_.timeline().size() - 1].after;
        story_.arrive(point, std::nullopt);
        writer_.write(terms_.make(Op::before, {last, point}), Rule::ordering);
        return;
    }
    clock_ = clock.value_or(clock_);
    story_.arrive(point, clock_);
    const Term reading = terms_.make(Op::clock, {point}), time = terms_.number(clock_);
    reasoner_.remember(reading, {time, writer_.write(terms_.equal(reading, time), Rule::ordering)});
}

void Narrator::step(const AdvisedStep& step) {
    const std::size_t number = story_.steps().size() + 1;
    std::optional<Rational> start;
    if (reasoner_.theory.timed()) {
        // A step with no time of its own follows all that came before it.
        start = step.start.value_or(clock_);
        for (const auto& [finish, interval] : pending_) {
            if (!step.start && interval.is(Op::occurrence)) start = finish;
        }
        wait_until(*start);
    }
    const Term interval = terms_.occurrence(number);
    const Term action = with_open_arguments(reasoner_.knowledge.named(step.action), number);
    const Term agent = step.agent ? reasoner_.knowledge.named(step.agent) : reasoner_.theory.planner;
    const Term occurs = terms_.make(Op::occurs, {agent, interval, action});
    during([&] { return fmt::format("step {}, {}", number, print_formula(action)); },
           [&] {
               arrive(terms_.make(Op::start, {interval}), start);
               const Action* known = reasoner_.theory.domain().action_named(action.head());
               if (known && known->durative) {
                   const Rational duration = step.duration ? *step.duration : least_duration(reasoner_, occurs);
                   story_.set_duration(interval, duration);
                   const Term length = terms_.make(Op::duration, {interval}), amount = terms_.number(duration);
                   reasoner_.remember(length, {amount, writer_.write(terms_.equal(length, amount), Rule::lasting)});
                   pending_.emplace(clock_ + duration, interval);
               }
               if (known && by_cases_) secure_conditions(*known, occurs);
               Writer::Draft draft(writer_);
               story_.occur(occurs, reasoner_, {});
               const LineId line = draft.write(occurs, Rule::occurrence);
               reasoner_.note_occurrence(line);
               after_event(line);
           });
}

// An effect on a fluent can be followed up later if it is in doubt, but one on knowledge cannot.
void Narrator::secure_conditions(const Action& action, Term occurs) {
    reasoner_.cases.secure(precondition_of(terms_, action, occurs));
    for (const Law& law : action.laws) {
        Bindings bindings;
        const bool informs = std::ranges::any_of(law.effects, [](const Effect& effect) { return bool(effect.agent); });
        if (informs && law.locals.empty() && match(law.occurs, occurs, bindings))
            reasoner_.cases.secure(substitute(terms_, law.condition, bindings));
    }
}

Term Narrator::with_open_arguments(Term action, std::size_t number) {
    Bindings open;
    for (const Term variable : free_variables(action)) {
        std::string name = fmt::format("{}-{}", variable.name(), number);
        // In a proof file it must not read as a variable that some axiom binds.
        while (reasoner_.theory.shared_terms()->find_name(name)) name += '\'';
        open.bind(variable, terms_.named(Op::open, terms_.name(name)));
    }
    return substitute(terms_, action, open);
}

Rational least_duration(Reasoner& reasoner, Term occurs) {
    const Writer::Draft scratch(reasoner.writer);
    Rational least;
    for (const Requirement& requirement : reasoner.theory.domain().action_named(occurs[2].head())->requirements) {
        Bindings bindings;
        if (requirement.phase != Phase::start || !match(requirement.occurs, occurs, bindings)) continue;
        for (const Term part : conjuncts(requirement.condition)) {
            if ((!part.is(Op::equal) && !part.is(Op::at_least)) || !part[0].is(Op::duration)) continue;
            const Term bound = reasoner.simplify_term(part[1], bindings);
            if (bound.is(Op::number)) least = std::max(least, bound.number());
        }
    }
    return least > 0 ? least : 1;
}

void Narrator::wait_until(const Rational& clock) {
    while (true) {
        const Happening* narrated = story_.agenda().next();
        const bool is_pending = !pending_.empty() && pending_.begin()->first <= clock;
        if (narrated && narrated->time <= (is_pending ? pending_.begin()->first : clock)) {
            narrate_next();
            continue;
        }
        if (!is_pending) return;
        const auto [time, what] = *pending_.begin();
        pending_.erase(pending_.begin());
        if (what.is(Op::occurrence)) {
            complete(what, time);
        } else if (!story_.timeline().find(what)) {
            arrive(what, time);
        }
    }
}

void Narrator::complete(Term interval, const Rational& clock) {
    during([&] { return describe(interval); },
           [&] {
               arrive(terms_.make(Op::finishing, {interval}), clock);
               Writer::Draft draft(writer_);
               story_.complete(interval, reasoner_);
               after_event(draft.write(
                   terms_.make(Op::before, {terms_.make(Op::start, {interval}), terms_.make(Op::finish, {interval})}),
                   Rule::completion));
           });
}

std::string Narrator::describe(Term interval) const {
    const Occurrence& step = *std::ranges::find(story_.steps(), interval, &Occurrence::interval);
    return fmt::format("the finish of step {}, {}", print(interval[0]), print_formula(step.action));
}

void Narrator::narrate_next() {
    const Happening next = *story_.agenda().next();
    during([&] { return fmt::format("at {}, {}", next.time.to_string(), print_formula(next.formula)); },
           [&] {
               clock_ = next.time;
               if (const Term point = story_.narrated_point()) arrive(point);
               Writer::Draft draft(writer_);
               const Term told = story_.narrate(reasoner_);
               const LineId line = draft.write(told, Rule::narrated);
               for (const Term part : conjuncts(told)) {
                   if (part.is(Op::occurs)) reasoner_.note_occurrence(writer_.part_of(line, part));
               }
               after_event(line);
           });
}

void Narrator::after_event(LineId line) {
    reasoner_.inertia.note_event(line);
    reasoner_.knowledge.note_event();
    while (!story_.in_doubt().empty()) {
        const Term formula = story_.in_doubt().front();
        if (by_cases_) reasoner_.cases.secure(formula);
        Writer::Draft draft(writer_);
        story_.maintain(formula, reasoner_);
        draft.write(formula, Rule::maintain);
    }
}

void Narrator::end(const std::optional<Rational>& clock) {
    Rational time = std::max(clock.value_or(clock_), clock_);
    if (!pending_.empty()) time = std::max(time, pending_.rbegin()->first);
    if (reasoner_.theory.timed()) wait_until(time);
    arrive(terms_.end(), time);
}

Proof Narrator::conclude(Term formula) {
    if (by_cases_) reasoner_.cases.secure(formula);
    Writer::Draft draft(writer_);
    if (!reasoner_.simplify(formula).is(Op::truth)) {
        during([] { return "the goal"; },
               [&] { EventReader(reasoner_.query, reasoner_.evaluator, reasoner_).fail(formula, {}, {}); });
    }
    if (writer_.proof.claim == Proof::Claim::plan) story_.conclude(reasoner_);
    draft.write(formula, Rule::conclude);
    Proof proof = writer_.pruned();
    writer_.proof.lines.pop_back();
    return proof;
}

}  // namespace hence::narration
