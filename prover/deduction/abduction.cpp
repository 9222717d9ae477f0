#include "prover/deduction/abduction.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"
#include "logic/state_rules.hpp"
#include "prover/deduction/abduction/repairs.hpp"
#include "prover/deduction/allowance.hpp"
#include "prover/deduction/unaided.hpp"
#include "prover/narration/narrator.hpp"

namespace hence::deduction {
namespace {

constexpr std::uint64_t shortest_work = 40'000'000;
constexpr std::uint64_t eager_work = 40'000'000;
// Each choice takes a few frames of the call stack.
constexpr std::size_t most_choices = 600;

// Why a backward search does not apply, or nothing.
std::string obstacle(const Theory& theory, const Options& options) {
    const Domain& domain = theory.domain();
    const bool priced = theory.metric || theory.timed() ||
                        std::ranges::any_of(domain.actions, [](const Action& a) { return !a.costs.empty(); });
    return options.optimal && priced ? "backward deduction finds the fewest steps, which may not cost least" : "";
}

// Whether the theory has ways for a plan to succeed that a search for one chain of laws and rules does not try.
bool outruns_search(const Theory& theory) {
    const auto is_elusive = [](const Action& action) {
        bool senses = false;
        bool writes = false;
        for (const Law& law : action.laws) {
            for (const Effect& effect : law.effects) {
                if (effect.kind == Effect::Kind::choose || effect.kind == Effect::Kind::observe ||
                    effect.kind == Effect::Kind::inform)
                    return true;
                senses = senses || effect.kind == Effect::Kind::sense;
                writes = writes || effect.kind == Effect::Kind::assign || effect.kind == Effect::Kind::occlude;
            }
        }
        return senses && writes;
    };
    return theory.timed() || !theory.domain().constraints.empty() ||
           std::ranges::any_of(theory.domain().actions, is_elusive);
}

class Abducer {
public:
    Abducer(Query& query, Statistics& statistics)
        : query_(query),
          terms_(query.terms),
          statistics_(statistics),
          conditions_(query),
          unifier_(conditions_.unifier()),
          repairs_(query, conditions_, [this](PartialPlan& plan) { return refine(plan); }) {
        if (outruns_search(query.theory)) conditions_.note_gap();
    }

    Guidance run(const Options& options) {
        if (deepen(shortest_work) && !found_) {
            if (!conditions_.complete()) return {.reason = "backward deduction finds no plan, but may have missed one"};
            return {.kind = Guidance::Kind::impossible,
                    .reason = "no chain of laws leads back from the goal to what is known"};
        }
        const std::size_t ruled_out = repairs_.bound;
        if (!found_ && !options.optimal) {
            repairs_.forced_steps_are_free = true;
            deepen(eager_work);
        }
        if (!found_)
            return {.reason = fmt::format("backward deduction finds no plan of fewer than {} steps, and gives up",
                                          ruled_out)};
        if (options.optimal && !shorter_ruled_out_) {
            return {.reason = "backward deduction finds a plan, but may have missed a cheaper one"};
        }
        statistics_.strategy = "deduction";
        return {Guidance::Kind::found, std::move(*found_)};
    }

private:
    // Allows one more step at a time. Says whether the search came to an end before its work did.
    bool deepen(std::uint64_t work) {
        allowance_.emplace(query_.budget, work);
        for (repairs_.bound = 0; repairs_.bound < max_nodes; ++repairs_.bound) {
            repairs_.bound_reached = false;
            if (statistics_.trace) trace(fmt::format("look for a plan of at most {} steps", repairs_.bound));
            if (repairs_.attempt({}, [&](PartialPlan& plan) { return pose_goal(plan); })) return found_.has_value();
            if (!repairs_.bound_reached) return true;
            shorter_ruled_out_ = conditions_.complete();
        }
        return false;
    }

