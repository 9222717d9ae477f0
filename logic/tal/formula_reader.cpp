#include "logic/tal/formula_reader.hpp"

#include <fmt/core.h>

#include <utility>

#include "logic/print.hpp"
#include "logic/rational.hpp"
#include "logic/tal/shapes.hpp"
#include "logic/tal/vocabulary.hpp"

namespace hence {
namespace {

std::optional<Op> operator_of(const SExpr& form) {
    return form.items.empty() ? std::nullopt : operator_named(fold_case(form[0].text));
}

Term first_interval(Term formula) {
    Term interval;
    for_each_part(formula, Op::occurs, [&](Term occurs) { interval = interval ? interval : occurs[1]; });
    return interval;
}

// Gives a time point that is used as a number its `clock`, and makes a comparison of two time points `before`.
class Clocks {
public:
    Clocks(Terms& terms, Term formula, Term implicit_time) : terms_(terms) {
        if (implicit_time) times_.push_back(implicit_time);
        for_each_part(formula, Op::value, [&](Term value) { times_.push_back(value[0]); });
        for_each_part(formula, Op::knows, [&](Term knows) { times_.push_back(knows[1]); });
    }

    Term operator()(Term term) const {
        if (term.size() == 0 || term.is_identifier()) return term;
        TermList args;
        for (const Term arg : term.args()) args.push_back((*this)(arg));
        if (is_comparison(term.op()) && is_time(args[0]) && is_time(args[1])) {
            const bool reversed = term.is(Op::greater) || term.is(Op::at_most);
            const Term order = terms_.make(Op::before, {args[reversed ? 1 : 0], args[reversed ? 0 : 1]});
            return term.is(Op::less) || term.is(Op::greater) ? order : terms_.negation(order);
        }
        const auto is_numeric = [](Term side) {
            return side.is(Op::number) || side.is(Op::value) || is_arithmetic(side.op());
        };
        if (is_arithmetic(term.op()) || is_comparison(term.op()) ||
            (term.is(Op::equal) && std::ranges::any_of(args, is_numeric))) {
            for (Term& arg : args) arg = is_time(arg) ? terms_.make(Op::clock, {arg}) : arg;
        }
        return terms_.with_args(term, args);
    }

private:
    bool is_time(Term term) const {
        return is_time_point(term.op()) || (term.is(Op::variable) && std::ranges::contains(times_, term));
    }

