#include "agent/reading.hpp"

#include <fmt/core.h>

#include "agent/patterns.hpp"
#include "logic/print.hpp"
#include "logic/state_rules.hpp"
#include "logic/tal/formula_reader.hpp"
#include "logic/tal/shapes.hpp"

namespace hence::agent {
namespace {

struct Parsed {
    explicit Parsed(std::string_view text) : source("text", std::string(text)), forms(read_sexprs(source)) {}

    const SExpr& only(std::string_view expected) const {
        if (forms.empty()) throw InputError({&source, 0}, fmt::format("expected {}", expected));
        if (forms.size() > 1) forms[1].reject(fmt::format("only {}", expected));
        return forms[0];
    }

    Source source;
    std::vector<SExpr> forms;
};

// A scratch theory, so that what a formula amounts to is decided just as it is for a file.
struct Slate {
    explicit Slate(Commons& commons)
        : theory(commons.theory.branch_domain()), terms(theory.terms()), reader(terms, &commons.vocabulary) {
        theory.now = commons.now;
    }

    void add(const SExpr& form, Term time, const Rational& period) {
        const std::optional<Rational> number =
            form.size() >= 3 && form[2].is_list() ? read_number(form[1]) : std::nullopt;
        if (number && (form.starts_with("at") || (form.starts_with("every") && *number > 0))) {
            const bool repeats = form.starts_with("every");
            for (const SExpr& item : form.from(2))
                add(item, repeats ? time : terms.number(*number), repeats ? *number : period);
            return;
        }
        const Term formula = reader.formula_at(form, time);
        if (formula.has(Op::variable) || formula.has(Op::fresh)) form.reject("a fact without variables");
        // A theory takes a domain of its own when it is given a law or a rule, which no agent may have.
        const Domain* shared = &theory.domain();
        if (period > 0) {
            theory.add_periodic(formula, period, form.where);
        } else {
            theory.add(formula, form.where);
        }
        if (&theory.domain() != shared) form.reject("a fact about the present, or a value at a numbered time");
    }

