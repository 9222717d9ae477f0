#include "prover/guide/temporal/footprint.hpp"

#include <algorithm>

#include "prover/guide/numeric/linear.hpp"

namespace hence::guide::temporal {

void Footprint::add(Access access) {
    const auto known = std::ranges::find(accesses, access.variable, &Access::variable);
    if (known == accesses.end()) return accesses.push_back(access);
    if (known->mode != access.mode) known->mode = Access::Mode::write;
}

bool Footprint::conflicts_with(const Footprint& other) const {
    return std::ranges::any_of(accesses, [&](const Access& mine) {
        const auto theirs = std::ranges::find(other.accesses, mine.variable, &Access::variable);
        return theirs != other.accesses.end() && !commute(mine.mode, theirs->mode);
    });
}

Footprints::Footprints(const ClockedTask& task, Budget& budget)
    : task_(task), budget_(budget), rates_(task.quantities.size()) {
    for (const QuantityRate& rate : task.rates) rates_[index(rate.quantity)] = &rate;
    for (const DerivedRule& rule : task.rules) bodies_[rule.head].push_back(&rule.body);
}

Variable Footprints::of(Fact fact) const {
    const Group group = task_[fact].group;
    return static_cast<Variable>(group == Group::none ? index(fact) : task_.facts.size() + index(group));
}

Variable Footprints::of(Quantity quantity) const {
    return static_cast<Variable>(task_.facts.size() + task_.group_count + index(quantity));
}

Footprint Footprints::of(const Operator& event) const {
    Footprint footprint;
    add_reads(event.precondition, footprint);
    footprint.pinned |= add_reads(event.cost, footprint);
    add_change(event.change, footprint);
    for (const ConditionalChange& effect : event.conditional) {
        add_reads(effect.condition, footprint, false);
        add_change(effect.change, footprint);
    }
    return footprint;
}

void Footprints::add_reads(const Condition& condition, Footprint& footprint, bool is_precondition) const {
    SmallVector<const Condition*> conditions{&condition};
    Set<Fact> unfolded;
    for (std::size_t next = 0; next < conditions.size(); ++next) {
        budget_.spend();
        const Condition& part = *conditions[next];
        for (const Slice<Fact> facts : {part.required, part.forbidden}) {
            for (const Fact fact : facts) {
                if (const auto rules = bodies_.find(fact); rules == bodies_.end()) {
                    footprint.add({of(fact), Access::Mode::read});
                } else if (unfolded.insert(fact).second) {
                    conditions.append_range(rules->second);
                }
            }
        }
        for (const Comparison& comparison : part.comparisons) {
            const bool left_drifts = add_reads(comparison.left, footprint);
            if (!add_reads(comparison.right, footprint) && !left_drifts) continue;
            footprint.drifting.push_back(comparison);
            const std::optional<numeric::Linear> margin = numeric::margin_of(task_, comparison);
            const auto has_rate = [&](const auto& term) { return rate_of(term.quantity) != nullptr; };
            const bool is_plain =
                is_precondition && next == 0 && margin &&
                std::ranges::count_if(margin->parts, has_rate) + (margin->weight_of(task_.time) != 0) == 1;
            footprint.pinned |= !is_plain;
        }
    }
}

bool Footprints::add_reads(Expression expression, Footprint& footprint) const {
    bool drifts = false;
    numeric::for_each_quantity(task_, expression, [&](Quantity quantity) {
        drifts |= quantity == task_.time || rate_of(quantity) != nullptr;
        footprint.uses_duration |= quantity == task_.length;
        if (quantity != task_.time && quantity != task_.length) add_access(quantity, Access::Mode::read, footprint);
    });
    return drifts;
}

// A state holds a quantity that has a rate as of the last event to look at it, so looking counts as writing.
void Footprints::add_access(Quantity quantity, Access::Mode mode, Footprint& footprint) const {
    const QuantityRate* rate = rate_of(quantity);
    if (rate && !std::ranges::contains(footprint.rates, rate)) footprint.rates.push_back(rate);
    footprint.add({of(quantity), rate ? Access::Mode::write : mode});
}

void Footprints::add_change(const Change& change, Footprint& footprint) const {
    for (const Fact fact : change.adds) footprint.add({of(fact), Access::Mode::write});
    for (const Fact fact : change.deletes) footprint.add({of(fact), Access::Mode::write});
    for (const Update& update : change.updates) {
        // With a separation, even two increments of one quantity may not coincide.
        const bool adds_up = update.kind == Update::Kind::increase && task_.separation == 0;
        add_access(update.quantity, adds_up ? Access::Mode::increase : Access::Mode::write, footprint);
        footprint.pinned |= add_reads(update.amount, footprint);
    }
}

}  // namespace hence::guide::temporal
