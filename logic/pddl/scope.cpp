#include "logic/pddl/scope.hpp"

#include <fmt/format.h>

#include <array>

namespace hence::pddl {
namespace {

using Spelling = std::pair<std::string_view, Op>;
constexpr std::array<Spelling, 5> relations{
    {{"=", Op::equal}, {"<", Op::less}, {"<=", Op::at_most}, {">", Op::greater}, {">=", Op::at_least}}};
constexpr std::array<Spelling, 4> operations{
    {{"+", Op::add}, {"-", Op::subtract}, {"*", Op::multiply}, {"/", Op::divide}}};

std::optional<Op> operator_of(const SExpr& form, std::span<const Spelling> spellings) {
    for (const auto& [word, op] : spellings) {
        if (form.size() > 0 && form[0].text == word) return op;
    }
    return {};
}

// Words that start no atom when a list follows them. As predicates they are free to use.
void refuse_other_conditions(const SExpr& form) {
    if (!form.items.back().is_list()) return;
    if (form.starts_with("preference")) refuse(form.where, "preferences");
    for (const auto* word : {"always", "sometime", "within", "at-most-once", "sometime-after", "sometime-before",
                             "always-within", "hold-during", "hold-after"}) {
        if (form.starts_with(word)) refuse(form.where, fmt::format("trajectory constraints such as '{}'", word));
    }
    if (form.size() == 3 && (form[1].is("start") || form[1].is("end") || form[1].is("all"))) {
        throw InputError(form.where, "a timed condition belongs at the top of a :durative-action's :condition");
    }
    if (form.starts_with("when")) throw InputError(form.where, "'when' is for effects; a condition uses 'imply'");
}

}  // namespace

Term all_of(Terms& terms, const TermList& parts) { return terms.conjunction(conjuncts(terms.conjunction(parts))); }

Term universal(Terms& terms, const Binder& binder, Term body) {
    if (binder.variables.empty() || body.is(Op::truth)) return body;
    return terms.quantified(Op::forall, binder.variables, terms.implies(all_of(terms, binder.guards), body));
}

Term Scope::new_variable(std::string_view name, Term type) {
    Term variable = terms.variable(name);
    for (std::size_t n = types_.size(); !types_.try_emplace(variable, type).second; ++n) {
        variable = terms.variable(fmt::format("{}-{}", name, n));
    }
    return variable;
}

Binder Scope::bind(std::span<const SExpr> typed_variables) {
    Binder binder;
    TermList words;
    for (const auto [item, type_form] : typed_list(typed_variables)) {
        if (!is_variable(*item) || item->text.size() == 1) item->reject("a variable such as ?x");
        const Term word = terms.name(item->text.substr(1));
        if (std::ranges::contains(words, word))
            throw InputError(item->where, fmt::format("'{}' is listed twice", item->text));
        words.push_back(word);
        const Term type = signature.type(type_form);
        const Term variable = new_variable(word.name(), type);
        visible_.emplace_back(word, variable);
        binder.variables.push_back(variable);
        binder.guards.push_back(terms.apply(type, {variable}));
    }
    return binder;
}

Term Scope::argument(const SExpr& form) {
    if (!is_variable(form)) return signature.object(form);
    const Term word = terms.find_name(form.text.substr(1));
    const auto innermost =
        std::find_if(visible_.rbegin(), visible_.rend(), [&](const auto& v) { return v.first == word; });
    if (innermost != visible_.rend()) return innermost->second;
    std::vector<std::string> names;
    names.reserve(visible_.size());
    for (const auto& entry : visible_) names.push_back(fmt::format("?{}", entry.first.name()));
    throw InputError(form.where, fmt::format("unknown variable '{}'{}", form.text,
                                             suggestion(form.text, {names.begin(), names.end()})));
}

Term Scope::atom(const SExpr& form, const Symbol& symbol) {
    TermList arguments;
    for (std::size_t i = 1; i < form.size(); ++i) arguments.push_back(argument(form[i]));
    return terms.apply(symbol.name, arguments);
}

Term Scope::primitive_atom(const SExpr& form) {
    const Symbol symbol = signature.predicate(form);
    if (symbol.nature != Nature::derived) return atom(form, symbol);
    throw InputError(form.where, fmt::format("'{}' is derived, so only its rules can make it hold", form[0].text));
}

Term Scope::condition(const SExpr& form, Term time) {
    if (form.list("a condition").size() == 0) return terms.boolean(true);
    if (form.starts_with("and") || form.starts_with("or")) {
        TermList parts;
        for (const SExpr& part : form.from(1)) parts.push_back(condition(part, time));
        return form.starts_with("and") ? all_of(terms, parts) : terms.disjunction(parts);
    }
    if (form.starts_with("not")) return terms.negation(condition(form.list_of(2, "(not CONDITION)")[1], time));
    if (form.starts_with("imply")) {
        const Term premise = condition(form.list_of(3, "(imply CONDITION CONDITION)")[1], time);
        return terms.implies(premise, condition(form[2], time));
    }
    if (form.starts_with("forall")) return quantifier(form, Op::forall, time);
    if (form.starts_with("exists")) return quantifier(form, Op::exists, time);
    if (const auto relation = operator_of(form, relations)) return comparison(form, *relation, time);
    refuse_other_conditions(form);
    const Symbol symbol = signature.predicate(form);
    return symbol.nature == Nature::fixed ? atom(form, symbol) : terms.holds(time, atom(form, symbol));
}

Term Scope::quantifier(const SExpr& form, Op op, Term time) {
    form.list_of(3, fmt::format("({} (VARIABLES) CONDITION)", form[0].text));
    const Binder binder = bind(form[1].list("a list of variables").items);
    const Term body = condition(form[2], time);
    unbind(binder);
    if (op == Op::forall) return universal(terms, binder, body);
    // The types come last, so that a more selective table can bind the variables first.
    return terms.quantified(op, binder.variables, all_of(terms, {body, all_of(terms, binder.guards)}));
}

bool Scope::names_object(const SExpr& form) const {
    if (form.is_list() || (duration && form.is("?duration"))) return false;
    return signature.is_object(form) || (!signature.is_function(form) && !Rational::parse(form.text));
}

Term Scope::comparison(const SExpr& form, Op op, Term time) {
    form.list_of(3, fmt::format("({} LEFT RIGHT)", form[0].text));
    const bool objects = op == Op::equal && names_object(form[1]) && names_object(form[2]);
    const Term left = objects ? argument(form[1]) : quantity(form[1], time);
    return terms.make(op, {left, objects ? argument(form[2]) : quantity(form[2], time)});
}

Term Scope::quantity(const SExpr& form, Term time) {
    if (const auto number = form.is_list() ? std::nullopt : Rational::parse(form.text)) return terms.number(*number);
    if (const auto op = operator_of(form, operations)) return arithmetic(form, *op, time);
    if (duration && form.is("?duration")) return duration;
    if (total_time && (form.is("total-time") || (form.size() == 1 && form[0].is("total-time")))) return total_time;
    if (form.is("#t")) refuse(form.where, "continuous effects (#t)");
    if (form.starts_with("is-violated")) refuse(form.where, "preferences");
    if (is_variable(form)) form.reject("a number or a function");
    const Term fluent = function(form);
    read_.insert(fluent.head());
    return terms.value(time, fluent);
}

Term Scope::arithmetic(const SExpr& form, Op op, Term time) {
    if (op == Op::subtract && form.size() == 2) return terms.make(op, {terms.number(0), quantity(form[1], time)});
    if (form.size() < 3 || op == Op::subtract || op == Op::divide) {
        form.list_of(3, fmt::format("({} LEFT RIGHT)", form[0].text));
    }
    Term result = quantity(form[1], time);
    for (const SExpr& part : form.from(2)) result = terms.make(op, {result, quantity(part, time)});
    return result;
}

bool Scope::may_be_same(Term a, Term b) const {
    if (a == b) return true;
    if (!a.is(Op::variable)) return b.is(Op::variable) && may_be_same(b, a);
    const auto in_type = [members = signature.members(type_of(a))](Term object) {
        return std::ranges::binary_search(members, object);
    };
    return b.is(Op::variable) ? std::ranges::any_of(signature.members(type_of(b)), in_type) : in_type(b);
}

}  // namespace hence::pddl
