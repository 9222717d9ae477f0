#include "agent/problem.hpp"

#include <fmt/core.h>

#include "agent/hoping.hpp"
#include "prover/prover.hpp"

namespace hence::agent {
namespace {

class Assembler {
public:
    Assembler(const Beliefs& beliefs, Budget& budget)
        : beliefs_(beliefs),
          commons_(beliefs.commons),
          book_(commons_.book),
          budget_(budget),
          theory_(beliefs.backdrop()->branch()),
          terms_(theory_.terms()) {
        theory_.planner = term(beliefs.persona.inner);
        theory_.now = commons_.now;
    }

    Theory assemble(const Problem& problem, const Outside& outside) && {
        // The agent's own beliefs are copied with no chance to pause, since they could change during one.
        for (const auto& [subject, value] : problem.supposed) add_value(term(subject[1]), value, {});
        for (const auto& [subject, held] : beliefs_.own()) {
            if (is_fluent(subject) && !commons_.supplied(subject))
                add_value(term(subject[1]), commons_.domain.rates.empty() ? held.value : beliefs_.value(subject), {});
        }
        for (const Phrase& formula : beliefs_.formulas()) theory_.add(term(formula), {});
        for (const Phrase& occurs : problem.under_way) theory_.add(term(occurs), {});
        for (const Phrase& action : problem.shunned) shun(term(action));
        add_lore();
        for (const auto& [name, supplied] : Map<Phrase, Commons::Supplied>(commons_.suppliers)) {
            TermList arguments;
            tabulate(supplied, arguments, outside);
        }
        if (problem.objective) theory_.set_goal(term(problem.objective->stated), {});
        theory_.finish();
        return std::move(theory_);
    }

private:
    Term term(const Phrase& phrase) { return book_.term(phrase, terms_); }
    bool is_settled(Term fluent) const { return theory_.stated_value(fluent) || unknown_.contains(fluent); }

    void add_value(Term fluent, const Phrase& value, Position where) {
        if (is_settled(fluent)) return;
        if (value) return theory_.add_initial(fluent, term(value), where);
        unknown_.insert(fluent);
        if (commons_.domain.closed_fluents.contains(fluent.head())) theory_.add_unknown(fluent);
    }

    void add_lore() {
        const bool is_plain = commons_.domain.rates.empty() && commons_.suppliers.empty();
        for (const auto& [fluent, value, where] : commons_.theory.initial_values()) {
            budget_.spend();
            if (is_settled(fluent)) continue;
            if (is_plain) {
                theory_.add_initial(fluent, value, where);
            } else if (const Phrase subject = commons_.subject(book_.phrase(fluent)); !commons_.supplied(subject)) {
                add_value(fluent, beliefs_.value(subject), where);
            }
        }
        for (const Term fluent : commons_.theory.unknowns()) add_value(fluent, {}, {});
    }

    // Asks the game for the fluent's value at every tuple of its sorts.
    void tabulate(const Commons::Supplied& supplied, TermList& arguments, const Outside& outside) {
        const TermList& sorts = supplied.signature.argument_sorts;
        if (arguments.size() == sorts.size()) {
            constexpr std::uint64_t work_of_a_call = 16;
            constexpr std::ptrdiff_t bytes_of_a_value = 128;
            budget_.spend(work_of_a_call);
            budget_.allocate(bytes_of_a_value);
            const Term fluent = terms_.apply(supplied.signature.name, arguments);
            Phrase value;
            const auto call = [&] { value = beliefs_.value(commons_.subject(book_.phrase(fluent))); };
            outside ? outside(call) : call();
            return add_value(fluent, value, {supplied.source.get()});
        }
        const auto extend = [&](Term member) {
            arguments.push_back(member);
            tabulate(supplied, arguments, outside);
            arguments.pop_back();
        };
        const Term sort = sorts[arguments.size()];
        if (!sort) return extend(theory_.planner);
        for (const Term fact : theory_.facts_of(sort)) extend(fact[0]);
    }

    // The condition under which the pattern is not the shunned action.
    Term differs(Term pattern, Term shunned) {
        TermList same;
        for (std::size_t i = 0; i < shunned.size(); ++i) {
            if (shunned[i].is_identifier()) same.push_back(terms_.equal(pattern[i], shunned[i]));
        }
        return same.empty() ? terms_.boolean(false) : terms_.negation(terms_.conjunction(same));
    }

