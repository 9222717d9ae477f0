#include "prover/guide/open/encoder.hpp"

namespace hence::guide::open {
namespace {

constexpr auto no_fact = static_cast<Fact>(UINT32_MAX);

class Encoder {
public:
    Encoder(Model& model, const Network& network, std::span<const World> worlds)
        : model_(model),
          network_(network),
          worlds_(worlds),
          facts_(model.atoms.size(), no_fact),
          encodings_(model.variables.size()) {}

    std::optional<Task> operator()() {
        for_each_case(network_, [&](const Case& tested, bool) {
            for (const Literal literal : tested) add_fact(literal.atom);
        });
        task_.goal = condition(*network_.goal);
        task_.operators.reserve(network_.steps.size());
        for (std::size_t i = 0; i < network_.steps.size(); ++i) add_step(i);
        for (const Derivation& rule : network_.derivations) {
            if (const Fact head = facts_[index(rule.head)]; head != no_fact) {
                task_.rules.push_back({head, condition(rule.body)});
            }
        }
        if (network_.metric) task_.metric = expression(network_.metric, 0);
        add_time();
        return stratify() ? std::optional(std::move(task_)) : std::nullopt;
    }

private:
    // A variable has a fact for each value that is tested, and with two or more, one for all the others.
    struct Encoding {
        Fact first = no_fact, other = no_fact;
        std::optional<Quantity> quantity;  // in the first world; the others follow
    };

    void add_fact(Atom atom) {
        const auto& [id, value, possible] = model_[atom];
        const Variable& variable = model_[id];
        if (facts_[index(atom)] != no_fact || variable.kind == Variable::Kind::comparison) return;
        const bool is_fluent = variable.subject && variable.subject.is(Op::symbol);
        const Fact fact = facts_[index(atom)] =
            task_.add_fact(is_fluent ? FactInfo{variable.subject, value} : FactInfo{});
        if (value == variable.initial) task_.initial.push_back(fact);
        Fact& first = encodings_[index(id)].first;
        if (first == no_fact || variable.kind == Variable::Kind::derived) {
            first = fact;
            return;
        }
        Group& group = task_.facts[index(first)].group;
        if (group == Group::none) group = task_.add_group();
        task_.facts.back().group = group;
    }

    Quantity quantity(VariableId id, std::size_t world) {
        std::optional<Quantity>& first = encodings_[index(id)].quantity;
        if (!first) {
            first = static_cast<Quantity>(task_.quantities.size());
            for (std::size_t i = 0; i < worlds_.size(); ++i) {
                const ExpressionNode initial = task_[expression(model_[id].initial, i)];
                task_.add_quantity(model_[id].subject, initial.number);
            }
        }
        return static_cast<Quantity>(index(*first) + world);
    }

    Expression expression(Term value, std::size_t world) {
        switch (value.op()) {
            case Op::number: return task_.constant(value.number());
            case Op::parameter: return task_.value_of(quantity(model_.find(value[0]), world));
            case Op::clock: return task_.clock();
            case Op::duration: return task_.duration();
            default: break;
        }
        if (!is_arithmetic(value.op())) return task_.constant(worlds_[world].at(value));
        const Expression left = expression(value[0], world);
        return task_.combine(value.op(), left, expression(value[1], world));
    }

    Comparison comparison(Term compared, std::size_t world) {
        return {compared.op(), expression(compared[0], world), Expression::zero};
    }

    // An equation has no opposite among the comparisons, so it becomes a derived fact.
    Fact equation(Literal literal) {
        Fact& fact = facts_[index(literal.atom)];
        if (fact == no_fact) task_.rules.push_back({fact = task_.add_fact(), condition({!literal})});
        return fact;
    }

