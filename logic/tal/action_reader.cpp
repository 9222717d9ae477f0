#include "logic/tal/action_reader.hpp"

#include <fmt/core.h>

#include "logic/tal/resources.hpp"
#include "logic/tal/shapes.hpp"

namespace hence {
namespace {

class ActionReader {
public:
    ActionReader(FormulaReader& formulas, const Vocabulary& vocabulary, Theory& theory)
        : formulas_(formulas),
          theory_(theory),
          terms_(theory.terms()),
          interval_(terms_.variable("i")),
          resources_(formulas, terms_, vocabulary, interval_) {}

    void read(const SExpr& form) {
        if (form.size() < 2) form.reject("(action (NAME ?PARAMETER...) :KEYWORD VALUE...)");
        const std::vector<Clause> clauses = split(form.from(2));
        Term agent = terms_.variable("agent");
        for (const Clause& clause : clauses) {
            if (clause.key->is(":agent")) agent = formulas_.term(clause.only());
            durative_ = durative_ || clause.key->is(":duration");
        }
        occurs_ = terms_.make(Op::occurs, {agent, interval_, head(form[1])});
        formulas_.knower = agent;
        for (const Clause& clause : clauses) read(clause);
        formulas_.knower = {};
        finish(form.where);
    }

private:
    // A keyword and the forms up to the next.
    struct Clause {
        const SExpr* key;
        std::span<const SExpr> values;

        const SExpr& only() const {
            if (values.size() > 1) values[1].reject("a keyword such as :effect");
            return values[0];
        }
    };

    static std::vector<Clause> split(std::span<const SExpr> items) {
        std::vector<Clause> clauses;
        while (!items.empty()) {
            if (!items[0].text.starts_with(':')) items[0].reject("a keyword such as :effect");
            std::size_t length = 1;
            while (length < items.size() && !items[length].text.starts_with(':')) ++length;
            if (length == 1)
                throw InputError(items[0].where, fmt::format("expected a value after '{}'", items[0].text));
            clauses.push_back({items.data(), items.subspan(1, length - 1)});
            items = items.subspan(length);
        }
        return clauses;
    }

    Term head(const SExpr& form) {
        if (form.is_list() && form.size() == 0) form.reject("the action's name");
        const SExpr& name = form.is_list() ? form[0] : form;
        const Term head = terms_.name(name.word("the action's name"), form.size() == 1);
        TermList parameters;
        if (form.is_list()) formulas_.variables(form.from(1), parameters, preconditions_);
        if (std::ranges::contains(parameters, interval_))
            form.reject("parameters other than ?i, which names the action's interval");
        return terms_.apply(head, parameters);
    }

    Term point(Op op) { return terms_.make(op, {interval_}); }

    void read(const Clause& clause) {
        const SExpr& key = *clause.key;
        const bool has_phase =
            key.is(":throughout") || key.is(":at-finish") || key.is(":start-effect") || ResourceClauses::is_key(key);
        if (has_phase && !durative_) throw InputError(key.where, fmt::format("'{}' needs a :duration", key.text));
        if (ResourceClauses::is_key(key)) return resources_.read(key, clause.values);
        for (const SExpr& value : clause.values) {
            if (key.is(":precondition")) {
                preconditions_.push_back(formulas_.formula_at(value, point(Op::start)));
            } else if (key.is(":throughout")) {
                require(Phase::throughout, formulas_.formula_at(value, point(Op::started)), value.where);
            } else if (key.is(":at-finish")) {
                require(Phase::finish, formulas_.formula_at(value, point(Op::finishing)), value.where);
            } else if (key.is(":effect")) {
                add_effect(value, point(durative_ ? Op::finishing : Op::start), point(Op::finish));
            } else if (key.is(":start-effect")) {
                add_effect(value, point(Op::start), point(Op::started));
            } else if (key.is(":duration")) {
                preconditions_.push_back(duration(clause.only()));
            } else if (key.is(":cost")) {
                theory_.add(Cost{occurs_, formulas_.term_at(clause.only(), point(Op::start)), value.where});
            } else if (!key.is(":agent")) {
                key.reject(
                    ":agent, :precondition, :effect, :cost, :duration, :throughout, :at-finish, :start-effect, "
                    ":require, :borrow, :consume or :produce");
            }
        }
    }

    Term duration(const SExpr& form) {
        const auto bound = [&](Op op, const SExpr& amount) {
            return terms_.make(op, {point(Op::duration), formulas_.term_at(amount, point(Op::start))});
        };
        if (!form.starts_with("between")) return bound(Op::equal, form);
        form.list_of(3, "(between LEAST MOST)");
        return terms_.make(Op::conjunction, {bound(Op::at_least, form[1]), bound(Op::at_most, form[2])});
    }

    void add_effect(const SExpr& form, Term before, Term after) {
        formulas_.admits_fresh_values = true;
        effects_.push_back(effect(form, before, after));
        formulas_.admits_fresh_values = false;
    }

