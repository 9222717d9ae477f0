#include "prover/guide/search/relaxation.hpp"

#include <algorithm>

namespace hence::guide {

Relaxation::Relaxation(const StateSpace& states, const Condition& goal)
    : space(states),
      always(static_cast<Proposition>(states.task().facts.size())),
      operator_count_(states.task().operators.size()),
      negations_(always, unused),
      turnovers_(states.task().group_count, unused),
      rises_(states.task().quantities.size(), unused),
      falls_(rises_) {
    const Task& task = space.task();
    name_parts(goal);
    std::size_t needed = 0;
    std::size_t given = 0;
    for (const Operator& event : task.operators) {
        name_parts(event.precondition);
        for (const auto& [condition, change] : event.conditional) {
            name_parts(condition);
            // No move needs these, but to head off a delete is progress that the width searches should see.
            if (!change.deletes.empty()) name_parts({.forbidden = condition.required});
        }
        needed += event.precondition.required.size();
        given += event.change.adds.size();
    }
    for (const DerivedRule& rule : task.rules) {
        name_parts(rule.body);
    }
    // What it takes to make a derived fact false is not worked out, which errs on the hopeful side.
    for (const DerivedRule& rule : task.rules) {
        if (negations_[index(rule.head)] != unused) links_.emplace_back(always, negations_[index(rule.head)]);
    }
    sort_unique(links_);

    needs.reserve(operator_count_, needed);
    gives.reserve(operator_count_, given);
    for (const Operator& event : task.operators) {
        add_move(event.precondition, {});
        give(event.change);
    }
    for (std::size_t i = 0; i < operator_count_; ++i) {
        for (const ConditionalChange& conditional : task.operators[i].conditional) {
            add_move(task.operators[i].precondition, conditional.condition);
            give(conditional.change);
            conditional_owners_.push_back(static_cast<OperatorId>(i));
        }
    }
    for (const DerivedRule& rule : task.rules) {
        add_move(rule.body, {});
        gives.push(static_cast<Proposition>(rule.head));
        gives.close();
    }
    for (const auto& [event, outcome] : links_) {
        needs.push(event);
        needs.close();
        gives.push(outcome);
        gives.close();
    }
}

Relaxation::Proposition Relaxation::add_extra(const Extra& extra) {
    extras_.push_back(extra);
    return static_cast<Proposition>(proposition_count() - 1);
}

void Relaxation::link(Proposition& event, Proposition outcome) {
    if (event == unused) event = add_extra({Extra::Kind::event});
    links_.emplace_back(event, outcome);
}

// The outcome may come about when the expression goes up, or when it goes down.
void Relaxation::link_shifts(Expression expression, bool up, bool down, Proposition outcome) {
    const ExpressionNode& node = space.task()[expression];
    if (node.op == Op::value && up) link(rises_[index(node.quantity)], outcome);
    if (node.op == Op::value && down) link(falls_[index(node.quantity)], outcome);
    if (!is_arithmetic(node.op)) return;
    if (node.op == Op::multiply || node.op == Op::divide) up = down = true;
    link_shifts(node.left, up, down, outcome);
    if (node.op == Op::subtract) std::swap(up, down);
    link_shifts(node.right, up, down, outcome);
}

void Relaxation::name_parts(const Condition& condition) {
    for (const Fact fact : condition.forbidden) {
        if (negations_[index(fact)] != unused) continue;
        negations_[index(fact)] = add_extra({Extra::Kind::negation, fact});
        const Group group = space.task()[fact].group;
        if (group != Group::none) link(turnovers_[index(group)], negations_[index(fact)]);
    }
    for (const Comparison& comparison : condition.comparisons) {
        const auto [entry, fresh] = comparisons_.try_emplace({comparison.relation, comparison.left, comparison.right});
        if (!fresh) continue;
        entry->second = add_extra({Extra::Kind::comparison, {}, comparison});
        link_shifts(comparison.left, comparison.relation == Op::equal, true, entry->second);
        link_shifts(comparison.right, true, comparison.relation == Op::equal, entry->second);
    }
}

template <class Visit>
void Relaxation::for_each_part(const Condition& condition, const Visit& visit) const {
    for (const Fact fact : condition.required) visit(static_cast<Proposition>(fact));
    for (const Fact fact : condition.forbidden) visit(negations_[index(fact)]);
    for (const auto& [relation, left, right] : condition.comparisons) visit(comparisons_.at({relation, left, right}));
}

bool Relaxation::covers(const Condition& condition) const {
    return std::ranges::none_of(condition.forbidden, [&](Fact fact) { return negations_[index(fact)] == unused; }) &&
           std::ranges::all_of(condition.comparisons, [&](const Comparison& part) {
               return comparisons_.contains({part.relation, part.left, part.right});
           });
}

std::vector<Relaxation::Proposition> Relaxation::propositions(const Condition& condition) const {
    std::vector<Proposition> parts;
    for_each_part(condition, [&](Proposition part) { parts.push_back(part); });
    sort_unique(parts);
    return parts;
}

void Relaxation::add_move(const Condition& condition, const Condition& further) {
    space.budget().spend();
    if (further.empty() && condition.comparisons.empty()) {
        if (condition.empty()) needs.push(always);
        for_each_part(condition, [&](Proposition part) { needs.push(part); });
    } else {
        SmallVector<Proposition, 16> parts;
        for (const Condition* one : {&condition, &further})
            for_each_part(*one, [&](auto part) { parts.push_back(part); });
        std::ranges::sort(parts);
        std::for_each(parts.begin(), std::unique(parts.begin(), parts.end()), [&](auto part) { needs.push(part); });
    }
    needs.close();
}

void Relaxation::give(const Change& change) {
    const Task& task = space.task();
    const auto give_if_used = [&](Proposition proposition) {
        if (proposition != unused) gives.push(proposition);
    };
    for (const Fact fact : change.adds) {
        gives.push(static_cast<Proposition>(fact));
        if (task.group_count > 0 && task[fact].group != Group::none) give_if_used(turnovers_[index(task[fact].group)]);
    }
    if (!extras_.empty()) {
        for (const Fact fact : change.deletes) give_if_used(negations_[index(fact)]);
    }
    for (const Update& update : change.updates) {
        const bool known = update.kind == Update::Kind::increase && task[update.amount].op == Op::number;
        if (!known || task[update.amount].number > 0) give_if_used(rises_[index(update.quantity)]);
        if (!known || task[update.amount].number < 0) give_if_used(falls_[index(update.quantity)]);
    }
    gives.close();
}

bool Relaxation::holds_extra(State state, Proposition proposition) const {
    if (proposition == always) return true;
    const Extra& extra = extras_[proposition - always - 1];
    if (extra.kind == Extra::Kind::negation) return !space.holds(state, extra.fact);
    return extra.kind == Extra::Kind::comparison && space.holds(state, extra.comparison);
}

Lists<Relaxation::Move> Relaxation::invert(const Lists<Proposition>& by_move) const {
    space.budget().spend(by_move.item_count() / 4);
    return {proposition_count(), [&](const auto& put) {
                for (Move move = 0; move < move_count(); ++move) {
                    for (const Proposition proposition : by_move[move]) put(proposition, move);
                }
            }};
}

}  // namespace hence::guide