    // A requirement takes the place of the laws' conditions, so where there was none it must restate them.
    void shun(Term shunned) {
        const Action* action = commons_.domain.action_named(shunned.head());
        if (!action) return;
        const auto add = [&](Term occurs, Term also, Position where) {
            if (!may_equal(occurs[2], shunned)) return;
            TermList parts = conjuncts(also);
            parts.push_back(differs(occurs[2], shunned));
            theory_.add(Requirement{occurs, Phase::start, terms_.conjunction(parts), where});
        };
        for (const Requirement& requirement : action->requirements) {
            if (requirement.phase == Phase::start) add(requirement.occurs, terms_.boolean(true), requirement.where);
        }
        if (!action->requirements.empty()) return;
        TermList patterns;
        for (const Law& law : action->laws) {
            if (std::ranges::contains(patterns, law.occurs)) continue;
            patterns.push_back(law.occurs);
            TermList ways;
            for (const Law& other : action->laws) {
                if (other.occurs == law.occurs)
                    ways.push_back(terms_.quantified(Op::exists, other.locals, other.condition));
            }
            add(law.occurs, terms_.disjunction(ways), law.axiom.where);
        }
    }

    const Beliefs& beliefs_;
    Commons& commons_;
    Phrasebook& book_;
    Budget& budget_;
    Theory theory_;
    Terms& terms_;
    Set<Term> unknown_;
};

// Steps are numbered afresh, and their run-time values with them.
Term renumbered(Terms& terms, Term term, const Draft& draft) {
    if (term.is(Op::occurrence)) {
        const auto step = std::ranges::find(draft.steps, term[0].number().to_integer(), &Step::number);
        return terms.occurrence(step - draft.steps.begin() + 1);
    }
    if (!term.has(Op::occurrence)) return term;
    TermList args;
    for (const Term arg : term.args()) args.push_back(renumbered(terms, arg, draft));
    return terms.with_args(term, args);
}

void attempt(const Beliefs& beliefs, const Problem& problem, Budget& budget, const Outside& outside,
             Solution& solution) {
    Commons& commons = beliefs.commons;
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the beliefs may change while the search is paused
    const Phrase context = beliefs.context();
    const Theory theory = situation(beliefs, problem, budget, outside);
    Statistics statistics;
    const auto settles = [&](const Outcome& outcome) {
        solution.reason = outcome.reason;
        if (outcome.theorem) solution.lemma = std::make_shared<Lemma>(*outcome.theorem, theory, commons, context);
        return outcome.theorem.has_value();
    };
    for (const Draft& draft : problem.drafts) {
        Query query(theory, budget, commons.arithmetic);
        if (settles(validate(query, advice_of(draft, commons.book, query.terms), statistics))) return;
    }
    if (!problem.may_search) return;
    solution.searched = true;
    Query query(theory, budget, commons.arithmetic);
    const Outcome outcome =
        plan(query, {.search = commons.settings.quick ? Search::greedy : Search::automatic}, statistics);
    solution.is_impossible = outcome.status == Outcome::Status::no_plan;
    if (settles(outcome) || !commons.settings.hopeful) return;
    if (std::optional<HopefulPlan> hoped = hopeful_plan(query, beliefs)) {
        const auto lemma = std::make_shared<Lemma>(hoped->theorem, hoped->theory, commons, context);
        lemma->hopes = std::move(hoped->hopes);
        lemma->is_hopeful = true;
        solution.lemma = lemma;
    }
}

}  // namespace

Theory situation(const Beliefs& beliefs, const Problem& problem, Budget& budget, const Outside& outside) {
    return Assembler(beliefs, budget).assemble(problem, outside);
}

Term with_variables(Terms& terms, Term term) {
    if (term.is(Op::open)) return terms.named(Op::variable, term.head());
    if (!term.has(Op::open)) return term;
    TermList args;
    for (const Term arg : term.args()) args.push_back(with_variables(terms, arg));
    return terms.with_args(term, args);
}

Advice advice_of(const Draft& draft, Phrasebook& book, Terms& terms) {
    Advice advice{.end = draft.end};
    for (const Step& step : draft.steps) {
        Term action = renumbered(terms, book.term(step.action, terms), draft);
        // The prover gives an open argument its step's number, which would otherwise pile up.
        for_each_part(action, Op::open, [&](Term open) {
            action = replace(terms, action, open, terms.variable(open.name().substr(0, open.name().rfind('-'))));
        });
        advice.steps.push_back(
            {action, renumbered(terms, book.term(step.actor, terms), draft), step.start, step.duration});
    }
    return advice;
}

Solution solve(const Beliefs& beliefs, const Problem& problem, Budget& budget, const Outside& outside) {
    Solution solution{.version = beliefs.version()};
    try {
        attempt(beliefs, problem, budget, outside, solution);
    } catch (const Rejected& bug) {
        solution.reason = fmt::format("internal error, please report it: {}", bug.what());
    } catch (const InputError& clash) {
        solution.reason = clash.what();
    } catch (const LimitReached& limit) {
        solution.reason = limit.what();
    }
    return solution;
}

}  // namespace hence::agent
