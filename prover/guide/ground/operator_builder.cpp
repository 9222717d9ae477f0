#include "prover/guide/ground/operator_builder.hpp"

#include <algorithm>

namespace hence::guide {
namespace {

void remove_all(Facts& facts, const Facts& sorted) {
    const auto listed = [&](Fact fact) { return std::ranges::binary_search(sorted, fact); };
    facts.erase(std::remove_if(facts.begin(), facts.end(), listed), facts.end());
}

// Leaves out of `condition` what is given. False if the two contradict each other.
bool simplify_given(Conjunction& condition, const Conjunction& given) {
    if (condition.empty()) return true;
    if (!condition.normalize()) return false;
    if (overlap(given.required, condition.forbidden) || overlap(given.forbidden, condition.required)) return false;
    remove_all(condition.required, given.required);
    remove_all(condition.forbidden, given.forbidden);
    const auto implied = [&](const Comparison& part) { return std::ranges::contains(given.comparisons, part); };
    auto& comparisons = condition.comparisons;
    comparisons.erase(std::remove_if(comparisons.begin(), comparisons.end(), implied), comparisons.end());
    return true;
}

bool mentions_duration(const Task& task, Expression expression) {
    const ExpressionNode& node = task[expression];
    if (!is_arithmetic(node.op)) return node.op == Op::duration;
    return mentions_duration(task, node.left) || mentions_duration(task, node.right);
}

}  // namespace

void OperatorBuilder::add(Schema& schema, Slice<Term> arguments) {
    const std::optional<Expression> cost = cost_of(schema);
    if (!cost) return;
    Operator start{.cost = *cost, .name = schema.name, .arguments = arguments};
    if (!schema.durative) {
        if (build(schema.start, start)) return task_.operators.push_back(start);
        const auto unmade = [&](const auto& part) { return index(part.by) == task_.operators.size(); };
        while (!task_.observations.empty() && unmade(task_.observations.back())) task_.observations.pop_back();
        while (!task_.choices.empty() && unmade(task_.choices.back())) task_.choices.pop_back();
        return;
    }
    Durative durative{start, start};
    durative.finish.cost = Expression::zero;
    Conjunction throughout;
    if (!instantiator_.add(schema.throughout, throughout) || !throughout.normalize()) return;
    if (!build(schema.start, durative.start) || !build(schema.finish, durative.finish)) return;
    durative.throughout = throughout.keep_in(task_);
    extract_duration(durative);
    task_.duratives.push_back(durative);
}

void OperatorBuilder::add(LiftedNarration& narration) {
    Operator event;
    if (!build(narration.schema.start, event) || !event.precondition.empty()) {
        outside("the effects of a narrated event may clash or be undefined: ", narration.schema.name);
    }
    SmallVector<ConditionalChange> changes(event.conditional.begin(), event.conditional.end());
    if (!event.change.empty()) changes.push_back({{}, event.change});
    if (!changes.empty()) task_.events.push_back({narration.time, narration.period, task_.keep(changes)});
}

std::optional<Expression> OperatorBuilder::cost_of(const Schema& schema) {
    std::optional<Expression> total;
    for (const Amount& amount : schema.costs) {
        const std::optional<Expression> part = instantiator_.expression(amount);
        if (!part) return {};
        total = total ? task_.combine(Op::add, *total, *part) : *part;
    }
    if (total && task_[*total].number < 0) outside("a cost is negative for ", schema.name);
    return total.value_or(default_cost_);
}

bool OperatorBuilder::build(LiftedEvent& event, Operator& built) {
    Conjunction& precondition = plain_.condition;
    for (Facts* facts : {&precondition.required, &precondition.forbidden, &plain_.adds, &plain_.deletes})
        facts->clear();
    precondition.comparisons.clear();
    plain_.updates.clear();
    conditional_.clear();
    ruled_out_.clear();
    possible_ = instantiator_.add(event.precondition, precondition) && precondition.normalize();
    if (!possible_) return false;
    for (LiftedEffect& effect : event.effects) {
        if (effect.locals.variables.empty()) {
            add_effect(effect);
        } else {
            instantiator_.for_each(effect.locals, [&] { add_effect(effect); });
        }
    }
    rule_out_clashes();
    drop_idle_conditions();
    reconcile_updates();
    if (!possible_) return false;
    if (task_.separation > 0) note_idle_reads(event);
    if (!ruled_out_.empty()) precondition.forbidden.push_back(instantiator_.disjunction(ruled_out_));
    built.precondition = precondition.keep_in(task_);
    built.change = keep(plain_);
    SmallVector<ConditionalChange> conditional;
    for (const Draft& draft : conditional_) conditional.push_back({draft.condition.keep_in(task_), keep(draft)});
    built.conditional = task_.keep(conditional);
    return true;
}

void OperatorBuilder::add_effect(LiftedEffect& effect) {
    Conjunction condition;
    if (!instantiator_.add(effect.condition, condition) || !simplify_given(condition, plain_.condition)) return;
    if (!effect.choices.empty() || !effect.observed.empty()) add_uncertain(effect, condition);
    if (condition.empty()) {
        possible_ = add_change(effect.change, plain_) && possible_;
        return;
    }
    Draft draft{std::move(condition)};
    if (!add_change(effect.change, draft)) return rule_out(draft.condition);
    if (!draft.idle()) conditional_.push_back(std::move(draft));
}

void OperatorBuilder::add_uncertain(const LiftedEffect& effect, const Conjunction& condition) {
    if (task_.timed) throw Outside{"the theory has both clock times and observations or chance"};
    const auto id = static_cast<OperatorId>(task_.operators.size());
    for (const Literal& observed : effect.observed) {
        if (!condition.empty()) outside("an observation is conditional: ", observed.relation->name());
        if (!observed.changes()) continue;
        if (const auto fact = instantiator_.fact(observed)) task_.observations.push_back({id, *fact});
    }
    for (const auto& choice : effect.choices) {
        SmallVector<Change> outcomes;
        for (const LiftedChange& outcome : choice) {
            Draft draft;
            if (!add_change(outcome, draft)) return rule_out(condition);
            outcomes.push_back(keep(draft));
        }
        task_.choices.push_back({id, condition.keep_in(task_), task_.keep(outcomes)});
    }
}

// False if the change reads a value that is never defined.
bool OperatorBuilder::add_change(const LiftedChange& change, Draft& draft) {
    for (const Literal& literal : change.literals) {
        if (const auto fact = instantiator_.fact(literal))
            (literal.positive ? draft.adds : draft.deletes).push_back(*fact);
    }
    for (const LiftedUpdate& update : change.updates) {
        const auto target = instantiator_.value_of(update.fluent);
        const auto amount = instantiator_.expression(update.amount);
        if (!target || !amount) return false;
        draft.updates.push_back({update.kind, task_[*target].quantity, *amount});
    }
    return true;
}

void OperatorBuilder::rule_out(Conjunction condition) {
    if (condition.empty()) possible_ = false;
    if (condition.normalize()) ruled_out_.push_back(std::move(condition));
}

// An event that makes one fluent both true and false is inadmissible.
void OperatorBuilder::rule_out_clashes() {
    sort_unique(plain_.adds);
    sort_unique(plain_.deletes);
    if (overlap(plain_.adds, plain_.deletes)) possible_ = false;
    if (conditional_.empty()) return;
    std::vector<std::pair<Fact, const Draft*>> deleters;
    for (const Fact fact : plain_.deletes) deleters.emplace_back(fact, &plain_);
    for (Draft& draft : conditional_) {
        sort_unique(draft.adds);
        sort_unique(draft.deletes);
        if (overlap(plain_.adds, draft.deletes)) rule_out(draft.condition);
        for (const Fact fact : draft.deletes) deleters.emplace_back(fact, &draft);
    }
    std::ranges::stable_sort(deleters, {}, &std::pair<Fact, const Draft*>::first);
    for (const Draft& adder : conditional_) {
        for (const Fact fact : adder.adds) {
            auto entry = std::ranges::lower_bound(deleters, fact, {}, &std::pair<Fact, const Draft*>::first);
            for (; entry != deleters.end() && entry->first == fact; ++entry) {
                Conjunction both = adder.condition;
                if (entry->second != &plain_) both.append(entry->second->condition);
                rule_out(std::move(both));
            }
        }
    }
}

// To delete a fact if it holds is to delete it, and likewise to add one, unless another effect may do the opposite.
void OperatorBuilder::drop_idle_conditions() {
    if (conditional_.empty()) return;
    Facts added = plain_.adds;
    Facts deleted = plain_.deletes;
    for (const Draft& draft : conditional_) {
        added.append_range(draft.adds);
        deleted.append_range(draft.deletes);
    }
    sort_unique(added);
    sort_unique(deleted);
    std::erase_if(conditional_, [&](const Draft& draft) {
        const auto& [required, forbidden, comparisons] = draft.condition;
        if (required.size() + forbidden.size() != 1 || !comparisons.empty() || !draft.updates.empty()) return false;
        if (draft.deletes != required || draft.adds != forbidden) return false;
        if (overlap(added, required) || overlap(deleted, forbidden)) return false;
        plain_.deletes.append_range(required);
        plain_.adds.append_range(forbidden);
        return true;
    });
    sort_unique(plain_.adds);
    sort_unique(plain_.deletes);
}

// Events are kept apart if one changes what the other's conditions name, even to no purpose, as PDDL 2.1 has it. A
// change of nothing carries those facts.
void OperatorBuilder::note_idle_reads(const LiftedEvent& event) {
    Draft reads;
    for (const Formula& part : event.precondition.parts) {
        if (part.kind != Formula::Kind::literal) instantiator_.add_named(part, {}, reads.condition.required);
    }
    for (const LiftedEffect& effect : event.effects)
        instantiator_.add_named(effect.condition, effect.locals.variables, reads.condition.required);
    sort_unique(reads.condition.required);
    remove_all(reads.condition.required, plain_.condition.required);
    remove_all(reads.condition.required, plain_.deletes);
    if (!reads.condition.empty()) conditional_.push_back(std::move(reads));
}

void OperatorBuilder::reconcile_updates() {
    if (conditional_.empty() && plain_.updates.size() < 2) return;
    const Conjunction always;
    SmallVector<std::pair<Update*, const Conjunction*>, 16> updates;
    for (Update& update : plain_.updates) updates.emplace_back(&update, &always);
    for (Draft& draft : conditional_) {
        for (Update& update : draft.updates) updates.emplace_back(&update, &draft.condition);
    }
    const auto target = [](const auto& entry) { return entry.first->quantity; };
    std::ranges::stable_sort(updates, {}, target);
    for (auto a = updates.begin(); a != updates.end(); ++a) {
        for (auto b = a + 1; b != updates.end() && target(*b) == target(*a); ++b) {
            Conjunction both = *a->second;
            both.append(*b->second);
            if (both.normalize()) reconcile(*a->first, *b->first, std::move(both));
        }
    }
}

// Two updates of one quantity do not add up. Where both happen, they must give it the same value.
void OperatorBuilder::reconcile(Update& a, Update& b, Conjunction both) {
    const auto is_fixed = [&](const Update& update) { return task_[update.amount].op == Op::number; };
    if (a.kind == b.kind && a.amount != b.amount && is_fixed(a) && is_fixed(b)) return rule_out(std::move(both));
    for (Update* update : {&a, &b}) {
        if (std::exchange(update->kind, Update::Kind::assign) == Update::Kind::assign) continue;
        update->amount = task_.combine(Op::add, task_.value_of(update->quantity), update->amount);
    }
    if (a.amount == b.amount) return;
    both.comparisons.push_back({Op::less, a.amount, b.amount});
    rule_out(both);
    both.comparisons.back() = {Op::less, b.amount, a.amount};
    rule_out(std::move(both));
}

void OperatorBuilder::extract_duration(Durative& durative) {
    SmallVector<Expression> at_least;
    SmallVector<Expression> at_most;
    SmallVector<Comparison> rest;
    for (const Comparison& comparison : durative.start.precondition.comparisons) {
        const bool upper = task_[comparison.left].op == Op::duration;
        const Expression bound = upper ? comparison.right : comparison.left;
        if (comparison.relation == Op::less || mentions_duration(task_, bound) ||
            (!upper && task_[comparison.right].op != Op::duration)) {
            rest.push_back(comparison);
            continue;
        }
        if (upper || comparison.relation == Op::equal) at_most.push_back(bound);
        if (!upper || comparison.relation == Op::equal) at_least.push_back(bound);
    }
    durative.at_least = task_.keep(at_least);
    durative.at_most = task_.keep(at_most);
    durative.start.precondition.comparisons = task_.keep(rest);
}

Change OperatorBuilder::keep(const Draft& draft) {
    return {task_.keep(draft.adds), task_.keep(draft.deletes), task_.keep(draft.updates)};
}

}  // namespace hence::guide