    Theory theory;
    Terms& terms;
    FormulaReader reader;
};

}  // namespace

std::vector<Statement> read_facts(Commons& commons, std::string_view text) {
    return read_facts(commons, Parsed(text).forms);
}

std::vector<Statement> read_facts(Commons& commons, std::span<const SExpr> forms) {
    Slate slate(commons);
    // Holding on to a fact that brings an object into a sort lets the next one use it.
    std::vector<Phrase> atoms;
    for (const SExpr& form : forms) {
        slate.add(form, slate.terms.now(), 0);
        for (const Axiom& fact : slate.theory.facts().subspan(atoms.size()))
            atoms.push_back(commons.book.phrase(fact.formula));
    }
    std::vector<Statement> statements = statements_of(slate.theory, commons.book);
    for (const auto& [subject, value] : statements) {
        if (is_fluent(subject) && commons.domain.derived.contains(subject[1].head().frozen())) {
            throw InputError({}, fmt::format("{} follows from rules, so it cannot be told", commons.describe(subject)));
        }
    }
    return statements;
}

std::vector<Statement> as_statements(Commons& commons, const Phrase& formula) {
    Slate slate(commons);
    slate.theory.add(commons.book.term(formula, slate.terms), {});
    return statements_of(slate.theory, commons.book);
}

Phrase as_subject(Commons& commons, std::string_view text) {
    const Parsed parsed(text);
    const SExpr& form = parsed.only("a fluent or a formula");
    Terms terms(commons.theory.shared_terms());
    const bool is_dated = form.size() >= 3 && read_number(form[1]) && form[2].is_list() && form.starts_with("at");
    if (is_dated || !commons.vocabulary.is_fluent(terms.find_name((form.size() > 0 ? form[0] : form).text))) return {};
    const Term fluent = FormulaReader(terms, &commons.vocabulary).fluent(form);
    return fluent.is_identifier() ? commons.subject(commons.book.phrase(fluent)) : Phrase();
}

std::vector<Phrase> read_subjects(Commons& commons, std::string_view text) {
    if (Phrase subject = as_subject(commons, text)) return {std::move(subject)};
    std::vector<Phrase> subjects;
    for (const Statement& statement : read_facts(commons, text)) subjects.push_back(statement.subject);
    return subjects;
}

Phrase read_formula(Commons& commons, std::string_view text, std::string_view time) {
    return read_formula(commons, Parsed(text).only("a formula"), time);
}

Phrase read_formula(Commons& commons, const SExpr& form, std::string_view time) {
    Slate slate(commons);
    return commons.book.phrase(
        slate.reader.formula_at(form, time.empty() ? slate.terms.now() : slate.terms.variable(time)));
}

Phrase read_fluent(Commons& commons, const SExpr& form) {
    Slate slate(commons);
    const Term fluent = slate.reader.fluent_at(form, slate.terms.now());
    if (!fluent.is(Op::symbol)) form.reject("a fluent");
    return commons.book.phrase(fluent);
}

Phrase read_identifier(Commons& commons, std::string_view text) {
    const Parsed parsed(text);
    Terms terms(commons.theory.shared_terms());
    const Term term = FormulaReader(terms).term(parsed.only("a value"));
    if (!term.is_identifier()) parsed.forms[0].reject("a name, a number or a constructor over them");
    return commons.book.phrase(term);
}

void require_action(const Domain& domain, Term action, Position where) {
    const Action* known = domain.action_named(action.head());
    if (!known) {
        std::vector<std::string_view> names;
        names.reserve(domain.actions.size());
        for (const Action& other : domain.actions) names.push_back(other.name.name());
        throw InputError(where,
                         fmt::format("'{}' is not an action{}", action.name(), suggestion(action.name(), names)));
    }
    const TermList patterns = patterns_of(*known);
    if (!patterns.empty() && !std::ranges::contains(patterns, action.size(), &Term::size))
        throw InputError(where, fmt::format("expected {}, found {}", print(patterns[0]), print(action)));
}

TermList patterns_of(const Action& action) {
    TermList patterns;
    for (const Requirement& requirement : action.requirements) patterns.push_back(requirement.occurs[2]);
    for (const Law& law : action.laws) patterns.push_back(law.occurs[2]);
    return patterns;
}

Phrase read_action(Commons& commons, std::string_view text) {
    const Parsed parsed(text);
    Phrase action = read_action(commons, parsed.only("an action"));
    if (!action.is_identifier()) parsed.forms[0].reject("an action without variables");
    return action;
}

Phrase read_action(Commons& commons, const SExpr& form) {
    Terms terms(commons.theory.shared_terms());
    const Term action = FormulaReader(terms).fluent(form);
    if (!action.is(Op::symbol)) form.reject("an action");
    require_action(commons.domain, action, form.where);
    return commons.book.phrase(action);
}

std::shared_ptr<const Objective> read_goal(Commons& commons, std::string_view text) {
    if (!text.empty()) return objective_of(commons, read_formula(commons, text, "t"));
    const Goal* goal = commons.theory.goal();
    if (!goal) throw InputError({}, "there is no goal; state one with (goal FORMULA)");
    return objective_of(commons, commons.book.phrase(goal->stated));
}

std::shared_ptr<const Objective> objective_of(Commons& commons, const Phrase& goal) {
    Slate slate(commons);
    Phrasebook& book = commons.book;
    slate.theory.set_goal(book.term(goal, slate.terms), {});
    const Term closed = slate.theory.goal()->formula, end = slate.terms.end();
    Objective objective{goal, book.phrase(closed)};
    objective.shown = timeless(book, objective.closed, book.phrase(end));
    objective.drifts = closed.has(Op::clock);
    for (const Term part : conjuncts(closed)) {
        const Term core = part.is(Op::negation) ? part[0] : part;
        const bool is_plain =
            core.is(Op::equal) && core[0].is(Op::value) && core[0][0] == end && core[1].is_identifier();
        objective.plain = objective.plain && is_plain;
        for_each_part(part, Op::value, [&](Term value) {
            const Term fluent = value[1];
            const bool is_primitive = fluent.is_identifier() && !commons.domain.derived.contains(fluent.head());
            objective.vague = objective.vague || !is_primitive;
            objective.drifts = objective.drifts ||
                               (!commons.domain.rates.empty() && (!is_primitive || commons.domain.rate_of(fluent)));
            if (!is_primitive) return;
            const Statement asked{commons.subject(book.phrase(fluent)), is_plain ? book.phrase(core[1]) : Phrase()};
            objective.parts.push_back({asked.subject, core == part ? asked.value : Phrase()});
            if (is_plain && core != part) objective.denied.push_back(asked);
        });
    }
    // A predicate with a time is given by rules, which may read any fluent.
    for_each_atom(closed, [&](Term atom, bool, bool) {
        objective.vague = objective.vague || (atom.is(Op::symbol) && atom.has(Op::end));
    });
    objective.plain = objective.plain && !objective.vague;
    return std::make_shared<const Objective>(std::move(objective));
}

}  // namespace hence::agent
