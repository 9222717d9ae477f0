#include "prover/guide/open/attempt.hpp"

#include "logic/print.hpp"
#include "prover/guide/guide.hpp"
#include "prover/guide/numeric/metric.hpp"
#include "prover/guide/open/grounder.hpp"
#include "prover/guide/open/naming.hpp"
#include "prover/guide/open/obstacle.hpp"
#include "prover/guide/open/worlds.hpp"
#include "prover/guide/relevance.hpp"
#include "prover/guide/search/search.hpp"

namespace hence::guide::open {
namespace {

Attempt unsettled(std::string reason, bool is_cut_short = false) {
    return {.guidance = {Guidance::Kind::undecided, {}, std::move(reason)}, .is_cut_short = is_cut_short};
}

// Puts actions in place of the steps' numbers, and drops the milestones.
void name_actions(const Model& model, std::span<const Step* const> plan, std::vector<AdvisedStep>& advised) {
    Naming naming(model);
    const std::vector<AdvisedStep> numbered = std::exchange(advised, {});
    for (std::size_t i = 0; i < plan.size(); ++i) {
        const Step& step = *plan[i];
        if (!step.action) continue;
        AdvisedStep& named = advised.emplace_back(naming.next(step));
        named.start = numbered[i].start;
        named.duration = numbered[i].duration;
        for (const Write& write : (step.finish ? *step.finish : step.start).writes) {
            if (!write.name) continue;
            // An initial value is a name in its own right, which serves where the step may not have taught it.
            const Term unknown = model[write.variable].subject[0];
            if (unknown.has(Op::fresh) || (write.condition.empty() && !naming.has_name(unknown))) naming.learn(write);
        }
    }
}

std::optional<Rational> total_cost(std::span<const Step* const> plan) {
    Rational total;
    for (const Step* step : plan) {
        if (!step->cost.is(Op::number)) return std::nullopt;
        total += step->cost.number();
    }
    return total;
}

}  // namespace

Attempt Attempts::make(const Effort& effort, const Options& options, const Guesses& guesses) {
    for (;;) {
        Model model(query_, achievers_, effort, numbers_, guesses);
        std::optional<Attempt> made = make(model, options);
        const std::size_t listed_before = numbers_.listed.size();
        for (const Variable& variable : model.variables) {
            if (variable.kind != Variable::Kind::quantity) continue;
            const bool is_needed_exactly = model.to_list.contains(variable.subject);
            numbers_.uses[variable.subject] |= is_needed_exactly ? std::uint8_t{both_ways} : variable.wanted;
            const bool has_rate = query_.theory.domain().rate_of(variable.subject) != nullptr;
            if (!made && !has_rate && (is_needed_exactly || model.to_list.empty()))
                numbers_.listed.insert(variable.subject);
        }
        if (!made && numbers_.listed.size() > listed_before) continue;
        if (!made) return unsettled("a number that changes with time is unknown, or is used as a name");
        made->is_cut_short = made->is_cut_short || (model.summarised && !effort.hopeful);
        made->gap = model.gap.empty() ? achievers_.unmodelled() : model.gap;
        const Term axiom = model.premises.neglected();
        if (const TermList cases = model.premises.neglected_cases(); !cases.empty()) {
            made->worlds.emplace();
            for (const Term part : cases) made->worlds->push_back({{axiom, part}});
        } else if (axiom) {
            made->gap = "the guide does not reason from " + print_formula(axiom);
        }
        return std::move(*made);
    }
}

// Null if some quantities need lists of values.
std::optional<Attempt> Attempts::make(Model& model, const Options& options) {
    std::optional<PhaseTimer> timer(std::in_place, statistics_, "ground");
    std::optional<Network> network = ground(model);
    if (!network) return unsettled("the theory is too large to ground in such detail", true);
    if (!model.to_list.empty()) return std::nullopt;
    const bool has_cases = model.doubts.may_matter(model, *network);
    Reach reach(model, *network);
    Attempt made{{Guidance::Kind::impossible, {}, "the goal denies what the rules always give"}};
    if (!network->goal || !reach.may_hold(*network->goal)) {
        made.guidance.reason = trace_obstacle(model, *network, reach);
    } else if (reach.simplify(*network)) {
        split_by_cases(*network);
        timer.reset();
        if (!Worlds::can_sample(model, *network)) return std::nullopt;
        made = search(model, *network, options);
    }
    if (has_cases) {
        if (!made.worlds) made.worlds.emplace();
        std::ranges::move(model.doubts.worlds(model), std::back_inserter(*made.worlds));
    }
    return made;
}

Attempt Attempts::search(Model& model, const Network& network, const Options& options) {
    const PhaseTimer timer(statistics_, "search");
    Budget& budget = query_.budget;
    Worlds worlds(model, network);
    for (std::size_t count = 1; count == worlds.samples().size() && count <= model.effort.samples; ++count) {
        std::optional<Task> task = encode(model, network, worlds.samples());
        if (!task) return unsettled("a rule depends on its own negation");
        if (task->metric) numeric::turn_metric_into_costs(*task, budget);
        keep_relevant(*task, budget);
        statistics_.facts = task->facts.size();
        statistics_.operators = task->operators.size();
        const bool must_end = !model.effort.hopeful && task->quantities.empty();
        const std::uint64_t before = budget.spent();
        const std::uint64_t work = must_end ? UINT64_MAX : std::max(model.effort.work, 20'000 * network.steps.size());
        Attempt made{task->timed
                         ? solve(*task, query_, options, statistics_)
                         : guidance_of(find_plan(*task, options, budget, statistics_, work), *task, query_.terms)};
        if (made.guidance.kind == Guidance::Kind::impossible) made.guidance.reason += find_conflict(model, network);
        made.is_cut_short = made.guidance.kind == Guidance::Kind::undecided && budget.spent() - before >= work;
        // A plan that branches need not be the same in all the samples.
        if (count > 1 && achievers_.may_branch()) made.worlds = {worlds.latest()};
        if (made.guidance.kind != Guidance::Kind::found) return made;

        std::vector<const Step*> plan;
        plan.reserve(made.guidance.advice.steps.size());
        for (const AdvisedStep& step : made.guidance.advice.steps)
            plan.push_back(&network.steps[step_number(step.action)]);
        if (!worlds.admit(plan)) continue;
        name_actions(model, plan, made.guidance.advice.steps);
        if (!network.metric) made.cost = total_cost(plan);
        return made;
    }
    return unsettled("each plan that was found fails for some values of the unknown numbers", true);
}

}  // namespace hence::guide::open
