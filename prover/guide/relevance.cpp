#include "prover/guide/relevance.hpp"

#include <algorithm>

#include "prover/guide/lists.hpp"

namespace hence::guide {
namespace {

// Works back from the goal. A need is a fact's being true or false, a group's changing, or a quantity's value. A
// provider is an operator, a durative or a rule, numbered in that order.
class Relevance {
public:
    Relevance(Task& task, Budget& budget);
    void prune();

private:
    std::size_t truth(Fact fact, bool value) const { return 2 * index(fact) + (value ? 1 : 0); }
    std::size_t turnover(Group group) const { return 2 * task_.facts.size() + index(group); }
    std::size_t amount(Quantity quantity) const { return 2 * task_.facts.size() + task_.group_count + index(quantity); }

    template <class Visit>
    void for_each_event(const Visit& visit) const;
    Lists<std::uint32_t> list_providers() const;
    void need(std::size_t what);
    void need(const Condition& condition, bool value = true);
    void need(Expression expression);
    void need_provider(std::size_t provider, std::size_t cause);
    void need_event(const Operator& event);
    void need_inputs(const Change& change);

    bool matters(Fact fact) const;
    bool can_fail(Expression expression) const;
    template <class T, class Test>
    void filter(Slice<T>& items, const Test& keeps);
    void trim(Condition& condition);
    void trim(Change& change);
    void trim(Operator& event);