    // Each time that the goal speaks of, other than t-end, is a node at which nothing happens.
    bool pose_goal(PartialPlan& plan) {
        Term goal = query_.theory.goal()->formula;
        if (goal.is(Op::exists)) {
            Bindings moments;
            TermList others;
            const TermList times = time_variables(goal.body());
            for (const Term variable : goal.bound()) {
                if (!std::ranges::contains(times, variable) || plan.precedence.size() == max_nodes) {
                    others.push_back(variable);
                    continue;
                }
                conditions_.note_gap();  // it might as well be t-now, or the same as another
                moments.bind(variable, terms_.make(Op::start, {conditions_.interval_of(plan.precedence.add())}));
            }
            goal = terms_.quantified(Op::exists, others, substitute(terms_, goal.body(), moments));
        }
        return conditions_.require(plan, goal, true, {.at = Node::end});
    }

    // Like all that it calls, this says whether the search is over.
    bool refine(PartialPlan& plan) {
        ++statistics_.generated;
        if (allowance_->exhausted()) return true;
        if (!conditions_.simplify(plan)) return false;
        if (choices_ == most_choices) {
            conditions_.note_gap();
            return false;
        }
        ++statistics_.expanded;
        ++choices_;
        const bool over = statistics_.trace && plan.steps.size() > traced_steps_ ? choose_traced(plan) : choose(plan);
        --choices_;
        return over;
    }

    void trace(std::string_view move) const { statistics_.trace(std::string(2 * traced_steps_, ' ').append(move)); }

    bool choose_traced(PartialPlan& plan) {
        const std::string action = print(unifier_.resolve(plan.steps.back().occurs[2]));
        trace("assume " + action);
        const std::size_t earlier = std::exchange(traced_steps_, plan.steps.size());
        const bool over = choose(plan);
        traced_steps_ = earlier;
        if (!over) trace("withdraw " + action);
        return over;
    }

    std::string describe(const Need& need) const {
        const std::string subject = print(unifier_.resolve(need.subject));
        if (need.kind == Need::Kind::identified) return fmt::format("(standard-id {})", subject);
        return need.value ? fmt::format("(= {} {})", subject, print(unifier_.resolve(need.value))) : subject;
    }

    bool choose(PartialPlan& plan) {
        const auto [chosen, hopeless] = repairs_.pick(plan);
        if (hopeless && statistics_.trace) trace("fail on " + describe(*chosen));
        if (hopeless) return false;
        if (const std::optional<Threat> threat = repairs_.find_threat(plan)) return repairs_.avert(plan, *threat);
        if (chosen == nullptr) return guess_or_finish(plan);
        const Need need = *chosen;
        plan.needs.erase(plan.needs.begin() + (chosen - plan.needs.data()));
        if (statistics_.trace) trace("try " + describe(need));
        return repairs_.meet(plan, need);
    }

    // Only tests are left. Their unknowns are such that no law or fact has suggested a value.
    bool guess_or_finish(const PartialPlan& plan) {
        std::vector<Term> comparisons;
        Term unknown;
        for (const Need& need : plan.needs) {
            if (need.kind == Need::Kind::identified) continue;
            const Term test = unifier_.resolve(need.subject);
            unknown = unknown ? unknown : first_unknown(test);
            const Term atom = test.is(Op::negation) ? test[0] : test;
            if (is_comparison(atom.op()) || (atom.is(Op::equal) && has_arithmetic(atom))) comparisons.push_back(test);
        }
        if (!unknown && finish(plan)) return true;
        if (!unknown) unknown = harmful_argument(plan);
        if (!unknown) return false;
        conditions_.note_gap();
        const auto with = [&](Term value) {
            return repairs_.attempt(plan, [&](PartialPlan& /*next*/) { return unifier_.unify(unknown, value); });
        };
        if (std::ranges::none_of(comparisons, [&](Term test) { return contains(test, unknown); })) {
            return std::ranges::any_of(identifiers(), with);
        }
        query_.budget.spend(2000);
        const auto values = query_.arithmetic.solve(comparisons, {&unknown, 1});
        return values && with(terms_.number(values->front()));
    }

