#include "prover/guide/open/open.hpp"

#include <fmt/core.h>

#include <array>

#include "logic/print.hpp"
#include "prover/guide/guide.hpp"
#include "prover/guide/numeric/metric.hpp"
#include "prover/guide/open/grounder.hpp"
#include "prover/guide/open/obstacle.hpp"
#include "prover/guide/open/worlds.hpp"
#include "prover/guide/relevance.hpp"
#include "prover/guide/search/search.hpp"

namespace hence::guide::open {
namespace {

using Kind = Guidance::Kind;

// One model's limits. Most theories are settled by the first.
struct Effort {
    std::size_t nesting, values;
    bool hopeful;
    std::size_t samples;
    std::uint64_t work;  // for each search, if the task may be infinite or is only there to be refuted
};

constexpr std::array efforts{
    Effort{4, 96, false, 6, 3'000'000}, Effort{3, 8, true, 1, 3'000'000},        Effort{8, 384, false, 24, 30'000'000},
    Effort{4, 64, true, 1, 30'000'000}, Effort{12, 1024, false, 64, UINT64_MAX}, Effort{6, 512, true, 1, 100'000'000},
};

struct Attempt {
    Guidance guidance;
    bool is_final = true;  // more effort would not change the answer
};

// With each unknown that a step has taught replaced by the run-time value of that step.
Term renamed(Terms& terms, Term term, const Map<Term, Term>& names) {
    if (term.is_identifier()) return term;
    if (const auto found = names.find(term); found != names.end()) return found->second;
    if (!term.is(Op::symbol)) return term;
    TermList args;
    for (const Term arg : term.args()) args.push_back(renamed(terms, arg, names));
    return terms.with_args(term, span_of(args));
}

class OpenGuide {
public:
    OpenGuide(Query& query, const Options& options, Statistics& statistics)
        : query_(query), options_(options), statistics_(statistics), achievers_(query.theory, query.terms) {}

    Guidance operator()() {
        Guidance cautious;
        for (const Effort& effort : efforts) {
            if (effort.hopeful && !query_.theory.domain().rates.empty()) continue;
            Attempt made = attempt(effort);
            if (effort.hopeful) {
                if (made.guidance.kind != Kind::impossible) continue;
                return cautious.kind == Kind::impossible ? cautious : made.guidance;
            }
            if (made.is_final) return std::move(made.guidance);
            cautious = std::move(made.guidance);
        }
        return {Kind::undecided, {}, "the guide found no plan, but could try only some of infinitely many values"};
    }

private:
    Attempt attempt(const Effort& effort) {
        for (;;) {
            Model model(query_, achievers_, {effort.nesting, effort.values, effort.hopeful, listed_, uses_});
            std::optional<Attempt> made = attempt(model, effort);
            for (const Variable& variable : model.variables) {
                if (variable.kind != Variable::Kind::quantity) continue;
                const bool is_needed_exactly = model.to_list.contains(variable.subject);
                uses_[variable.subject] = is_needed_exactly ? std::uint8_t{both_ways} : variable.wanted;
                if (!made && (is_needed_exactly || model.to_list.empty())) listed_.insert(variable.subject);
            }
            if (made) return conclude(model, effort, std::move(*made));
            const auto has_rate = [&](Term fluent) { return query_.theory.domain().rate_of(fluent) != nullptr; };
            if (listed_.size() == model.detail.listed.size() || std::ranges::any_of(listed_, has_rate)) {
                return {{Kind::undecided, {}, "a number that changes with time is unknown, or is used as a name"}};
            }
        }
    }

