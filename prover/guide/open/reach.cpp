#include "prover/guide/open/reach.hpp"

#include <ranges>

namespace hence::guide::open {

Reach::Reach(Model& model, const Network& network) : model_(model), reached_(2 * model.atoms.size()) {
    const Case always;
    const std::vector<Write> none;
    for (const Step& step : network.steps) {
        add_triggers(step.start.precondition, {&step.start.writes, step.finish ? &step.finish->writes : &none});
    }
    for (const Occasion& occasion : network.occasions) add_triggers(always, {&occasion.writes});
    for (const Derivation& derivation : network.derivations) {
        add_triggers(derivation.body, {});
        triggers_.back().head = derivation.head;
    }
    waiting_ = Lists<std::uint32_t>(reached_.size(), [&](const auto& put) {
        for (std::uint32_t i = 0; i < triggers_.size(); ++i) {
            for (const Literal literal : *triggers_[i].condition) put(key(literal), i);
        }
    });
    start();
    for (std::size_t i = 0; i < triggers_.size(); i += 1 + triggers_[i].dependents) count_down(i);
    while (!queue_.empty()) {
        const std::size_t next = queue_.back();
        queue_.pop_back();
        for (const std::uint32_t trigger : waiting_[next]) count_down(trigger);
    }
}

// Each trigger waits for its literals, and for one thing more: its step, or the start.
void Reach::add_triggers(const Case& condition, std::initializer_list<const std::vector<Write>*> writes) {
    const auto count = [](const Case& literals) { return static_cast<std::uint32_t>(literals.size() + 1); };
    const std::size_t step = triggers_.size();
    triggers_.push_back({&condition, count(condition)});
    for (const std::vector<Write>* list : writes) {
        for (const Write& write : *list)
            triggers_.push_back({&write.condition, count(write.condition), 0, &write, list});
    }
    triggers_[step].dependents = static_cast<std::uint32_t>(triggers_.size() - step - 1);
}

void Reach::start() {
    for (std::size_t i = 0; i < model_.atoms.size(); ++i) {
        const Literal literal{static_cast<Atom>(i), model_.atoms[i].variable};
        const Variable& variable = model_[literal.variable];
        reach(model_.atoms[i].value == variable.initial ? literal : !literal);
        if (variable.kind != Variable::Kind::comparison) continue;
        const Prospect& prospect = prospects_.try_emplace(literal.atom, model_, variable.subject).first->second;
        if (prospect.may_hold()) reach(literal);
        for (const auto& [part, factor] : prospect.sum().parts) {
            if (prospect.may_hold() || !part.is(Op::parameter)) continue;
            (prospect.unbounded() ? unbounded_ : compared_)[model_.find(part[0])].push_back(literal);
        }
    }
}

void Reach::count_down(std::size_t trigger) {
    model_.query.budget.spend();
    Trigger& counted = triggers_[trigger];
    if (--counted.missing > 0) return;
    if (counted.write) apply(*counted.write, *counted.event);
    if (counted.head) reach({*counted.head, model_[*counted.head].variable});
    for (std::size_t i = 1; i <= counted.dependents; ++i) count_down(trigger + i);
}

void Reach::reach(Literal literal) {
    if (may_hold(literal)) return;
    reached_[key(literal)] = true;
    queue_.push_back(key(literal));
}

void Reach::apply(const Write& write, const std::vector<Write>& event) {
    const Variable& variable = model_[write.variable];
    if (variable.kind != Variable::Kind::quantity) {
        if (write.value == variable.initial) return;
        reach(model_.literal(write.variable, write.value));
        return reach(!model_.literal(write.variable, variable.initial));
    }
    // Writes that always go together count by their net effect.
    SmallVector<const Write*> together;
    std::size_t conditional = 0;
    for (const Write& other : event) {
        if (model_[other.variable].kind != Variable::Kind::quantity) continue;
        if (other.condition.empty() || &other == &write) together.push_back(&other);
        if (!other.condition.empty()) ++conditional;
    }
    if (conditional > 1) together = {&write};
    const auto comes_true = [&](Literal literal) {
        model_.query.budget.spend(4);
        Prospect& prospect = prospects_.at(literal.atom);
        prospect.consider(together);
        if (prospect.may_hold()) reach(literal);
        return prospect.may_hold();
    };
    std::erase_if(compared_[write.variable], comes_true);
    const Linear change(write.value, model_.values.quantity(variable.subject));
    const auto is_bounded = [&](const auto& part) {
        const Range range = model_.premises.range(Linear(part.first));
        return range.least && range.most;
    };
    if (!std::ranges::all_of(change.parts, is_bounded)) std::erase_if(unbounded_[write.variable], comes_true);
}

bool Reach::may_hold(const Case& condition) const {
    return std::ranges::all_of(condition, [&](Literal literal) { return may_hold(literal); });
}

bool Reach::simplify(Case& condition) const {
    if (!may_hold(condition)) return false;
    condition.erase(std::remove_if(condition.begin(), condition.end(), [&](Literal one) { return !may_hold(!one); }),
                    condition.end());
    return true;
}

void Reach::simplify(std::vector<Write>& writes) const {
    std::erase_if(writes, [&](Write& write) { return !simplify(write.condition); });
}

bool Reach::simplify(Network& network) {
    // Rules were found from the goal backwards, so going through them in reverse settles most in one pass.
    for (bool settled = false; !settled;) {
        settled = true;
        model_.query.budget.spend(network.derivations.size());
        for (Derivation& rule : network.derivations | std::views::reverse) {
            const Literal denied{rule.head, model_[rule.head].variable, false};
            if (!may_hold(denied) || !simplify(rule.body) || !rule.body.empty()) continue;
            reached_[key(denied)] = false;
            settled = false;
        }
    }
    std::erase_if(network.derivations, [&](Derivation& rule) {
        return !may_hold(Literal{rule.head, model_[rule.head].variable, false}) || !simplify(rule.body);
    });
    std::erase_if(network.steps, [&](Step& step) {
        if (!simplify(step.start.precondition) || !simplify(step.throughout)) return true;
        simplify(step.start.writes);
        if (!step.finish) return step.start.writes.empty();
        simplify(step.finish->writes);
        return !simplify(step.finish->precondition);
    });
    for (Occasion& occasion : network.occasions) simplify(occasion.writes);
    return simplify(*network.goal);
}

}  // namespace hence::guide::open