    // An argument that says what a step writes, or where. Left open, it could be anything.
    Term harmful_argument(const PartialPlan& plan) {
        for (const Step& step : plan.steps) {
            for (const Law& law : step.schema->laws) {
                Bindings bindings;
                if (!match(law.occurs, unifier_.resolve(step.occurs), bindings)) continue;
                for (const Effect& effect : law.effects) {
                    if (effect.kind != Effect::Kind::assign && effect.kind != Effect::Kind::occlude) continue;
                    if (const Term open = first_unknown(substitute(terms_, effect.formula, bindings))) return open;
                }
            }
        }
        return {};
    }

    const std::vector<Term>& identifiers() {
        if (!identifiers_.empty()) return identifiers_;
        const auto take = [&](Term whole) { std::ranges::copy(whole.args(), std::back_inserter(identifiers_)); };
        std::ranges::for_each(query_.theory.facts(), take, &Axiom::formula);
        for (const InitialValue& initial : query_.theory.initial_values()) {
            take(initial.fluent);
            if (initial.value.op() < Op::truth) identifiers_.push_back(initial.value);
        }
        identifiers_.push_back(terms_.name("anything"));
        sort_unique(identifiers_);
        return identifiers_;
    }

    // Only the narrator knows all that could go wrong, so it has the last word on a candidate.
    bool finish(const PartialPlan& plan) {
        Advice advice = advise(plan);
        TermList actions;
        for (const AdvisedStep& step : advice.steps) actions.push_back(step.action);
        if (!tried_.insert(terms_.make(Op::conjunction, actions)).second) return false;
        try {
            narration::narrate(query_, advice);
        } catch (const Rejected&) {
            conditions_.note_gap();
            return false;
        }
        found_ = std::move(advice);
        return true;
    }

    Advice advise(const PartialPlan& plan) {
        std::vector<Step> steps(plan.steps.rbegin(), plan.steps.rend());
        std::ranges::stable_sort(steps, std::greater(),
                                 [&](const Step& step) { return plan.precedence.followers(step.node); });
        Map<Term, Term> names;  // of the values learned so far, and of the arguments left open
        Advice advice;
        for (const Step& step : steps) {
            const Term occurs = unifier_.resolve(step.occurs);
            const Term agent = occurs[0] == query_.theory.planner ? Term() : named(occurs[0], names);
            advice.steps.push_back({named(conditions_.current(occurs[2]), names), agent});
            const Term interval = terms_.occurrence(advice.steps.size());
            for (const auto& [node, applied] : plan.applied) {
                if (node == step.node) name_learned(*applied, interval, names);
            }
        }
        return advice;
    }

    void name_learned(const AppliedLaw& applied, Term interval, Map<Term, Term>& names) {
        for (std::size_t i = 0; i < applied.effects.size(); ++i) {
            const Effect& stated = applied.law->effects[i];
            if (stated.kind != Effect::Kind::identify || !stated.value.is(Op::fresh)) continue;
            names.try_emplace(conditions_.current(applied.effects[i].value),
                              terms_.with_args(stated.value, {&interval, 1}));
        }
    }

    Term named(Term term, Map<Term, Term>& names) {
        if (term.is_identifier()) return term;
        if (const auto known = names.find(term); known != names.end()) return known->second;
        if (is_unknown(term)) return terms_.named(Op::variable, term.head());
        TermList args;
        for (const Term arg : term.args()) args.push_back(named(arg, names));
        return terms_.with_args(term, args);
    }

    Query& query_;
    Terms& terms_;
    Statistics& statistics_;
    Conditions conditions_;
    Unifier& unifier_;
    Repairs repairs_;
    std::optional<Allowance> allowance_;
    std::size_t choices_ = 0, traced_steps_ = 0;
    std::vector<Term> identifiers_;
    Set<Term> tried_;
    std::optional<Advice> found_;
    bool shorter_ruled_out_ = true;
};

}  // namespace

Guidance abduce(Query& query, const Options& options, Statistics& statistics) {
    if (std::string reason = obstacle(query.theory, options); !reason.empty()) return {.reason = std::move(reason)};
    const PhaseTimer timer(statistics, "deduction");
    return Abducer(query, statistics).run(options);
}

}  // namespace hence::deduction