    Condition condition(const Case& literals) {
        model_.query.budget.spend(1 + literals.size());
        SmallVector<Fact, 8> required, forbidden;
        SmallVector<Comparison> comparisons;
        for (const Literal literal : literals) {
            const Term subject = model_[literal.variable].subject;
            if (model_[literal.variable].kind != Variable::Kind::comparison) {
                (literal.positive ? required : forbidden).push_back(facts_[index(literal.atom)]);
            } else if (literal.positive) {
                for (std::size_t i = 0; i < worlds_.size(); ++i) comparisons.push_back(comparison(subject, i));
            } else if (subject.is(Op::equal)) {
                forbidden.push_back(equation(literal));
            } else {
                comparisons.push_back(
                    {subject.is(Op::less) ? Op::at_most : Op::less, Expression::zero, expression(subject[0], 0)});
            }
        }
        return {task_.keep(required), task_.keep(forbidden), task_.keep(comparisons)};
    }

    struct Changes {
        SmallVector<Fact> adds, deletes;
        SmallVector<Update, 2> updates;
    };

    void add(const Write& write, Changes& changes) {
        const Variable& variable = model_[write.variable];
        if (variable.kind == Variable::Kind::quantity) {
            const Term self = model_.values.quantity(variable.subject);
            const Term amount = Linear(write.value, self).term(model_.terms);
            const bool adds_to = !contains(amount, self);
            for (std::size_t i = 0; i < worlds_.size(); ++i) {
                changes.updates.push_back({adds_to ? Update::Kind::increase : Update::Kind::assign,
                                           quantity(write.variable, i), expression(adds_to ? amount : write.value, i)});
            }
            return;
        }
        Encoding& encoding = encodings_[index(write.variable)];
        if (encoding.first == no_fact) return;
        Fact fact = facts_[index(model_.literal(write.variable, write.value).atom)];
        const Group group = task_[encoding.first].group;
        if (fact == no_fact && group == Group::none) return changes.deletes.push_back(encoding.first);
        if (fact == no_fact && encoding.other == no_fact) encoding.other = task_.add_fact({.group = group});
        changes.adds.push_back(fact == no_fact ? encoding.other : fact);
    }

    Change change(const Changes& changes) {
        return {task_.keep(changes.adds), task_.keep(changes.deletes), task_.keep(changes.updates)};
    }

    Operator event(const Case& precondition, std::span<const Write> writes) {
        Changes always;
        std::vector<ConditionalChange> conditional;
        for (const Write& write : writes) {
            Changes sometimes;
            add(write, write.condition.empty() ? always : sometimes);
            const Change made = change(sometimes);
            if (!made.empty()) conditional.push_back({condition(write.condition), made});
        }
        return {condition(precondition), change(always), task_.keep(conditional)};
    }

    void add_step(std::size_t number) {
        const Step& step = network_.steps[number];
        Durative durative;
        Operator start =
            event(step.finish ? bound_duration(step.start.precondition, durative) : step.start.precondition,
                  step.start.writes);
        start.cost = expression(step.cost, 0);
        start.name = model_.terms.number(static_cast<std::int64_t>(number));
        if (step.agent != model_.query.theory.planner) start.agent = step.agent;
        if (!step.finish) {
            task_.add_operator(start);
            return;
        }
        durative.start = start;
        durative.finish = event(step.finish->precondition, step.finish->writes);
        durative.finish.cost = Expression::zero;
        durative.throughout = condition(step.throughout);
        task_.duratives.push_back(durative);
    }

    // Gives the rest of the precondition.
    Case bound_duration(const Case& precondition, Durative& durative) {
        Case rest;
        SmallVector<Expression> at_least, at_most;
        for (const Literal literal : precondition) {
            const Term compared = model_[literal.variable].subject;
            const bool is_bound = literal.positive && model_[literal.variable].kind == Variable::Kind::comparison &&
                                  !compared.is(Op::less) && !compared.has(Op::clock);
            const Linear sum = is_bound ? Linear(compared[0]) : Linear();
            const auto own =
                std::ranges::find_if(sum.parts, [](const auto& part) { return part.first.is(Op::duration); });
            if (own == sum.parts.end()) {
                rest.push_back(literal);
                continue;
            }
            Linear bound(own->first);
            bound.add(compared[0], Rational(-1) / own->second);
            const Expression limit = expression(bound.term(model_.terms), 0);
            if (compared.is(Op::equal) || own->second > 0) at_most.push_back(limit);
            if (compared.is(Op::equal) || own->second < 0) at_least.push_back(limit);
        }
        durative.at_least = task_.keep(at_least);
        durative.at_most = task_.keep(at_most);
        return rest;
    }

