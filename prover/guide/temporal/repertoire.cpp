#include "prover/guide/temporal/repertoire.hpp"

#include <algorithm>

namespace hence::guide::temporal {
namespace {

template <class T>
SmallVector<T, 8> listed(Slice<T> items) {
    return {items.begin(), items.end()};
}

template <class T>
Slice<T> with(Task& task, Slice<T> items, const T& extra) {
    SmallVector<T, 8> all = listed(items);
    all.push_back(extra);
    return task.keep(all);
}

bool may_add(const Operator& event, Fact fact) {
    bool found = false;
    for_each_change(event, [&](const Change& change) { found |= std::ranges::contains(change.adds, fact); });
    return found;
}

// Whether the start makes a change that the finish takes back.
bool lends(const Task& task, const Durative& action, const std::vector<bool>& needed) {
    const Change &opening = action.start.change, &closing = action.finish.change;
    const auto is_withdrawn = [&](Fact fact) {
        const auto replaces = [&](Fact other) { return other != fact && task[other].group == task[fact].group; };
        return needed[index(fact)] &&
               (std::ranges::contains(closing.deletes, fact) ||
                (task[fact].group != Group::none && std::ranges::any_of(closing.adds, replaces)));
    };
    return std::ranges::any_of(opening.adds, is_withdrawn);
}

// By fact, whether some action needs it from another. What an action holds open for itself alone does not count.
std::vector<bool> needed_from_others(const Task& task) {
    std::vector<bool> needed(task.facts.size(), !task.rules.empty() || !task.operators.empty());
    for (const Durative& action : task.duratives) {
        for (const Condition* condition :
             {&action.start.precondition, &action.throughout, &action.finish.precondition}) {
            for (const Fact fact : condition->required) {
                if (!std::ranges::contains(action.start.change.adds, fact)) needed[index(fact)] = true;
            }
        }
    }
    return needed;
}

}  // namespace

Repertoire::Repertoire(const Analysis& analysed, Splitting chosen)
    : analysis(analysed),
      splitting(analysed.task.concurrent ? chosen : Splitting::complete),
      task(make_task()),
      space(task, analysed.budget),
      relaxation(space, task.goal) {}

Task Repertoire::make_task() {
    const ClockedTask& timed = analysis.task;
    Task made = timed;
    made.duratives.clear();
    made.metric.reset();
    for (std::uint32_t i = 0; i < timed.operators.size(); ++i)
        add_move({Move::Kind::plain, i}, analysis.plain[i], analysis.plain[i]);
    const std::vector<bool> needed = needed_from_others(timed);
    SmallVector<Fact> unfinished(timed.goal.forbidden.begin(), timed.goal.forbidden.end());
    for (std::uint32_t i = 0; i < timed.duratives.size(); ++i) {
        analysis.budget.spend(8);
        const Halves& halves = analysis.halves[i];
        if (must_split(timed.duratives[i], halves, needed)) {
            add_split(timed.duratives[i], i, made);
            unfinished.push_back(moves_.back().running);
        } else {
            made.add_operator(compress(timed.duratives[i], made));
            add_move({Move::Kind::whole, i}, halves.start, halves.finish);
        }
    }
    made.goal.forbidden = made.keep(unfinished);
    if (splitting == Splitting::sparing) guard_running(made);
    add_narrated(made);
    return made;
}

// The footprints are of the move's first event and its last, which may be the same.
void Repertoire::add_move(const Move& move, const Footprint& first, const Footprint& last) {
    if (first.minds_clock() || last.minds_clock() || first.uses_duration || last.uses_duration)
        clocked_.push_back(static_cast<OperatorId>(moves_.size()));
    moves_.push_back(move);
}

void Repertoire::add_narrated(Task& made) {
    const ClockedTask& timed = analysis.task;
    // Each thread of events counts its happenings, which tells apart states that have different futures.
    for (std::size_t i = 0; i < analysis.calendar.thread_count(); ++i) made.add_quantity({}, 0);
    for (std::uint32_t i = 0; i < timed.events.size(); ++i) {
        const auto count = static_cast<Quantity>(timed.quantities.size() + analysis.calendar.thread_of(i));
        made.add_operator({.change = {.updates = made.keep({Update{Update::Kind::increase, count, Expression::one}})},
                           .conditional = timed.events[i].changes,
                           .cost = Expression::zero});
        moves_.push_back({Move::Kind::narrated, i});
    }
}

bool Repertoire::must_split(const Durative& action, const Halves& halves, const std::vector<bool>& needed) const {
    if (!analysis.task.concurrent) return analysis.calendar.touches(halves.finish);
    if (splitting == Splitting::complete || lends(analysis.task, action, needed)) return true;
    // What the finish needs and the start does not, others may have to bring about in between.
    return std::ranges::any_of(action.finish.precondition.required, [&](Fact fact) {
        return !std::ranges::contains(action.start.precondition.required, fact) &&
               !std::ranges::contains(action.throughout.required, fact) &&
               !std::ranges::contains(action.start.change.adds, fact) &&
               std::ranges::any_of(action.start.change.adds, [&](Fact added) { return needed[index(added)]; });
    });
}

Operator Repertoire::compress(const Durative& action, Task& made) const {
    const Operator &start = action.start, &finish = action.finish;
    SmallVector<Fact, 8> required = listed(start.precondition.required);
    SmallVector<Comparison, 8> comparisons = listed(start.precondition.comparisons);
    for (const Condition* later : {&action.throughout, &finish.precondition}) {
        for (const Fact fact : later->required) {
            if (std::ranges::contains(required, fact) || may_add(start, fact)) continue;
            if (!analysis.footprints.is_derived(fact)) required.push_back(fact);
        }
        if (start.change.updates.empty() && start.conditional.empty()) {
            comparisons.append_range(later->comparisons);
        }
    }
    const auto last_word = [&](Slice<Fact> early, Slice<Fact> undone, Slice<Fact> late) {
        SmallVector<Fact, 8> facts;
        for (const Fact fact : early) {
            if (!std::ranges::contains(undone, fact) && !std::ranges::contains(late, fact)) facts.push_back(fact);
        }
        facts.append_range(late);
        return made.keep(facts);
    };
    const auto joined = [&](auto early, auto late) {
        auto both = listed(early);
        both.append_range(late);
        return made.keep(both);
    };
    Operator whole = start;
    whole.precondition.required = made.keep(required);
    whole.precondition.comparisons = made.keep(comparisons);
    whole.change = {last_word(start.change.adds, finish.change.deletes, finish.change.adds),
                    last_word(start.change.deletes, finish.change.adds, finish.change.deletes),
                    joined(start.change.updates, finish.change.updates)};
    whole.conditional = joined(start.conditional, finish.conditional);
    return whole;
}

void Repertoire::add_split(const Durative& action, std::uint32_t source, Task& made) {
    const Fact running = made.add_fact();
    Operator start = action.start, finish = action.finish;
    for (const Fact fact : action.throughout.required) {
        if (std::ranges::contains(start.precondition.required, fact) || may_add(start, fact)) continue;
        if (!analysis.footprints.is_derived(fact))
            start.precondition.required = with(made, start.precondition.required, fact);
    }
    start.change.adds = with(made, start.change.adds, running);
    finish.precondition.required = with(made, finish.precondition.required, running);
    finish.change.deletes = with(made, finish.change.deletes, running);
    made.operators.insert(made.operators.end(), {start, finish});
    const Halves& halves = analysis.halves[source];
    add_move({Move::Kind::start, source, running}, halves.start, halves.start);
    add_move({Move::Kind::finish, source, running}, halves.finish, halves.finish);
}

// Forbids a move while something runs that needs a fact which the move deletes. The course would refuse it anyway, but
// this way the searches without time know it too.
void Repertoire::guard_running(Task& made) const {
    Map<Fact, std::vector<Fact>> keepers;
    for (const Move& move : moves_) {
        if (move.kind != Move::Kind::start) continue;
        for (const Fact kept : analysis.task.duratives[move.source].throughout.required)
            keepers[kept].push_back(move.running);
    }
    for (std::size_t i = 0; i < moves_.size(); ++i) {
        const Move& move = moves_[i];
        Operator& event = made.operators[i];
        SmallVector<Fact, 8> forbidden = listed(event.precondition.forbidden);
        if (move.kind == Move::Kind::start) forbidden.push_back(move.running);
        for (const Fact deleted : event.change.deletes) {
            if (const auto found = keepers.find(deleted); found != keepers.end()) {
                analysis.budget.spend(found->second.size());
                std::ranges::copy_if(found->second, std::back_inserter(forbidden),
                                     [&](Fact running) { return running != move.running; });
            }
        }
        if (forbidden.size() == event.precondition.forbidden.size()) continue;
        sort_unique(forbidden);
        event.precondition.forbidden = made.keep(forbidden);
    }
}

void Repertoire::offer(State state, Path& found) const {
    space.applicable(state, found);
    if (clocked_.empty() && analysis.task.events.empty()) return;
    std::erase_if(found, [&](OperatorId id) {
        return (*this)[id].kind == Move::Kind::narrated || std::ranges::binary_search(clocked_, id);
    });
    analysis.budget.spend(clocked_.size() / 2);
    const auto may_hold = [&](Fact fact) { return space.holds(state, fact) || analysis.footprints.is_derived(fact); };
    for (const OperatorId id : clocked_) {
        if (std::ranges::all_of(task[id].precondition.required, may_hold)) found.push_back(id);
    }
}

}  // namespace hence::guide::temporal