    // Null if some quantities need lists of values.
    std::optional<Attempt> attempt(Model& model, const Effort& effort) {
        std::optional<PhaseTimer> timer(std::in_place, statistics_, "ground");
        Network network = ground(model);
        if (!model.to_list.empty()) return std::nullopt;
        Reach reach(model, network);
        if (!network.goal || !reach.may_hold(*network.goal)) {
            return Attempt{{Kind::impossible, {}, trace_obstacle(model, network, reach)}};
        }
        reach.simplify(network);
        if (!network.goal) return Attempt{{Kind::impossible, {}, "the goal denies what the rules always give"}};
        split_by_cases(network);
        Worlds worlds(model, network);
        if (!worlds.can_sample()) return std::nullopt;
        timer.reset();
        for (std::size_t count = 1; count == worlds.samples().size() && count <= effort.samples; ++count) {
            Attempt made = search(model, network, worlds.samples(), effort);
            if (made.guidance.kind != Kind::found) return made;
            std::vector<const Step*> plan;
            for (const AdvisedStep& step : made.guidance.advice.steps) {
                plan.push_back(&network.steps[*step.action.number().to_integer()]);
            }
            if (!worlds.admit(plan)) continue;
            name_actions(model, plan, made.guidance.advice.steps);
            return made;
        }
        return Attempt{{}, false};
    }

    Attempt search(Model& model, const Network& network, std::span<const World> worlds, const Effort& effort) {
        const PhaseTimer timer(statistics_, "search");
        std::optional<Task> task = encode(model, network, worlds);
        if (!task) return {{Kind::undecided, {}, "a rule depends on its own negation"}};
        if (task->metric) numeric::turn_metric_into_costs(*task, query_.budget);
        keep_relevant(*task, query_.budget);
        const Options any{};
        const Options& options = effort.hopeful ? any : options_;
        if (task->timed) return {solve(*task, query_, options, statistics_)};
        statistics_.facts = task->facts.size();
        statistics_.operators = task->operators.size();
        const bool is_finite = !effort.hopeful && task->quantities.empty();
        const std::uint64_t work = is_finite ? UINT64_MAX : std::max(effort.work, 100 * query_.budget.spent());
        const std::uint64_t before = query_.budget.spent();
        Guidance guidance =
            guidance_of(find_plan(*task, options, query_.budget, statistics_, work), *task, query_.terms);
        if (guidance.kind == Kind::impossible) {
            const std::string conflict = find_conflict(model, network);
            if (!conflict.empty()) guidance.reason += ": " + conflict;
        }
        const bool ran_out = guidance.kind == Kind::undecided && query_.budget.spent() - before >= work;
        return {std::move(guidance), !ran_out};
    }

    Attempt conclude(const Model& model, const Effort& effort, Attempt made) const {
        if (made.guidance.kind != Kind::impossible) return made;
        if (model.summarised && !effort.hopeful) return {std::move(made.guidance), false};
        std::string gap = model.gap.empty() ? std::string(achievers_.unmodelled()) : model.gap;
        if (const Term axiom = model.premises.neglected())
            gap = "the guide does not reason from " + print_formula(axiom);
        if (gap.empty()) return made;
        return {{Kind::undecided, {}, fmt::format("{}, but {}", made.guidance.reason, gap)}};
    }

    // Puts actions in place of the steps' numbers, and drops the milestones.
    void name_actions(const Model& model, std::span<const Step* const> plan, std::vector<AdvisedStep>& advised) const {
        Terms& terms = query_.terms;
        Map<Term, Term> names;
        std::size_t count = 0;
        for (std::size_t i = 0; i < plan.size(); ++i) {
            const Step& step = *plan[i];
            if (!step.action) continue;
            const Term agent = step.agent == query_.theory.planner ? Term() : renamed(terms, step.agent, names);
            advised[count++] = {renamed(terms, step.action, names), agent, advised[i].start, advised[i].duration};
            for (const Write& write : (step.finish ? *step.finish : step.start).writes) {
                const Term unknown = write.name ? model[write.variable].subject[0] : Term();
                // An initial value is a name in its own right, which serves where the step may not have taught it.
                if (!unknown || (!unknown.has(Op::fresh) && (!write.condition.empty() || names.contains(unknown))))
                    continue;
                names[unknown] = replace(terms, write.name, achievers_.interval(), terms.occurrence(count));
            }
        }
        advised.resize(count);
    }

    Query& query_;
    const Options& options_;
    Statistics& statistics_;
    const Achievers achievers_;
    Set<Term> listed_;
    Map<Term, std::uint8_t> uses_;
};

}  // namespace

Guidance advise(Query& query, const Options& options, Statistics& statistics) {
    return OpenGuide(query, options, statistics)();
}

}  // namespace hence::guide::open
