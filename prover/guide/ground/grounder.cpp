#include "prover/guide/ground/grounder.hpp"

#include <algorithm>

#include "logic/print.hpp"
#include "prover/guide/ground/operator_builder.hpp"
#include "prover/guide/numeric/metric.hpp"
#include "prover/guide/relevance.hpp"

namespace hence::guide {
namespace {

bool is_plain_effect(const Effect& effect) {
    using Kind = Effect::Kind;
    return effect.kind == Kind::assign || effect.kind == Kind::choose || effect.kind == Kind::observe;
}

// Why the theory cannot be of a closed world, as far as a glance tells. It spares open ones the cost of an exception.
std::string_view objection(Query& query) {
    const Theory& theory = query.theory;
    const Domain& domain = theory.domain();
    if (theory.goal() == nullptr) return "there is no goal";
    if (!domain.general.empty() || !domain.unsupported.empty()) return "the theory has general rules";
    if (!domain.constraints.empty()) return "the theory has constraints on states";
    if (!theory.ground().empty() && theory.unknowns().empty()) return "the initial state is only partly known";
    const bool commitments = static_cast<bool>(query.terms.find_name("committed"));
    for (const Action& action : domain.actions) {
        for (const Law& law : action.laws) {
            query.budget.spend();
            if (commitments && law.occurs[0] != theory.planner) return "other agents may act";
            if (!std::ranges::all_of(law.effects, is_plain_effect)) return "an effect is not an assignment";
            for (const Effect& effect : law.effects) {
                if (effect.kind == Effect::Kind::assign &&
                    (effect.value.is(Op::symbol) || effect.value.is(Op::truth)) &&
                    !domain.closed_fluents.contains(effect.fluent.head())) {
                    return "a fluent is neither numeric nor closed";
                }
            }
        }
    }
    return {};
}

template <class Visit>
void for_each_instance(Schema& schema, Frame& frame, Budget& budget, const Visit& visit) {
    const Slots& parameters = schema.reach.body.variables;
    for (const Slice<Term> arguments : schema.instances) {
        budget.spend(4);
        for (std::size_t i = 0; i < parameters.size(); ++i) frame.values[parameters[i]] = arguments[i];
        visit(arguments);
    }
}

// Leaves the instantiator at a stratum above all the definitions.
void add_rules(Lifted& lifted, Instantiator& instantiator, Task& task, Budget& budget) {
    std::uint32_t top = 0;
    for (Schema& schema : lifted.definitions) {
        instantiator.stratum = schema.stratum;
        top = std::max(top, schema.stratum + 1);
        for_each_instance(schema, lifted.frame, budget, [&](Slice<Term>) {
            Conjunction body;
            const std::optional<Fact> head = instantiator.fact(schema.defined);
            if (head && instantiator.add(schema.start.precondition, body) && body.normalize()) {
                task.rules.push_back({*head, body.keep_in(task), schema.stratum});
            }
        });
    }
    instantiator.stratum = top;
}

void add_operators(Lifted& lifted, Instantiator& instantiator, Task& task, Query& query) {
    constexpr std::size_t bytes_per_operator = sizeof(Operator) + 48;
    std::size_t count = 0;
    for (const Schema& schema : lifted.actions) count += schema.durative ? 0 : schema.instances.size();
    query.budget.allocate(static_cast<std::ptrdiff_t>(count * bytes_per_operator));
    task.operators.reserve(count);
    OperatorBuilder builder(instantiator, task, query.theory.domain().default_cost);
    for (Schema& schema : lifted.actions) {
        for_each_instance(schema, lifted.frame, query.budget, [&](Slice<Term> given) { builder.add(schema, given); });
    }
    for (LiftedNarration& narration : lifted.narrative) builder.add(narration);
}

std::string name_goal(Term goal) {
    const bool plain = goal.is(Op::equal) && goal[0].is(Op::value) && goal[1].is(Op::truth);
    return print_formula(plain ? goal[0][1] : goal);
}

Grounding ground_lifted(Lifted lifted, Query& query) {
    const Theory& theory = query.theory;
    Task task;
    task.timed = theory.timed();
    task.now = theory.now;
    task.separation = theory.domain().separation;
    task.concurrent = theory.domain().concurrent;
    reach(lifted, task, query);

    Instantiator instantiator(lifted, task, query);
    add_rules(lifted, instantiator, task, query.budget);
    Conjunction goal;
    for (auto& [stated, compiled] : lifted.goals) {
        if (!instantiator.add(compiled, goal)) return {{}, Guidance::Kind::impossible, unreachable(name_goal(stated))};
    }
    if (!goal.normalize()) return {{}, Guidance::Kind::impossible, "the goal contradicts itself"};
    task.goal = goal.keep_in(task);
    for (const Amount& metric : lifted.metric) task.metric = instantiator.expression(metric);
    for (const Literal& unknown : lifted.unknown) {
        if (const auto fact = instantiator.fact(unknown)) task.unknown.push_back(*fact);
    }
    add_operators(lifted, instantiator, task, query);
    numeric::turn_metric_into_costs(task, query.budget);
    if (!task.uncertain()) keep_relevant(task, query.budget);
    return {std::move(task)};
}

}  // namespace

Grounding ground_closed(Query& query) {
    if (const auto reason = objection(query); !reason.empty())
        return {{}, Guidance::Kind::undecided, std::string(reason)};
    try {
        return ground_lifted(lift(query), query);
    } catch (Outside& refusal) {
        return {{}, Guidance::Kind::undecided, std::move(refusal.reason)};
    }
}

}  // namespace hence::guide
