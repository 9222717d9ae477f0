#include "agent/commons.hpp"

#include <fmt/core.h>

#include <cmath>

#include "logic/tal/usage.hpp"

namespace hence::agent {
namespace {

Set<Term> constants_in(const Domain& domain) {
    Set<Term> found;
    const auto note = [&](Term formula) { for_each_part(formula, Op::symbol, [&](Term part) { found.insert(part); }); };
    for (const auto& [axiom, where] : domain.citable) note(axiom);
    for (const Action& action : domain.actions) {
        for (const Requirement& requirement : action.requirements) note(requirement.condition);
        for (const Cost& cost : action.costs) note(cost.amount);
    }
    for (const Definition& definition : domain.definitions) note(definition.body);
    for (const Constraint& constraint : domain.constraints) note(constraint.body);
    for (const Rate& rate : domain.rates) note(rate.fluent);
    return found;
}

bool reads_clock(const Action& action) {
    return std::ranges::any_of(action.laws, [](const Law& law) { return law.axiom.formula.has(Op::clock); }) ||
           std::ranges::any_of(action.requirements,
                               [](const Requirement& one) { return one.condition.has(Op::clock); });
}

// Z3 sets parts of itself up only when a question needs them.
void warm_up(Arithmetic& arithmetic, const Theory& theory) {
    Terms terms(theory.shared_terms());
    const Term unknown = terms.value(terms.now(), theory.planner);
    const Term premise = terms.make(Op::at_most, {unknown, terms.number(1)});
    for (const int bound : {0, 2})
        arithmetic.entails({&premise, 1}, terms.make(Op::less, {unknown, terms.number(bound)}));
}

}  // namespace

Rational exact(double number) {
    constexpr std::int64_t scale = 1'000'000;
    if (!(std::abs(number) <= largest_number)) {
        throw InputError({}, fmt::format("expected a number between -1e12 and 1e12, found {}", number));
    }
    return number == std::floor(number) ? Rational(std::llround(number))
                                        : Rational(std::llround(number * scale), scale);
}

std::vector<Statement> statements_of(const Theory& theory, Phrasebook& book) {
    const Terms& terms = *theory.shared_terms();
    const Phrase now = book.phrase(terms.now()), truth = book.phrase(terms.boolean(true));
    const auto subject = [&](Term fluent) { return book.make(Op::value, {now, book.phrase(fluent)}); };
    const auto restates_constraint = [&](Position where) {
        return std::ranges::any_of(theory.domain().constraints, [&](const Constraint& constraint) {
            return constraint.axiom.where.source == where.source && constraint.axiom.where.offset == where.offset;
        });
    };
    std::vector<Statement> all;
    for (const InitialValue& initial : theory.initial_values())
        all.push_back({subject(initial.fluent), book.phrase(initial.value)});
    for (const Axiom& fact : theory.facts()) all.push_back({book.phrase(fact.formula), truth});
    for (const auto& [formula, where] : theory.ground()) {
        if (formula.is(Op::negation) && formula[0].is(Op::symbol) && formula[0].is_identifier()) {
            all.push_back({book.phrase(formula[0]), book.phrase(terms.boolean(false))});
        } else if (formula.op() >= Op::equal && !restates_constraint(where)) {
            all.push_back({book.phrase(formula), truth});
        }
    }
    for (const auto& [axiom, period] : theory.narrative()) {
        const bool is_dated = axiom.formula.is(Op::equal);
        const Phrase what = book.phrase(is_dated ? axiom.formula[0] : axiom.formula);
        all.push_back(
            {book.make(Op::interval, {what, book.number(period)}), is_dated ? book.phrase(axiom.formula[1]) : truth});
    }
    return all;
}

Commons::Commons(std::shared_ptr<const Loaded> loaded, const Settings& chosen)
    : lore(std::move(loaded)),
      theory(lore->theory),
      domain(theory.domain()),
      settings(chosen),
      book(theory.shared_terms()),
      vocabulary(lore->vocabulary),
      now(theory.now),
      time(now.to_double()),
      self(book.phrase(theory.planner)),
      t_now(book.phrase(theory.shared_terms()->now())),
      truth(book.phrase(theory.shared_terms()->boolean(true))),
      falsity(book.phrase(theory.shared_terms()->boolean(false))),
      from_lore(book.name("lore")),
      from_game(book.name("game")),
      speaks_of_clock(!domain.rates.empty() || std::ranges::any_of(domain.actions, reads_clock)),
      in_axioms_(constants_in(domain)) {
    for (const auto& [subject, value] : statements_of(theory, book)) {
        if (is_formula(subject)) {
            formulas.push_back(subject);
        } else {
            stated.emplace(subject, value);
        }
    }
    for (const Term fluent : theory.unknowns()) stated.try_emplace(subject(book.phrase(fluent)));

    // A game may leave out `value`, whether or not the theory declares its fluents.
    for (const auto& [name, arity] : Usage(theory).fluents) {
        if (arity > 0 || !in_axioms_.contains(name) || domain.written.contains(name))
            vocabulary.add_fluent({name, TermList(arity)});
    }
    // An object has joined a sort for as long as some agent believes so. agent-self may stand for any member.
    vocabulary.admit_also([this](Term member, Term sort) {
        return member == theory.planner ||
               Phrasebook::is_shared(book.make(Op::symbol, {book.phrase(member)}, book.phrase(sort)));
    });
    if (settings.warm_up) warm_up(arithmetic, theory);
}

Persona Commons::persona(const Phrase& name) {
    if (name == self) return {self, self, {}};
    if (!name.frozen() || !in_axioms_.contains(name.frozen())) return {name, self, name};
    if (in_axioms_.contains(theory.planner)) {
        throw InputError({}, fmt::format("the axioms speak of both {0} and {1}, so no agent can be called {0}",
                                         name.name(), self.name()));
    }
    return {name, name, self};
}

Persona Commons::view_of(const Phrase& actor) const {
    return actor != self && in_axioms_.contains(theory.planner) ? Persona{actor, self, actor}
                                                                : Persona{actor, actor, {}};
}

bool Commons::is_closed(const Phrase& subject) const {
    if (is_atom(subject)) return domain.closed_predicates.contains(subject.head().frozen());
    return is_fluent(subject) && subject[1].is(Op::symbol) &&
           domain.closed_fluents.contains(subject[1].head().frozen());
}

const Commons::Supplied* Commons::supplied(const Phrase& subject) const {
    if (suppliers.empty() || !is_fluent(subject)) return nullptr;
    const auto found = suppliers.find(subject[1].head());
    return found == suppliers.end() ? nullptr : &found->second;
}

std::string Commons::describe(const Phrase& subject) const {
    if (is_fluent(subject)) return book.text(subject[1]);
    return book.formula_text(is_happening(subject) ? subject[0] : subject);
}

std::string Commons::describe(const Statement& statement) const {
    const auto& [subject, value] = statement;
    std::string text = describe(subject);
    if (!value) return fmt::format("(unknown {})", text);
    if (value == truth) return text;
    return value == falsity ? fmt::format("(not {})", text) : fmt::format("(= {} {})", text, book.text(value));
}

}  // namespace hence::agent
