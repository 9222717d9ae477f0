#include "prover/guide/ground/instantiator.hpp"

#include <algorithm>

namespace hence::guide {
namespace {

constexpr std::uint32_t undefined_value = UINT32_MAX;

}  // namespace

bool overlap(const Facts& a, const Facts& b) {
    return std::ranges::any_of(b, [&](Fact fact) { return std::ranges::binary_search(a, fact); });
}

void Conjunction::append(const Conjunction& other) {
    required.append_range(other.required);
    forbidden.append_range(other.forbidden);
    comparisons.append_range(other.comparisons);
}

bool Conjunction::normalize() {
    sort_unique(required);
    sort_unique(forbidden);
    return !overlap(required, forbidden);
}

Instantiator::Instantiator(Lifted& lifted, Task& task, Query& query)
    : frame_(lifted.frame), task_(task), query_(query) {
    for (Relation& relation : lifted.relations) {
        if (!relation.changes()) continue;
        query.budget.spend(relation.size());
        relation.ground.reserve(relation.size());
        for (Relation::Row row = 0; row < relation.size(); ++row) {
            const Fact fact = task.add_fact({relation[row], {}});
            relation.ground.push_back(static_cast<std::uint32_t>(fact));
            const InitialValue* stated = query.theory.stated_value(relation[row]);
            if (stated != nullptr && stated->value.is(Op::truth)) task.initial.push_back(fact);
        }
    }
}

void Instantiator::for_each(Generator& generator, const Join::Visit& visit) {
    if (generator.variables.empty()) return visit();
    if (!generator.may_repeat()) return generator.joins[0].run(frame_, query_.budget, visit);
    // The joins also bind the variables of inner quantifiers, which a visit would overwrite, so they finish first.
    Set<Term> seen;
    TermList solutions;
    for (Join& join : generator.joins) {
        join.run(frame_, query_.budget, [&] {
            const Term tuple = query_.terms.make(Op::conjunction, frame_.read(generator.variables));
            if (seen.insert(tuple).second) solutions.push_back(tuple);
        });
    }
    for (const Term tuple : solutions) {
        for (std::size_t i = 0; i < tuple.size(); ++i) frame_.values[generator.variables[i]] = tuple[i];
        visit();
    }
}

std::optional<Fact> Instantiator::fact(const Literal& literal) const {
    const Relation::Row row = literal.relation->find(literal.slots, frame_);
    if (row == Relation::absent) return {};
    return static_cast<Fact>(literal.relation->ground[row]);
}

void Instantiator::add_named(const Formula& formula, Slots open, Facts& named) const {
    open.append_range(formula.instances.variables);
    for (const Formula& part : formula.parts) add_named(part, open, named);
    const Literal& literal = formula.literal;
    if (!literal.changes()) return;
    const auto is_open = [&](Slot slot) { return std::ranges::contains(open, slot); };
    if (std::ranges::none_of(literal.slots, is_open)) {
        if (const std::optional<Fact> found = fact(literal)) named.push_back(*found);
        return;
    }
    const Relation& relation = *literal.relation;
    const auto fits = [&](Slot slot, Term argument) { return frame_.values[slot] == argument || is_open(slot); };
    query_.budget.spend(relation.size() / 4);
    for (Relation::Row row = 0; row < relation.size(); ++row) {
        if (std::ranges::equal(literal.slots, relation[row].args(), fits))
            named.push_back(static_cast<Fact>(relation.ground[row]));
    }
}

bool Instantiator::add(Formula& formula, Conjunction& conjunction) {
    switch (formula.kind) {
        case Formula::Kind::literal: return add_literal(formula.literal, conjunction);
        case Formula::Kind::comparison: return add_comparison(formula, conjunction);
        case Formula::Kind::all:
            return std::ranges::all_of(formula.parts, [&](Formula& part) { return add(part, conjunction); });
        case Formula::Kind::forall: {
            bool possible = true;
            for_each(formula.instances, [&] { possible = possible && add(formula.parts[0], conjunction); });
            return possible;
        }
        default: return add_alternatives(formula, conjunction);
    }
}

bool Instantiator::add_literal(const Literal& literal, Conjunction& conjunction) const {
    if (literal.relation == nullptr) {
        return (frame_.values[literal.slots[0]] == frame_.values[literal.slots[1]]) == literal.positive;
    }
    if (!literal.changes())
        return (literal.relation->find(literal.slots, frame_) != Relation::absent) == literal.positive;
    const std::optional<Fact> found = fact(literal);
    if (found) (literal.positive ? conjunction.required : conjunction.forbidden).push_back(*found);
    return found || !literal.positive;
}

bool Instantiator::add_comparison(const Formula& formula, Conjunction& conjunction) {
    const auto left = expression(formula.sides[0]);
    const auto right = expression(formula.sides[1]);
    if (!left || !right) return false;
    if (task_[*left].op == Op::number && task_[*right].op == Op::number) {
        return compare(formula.relation, task_[*left].number, task_[*right].number);
    }
    conjunction.comparisons.push_back({formula.relation, *left, *right});
    return true;
}

bool Instantiator::add_alternatives(Formula& formula, Conjunction& conjunction) {
    SmallVector<Conjunction, 2> alternatives;
    bool certain = false;
    const auto consider = [&](Formula& part) {
        if (certain) return;
        query_.budget.spend();
        Conjunction& alternative = alternatives.emplace_back();
        if (add(part, alternative) && alternative.normalize()) {
            certain = alternative.empty();
        } else {
            alternatives.pop_back();
        }
    };
    if (formula.kind == Formula::Kind::exists) {
        for_each(formula.instances, [&] { consider(formula.parts[0]); });
    } else {
        std::ranges::for_each(formula.parts, consider);
    }
    if (certain || alternatives.empty()) return certain;
    if (alternatives.size() == 1) conjunction.append(alternatives[0]);
    if (alternatives.size() > 1) conjunction.required.push_back(disjunction(alternatives));
    return true;
}

Fact Instantiator::disjunction(std::span<const Conjunction> parts) {
    std::vector<std::size_t> key{stratum};
    for (const Conjunction& part : parts) {
        key.insert(key.end(), {part.required.size(), part.forbidden.size(), part.comparisons.size()});
        for (const Fact fact : part.required) key.push_back(index(fact));
        for (const Fact fact : part.forbidden) key.push_back(index(fact));
        for (const auto& [relation, left, right] : part.comparisons) {
            key.insert(key.end(), {index(relation), index(left), index(right)});
        }
    }
    const auto [entry, fresh] = disjunctions_.try_emplace(std::move(key));
    if (fresh) {
        query_.budget.allocate(static_cast<std::ptrdiff_t>(4 * sizeof(std::size_t) * entry->first.size()));
        entry->second = task_.add_fact();
        for (const Conjunction& part : parts) task_.rules.push_back({entry->second, part.keep_in(task_), stratum});
    }
    return entry->second;
}

std::optional<Expression> Instantiator::value_of(const Literal& fluent) {
    Relation& relation = *fluent.relation;
    Relation::Row row = relation.find(fluent.slots, frame_);
    if (row == Relation::absent) {
        row = relation.append(fluent.slots, frame_, query_.terms);
        const Term stated = query_.theory.initial_value(relation[row]);
        const auto initial = stated ? std::optional(stated.number()) : std::nullopt;
        std::uint32_t& value = relation.ground.emplace_back(undefined_value);
        if (relation.changes()) {
            const Quantity quantity = task_.add_quantity(relation[row], initial);
            const Rate* rate = query_.theory.domain().rate_of(relation[row]);
            if (rate != nullptr) task_.rates.push_back({quantity, rate->slope, rate->bound});
            value = static_cast<std::uint32_t>(task_.value_of(quantity));
        } else if (initial) {
            value = static_cast<std::uint32_t>(task_.constant(*initial));
        }
    }
    if (relation.ground[row] == undefined_value) return {};
    return static_cast<Expression>(relation.ground[row]);
}

std::optional<Expression> Instantiator::expression(const Amount& amount) {
    if (amount.op == Op::value) return value_of(amount.atom);
    if (amount.op == Op::clock) return task_.timed ? task_.clock() : task_.constant(task_.now);
    if (amount.op == Op::duration) return task_.duration();
    if (amount.op == Op::number) {
        const Term value = frame_.values[amount.atom.slots[0]];
        if (!value.is(Op::number)) outside("a fluent that is not closed may have the value ", value);
        return task_.constant(value.number());
    }
    const auto left = expression(amount.parts[0]);
    const auto right = expression(amount.parts[1]);
    if (!left || !right || (amount.op == Op::divide && right == Expression::zero)) return {};
    return task_.combine(amount.op, *left, *right);
}

}  // namespace hence::guide
