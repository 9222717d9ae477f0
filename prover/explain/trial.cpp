#include "prover/explain/trial.hpp"

#include <fmt/core.h>

#include <bit>
#include <utility>

#include "logic/tal/shapes.hpp"
#include "prover/explain/way.hpp"
#include "prover/prover.hpp"

namespace hence::explain {
namespace {

// The same term in another arena. A numbered variable becomes a plain one.
Term copied(Terms& terms, Term term) {
    if (term.is(Op::number)) return terms.number(term.number());
    if (term.is(Op::variable) && term.size() == 1)
        return terms.variable(fmt::format("{}#{}", term.name(), term[0].number().to_string()));
    TermList args;
    for (const Term arg : term.args()) args.push_back(copied(terms, arg));
    return terms.named(term.op(), term.head() ? terms.name(term.name(), term.bracketed()) : Term(), args);
}

// As an author would put it: there is an identifier that the agent knows the value to be.
Term as_goal(Terms& terms, std::span<const Term> conditions) {
    TermList parts;
    for (const Term condition : conditions) {
        const Term part = copied(terms, condition), name = terms.variable(fmt::format("#{}", parts.size()));
        parts.push_back(is_naming(part) ? knows_value(terms, part[0], part[1], part[2][0], name) : part);
    }
    return terms.conjunction(parts);
}

}  // namespace

Ration::Ration(Budget& whole, std::uint64_t share) {
    budget.memory_limit = whole.memory_limit;
    budget.on_poll = [this, &whole, share, charged = std::uint64_t{0}]() mutable {
        whole.spend(budget.spent() - std::exchange(charged, budget.spent()));
        if (budget.spent() > share) throw LimitReached("the work for an explanation is spent");
    };
}

Guidance try_for(Query& query, std::span<const Term> conditions, std::uint64_t work) {
    query.budget.spend(query.theory.facts().size() + query.theory.initial_values().size());
    Theory theory = query.theory.branch();
    theory.set_goal(as_goal(theory.terms(), conditions), {});
    theory.finish();
    Ration ration(query.budget, work);
    Query trial(theory, ration.budget, query.arithmetic);
    Statistics unused;
    const Outcome outcome = plan(trial, {}, unused);
    if (!outcome.theorem)
        return {outcome.status == Outcome::Status::no_plan ? Guidance::Kind::impossible : Guidance::Kind::undecided};
    if (outcome.theorem->stages().size() > 1) return {Guidance::Kind::found};
    const Assumptions& assumed = outcome.theorem->assumptions();
    Guidance found{Guidance::Kind::found, {.end = assumed.end > assumed.begin ? assumed.end : std::nullopt}};
    for (const Occurrence& step : assumed.occurrences) {
        found.advice.steps.push_back(
            {copied(query.terms, step.action), copied(query.terms, step.agent), step.start, step.duration});
    }
    return found;
}

Term lone_obstacle(Query& query, std::span<const Term> conditions, std::uint64_t work) {
    const std::uint64_t share = work / (std::bit_width(conditions.size()) + 1);
    const auto is_impossible = [&](std::span<const Term> some) {
        return try_for(query, some, share).kind == Guidance::Kind::impossible;
    };
    while (conditions.size() > 1) {
        const std::size_t half = conditions.size() / 2;
        conditions = is_impossible(conditions.first(half)) ? conditions.first(half) : conditions.subspan(half);
    }
    return is_impossible(conditions) ? conditions[0] : Term();
}

}  // namespace hence::explain
