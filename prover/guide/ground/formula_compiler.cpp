#include "prover/guide/ground/formula_compiler.hpp"

#include <algorithm>
#include <ranges>

#include "logic/print.hpp"

namespace hence::guide {
namespace {

// Past this many, a disjunction is left out of a cover, which only makes reachability less sharp.
constexpr std::size_t max_clauses = 32;

Formula junction(bool conjunctive) { return {conjunctive ? Formula::Kind::all : Formula::Kind::any}; }

Formula junction(bool conjunctive, Formula left, Formula right) {
    Formula whole = junction(conjunctive);
    attach(whole, std::move(left));
    attach(whole, std::move(right));
    return whole;
}

Formula of_literal(Literal literal, bool positive) {
    literal.positive = positive;
    return {Formula::Kind::literal, {}, std::move(literal)};
}

bool is_truth_value(Term term) { return term.is(Op::truth) || term.is(Op::falsity); }
bool is_argument(Term term) { return term.is(Op::variable) || term.is_identifier(); }

std::vector<Clause> cover_either(const Formula& formula, bool positive) {
    std::vector<Clause> clauses;
    for (const Formula& part : formula.parts) {
        for (Clause& clause : cover(part, positive)) {
            if (clauses.size() == max_clauses || std::ranges::none_of(clause, &Literal::positive)) return {{}};
            clauses.push_back(std::move(clause));
        }
    }
    return clauses;
}

}  // namespace

void outside(std::string_view complaint, Term culprit) { throw Outside{std::string(complaint) + print(culprit)}; }

std::vector<Clause> cover_both(std::vector<Clause> left, const std::vector<Clause>& right) {
    if (right.size() == 1) {
        for (Clause& clause : left) clause.append_range(right[0]);
    }
    if (right.size() == 1 || left.size() * right.size() > max_clauses) return left;
    std::vector<Clause> product;
    for (const Clause& clause : right) std::ranges::move(cover_both(left, {clause}), std::back_inserter(product));
    return product;
}

std::vector<Clause> cover(const Formula& formula, bool positive) {
    using Kind = Formula::Kind;
    if (formula.kind == Kind::literal) {
        Literal literal = formula.literal;
        literal.positive = literal.positive == positive;
        if (!literal.positive && literal.changes()) return {{}};
        return {{std::move(literal)}};
    }
    if (formula.kind == (positive ? Kind::exists : Kind::forall)) return cover(formula.parts[0], positive);
    if (formula.kind == (positive ? Kind::any : Kind::all)) return cover_either(formula, positive);
    std::vector<Clause> clauses(1);
    if (formula.kind == (positive ? Kind::all : Kind::any)) {
        for (const Formula& part : formula.parts) clauses = cover_both(std::move(clauses), cover(part, positive));
    }
    return clauses;
}

void attach(Formula& whole, Formula part) {
    if (part.kind != whole.kind) return whole.parts.push_back(std::move(part));
    std::ranges::move(part.parts, std::back_inserter(whole.parts));
}

FormulaCompiler::FormulaCompiler(Lifted& lifted, const Theory& theory) : lifted_(lifted), theory_(theory) {
    for (const Term unknown : theory.unknowns()) unsettled_.insert(unknown.head());
    for (const Rate& rate : theory.domain().rates) unsettled_.insert(rate.fluent.head());
    for (const Narrated& narrated : theory.narrative()) {
        for_each_part(narrated.axiom.formula, Op::value, [&](Term value) { unsettled_.insert(value[1].head()); });
    }
}

Slot FormulaCompiler::declare(Term variable) { return scope.emplace_back(variable, lifted_.frame.add()).second; }

Slot FormulaCompiler::slot_of(Term argument) {
    for (const auto& [variable, slot] : scope | std::views::reverse) {
        if (variable == argument) return slot;
    }
    if (!argument.is_identifier()) outside("an argument is neither a variable nor an identifier: ", argument);
    const auto [entry, fresh] = constants_.try_emplace(argument);
    if (fresh) entry->second = lifted_.frame.add(argument);
    return entry->second;
}

bool FormulaCompiler::is_boolean(Term fluent) const {
    if (!fluent.is(Op::symbol)) return false;
    const Domain& domain = theory_.domain();
    return domain.closed_fluents.contains(fluent.head()) || domain.derived.contains(fluent.head());
}

Relation* FormulaCompiler::relation_of_fluent(Term fluent) const {
    const auto found = relations_.find({fluent.head(), fluent.size(), true});
    return found == relations_.end() ? nullptr : found->second;
}

Literal FormulaCompiler::literal(Term atom, bool is_fluent) {
    if (!atom.is(Op::symbol) || atom.size() > Relation::max_arity) outside("not an atom of a closed world: ", atom);
    const Domain& domain = theory_.domain();
    const Term name = atom.head();
    Relation*& relation = relations_[{name, atom.size(), is_fluent}];
    if (relation == nullptr && is_fluent) {
        const bool changes =
            domain.written.contains(name) || domain.derived.contains(name) || unsettled_.contains(name);
        relation = &(is_boolean(atom) ? lifted_.relations : lifted_.functions).emplace_back(name, changes);
    } else if (relation == nullptr) {
        if (!domain.closed_predicates.contains(name)) outside("the predicate is not closed: ", name);
        relation = &lifted_.relations.emplace_back(name, false);
        for (const Term fact : theory_.facts_of(name)) {
            if (fact.size() == atom.size()) relation->append(fact);
        }
    }
    Literal result{relation, {}};
    for (const Term argument : atom.args()) result.slots.push_back(slot_of(argument));
    return result;
}

Literal FormulaCompiler::fluent(Term source) { return literal(source, true); }

Literal FormulaCompiler::reading(Term value) {
    Literal result = fluent(value[1]);
    if (value[0] != time && result.changes()) outside("a fluent is read at another time: ", value);
    return result;
}

Amount FormulaCompiler::amount(Term source) {
    if (source.is(Op::number) || source.is(Op::variable)) return {Op::number, {nullptr, {slot_of(source)}}};
    if (source.is(Op::value) && !is_boolean(source[1])) return {Op::value, reading(source)};
    if (source.is(Op::duration) || (source.is(Op::clock) && source[0] == time)) return {source.op(), {}};
    if (!is_arithmetic(source.op())) outside("neither a number nor a value of a closed world: ", source);
    return {source.op(), {}, {amount(source[0]), amount(source[1])}};
}

Formula FormulaCompiler::formula(Term source, bool positive) {
    switch (source.op()) {
        case Op::truth: return junction(positive);
        case Op::falsity: return junction(!positive);
        case Op::symbol: return of_literal(literal(source, false), positive);
        case Op::negation: return formula(source[0], !positive);
        case Op::equal: return equation(source, positive);
        case Op::less:
        case Op::at_most: return comparison(source.op(), source[0], source[1], positive);
        case Op::greater: return comparison(Op::less, source[1], source[0], positive);
        case Op::at_least: return comparison(Op::at_most, source[1], source[0], positive);
        case Op::implies: return junction(!positive, formula(source[0], !positive), formula(source[1], positive));
        case Op::iff:
            return junction(false, junction(true, formula(source[0]), formula(source[1], positive)),
                            junction(true, formula(source[0], false), formula(source[1], !positive)));
        case Op::forall:
        case Op::exists: return quantifier(source, positive);
        case Op::conjunction:
        case Op::disjunction: {
            Formula whole = junction(source.is(Op::conjunction) == positive);
            whole.parts.reserve(source.size());
            for (const Term part : source.args()) attach(whole, formula(part, positive));
            return whole;
        }
        default: outside("not a formula about one state: ", source);
    }
}

Formula FormulaCompiler::equation(Term source, bool positive) {
    const Term left = source[is_truth_value(source[0]) ? 1 : 0];
    const Term right = source[is_truth_value(source[0]) ? 0 : 1];
    if (is_argument(left) && is_argument(right))
        return of_literal({nullptr, {slot_of(left), slot_of(right)}}, positive);
    if (left.is(Op::value) && is_truth_value(right) && is_boolean(left[1])) {
        return of_literal(reading(left), right.is(Op::truth) == positive);
    }
    if (positive) return comparison(Op::equal, left, right, true);
    return junction(false, comparison(Op::less, left, right, true), comparison(Op::less, right, left, true));
}

Formula FormulaCompiler::comparison(Op relation, Term left, Term right, bool positive) {
    if (!positive) return comparison(relation == Op::less ? Op::at_most : Op::less, right, left, true);
    return {Formula::Kind::comparison, {}, {}, relation, {amount(left), amount(right)}};
}

Formula FormulaCompiler::quantifier(Term source, bool positive) {
    const bool existential = source.is(Op::exists) == positive;
    const std::size_t depth = scope.size();
    Slots variables;
    for (const Term variable : source.bound()) variables.push_back(declare(variable));
    Formula whole{existential ? Formula::Kind::exists : Formula::Kind::forall};
    whole.parts.push_back(formula(source.body(), positive));
    whole.instances = generator(variables, variables[0], cover(whole.parts[0], existential), source);
    scope.resize(depth);
    return whole;
}

Generator FormulaCompiler::generator(const Slots& variables, Slot first_unknown, std::vector<Clause> clauses,
                                     Term source) const {
    Generator result{variables, {}};
    for (Clause& clause : clauses) {
        const Slots& found = result.joins.emplace_back(std::move(clause), first_unknown, lifted_.frame).unknowns();
        for (const Slot variable : variables) {
            if (!std::ranges::contains(found, variable)) outside("a variable has no closed range in ", source);
        }
    }
    return result;
}

}  // namespace hence::guide
