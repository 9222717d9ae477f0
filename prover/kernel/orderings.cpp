#include "prover/kernel/orderings.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"

namespace hence {

void Orderings::link(std::uint32_t earlier, std::uint32_t later) {
    const Event &first = timeline_[earlier], &second = timeline_[later];

    const bool between_steps = earlier < later && first.step && second.step;
    if (between_steps && first.after.is(Op::finish) && second.before.is(Op::start))
        orderings_.push_back({*first.step, *second.step});
}

std::vector<Ordering> Orderings::finish(const Assumptions& assumptions) {
    for (const Term formula : assumptions.distinctness) distinct_.emplace(formula[0][0], formula[0][1]);
    for (const Persistence& persistence : assumptions.persistence) {
        const Place first = timeline_.place(persistence.from), last = timeline_.place(persistence.to);
        // Only an event's own conditions need a gap. What is read just after it is a throughout-condition or the goal.
        separate(first.event, last.event, last.after ? Term() : persistence.fluent);
        protect(persistence.fluent, first, last, !last.after);
    }
    std::uint32_t barrier = 0;
    for (std::uint32_t event = 0; event < timeline_.size(); ++event) {
        const Event& current = timeline_[event];
        // Nothing moves past a moment, which has no step to hold it in place, or past a write to an unknown fluent.
        bool is_barrier = !current.before && !query_.theory.timed();
        for (const Write& write : current.writes) {
            if (write.fluent.is(Op::symbol)) protect(write.fluent, {event, false}, {event, false}, true);
            is_barrier = is_barrier || !write.fluent.is(Op::symbol);
        }
        if (is_barrier) barrier = event;
        for (std::uint32_t earlier = 0; earlier <= barrier && current.step; ++earlier) link(earlier, event);
    }
    return std::move(orderings_);
}

// The writes of one history are ordered among themselves, so it is enough to hold off the nearest on each side.
void Orderings::protect(Term fluent, Place first, Place last, bool separated) {
    for (const History& history : timeline_.histories(fluent)) {
        query_.budget.spend();
        if (history.fluent && is_apart(history.fluent, fluent)) continue;
        const auto earlier = history.between(0, first.next_event()),
                   later = history.between(last.next_event(), timeline_.size());
        const Term contested = separated ? fluent : Term();
        if (!earlier.empty()) separate(earlier.back().event, first.event, contested);
        if (!later.empty()) separate(last.event, later.front().event, contested);
    }
}

void Orderings::separate(std::uint32_t earlier, std::uint32_t later, Term contested) {
    link(earlier, later);
    const Rational& gap = query_.theory.domain().separation;
    const Event &first = timeline_[earlier], &second = timeline_[later];
    if (!contested || !first.clock || !second.clock || first.step == second.step || first.after.is(Op::now)) return;
    if (*second.clock - *first.clock >= gap || (only_adds(first, contested) && only_adds(second, contested))) return;
    throw Rejected(fmt::format("the events at {} and {} interfere, so they must be {} apart", print(first.after),
                               print(second.before ? second.before : second.after), gap.to_string()));
}

// Whether the event adds to the fluent and reads it for nothing else. Two that do so commute, and may coincide.
bool Orderings::only_adds(const Event& event, Term fluent) const {
    bool adds = false, reads = false;
    const auto read = [&](Term term) {
        for_each_part(term, Op::value, [&](Term value) { reads = reads || may_equal(value[1], fluent); });
    };
    for (const Write& write : event.writes) {
        if (!write.effect || !write.value) return false;
        const Term value = write.value;
        const bool is_sum = write.fluent == fluent && (value.is(Op::add) || value.is(Op::subtract)) &&
                            value[0].is(Op::value) && value[0][1] == write.effect->fluent;
        if (!is_sum && may_equal(write.fluent, fluent)) return false;
        adds = adds || is_sum;
        const Firing& firing = event.firings[write.firing];
        read(substitute(query_.terms, is_sum ? value[1] : value, firing.bindings));
        const Action& action = *query_.theory.domain().action_named(firing.occurs[2].head());
        for (const Law& law : action.laws) read(law.condition);
        for (const Requirement& required : action.requirements) {
            if (required.phase == (event.before.is(Op::start) ? Phase::start : Phase::finish)) read(required.condition);
        }
    }
    return adds && !reads;
}

bool Orderings::is_apart(Term a, Term b) const {
    if (distinct_.contains({a, b}) || distinct_.contains({b, a})) return true;
    for (std::size_t i = 0; a != b && a.is(Op::symbol) && b.is(Op::symbol) && i < std::min(a.size(), b.size()); ++i) {
        if (is_apart(a[i], b[i])) return true;
    }
    return false;
}

}  // namespace hence
