#include "prover/guide/economy/advisor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "logic/print.hpp"
#include "prover/guide/economy/investment.hpp"
#include "prover/guide/economy/pruning.hpp"
#include "prover/guide/economy/recognition.hpp"
#include "prover/guide/numeric/linear.hpp"
#include "prover/guide/search/search.hpp"
#include "prover/guide/temporal/analysis.hpp"
#include "prover/guide/temporal/timetable.hpp"

namespace hence::guide::economy {
namespace {

using namespace temporal;

// A task that says nothing of what its plans cost is taken to be in a hurry.
bool minds_time(const ClockedTask& task) {
    if (!task.metric) {
        const auto cost = [](const Durative& action) { return action.start.cost; };
        return std::ranges::adjacent_find(task.duratives, std::not_equal_to(), cost) == task.duratives.end();
    }
    const std::optional<numeric::Linear> metric = numeric::linear_form(task, *task.metric);
    return metric && metric->weight_of(task.time) > 0;
}

std::string explain(const Shortage& shortage, const Recognised& found) {
    return fmt::format("there is too little {}, and {}", print(found.names[index(shortage.resource)]),
                       shortage.cause == Shortage::Cause::cycle ? "it takes more to produce it, directly or in a cycle"
                                                                : "nothing produces it");
}

std::string explain_goal(const Recognised& found) {
    const std::vector<Amount> stock = found.economy.expected_stock();
    std::string lacking;
    for (const Use& use : found.economy.goal.uses) {
        if (stock[index(use.resource)] < use.need)
            lacking += (lacking.empty() ? "" : " and ") + print(found.names[index(use.resource)]);
    }
    return fmt::format("no order of actions produces enough {}", lacking);
}

// The economy without time, with an operator for each means. It has a plan exactly if the economy has one.
Task one_at_a_time(const Economy& economy, const Survey& survey) {
    Task task;
    for (const Amount amount : economy.expected_stock()) task.add_quantity({}, amount);
    const auto as_operator = [&](const Recipe& recipe) {
        SmallVector<Comparison> needs;
        SmallVector<Update> gains;
        for (const Use& use : recipe.uses) {
            const auto counted = static_cast<Quantity>(use.resource);
            if (use.need > 0) needs.push_back({Op::at_most, task.constant(use.need), task.value_of(counted)});
            if (use.gain() != 0) gains.push_back({Update::Kind::increase, counted, task.constant(use.gain())});
        }
        return Operator{{.comparisons = task.keep(needs)}, {.updates = task.keep(gains)}};
    };
    for (const Means& means : survey.means()) task.add_operator(as_operator(economy[means.recipe]));
    task.goal = as_operator(economy.goal).precondition;
    return task;
}

// Spreads out the events that share a time and depend on each other. `starts` is by batch, and then by step.
bool separate(const ClockedTask& task, const Economy& economy, const Schedule& schedule,
              std::vector<std::vector<Rational>>& starts, Budget& budget) {
    const Analysis analysis(task, budget);
    Timetable timetable(task, analysis.footprints.variable_count(), true, budget);
    std::vector<std::vector<std::pair<Point, Point>>> points(starts.size());
    for (const Moment& moment : moments(economy, schedule.batches)) {
        const Batch& batch = schedule.batches[moment.batch];
        const Halves& halves = analysis.halves[index(batch.recipe)];
        const Rational duration = *fixed_duration(task, task.duratives[index(batch.recipe)]);
        points[moment.batch].resize(starts[moment.batch].size());
        for (auto& [start, finish] : points[moment.batch]) {
            if (moment.starts) start = timetable.add(Turn::start);
            if (!timetable.place(moment.starts ? start : finish,
                                 (moment.starts ? halves.start : halves.finish).accesses))
                return false;
            if (moment.starts) finish = timetable.add_finish(start, duration, duration);
        }
    }
    for (std::size_t i = 0; i < starts.size(); ++i) {
        std::ranges::transform(points[i], starts[i].begin(), [&](auto step) { return timetable.clock(step.first); });
    }
    return true;
}

std::optional<Advice> advice_of(const ClockedTask& task, const Recognised& found, const Schedule& schedule,
                                Query& query) {
    std::vector<std::vector<Rational>> starts;
    for (const Batch& batch : schedule.batches) {
        query.budget.allocate(batch.count * Amount{sizeof(AdvisedStep)});
        starts.emplace_back(found.economy[batch.recipe].underway ? 0 : batch.count,
                            task.now + found.tick * batch.start);
    }
    if (task.separation > 0 && !separate(task, found.economy, schedule, starts, query.budget)) return std::nullopt;
    Advice advice;
    Rational last = task.now;
    for (std::size_t i = 0; i < starts.size(); ++i) {
        if (starts[i].empty()) continue;
        const RecipeId recipe = schedule.batches[i].recipe;
        AdvisedStep step = step_of(task.duratives[index(recipe)].start, query.terms);
        step.duration = found.tick * found.economy[recipe].duration;
        for (const Rational& start : starts[i]) {
            query.budget.spend();
            step.start = start;
            last = std::max(last, start + *step.duration);
            advice.steps.push_back(step);
        }
    }
    std::ranges::stable_sort(advice.steps, {}, &AdvisedStep::start);
    const Rational end = task.now + found.tick * schedule.makespan;
    if (end > last && task.separation == 0) advice.end = end;
    if (found.deadline && advice.end.value_or(last) > *found.deadline) return std::nullopt;
    return advice;
}

}  // namespace

std::optional<Guidance> advise(const ClockedTask& task, Query& query, const Options& options, Statistics& statistics) {
    const std::optional<Recognised> found = recognise(task, query.budget);
    if (!found) return std::nullopt;
    const Survey survey(found->economy, query.budget);
    if (const auto& shortage = survey.shortage())
        return Guidance{Guidance::Kind::impossible, {}, explain(*shortage, *found)};
    if (!minds_time(task) || options.optimal) return std::nullopt;
    statistics.strategy = "economy";
    const Effort effort = options.search == Search::greedy ? Effort::greedy : Effort::thorough;
    std::optional<Schedule> schedule;
    if (survey.least_steps() <= max_steps) schedule = invest(found->economy, survey, {}, effort, query.budget);
    if (!schedule) {
        // A big demand may come of going round a cycle that gains nothing, which a short search will find out.
        const bool is_big = survey.least_steps() > max_steps;
        const SearchResult serial = find_plan(one_at_a_time(found->economy, survey), {}, query.budget, statistics,
                                              is_big ? 1'000'000 : UINT64_MAX);
        if (serial.kind == Guidance::Kind::impossible) return Guidance{serial.kind, {}, explain_goal(*found)};
        if (is_big) throw LimitReached(fmt::format("the goal takes more steps than the limit of {}", max_steps));
        std::vector<MeansId> wishes;
        for (const OperatorId step : serial.path) wishes.push_back(static_cast<MeansId>(step));
        schedule = invest(found->economy, survey, std::move(wishes), effort, query.budget);
    }
    if (!schedule) return std::nullopt;
    prune(found->economy, *schedule, query.budget);
    std::optional<Advice> advice = advice_of(task, *found, *schedule, query);
    if (!advice) return std::nullopt;
    return Guidance{Guidance::Kind::found, std::move(*advice)};
}

}  // namespace hence::guide::economy