    // Fluents are read at `before` and set at `after`.
    Term effect(const SExpr& form, Term before, Term after) {
        if (form.starts_with("oneof") && form.size() == 1) form.reject("(oneof EFFECT...) with at least one outcome");
        if (form.starts_with("and") || form.starts_with("oneof")) {
            TermList parts;
            for (const SExpr& part : form.from(1)) parts.push_back(effect(part, before, after));
            return form.starts_with("and") ? terms_.conjunction(parts) : one_of(parts, before);
        }
        if (form.starts_with("when")) {
            const Term condition = formulas_.formula_at(form.list_of(3, "(when CONDITION EFFECT)")[1], before);
            return terms_.implies(condition, effect(form[2], before, after));
        }
        if (form.starts_with("forall")) {
            TermList bound, guards;
            formulas_.variables(form.list_of(3, "(forall (?VARIABLE...) EFFECT)")[1].list("variables").from(0), bound,
                                guards);
            const Term body = terms_.implies(terms_.conjunction(guards), effect(form[2], before, after));
            return terms_.quantified(Op::forall, bound, body);
        }
        if (form.starts_with("learn")) {
            const Term fluent = formulas_.fluent_at(form.list_of(2, "(learn FLUENT)")[1], before);
            const Term answer = fresh_value(fluent.is(Op::symbol) ? fluent.name() : "value");
            return knows_value(terms_, occurs_[0], after, terms_.value(after, fluent), answer);
        }
        if (form.starts_with("observe")) {
            return knows_whether(terms_, occurs_[0], after,
                                 formulas_.formula_at(form.list_of(2, "(observe FORMULA)")[1], after));
        }
        return form.starts_with("knows") ? formulas_.formula_at(form, after) : assignment(form, before, after);
    }

    Term assignment(const SExpr& form, Term before, Term after) {
        const bool increases = form.starts_with("increase"), decreases = form.starts_with("decrease");
        if (increases || decreases || form.starts_with("=")) {
            const Term fluent =
                formulas_.fluent_at(form.list_of(3, fmt::format("({} FLUENT VALUE)", form[0].text))[1], before);
            Term value = formulas_.term_at(form[2], before);
            formulas_.check_value(fluent, value, form[2]);
            if (increases || decreases)
                value = terms_.make(increases ? Op::add : Op::subtract, {terms_.value(before, fluent), value});
            return terms_.equal(terms_.value(after, fluent), value);
        }
        const bool negated = form.starts_with("not");
        return terms_.holds(after, formulas_.fluent_at(negated ? form.list_of(2, "(not FLUENT)")[1] : form, before),
                            !negated);
    }

    // An outcome leaves as they were the fluents that only other outcomes set.
    Term one_of(TermList outcomes, Term before) {
        const TermList assignments = conjuncts(terms_.conjunction(outcomes));
        for (Term& outcome : outcomes) {
            TermList parts = conjuncts(outcome);
            for (const Term other : assignments) {
                const auto sets_it = [&](Term part) { return part[0] == other[0]; };
                if (other.is(Op::equal) && std::ranges::none_of(parts, sets_it)) {
                    parts.push_back(terms_.equal(other[0], terms_.value(before, other[0][1])));
                }
            }
            outcome = terms_.conjunction(parts);
        }
        return terms_.disjunction(outcomes);
    }

    Term fresh_value(std::string_view stem) {
        Term fresh = terms_.named(Op::fresh, terms_.name(stem == "i" ? "value" : stem));
        while (std::ranges::contains(fresh_values_, fresh))
            fresh = terms_.named(Op::fresh, terms_.name(fmt::format("{}'", fresh.name())));
        fresh_values_.push_back(fresh);
        return fresh;
    }

    TermList locals(Term formula) const { return free_variables(formula, variables_of(occurs_)); }

    void require(Phase phase, Term condition, Position where) {
        theory_.add(Requirement{occurs_, phase, for_some(terms_, condition, variables_of(occurs_)), where});
    }

    void finish(Position where) {
        TermList throughout;
        resources_.expand(theory_.edit_domain(), preconditions_, throughout, effects_);
        for (const Term condition : throughout) require(Phase::throughout, condition, where);
        const Term precondition = terms_.conjunction(preconditions_);
        require(Phase::start, precondition, where);
        const Term effects = formulas_.anchor_fresh_values(terms_.conjunction(effects_), interval_);
        const TermList used = locals(effects), known = locals(precondition);
        for (const Term variable : used) {
            if (!std::ranges::contains(known, variable)) {
                throw InputError(where,
                                 fmt::format("an effect uses ?{}, which is neither a parameter nor in the precondition",
                                             variable.name()));
            }
        }
        // The effects take their values for the other variables from the parts of the precondition that have any.
        TermList antecedent;
        for (const Term part : conjuncts(precondition)) {
            if (!used.empty() && !locals(part).empty()) antecedent.push_back(part);
        }
        antecedent.push_back(occurs_);
        theory_.add(terms_.implies(terms_.conjunction(antecedent), effects), where);
    }

    FormulaReader& formulas_;
    Theory& theory_;
    Terms& terms_;
    Term interval_, occurs_;
    ResourceClauses resources_;
    bool durative_ = false;
    TermList preconditions_, effects_, fresh_values_;
};

}  // namespace

void read_action(const SExpr& form, FormulaReader& formulas, const Vocabulary& vocabulary, Theory& theory) {
    ActionReader(formulas, vocabulary, theory).read(form);
}

}  // namespace hence