    Terms& terms_;
    TermList times_;
};

[[noreturn]] void refuse_fresh_value(std::string_view name, Position where) {
    throw InputError(where, fmt::format("${0} is a fresh value, which only an action's effect may have; "
                                        "for a variable, write ?{0}",
                                        name));
}

}  // namespace

Term FormulaReader::statement(const SExpr& form) {
    admits_fresh_values = true;
    const Term read = formula_at(form, {});
    admits_fresh_values = false;
    const Term interval = first_interval(read);
    if (interval && interval.is(Op::variable)) return anchor_fresh_values(read, interval);
    for_each_part(read, Op::fresh, [&](Term fresh) { refuse_fresh_value(fresh.name(), form.where); });
    return read;
}

Term FormulaReader::formula_at(const SExpr& form, Term time) {
    const Term outer = std::exchange(time_, time);
    const Term read = with_clocks(formula(form));
    time_ = outer;
    return read;
}

Term FormulaReader::term_at(const SExpr& form, Term time) {
    const Term outer = std::exchange(time_, time);
    const Term read = with_clocks(term(form));
    time_ = outer;
    return read;
}

Term FormulaReader::fluent_at(const SExpr& form, Term time) {
    const Term outer = std::exchange(time_, time);
    const Term read = fluent(form);
    time_ = outer;
    return read;
}

Term FormulaReader::with_clocks(Term formula) {
    const bool is_plain_fact = formula.is(Op::equal) && formula[0].is(Op::value) && formula[1].is_identifier() &&
                               formula[0][1].is_identifier();
    return is_plain_fact ? formula : Clocks(terms_, formula, time_)(formula);
}

Term FormulaReader::anchor_fresh_values(Term formula, Term interval) {
    Term anchored = formula;
    for_each_part(formula, Op::fresh, [&](Term fresh) {
        anchored = replace(terms_, anchored, fresh, terms_.named(Op::fresh, fresh.head(), {&interval, 1}));
    });
    return anchored;
}

Term FormulaReader::formula(const SExpr& form) {
    if (form.is("true") || form.is("false")) return terms_.boolean(form.is("true"));
    if (const std::optional<Op> op = operator_of(form)) {
        if (*op < Op::equal) form.reject("a formula");
        return is_quantifier(*op) ? quantifier(form, *op) : builtin(form, *op);
    }
    if (const Term expanded = sugar(form)) return expanded;
    const Term atom = form.is_list() ? application(form) : word(form);
    if (time_ && is_declared_fluent(atom)) {
        vocabulary_->check_fluent(atom, form);
        return terms_.holds(time_, atom);
    }
    if (!form.is_list()) form.reject("a formula in brackets");
    if (vocabulary_) vocabulary_->check_atom(atom, form);
    return atom;
}

bool FormulaReader::is_declared_fluent(Term term) const {
    return vocabulary_ && term.is(Op::symbol) && vocabulary_->is_fluent(term.head());
}

void FormulaReader::check_value(Term fluent, Term value, const SExpr& form) const {
    if (vocabulary_) vocabulary_->check_value(fluent, value, form);
}

Term FormulaReader::sugar(const SExpr& form) {
    if (form.starts_with("holds") && form.size() == 3) {
        const Term time = term(form[1]);
        return terms_.holds(time, fluent(form[2]));
    }
    if (form.starts_with("knows-whether")) {
        form.list_of(4, "(knows-whether AGENT TIME FORMULA)");
        const Term agent = term(form[1]), time = term(form[2]);
        return knows_whether(terms_, agent, time, formula(form[3]));
    }
    if (form.starts_with("known") && time_ && form.size() == 2 && !is_declared_fluent(terms_.name("known"))) {
        const Term sought = term(form[1]);
        if (!sought.is(Op::value)) return terms_.apply(terms_.name(form[0].text), {sought});
        Term answer = terms_.variable("answer");
        while (contains(sought, answer)) answer = terms_.variable(fmt::format("{}'", answer.name()));
        return terms_.make(Op::exists, {answer, knows_value(terms_, knower ? knower : terms_.name("agent-self"), time_,
                                                            sought, answer)});
    }
    return {};
}

Term FormulaReader::quantifier(const SExpr& form, Op op) {
    form.list_of(3, fmt::format("({} (?VARIABLE...) FORMULA)", keyword(op)));
    TermList bound, guards;
    variables(form[1].is_list() ? form[1].from(0) : std::span(&form[1], 1), bound, guards);
    Term body = formula(form[2]);
    if (!guards.empty() && op == Op::forall) body = terms_.implies(terms_.conjunction(guards), body);
    if (!guards.empty() && op == Op::exists) {
        guards.push_back(body);
        body = terms_.conjunction(guards);
    }
    return terms_.quantified(op, bound, body);
}

void FormulaReader::variables(std::span<const SExpr> forms, TermList& variables, TermList& guards) {
    std::size_t unsorted = variables.size();
    for (std::size_t i = 0; i < forms.size(); ++i) {
        if (forms[i].is("-") && i + 1 < forms.size() && vocabulary_) {
            const Term sort = terms_.name(forms[++i].word("the name of a sort"));
            if (forms[i].is("any") && !vocabulary_->is_sort(sort)) {
                unsorted = variables.size();
                continue;
            }
            vocabulary_->check_sort(sort, forms[i]);
            for (; unsorted < variables.size(); ++unsorted) guards.push_back(terms_.apply(sort, {variables[unsorted]}));
            continue;
        }
        if (!forms[i].text.starts_with('?')) forms[i].reject("a variable such as ?x");
        const Term variable = word(forms[i]);
        if (std::ranges::contains(variables, variable)) forms[i].reject("a variable that is not already in this list");
        variables.push_back(variable);
    }
}

Term FormulaReader::builtin(const SExpr& form, Op op) {
    const Shape shape = shape_of(op);
    if (shape.arity != Shape::any) form.list_of(shape.arity + 1, fmt::format("({} {})", keyword(op), shape.arguments));
    TermList args;
    for (const SExpr& item : form.from(1)) {
        const std::size_t place = args.size();
        if (is_connective(op) || (op == Op::knows && place == 2)) {
            args.push_back(formula(item));
        } else if ((op == Op::value || op == Op::occlude) && place == 1) {
            args.push_back(fluent(item));
        } else if (op == Op::occurs && place == 2 && !item.starts_with("value") && operator_of(item)) {
            args.push_back(application(item));  // an action may be called `start`
        } else {
            args.push_back(op == Op::occurs ? term_at(item, {}) : term(item));
        }
    }
    if (op == Op::conjunction) return terms_.conjunction(args);
    if (op == Op::disjunction) return terms_.disjunction(args);
    if (op == Op::equal && args[0].is(Op::value)) check_value(args[0][1], args[1], form[2]);
    return terms_.make(op, args);
}

Term FormulaReader::term(const SExpr& form) {
    if (form.starts_with("quote") && form.size() == 2 && time_) return fluent(form[1]);
    if (const std::optional<Op> op = operator_of(form)) {
        if (*op >= Op::equal || shape_of(*op).arity == 0) form.reject("a term");
        return is_arithmetic(*op) ? arithmetic(form, *op) : builtin(form, *op);
    }
    const Term read = form.is_list() ? application(form) : word(form);
    if (time_ && is_declared_fluent(read)) {
        vocabulary_->check_fluent(read, form);
        return terms_.value(time_, read);
    }
    if (time_ && vocabulary_ && form.is_list()) vocabulary_->check_constructor(read, form);
    return read;
}

Term FormulaReader::fluent(const SExpr& form) {
    // A fluent may share its name with a built-in, as `(duration spell)` does: no built-in term is a fluent.
    const Term read = form.starts_with("value") ? term(form) : form.is_list() ? application(form) : word(form);
    if (read.is(Op::number) || is_time_point(read.op()) || read.is(Op::truth) || read.is(Op::falsity))
        form.reject("a fluent");
    if (vocabulary_) vocabulary_->check_fluent(read, form);
    return read;
}

Term FormulaReader::arithmetic(const SExpr& form, Op op) {
    const bool negates = op == Op::subtract && form.size() == 2;
    if (form.size() < 3 && !negates) form.reject(fmt::format("({} NUMBER NUMBER...)", keyword(op)));
    Term result = negates ? terms_.number(0) : term(form[1]);
    for (const SExpr& item : form.from(negates ? 1 : 2)) {
        const Term operand = term(item);
        if (op == Op::divide && operand == terms_.number(0)) item.reject("a divisor other than zero");
        result = fold(terms_, op, result, operand);
    }
    return result;
}

Term FormulaReader::application(const SExpr& form) {
    if (form.size() == 0) form.reject("a name and its arguments");
    const std::string_view name = form[0].word("a name");
    if (std::string_view("?$@\"").contains(name[0]) || read_number(form[0])) form[0].reject("a name");
    const Term head = terms_.name(name, form.size() == 1);
    TermList args;
    for (const SExpr& item : form.from(1)) args.push_back(term(item));
    return terms_.apply(head, args);
}

Term FormulaReader::word(const SExpr& form) {
    const std::string_view text = form.text;
    if (text[0] == '?' || text[0] == '$') {
        if (text.size() == 1) form.reject(fmt::format("a name after '{}'", text));
        if (form.is("$i")) form.reject("another name, since $i names the intervals of a plan's steps");
        if (text[0] == '$' && !admits_fresh_values) refuse_fresh_value(text.substr(1), form.where);
        return terms_.named(text[0] == '?' ? Op::variable : Op::fresh, terms_.name(text.substr(1)));
    }
    if (text[0] == '@' || text[0] == '"') form.reject("a name, a number or a variable");
    if (const std::optional<Rational> number = read_number(form)) return terms_.number(*number);
    for (const Op op : {Op::truth, Op::falsity, Op::now, Op::end}) {
        if (form.is(keyword(op))) return terms_.make(op, {});
    }
    return terms_.name(text);
}

}  // namespace hence