    Task& task_;
    Budget& budget_;
    std::vector<std::uint8_t> needed_, used_, constant_, read_, group_matters_;
    std::vector<std::size_t> agenda_;
};

template <class Visit>
void Relevance::for_each_event(const Visit& visit) const {
    std::uint32_t provider = 0;
    for (const Operator& event : task_.operators) visit(provider++, event);
    for (const Durative& durative : task_.duratives) {
        visit(provider, durative.start);
        visit(provider++, durative.finish);
    }
    budget_.spend(provider / 2);
}

Lists<std::uint32_t> Relevance::list_providers() const {
    return {needed_.size(), [&](const auto& put) {
                for_each_event([&](std::uint32_t provider, const Operator& event) {
                    for_each_change(event, [&](const Change& change) {
                        for (const Fact fact : change.adds) {
                            put(truth(fact, true), provider);
                            if (task_[fact].group != Group::none) put(turnover(task_[fact].group), provider);
                        }
                        for (const Fact fact : change.deletes) put(truth(fact, false), provider);
                        for (const Update& update : change.updates) put(amount(update.quantity), provider);
                    });
                });
                auto provider = static_cast<std::uint32_t>(task_.operators.size() + task_.duratives.size());
                for (const DerivedRule& rule : task_.rules) {
                    put(truth(rule.head, true), provider);
                    put(truth(rule.head, false), provider++);
                }
            }};
}

Relevance::Relevance(Task& task, Budget& budget)
    : task_(task),
      budget_(budget),
      needed_(2 * task.facts.size() + task.group_count + task.quantities.size()),
      used_(task.operators.size() + task.duratives.size() + task.rules.size()),
      constant_(task.facts.size()),
      read_(task.expression_count()),
      group_matters_(task.group_count) {
    const Lists<std::uint32_t> providers = list_providers();
    for (const Fact fact : task.initial) {
        constant_[index(fact)] =
            !task.timed && task[fact].group == Group::none && providers[truth(fact, false)].empty();
    }
    need(task.goal);
    if (task.metric) need(*task.metric);
    for (const TimedEvent& event : task.events) need_event({.conditional = event.changes});
    while (!agenda_.empty()) {
        const std::size_t cause = agenda_.back();
        agenda_.pop_back();
        budget.spend(1 + providers[cause].size() / 2);
        for (const std::uint32_t provider : providers[cause]) need_provider(provider, cause);
    }
}

void Relevance::need(std::size_t what) {
    if (std::exchange(needed_[what], 1) == 0) agenda_.push_back(what);
}

void Relevance::need(const Condition& condition, bool value) {
    const auto need_fact = [&](Fact fact, bool wanted) {
        if (constant_[index(fact)] && wanted) return;
        need(truth(fact, wanted));
        const Group group = task_[fact].group;
        if (group == Group::none) return;
        group_matters_[index(group)] = 1;
        if (!wanted) need(turnover(group));
    };
    for (const Fact fact : condition.required) need_fact(fact, value);
    for (const Fact fact : condition.forbidden) need_fact(fact, !value);
    for (const Comparison& comparison : condition.comparisons) {
        need(comparison.left);
        need(comparison.right);
    }
}

void Relevance::need(Expression expression) {
    if (std::exchange(read_[index(expression)], 1) != 0) return;
    const ExpressionNode& node = task_[expression];
    if (node.op == Op::value) need(amount(node.quantity));
    if (!is_arithmetic(node.op)) return;
    need(node.left);
    need(node.right);
}

void Relevance::need_provider(std::size_t provider, std::size_t cause) {
    const bool known = std::exchange(used_[provider], 1) != 0;
    const std::size_t plain = task_.operators.size();
    if (provider >= plain + task_.duratives.size()) {
        return need(task_.rules[provider - plain - task_.duratives.size()].body, cause % 2 == 1);
    }
    if (known) return;
    if (provider < plain) return need_event(task_.operators[provider]);
    const Durative& durative = task_.duratives[provider - plain];
    need_event(durative.start);
    need_event(durative.finish);
    need(durative.throughout);
    for (const Expression bound : durative.at_least) need(bound);
    for (const Expression bound : durative.at_most) need(bound);
}

// A conditional effect may be wanted or unwanted, so its condition is needed both ways.
void Relevance::need_event(const Operator& event) {
    need(event.precondition);
    need(event.cost);
    for (const ConditionalChange& conditional : event.conditional) {
        need(conditional.condition, true);
        need(conditional.condition, false);
    }
    for_each_change(event, [&](const Change& change) { need_inputs(change); });
}

// An update that can be undefined bears on whether its operator applies, even if nothing reads the result.
void Relevance::need_inputs(const Change& change) {
    for (const Update& update : change.updates) {
        need(update.amount);
        if (!task_.quantities[index(update.quantity)].initial || can_fail(update.amount)) need(amount(update.quantity));
    }
}

bool Relevance::can_fail(Expression expression) const {
    const ExpressionNode& node = task_[expression];
    if (node.op == Op::value) return !task_.quantities[index(node.quantity)].initial;
    return is_arithmetic(node.op) && (node.op == Op::divide || can_fail(node.left) || can_fail(node.right));
}

bool Relevance::matters(Fact fact) const {
    if (task_[fact].group != Group::none) return group_matters_[index(task_[fact].group)] != 0;
    return (needed_[truth(fact, true)] | needed_[truth(fact, false)]) != 0;
}

template <class T, class Test>
void Relevance::filter(Slice<T>& items, const Test& keeps) {
    if (std::ranges::all_of(items, keeps)) return;
    SmallVector<T, 8> kept;
    std::ranges::copy_if(items, std::back_inserter(kept), keeps);
    items = task_.keep(kept);
}

void Relevance::trim(Condition& condition) {
    filter(condition.required, [&](Fact fact) { return constant_[index(fact)] == 0; });
}

void Relevance::trim(Change& change) {
    filter(change.adds, [&](Fact fact) { return matters(fact); });
    filter(change.deletes, [&](Fact fact) { return matters(fact); });
    filter(change.updates, [&](const Update& update) { return needed_[amount(update.quantity)] != 0; });
}

void Relevance::trim(Operator& event) {
    trim(event.precondition);
    trim(event.change);
    if (event.conditional.empty()) {
        // To add again what must hold already does nothing.
        const Slice<Fact> held = event.precondition.required;
        return filter(event.change.adds, [&](Fact fact) {
            return !std::ranges::contains(held, fact) || std::ranges::contains(event.change.deletes, fact);
        });
    }
    SmallVector<ConditionalChange> kept;
    for (ConditionalChange conditional : event.conditional) {
        trim(conditional.condition);
        trim(conditional.change);
        if (!conditional.change.empty()) kept.push_back(conditional);
    }
    event.conditional = task_.keep(kept);
}

void Relevance::prune() {
    std::size_t provider = 0;
    const auto keep_used = [&](auto& items, const auto& still_useful) {
        std::size_t kept = 0;
        for (auto& item : items) {
            budget_.spend();
            if (used_[provider++] && (task_.timed || still_useful(item))) items[kept++] = item;
        }
        items.resize(kept);
    };
    keep_used(task_.operators, [&](Operator& event) {
        trim(event);
        return !event.change.empty() || !event.conditional.empty();
    });
    keep_used(task_.duratives, [](const Durative&) { return true; });
    keep_used(task_.rules, [&](DerivedRule& rule) {
        trim(rule.body);
        return true;
    });
    if (task_.timed) return;
    trim(task_.goal);
    std::erase_if(task_.initial, [&](Fact fact) { return !matters(fact); });
}

}  // namespace

void keep_relevant(Task& task, Budget& budget) { Relevance(task, budget).prune(); }

}  // namespace hence::guide
