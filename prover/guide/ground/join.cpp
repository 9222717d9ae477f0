#include "prover/guide/ground/join.hpp"

#include <algorithm>
#include <limits>

namespace hence::guide {
namespace {

Relation::Columns columns_among(const Literal& literal, const Slots& slots) {
    Relation::Columns columns = 0;
    for (std::size_t i = 0; i < literal.slots.size(); ++i) {
        if (std::ranges::contains(slots, literal.slots[i])) columns |= Relation::Columns{1} << i;
    }
    return columns;
}

// About how many ways there are to go on through the literal, if its columns are independent.
double fan_out(const Literal& literal, const Slots& unbound) {
    constexpr Relation::Row worth_counting = 16;
    const Relation::Columns open = columns_among(literal, unbound);
    if (open == 0) return 0;
    if (!literal.binds()) return literal.positive && open != 3 ? 0.5 : std::numeric_limits<double>::infinity();
    double ways = literal.relation->visible;
    for (std::size_t column = 0; column < literal.slots.size(); ++column) {
        if (open >> column & 1) continue;
        ways /= literal.relation->visible < worth_counting ? 4 : static_cast<double>(literal.relation->variety(column));
    }
    return std::max(ways, 1.0);
}

}  // namespace

Join::Join(Clause clause, Slot first_unknown, const Frame& frame) : clause_(std::move(clause)) {
    const auto loose = [&](Slot slot) {
        return slot >= first_unknown && !frame.constant[slot] && !std::ranges::contains(unknowns_, slot);
    };
    for (std::size_t known = SIZE_MAX; std::exchange(known, unknowns_.size()) != unknowns_.size();) {
        for (const Literal& literal : clause_) {
            if (!literal.binds() && (!literal.positive || std::ranges::all_of(literal.slots, loose))) continue;
            for (const Slot slot : literal.slots) {
                if (loose(slot)) unknowns_.push_back(slot);
            }
        }
    }
    std::erase_if(clause_, [&](const Literal& literal) { return std::ranges::any_of(literal.slots, loose); });
    orders_.resize(clause_.size() + 1);
}

std::vector<Join::Step> Join::choose_order(std::size_t trigger) const {
    std::vector<Step> steps;
    steps.reserve(clause_.size());
    Slots unbound = unknowns_;
    SmallVector<bool, 32> taken(clause_.size(), false);
    const auto take = [&](std::size_t i) {
        const Literal& literal = clause_[i];
        const Relation::Columns open = columns_among(literal, unbound);
        Step step{static_cast<std::uint32_t>(i), 0, nullptr, false};
        step.skips_last = i < trigger && trigger < clause_.size() && literal.relation == clause_[trigger].relation;
        for (std::size_t column = 0; column < literal.slots.size(); ++column) {
            const auto place = std::ranges::find(unbound, literal.slots[column]);
            if (place == unbound.end()) continue;
            step.fresh |= Relation::Columns{1} << column;
            unbound.erase(place);
        }
        if (open != 0 && literal.relation != nullptr && i != trigger)
            step.index = &literal.relation->index_on(columns_among(literal, literal.slots) & ~open);
        steps.push_back(step);
        taken[i] = true;
    };
    if (trigger < clause_.size()) take(trigger);
    while (steps.size() < clause_.size()) {
        std::size_t best = clause_.size();
        double least = std::numeric_limits<double>::infinity();
        for (std::size_t i = 0; i < clause_.size(); ++i) {
            if (taken[i]) continue;
            const double ways = fan_out(clause_[i], unbound);
            if (ways == 0) take(i);
            if (ways != 0 && ways < least) std::tie(least, best) = std::pair(ways, i);
        }
        if (best < clause_.size()) take(best);
    }
    return steps;
}

struct Join::Walk {
    const Clause& clause;
    const Step* end;
    Frame& frame;
    Budget& budget;
    const Visit& visit;

    bool matches(const Step& step, Term row) {
        const Slots& slots = clause[step.literal].slots;
        for (std::size_t i = 0; i < slots.size(); ++i) {
            Term& value = frame.values[slots[i]];
            if (step.fresh >> i & 1) value = row[i];
            if (value != row[i]) return false;
        }
        return true;
    }

    bool passes(const Step& step) {
        const Literal& literal = clause[step.literal];
        if (literal.relation != nullptr) {
            const Relation::Row row = literal.relation->find(literal.slots, frame);
            return (row < literal.relation->visible - (step.skips_last ? 1 : 0)) == literal.positive;
        }
        Term& left = frame.values[literal.slots[0]];
        Term& right = frame.values[literal.slots[1]];
        if (step.fresh == 1) left = right;
        if (step.fresh == 2) right = left;
        return (left == right) == literal.positive;
    }

    void descend(const Step* step) {
        for (; step != end && step->index == nullptr; ++step) {
            if (!passes(*step)) return;
        }
        if (step == end) return visit();
        const Literal& literal = clause[step->literal];
        const Relation& relation = *literal.relation;
        const Relation::Row limit = relation.visible - (step->skips_last ? 1 : 0);
        for (auto row = relation.first_match(*step->index, literal.slots, frame); row < limit;
             row = step->index->next[row]) {
            budget.spend();
            if (matches(*step, relation[row])) descend(step + 1);
        }
    }
};

void Join::run_from(std::size_t trigger, Frame& frame, Budget& budget, const Visit& visit) {
    budget.spend(1 + clause_.size() / 8);
    std::size_t rows = 0;
    for (const Literal& literal : clause_) {
        if (!literal.binds()) continue;
        if (literal.relation->visible == 0) return;
        rows += literal.relation->visible;
    }
    // The best order depends on the sizes of the relations, so it is chosen again as they grow.
    Order& order = orders_[trigger];
    if (order.steps.empty() || (!unknowns_.empty() && rows > 2 * order.rows + 32))
        order = {choose_order(trigger), rows};
    const Step* first = order.steps.data();
    Walk walk{clause_, first + order.steps.size(), frame, budget, visit};
    if (trigger == clause_.size()) return walk.descend(first);
    const Relation& relation = *clause_[trigger].relation;
    if (walk.matches(*first, relation[relation.visible - 1])) walk.descend(first + 1);
}

}  // namespace hence::guide
