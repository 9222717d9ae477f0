#include "logic/tal/tal_reader.hpp"

#include <fmt/core.h>

#include <utility>

#include "logic/tal/action_reader.hpp"
#include "logic/tal/expansion.hpp"
#include "logic/tal/library.hpp"
#include "logic/tal/resources.hpp"
#include "logic/tal/shapes.hpp"

namespace hence {
namespace {

// A theory with no declarations may use these words as predicates, so each form is told by its shape as well.
bool is_form(const SExpr& form, std::string_view keyword, std::size_t size, std::size_t list_at) {
    return form.starts_with(keyword) && form.size() == size && form[list_at].is_list();
}

bool has_word(const SExpr& form, std::string_view word) {
    return form.is(word) || std::ranges::any_of(form.items, [&](const SExpr& item) { return has_word(item, word); });
}

// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): forms live as long as their file
const SExpr& name_of(const SExpr& form) { return form.size() > 0 ? form[0] : form; }

}  // namespace

void TalReader::add(const Source& source, bool from_library) {
    included_.push_back(source.name());
    add(read_sexprs(source), from_library);
}

void TalReader::add(std::vector<SExpr> forms, bool from_library) {
    for (SExpr& form : forms) {
        if (form.list("a formula or a declaration in brackets").starts_with("include")) {
            include(form, from_library);
        } else {
            forms_.push_back({std::move(form), from_library});
        }
    }
}

// A file is read once however often it is included, so a cycle is harmless.
void TalReader::include(const SExpr& form, bool from_library) {
    const std::string_view quoted = form.list_of(2, "(include \"FILE\")")[1].text;
    if (!quoted.starts_with('"')) form[1].reject("a file name in double quotes");
    const std::string_view name = quoted.substr(1, quoted.size() - 2);
    std::optional<Text> text = library_text(name);
    from_library = from_library || text;
    if (!text && options_.include) text = options_.include(name, form.where.source->name());
    if (!text) throw InputError(form[1].where, fmt::format("cannot find {}", quoted));
    if (std::ranges::contains(included_, text->name)) return;
    if (included_.size() >= max_includes) {
        throw InputError(form.where, fmt::format("more files are included than the limit of {}", max_includes));
    }
    add(theory_.keep(std::move(text->name), std::move(text->contents)), from_library);
}

void TalReader::read() {
    for (const Form& form : forms_) {
        if (form.text.starts_with("sort")) declare_sort(form.text);
    }
    for (const Form& form : forms_) declare(form);
    for (const Form& form : forms_) {
        if (form.text.starts_with("closed")) close(form.text);
        note_predicates(form.text);
    }
    std::vector<const SExpr*> statements;
    for (const Form& form : forms_) {
        if (!read_setting(form.text)) statements.push_back(&form.text);
    }
    for (const SExpr* form : statements) read_statement(*form);
    for (const Axiom& axiom : std::exchange(quantified_, {}))
        theory_.add(expand_sorts(theory_, axiom.formula), axiom.where);
    add_initial_loans(theory_, vocabulary_);
    if (!goal_forms_.empty()) set_goal(goal_forms_, goal_where_);
    goal_forms_.clear();
    forms_.clear();
}

void TalReader::read_goal(const Source& source) {
    const std::vector<SExpr> forms = read_sexprs(source);
    if (forms.empty()) throw InputError({&source, 0}, "expected a formula");
    if (forms.size() > 1) forms[1].reject("one formula");
    set_goal({&forms[0]}, forms[0].where);
}

void TalReader::set_goal(const std::vector<const SExpr*>& forms, Position where) {
    const Term time = terms_.variable("t");
    TermList parts;
    for (const SExpr* form : forms) parts.push_back(formulas_.formula_at(*form, time));
    const bool is_named = std::ranges::any_of(forms, [](const SExpr* form) { return has_word(*form, "?t"); });
    theory_.set_goal(terms_.conjunction(parts), where, is_named ? Term() : time);
}

// (sort NAME MEMBER...), where a member may be a sort declared earlier.
void TalReader::declare_sort(const SExpr& form) {
    if (form.size() < 2) form.reject("(sort NAME MEMBER...)");
    const Term sort = terms_.name(form[1].word("the sort's name"));
    vocabulary_.add_sort(sort);
    theory_.edit_domain().closed_predicates.insert(sort);
    for (const SExpr& item : form.from(2)) {
        const Term named = formulas_.term(item);
        if (!named.is_identifier()) item.reject("a name, a number or a constructor over them");
        const bool is_subsort = named != sort && vocabulary_.is_sort(named);
        const std::span<const Term> listed = is_subsort ? vocabulary_.members(named) : std::span(&named, 1);
        for (const Term member : std::vector(listed.begin(), listed.end())) {
            vocabulary_.add_member(sort, member);
            theory_.add(terms_.apply(sort, {member}), item.where);
        }
    }
}

void TalReader::declare(const Form& form) {
    const SExpr& text = form.text;
    if (text.starts_with("fluent")) {
        declare_fluent(text);
        if (!form.from_library) vocabulary_.make_strict();
    } else if (text.starts_with("action")) {
        if (text.size() > 1 && text[1].size() > 0) {
            vocabulary_.add_action(terms_.name(text[1][0].word("the action's name"), text[1].size() == 1));
        }
        declare_loans(text, terms_, vocabulary_);
    } else if (text.starts_with("predicate")) {
        for (const SExpr& item : text.from(1)) vocabulary_.add_predicate(terms_.name(name_of(item).word("a name")));
    } else if (text.starts_with("define") && text.size() == 3) {
        Vocabulary::Signature signature{terms_.name(name_of(text[1]).word("the fluent's name"))};
        const auto is_variable = [](const SExpr& item) { return item.text.starts_with('?'); };
        signature.argument_sorts.resize(std::ranges::count_if(text[1].items, is_variable));
        vocabulary_.add_fluent(signature);
    }
}

// (fluent (NAME ?x - SORT ...) - SORT ...)
void TalReader::declare_fluent(const SExpr& form) {
    for (std::size_t i = 1; i < form.size(); ++i) {
        Vocabulary::Signature signature{terms_.name(name_of(form[i]).word("the fluent's name"), form[i].size() == 1)};
        TermList parameters, guards;
        if (form[i].is_list()) formulas_.variables(form[i].from(1), parameters, guards);
        for (const Term parameter : parameters) {
            const auto guard = std::ranges::find_if(guards, [&](Term atom) { return atom[0] == parameter; });
            signature.argument_sorts.push_back(guard == guards.end() ? Term() : guard->head());
        }
        if (i + 2 < form.size() && form[i + 1].is("-")) {
            i += 2;
            signature.value_sort = terms_.name(form[i].word("the name of a sort"));
            if (!form[i].is("number") && !form[i].is("boolean")) vocabulary_.check_sort(signature.value_sort, form[i]);
        }
        vocabulary_.add_fluent(signature);
    }
}

// Stating a fact or a rule is declaration enough for its predicate.
void TalReader::note_predicates(const SExpr& form) {
    if (form.starts_with("->") || form.starts_with("forall") || form.starts_with("not")) {
        note_predicates(form.items.back());
    } else if (form.starts_with("and") || form.starts_with("or") || form.starts_with("<->")) {
        for (const SExpr& part : form.from(1)) note_predicates(part);
    } else if (form.size() > 0 && !form[0].is_list()) {
        const Term name = terms_.name(form[0].text, form.size() == 1);
        if (!vocabulary_.is_fluent(name)) vocabulary_.add_predicate(name);
    }
}

void TalReader::close(const SExpr& form) {
    Domain& domain = theory_.edit_domain();
    for (const SExpr& item : form.from(1)) {
        const Term name = terms_.name(item.word("the name of a predicate or a fluent"));
        domain.closed_fluents.insert(name);
        if (vocabulary_.is_fluent(name)) continue;
        domain.closed_predicates.insert(name);
        vocabulary_.add_predicate(name);
    }
}

Rational TalReader::number(const SExpr& form) {
    const Term read = formulas_.term(form);
    if (!read.is(Op::number)) form.reject("a number");
    return read.number();
}

// Says whether the form is one that must be known before any statement is read.
bool TalReader::read_setting(const SExpr& form) {
    if (form.starts_with("=") && form.size() == 3 && form[1].is("t-now")) {
        theory_.now = number(form[2]);
    } else if (form.starts_with("planner")) {
        theory_.planner = terms_.name(form.list_of(2, "(planner AGENT)")[1].word("the agent's name"));
    } else if (form.starts_with("concurrent") && form.size() == 1) {
        theory_.edit_domain().concurrent = true;
    } else if (form.starts_with("separation")) {
        theory_.edit_domain().separation = number(form.list_of(2, "(separation TIME)")[1]);
    } else if (form.starts_with("default-cost")) {
        theory_.edit_domain().default_cost = number(form.list_of(2, "(default-cost NUMBER)")[1]);
    } else {
        return form.starts_with("sort") || form.starts_with("fluent") || form.starts_with("predicate") ||
               form.starts_with("closed");
    }
    return true;
}

void TalReader::read_statement(const SExpr& form) {
    if (form.starts_with("goal")) {
        goal_forms_.push_back(&form.list_of(2, "(goal FORMULA)")[1]);
        if (goal_forms_.size() == 1) goal_where_ = form.where;
    } else if (form.starts_with("action")) {
        read_action(form, formulas_, vocabulary_, theory_);
    } else if (form.starts_with("initially")) {
        for (const SExpr& item : form.from(1)) read_initial(item);
    } else if (form.starts_with("always")) {
        for (const SExpr& item : form.from(1))
            theory_.add(formulas_.formula_at(item, terms_.variable("t")), item.where);
    } else if (form.starts_with("unknown")) {
        for (const SExpr& item : form.from(1)) theory_.add_unknown(formulas_.fluent(item));
    } else if (is_dated(form)) {
        read_dated(form, 0);
    } else if (is_form(form, "every", 3, 2)) {
        if (number(form[1]) <= 0) form[1].reject("a period greater than zero");
        read_dated(form[2], number(form[1]));
    } else if (form.starts_with("define")) {
        define(form);
    } else if (form.starts_with("rate")) {
        declare_rate(form);
    } else if (form.starts_with("minimize")) {
        const Term metric = formulas_.term_at(form.list_of(2, "(minimize TERM)")[1], terms_.end());
        if (!is_ground(metric)) form[1].reject("a term without variables");
        theory_.metric = metric.is(Op::end) ? terms_.make(Op::clock, {metric}) : metric;
    } else if (form.size() == 3 && form[1].starts_with("occurs") &&
               (form[0].is("precondition") || form[0].is("throughout") || form[0].is("at-finish") ||
                form[0].is("cost"))) {
        declare_requirement(form);
    } else {
        theory_.add(formulas_.statement(form), form.where);
    }
}

void TalReader::read_initial(const SExpr& form) {
    const Term formula = formulas_.formula_at(form, terms_.now());
    if (!formula.has(Op::forall) && !formula.has(Op::exists)) return theory_.add(formula, form.where);
    quantified_.push_back({formula, form.where});
}

bool TalReader::is_dated(const SExpr& form) const {
    return form.starts_with("at") && form.size() >= 3 && read_number(form[1]) &&
           (form[2].is_list() || vocabulary_.is_fluent(terms_.find_name(form[2].text)));
}

// (at TIME FORMULA...), or a formula with its own times.
void TalReader::read_dated(const SExpr& form, const Rational& period) {
    const bool dated = is_dated(form);
    for (const SExpr& item : dated ? form.from(2) : std::span(&form, 1)) {
        const Term formula = formulas_.formula_at(item, dated ? terms_.number(number(form[1])) : Term());
        if (period > 0) {
            theory_.add_periodic(formula, period, item.where);
        } else {
            theory_.add(formula, item.where);
        }
    }
}

// (define (NAME ?x - SORT ...) FORMULA)
void TalReader::define(const SExpr& form) {
    form.list_of(3, "(define (FLUENT ?PARAMETER...) FORMULA)");
    const Term time = terms_.variable("t");
    TermList parameters, parts;
    if (form[1].is_list()) formulas_.variables(form[1].from(1), parameters, parts);
    if (std::ranges::contains(parameters, time)) form[1].reject("parameters other than ?t, which names the time");
    parts.push_back(formulas_.formula_at(form[2], time));
    const Term fluent = terms_.apply(terms_.name(name_of(form[1]).text), parameters);
    const Term body = terms_.conjunction(parts);
    bool about_now = !body.has(Op::knows) && !body.has(Op::occurs) && !body.has(Op::clock);
    for_each_part(body, Op::value,
                  [&](Term value) { about_now = about_now && value[0] == time && value[1].is(Op::symbol); });
    if (!about_now) form[2].reject("a formula about the fluents at ?t");
    const Term closed = for_some(terms_, body, variables_of(terms_.value(time, fluent)));
    theory_.edit_domain().definitions.push_back({time, fluent, closed, form.where});
}

void TalReader::declare_rate(const SExpr& form) {
    if (form.size() != 3 && form.size() != 4) form.reject("(rate FLUENT CHANGE-PER-UNIT-OF-TIME [BOUND])");
    Rate rate{formulas_.fluent(form[1]), number(form[2]), std::nullopt, form.where};
    if (form.size() == 4) rate.bound = number(form[3]);
    if (theory_.domain().rate_of(rate.fluent)) form[1].reject("a fluent that has no rate yet");
    theory_.edit_domain().rates.push_back(rate);
}

// (precondition (occurs AGENT ?i ACTION) FORMULA), and likewise throughout, at-finish and cost.
void TalReader::declare_requirement(const SExpr& form) {
    const Term occurs = formulas_.statement(form[1]);
    if (!occurs[1].is(Op::variable)) form[1][2].reject("a variable for the interval");
    const Bindings own = variables_of(occurs);
    if (form[0].is("cost")) {
        const Term amount = formulas_.term_at(form[2], terms_.make(Op::start, {occurs[1]}));
        if (!is_ground(amount, own)) form[2].reject("a term with only the action's variables");
        return theory_.add(Cost{occurs, amount, form.where});
    }
    const Phase phase = form[0].is("precondition") ? Phase::start
                        : form[0].is("throughout") ? Phase::throughout
                                                   : Phase::finish;
    const Term condition = formulas_.formula_at(form[2], terms_.make(tested_at(phase), {occurs[1]}));
    theory_.add(Requirement{occurs, phase, for_some(terms_, condition, own), form.where});
}

}  // namespace hence
