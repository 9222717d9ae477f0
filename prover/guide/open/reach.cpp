#include "prover/guide/open/reach.hpp"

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
        for (const Write& write : *list) triggers_.push_back({&write.condition, count(write.condition), 0, &write});
    }
    triggers_[step].dependents = static_cast<std::uint32_t>(triggers_.size() - step - 1);
}

void Reach::start() {
    for (std::size_t i = 0; i < model_.atoms.size(); ++i) {
        const Literal literal{static_cast<Atom>(i), model_.atoms[i].variable};
        const Variable& variable = model_[literal.variable];
        reach(model_.atoms[i].value == variable.initial ? literal : !literal);
        if (variable.kind != Variable::Kind::comparison) continue;
        if (holds_at_first(variable.subject)) reach(literal);
        for (const auto& [part, factor] : Linear(variable.subject[0]).parts) {
            const std::uint8_t helpful = variable.subject.is(Op::equal) ? both_ways : factor > 0 ? down : up;
            if (part.is(Op::parameter)) {
                compared_[model_.find(part[0])].emplace_back(literal, helpful);
                if (model_.query.theory.domain().rate_of(part[0])) reach(literal);
            } else if (has_quantity(part)) {
                reach(literal);
            }
        }
    }
}

bool Reach::holds_at_first(Term comparison) {
    const Linear sum(comparison[0]);
    Linear at_first;
    at_first.constant = sum.constant;
    for (const auto& [part, factor] : sum.parts) {
        if (has_quantity(part) && !part.is(Op::parameter)) return true;
        at_first.add(part.is(Op::parameter) ? model_[model_.find(part[0])].initial : part, factor);
    }
    return model_.premises.compare(comparison.op(), at_first.term(model_.terms), comparison[1]) == Verdict::yes;
}

void Reach::count_down(std::size_t trigger) {
    model_.query.budget.spend();
    Trigger& counted = triggers_[trigger];
    if (--counted.missing > 0) return;
    if (counted.write) apply(*counted.write);
    if (counted.head) reach({*counted.head, model_[*counted.head].variable});
    for (std::size_t i = 1; i <= counted.dependents; ++i) count_down(trigger + i);
}

void Reach::reach(Literal literal) {
    if (may_hold(literal)) return;
    reached_[key(literal)] = true;
    queue_.push_back(key(literal));
}

void Reach::apply(const Write& write) {
    const Variable& variable = model_[write.variable];
    if (variable.kind == Variable::Kind::quantity) {
        const Range change = model_.premises.range(Linear(write.value, model_.values.quantity(variable.subject)));
        if (!change.most || *change.most > 0) move(write.variable, up);
        if (!change.least || *change.least < 0) move(write.variable, down);
    } else if (write.value != variable.initial) {
        reach(model_.literal(write.variable, write.value));
        reach(!model_.literal(write.variable, variable.initial));
    }
}

void Reach::move(VariableId quantity, std::uint8_t direction) {
    if ((std::exchange(moved_[quantity], moved_[quantity] | direction) & direction) != 0) return;
    for (const auto& [literal, helpful] : compared_[quantity]) {
        if ((helpful & direction) != 0) reach(literal);
    }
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

void Reach::simplify(Network& network) {
    // Rules were found from the goal backwards, so going through them in reverse settles most in one pass.
    for (bool settled = false; !std::exchange(settled, true);) {
        model_.query.budget.spend(network.derivations.size());
        for (auto rule = network.derivations.rbegin(); rule != network.derivations.rend(); ++rule) {
            const Literal denied{rule->head, model_[rule->head].variable, false};
            if (!may_hold(denied) || !simplify(rule->body) || !rule->body.empty()) continue;
            reached_[key(denied)] = settled = false;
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
    if (network.goal && !simplify(*network.goal)) network.goal.reset();
}

}  // namespace hence::guide::open