    void add_time() {
        const Theory& theory = model_.query.theory;
        task_.timed = theory.timed();
        task_.now = theory.now;
        task_.separation = theory.domain().separation;
        task_.concurrent = theory.domain().concurrent;
        for (const Occasion& occasion : network_.occasions) {
            const Operator made = event({}, occasion.writes);
            std::vector<ConditionalChange> changes(made.conditional.begin(), made.conditional.end());
            if (!made.change.empty()) changes.push_back({{}, made.change});
            if (!changes.empty()) task_.events.push_back({occasion.time, occasion.period, task_.keep(changes)});
        }
        for (std::size_t i = 0; i < task_.quantities.size(); ++i) {
            const Rate* rate = theory.domain().rate_of(task_.quantities[i].fluent);
            if (rate) task_.rates.push_back({static_cast<Quantity>(i), rate->slope, rate->bound});
        }
    }

    bool stratify() {
        Map<Fact, std::uint32_t> strata;
        for (const DerivedRule& rule : task_.rules) strata[rule.head] = 0;
        for (bool settled = false; !settled;) {
            settled = true;
            model_.query.budget.spend(task_.rules.size());
            for (DerivedRule& rule : task_.rules) {
                rule.stratum = strata[rule.head];
                const auto rise_above = [&](Slice<Fact> facts, std::uint32_t margin) {
                    for (const Fact fact : facts) {
                        const auto found = strata.find(fact);
                        if (found != strata.end()) rule.stratum = std::max(rule.stratum, found->second + margin);
                    }
                };
                rise_above(rule.body.required, 0);
                rise_above(rule.body.forbidden, 1);
                if (rule.stratum > strata.size()) return false;
                if (std::exchange(strata[rule.head], rule.stratum) != rule.stratum) settled = false;
            }
        }
        return true;
    }

    Model& model_;
    const Network& network_;
    std::span<const World> worlds_;
    Task task_;
    std::vector<Fact> facts_;
    std::vector<Encoding> encodings_;
};

// The value that the write's condition gives the variable, if any.
const Literal* value_in(const Write& write, VariableId id) {
    const auto found =
        std::ranges::find_if(write.condition, [&](Literal one) { return one.variable == id && one.positive; });
    return found == write.condition.end() ? nullptr : &*found;
}

}  // namespace

std::optional<Task> encode(Model& model, const Network& network, std::span<const World> worlds) {
    return Encoder(model, network, worlds)();
}

void split_by_cases(Network& network) {
    for (Step& step : std::exchange(network.steps, {})) {
        const std::vector<Write>& writes = step.start.writes;
        const VariableId id =
            step.finish || writes[0].condition.empty() ? VariableId::none : writes[0].condition[0].variable;
        if (id == VariableId::none ||
            !std::ranges::all_of(writes, [&](const Write& one) { return value_in(one, id); })) {
            network.steps.push_back(std::move(step));
            continue;
        }
        Map<Atom, std::size_t> copies;
        for (Write write : writes) {
            const Literal value = *value_in(write, id);
            const auto [copy, is_new] = copies.try_emplace(value.atom, network.steps.size());
            if (is_new) {
                network.steps.push_back({step.agent, step.action, step.cost, {step.start.precondition}});
                network.steps.back().start.precondition.push_back(value);
            }
            write.condition.erase(std::ranges::find(write.condition, value));
            network.steps[copy->second].start.writes.push_back(std::move(write));
        }
    }
}

}  // namespace hence::guide::open
