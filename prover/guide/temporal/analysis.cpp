#include "prover/guide/temporal/analysis.hpp"

#include <algorithm>

#include "prover/guide/numeric/linear.hpp"

namespace hence::guide::temporal {
namespace {

template <class Visit>
void for_each_update(const Operator& event, const Visit& visit) {
    for_each_change(event, [&](const Change& change) { std::ranges::for_each(change.updates, visit); });
}

Rational magnitude(const Rational& number) { return std::max(number, -number); }

}  // namespace

template <class Visit>
void Analysis::for_each_event(const Visit& visit) {
    for (std::size_t i = 0; i < plain.size(); ++i) visit(task.operators[i], plain[i]);
    for (std::size_t i = 0; i < halves.size(); ++i) {
        visit(task.duratives[i].start, halves[i].start);
        visit(task.duratives[i].finish, halves[i].finish);
    }
    for (std::uint32_t i = 0; i < task.events.size(); ++i) {
        visit(Operator{.conditional = task.events[i].changes}, calendar.footprint(i));
    }
    visit(Operator{.precondition = task.goal}, goal);
}

Analysis::Analysis(const ClockedTask& analysed, Budget& allowed)
    : task(analysed),
      budget(allowed),
      footprints(task, budget),
      calendar(task, footprints, budget),
      release(task.now),
      last_named(calendar.last_single) {
    add_footprints();
    for_each_event([&](const Operator& event, const Footprint& footprint) {
        uses_duration |= footprint.uses_duration;
        if (footprint.minds_clock()) judge_drift(event, footprint);
    });
    add_targets();
    judge_costs();
    judge_waiting();
}

void Analysis::judge_waiting() {
    for (const Durative& action : task.duratives) {
        for (const Expression least : action.at_least) {
            cycles_are_alike &= task[least].op == Op::number;
            patience = std::max(patience, task[least].number);
        }
    }
    patience += calendar.cycle * 2;
    for (const QuantityRate& rate : task.rates) {
        cycles_are_alike = false;
        if (rate.bound && rate.slope != 0) patience += magnitude(*rate.bound / rate.slope);
    }
    for (const TimedEvent& event : task.events) {
        cycles_are_alike &= std::ranges::all_of(event.changes, [](const ConditionalChange& effect) {
            return effect.condition.empty() && effect.change.updates.empty();
        });
    }
}

void Analysis::add_footprints() {
    budget.allocate(static_cast<std::ptrdiff_t>(task.duratives.size() * sizeof(Halves)));
    for (const Operator& event : task.operators) plain.push_back(footprints.of(event));
    halves.reserve(task.duratives.size());
    Set<Variable> kept;
    for (const Durative& action : task.duratives) {
        Halves& both = halves.emplace_back(Halves{footprints.of(action.start), footprints.of(action.finish)});
        both.is_flexible = action.at_least.size() != 1 || !std::ranges::equal(action.at_least, action.at_most);
        for (const Slice<Expression> bounds : {action.at_least, action.at_most}) {
            for (const Expression bound : bounds) both.start.pinned |= footprints.add_reads(bound, both.start);
        }
        if (action.throughout.empty()) continue;
        Footprint throughout;
        for (Footprint* reader : {&both.start, &both.finish, &throughout}) {
            footprints.add_reads(action.throughout, *reader, false);
        }
        constexpr std::size_t clock_and_duration = 2;
        if (task.quantities.size() > clock_and_duration) {
            for (const Access access : throughout.accesses) kept.insert(access.variable);
        }
    }
    footprints.add_reads(task.goal, goal);
    if (task.metric) footprints.add_reads(*task.metric, goal);

    const auto finish = [&](Footprint& footprint) {
        // Increments that add up the same in any order may still dip below what must hold throughout.
        for (Access& access : footprint.accesses) {
            if (access.mode == Access::Mode::increase && kept.contains(access.variable))
                access.mode = Access::Mode::write;
        }
        if (!task.concurrent) footprint.add({footprints.attention(), Access::Mode::write});
    };
    std::ranges::for_each(plain, finish);
    for (Halves& both : halves) {
        finish(both.start);
        finish(both.finish);
    }
}

void Analysis::judge_drift(const Operator& event, const Footprint& footprint) {
    has_drift = true;
    earliest_is_best &= !footprint.pinned;
    for (const Comparison& comparison : footprint.drifting) {
        const std::optional<numeric::Linear> margin = numeric::margin_of(task, comparison);
        if (!margin) continue;
        for (const auto& [quantity, weight] : margin->parts) {
            const QuantityRate* rate = footprints.rate_of(quantity);
            earliest_is_best &= !rate || (weight * rate->slope >= 0 && comparison.relation != Op::equal);
        }
        const Rational weight = margin->weight_of(task.time);
        if (weight == 0) continue;
        const Rational named = -margin->constant / weight;
        cycles_are_alike &= margin->parts.size() == 1;
        last_named = std::max(last_named, named);
        if (&footprint == &goal && margin->parts.size() == 1) note_goal_time(comparison, weight, named);
    }
    // A potion drunk early would stop the mana from rising by itself.
    for_each_update(event, [&](const Update& update) {
        const QuantityRate* rate = footprints.rate_of(update.quantity);
        if (!rate || !rate->bound || update.kind != Update::Kind::increase) return;
        earliest_is_best &= task[update.amount].op == Op::number && task[update.amount].number * rate->slope <= 0;
    });
}

// The comparison holds from the time named on if the clock's weight is positive, and otherwise until then.
void Analysis::note_goal_time(const Comparison& comparison, const Rational& weight, const Rational& named) {
    if (!std::ranges::contains(task.goal.comparisons, comparison)) return;  // it is one of several alternatives
    if (weight > 0 || comparison.relation == Op::equal) release = std::max(release, named);
    if (weight < 0 || comparison.relation == Op::equal) deadline = std::min(deadline.value_or(named), named);
}

void Analysis::add_targets() {
    for (std::size_t i = 0; i < halves.size(); ++i) {
        Halves& both = halves[i];
        if (!both.is_flexible || !both.uses_duration()) continue;
        earliest_is_best = false;
        Set<Quantity> affected{task.length};
        for (const Operator* half : {&task.duratives[i].start, &task.duratives[i].finish}) {
            for_each_update(*half, [&](const Update& update) { affected.insert(update.quantity); });
        }
        for_each_event([&](const Operator& event, const Footprint&) {
            budget.spend();
            for (const Comparison& comparison : event.precondition.comparisons) {
                bool bears = false;
                numeric::for_each_quantity(task, comparison, [&](Quantity read) { bears |= affected.contains(read); });
                if (bears && !std::ranges::contains(both.targets, comparison)) both.targets.push_back(comparison);
            }
        });
    }
}

void Analysis::judge_costs() {
    if (!task.metric) return;
    const std::optional<numeric::Linear> metric = numeric::linear_form(task, *task.metric);
    const auto drifts = [&](const auto& part) { return footprints.rate_of(part.quantity) != nullptr; };
    cost_of_time = metric ? metric->weight_of(task.time) : 0;
    cost_only_rises = metric && cost_of_time >= 0 && std::ranges::none_of(metric->parts, drifts);
    if (!cost_only_rises) return;
    for_each_event([&](const Operator& event, const Footprint&) {
        for_each_update(event, [&](const Update& update) {
            const Rational weight = metric->weight_of(update.quantity);
            const ExpressionNode& amount = task[update.amount];
            const bool is_length = amount.op == Op::value && amount.quantity == task.length;
            const bool rises = update.kind == Update::Kind::increase &&
                               (is_length ? weight > 0 : amount.op == Op::number && amount.number * weight >= 0);
            cost_only_rises &= weight == 0 || rises;
        });
    });
}

}  // namespace hence::guide::temporal
