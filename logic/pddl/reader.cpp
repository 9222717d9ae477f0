#include "logic/pddl/reader.hpp"

#include "logic/pddl/initial_state.hpp"
#include "logic/pddl/schema.hpp"
#include "logic/pddl/sections.hpp"

namespace hence::pddl {
namespace {

class TaskReader {
public:
    TaskReader(const Sections& sections, Theory& theory, Warnings& warnings)
        : sections_(sections),
          theory_(theory),
          terms_(theory.terms()),
          warnings_(warnings),
          signature_(theory, warnings) {}

    void run(Vocabulary& vocabulary) {
        std::vector<ActionForm> forms;
        for (const SExpr* section : sections_.actions) forms.emplace_back(*section);
        declare_objects();
        TermList names;
        for (const ActionForm& form : forms) {
            names.push_back(signature_.declare_action(*form.name, form.parameters && form.parameters->size() > 0));
        }
        declare_symbols(forms);
        for (std::size_t i = 0; i < forms.size(); ++i) {
            schemas_.push_back(read_schema(forms[i], names[i], theory_.planner, new_scope()));
        }
        for (const SExpr* section : sections_.derived) read_definition(*section);

        Scope scope = new_scope();
        for (const SExpr* section : sections_.init) read_initial_state(*section, scope, theory_, warnings_);
        signature_.expect_no_new_predicates();
        for (const SExpr* goal : sections_.goal) {
            theory_.set_goal(scope.condition(goal->list_of(2, "(:goal CONDITION)")[1], terms_.end()), goal->where);
        }
        theory_.edit_domain().concurrent |= std::ranges::any_of(forms, &ActionForm::durative);
        if (is_timed()) theory_.edit_domain().separation = Rational(1, 1000);
        read_metric();
        for (Schema& schema : schemas_) {
            for (const Requirement& requirement : schema.requirements) theory_.add(requirement);
            for (const Axiom& axiom : effect_axioms(schema)) theory_.add(axiom.formula, axiom.where);
        }
        signature_.describe(vocabulary);
    }

private:
    Scope new_scope() { return {terms_, signature_, read_}; }
    bool is_timed() const { return theory_.domain().concurrent || !theory_.narrative().empty(); }

    void declare_objects() {
        for (const SExpr* section : sections_.types) signature_.declare_types(*section);
        for (const SExpr* section : sections_.constants) signature_.declare_objects(*section);
        for (const SExpr* section : sections_.objects) signature_.declare_objects(*section);
        if (!sections_.objects.empty()) return;
        for (const Sections::List* list : {&sections_.init, &sections_.goal}) {
            for (const SExpr* section : *list) {
                if (!signature_.adopt_objects(*section)) continue;
                warn(warnings_, section->where, "the problem has no :objects; taking the names used here as objects");
            }
        }
    }

    void declare_symbols(std::span<const ActionForm> actions) {
        for (const ActionForm& action : actions) {
            if (action.effect != nullptr) mark_fluents(*action.effect, signature_);
            if (action.observe != nullptr) mark_fluents(*action.observe, signature_);
        }
        for (const SExpr* section : sections_.init) mark_initial_fluents(*section, signature_);
        for (const SExpr* section : sections_.derived) {
            const SExpr& head = section->list_of(3, "(:derived ATOM CONDITION)")[1];
            if (head.size() == 0) head.reject("an atom such as (above ?x ?y)");
            signature_.set_nature(head[0], Nature::derived);
        }
        for (const SExpr* section : sections_.predicates) signature_.declare_predicates(*section);
        for (const SExpr* section : sections_.functions) signature_.declare_functions(*section);
        signature_.close_types();
    }

    void read_definition(const SExpr& section) {
        Scope scope = new_scope();
        const Term time = scope.new_variable("t");
        const SExpr& head = section[1];
        const Binder binder = scope.bind(head.from(1));
        SExpr atom{{}, {head[0]}, head.where};
        for (const Typed& parameter : typed_list(head.from(1))) atom.items.push_back(*parameter.item);
        const Term fluent = scope.atom(atom, signature_.predicate(atom));
        const Term body = all_of(terms_, {scope.condition(section[2], time), all_of(terms_, binder.guards)});
        theory_.edit_domain().definitions.push_back({time, fluent, body, section.where});
    }

    void read_metric() {
        const Term total_cost = terms_.name("total-cost", true);
        if (sections_.metric.empty()) {
            if (!read_.contains(total_cost)) return drop_changes(total_cost);
        } else {
            read_objective(sections_.metric.front()->list_of(3, "(:metric minimize EXPRESSION)"));
        }
        if (read_.contains(total_cost) && theory_.stated_value(total_cost) == nullptr) {
            theory_.add_initial(total_cost, terms_.number(0), {});
        }
    }

    void read_objective(const SExpr& section) {
        if (!section[1].is("minimize") && !section[1].is("maximize")) section[1].reject("'minimize' or 'maximize'");
        const Set<Term> read_elsewhere = read_;
        // Where nothing takes time, PDDL counts the steps instead.
        const Term steps = signature_.claim("total-time", "-function", false, true);
        Scope scope = new_scope();
        scope.total_time = is_timed() ? terms_.make(Op::clock, {terms_.end()}) : terms_.value(terms_.end(), steps);
        Term metric = scope.quantity(section[2], terms_.end());
        if (section[1].is("maximize")) metric = terms_.make(Op::subtract, {terms_.number(0), metric});

        if (contains(metric, steps)) {
            theory_.add_initial(steps, terms_.number(0), section.where);
            for (Schema& schema : schemas_) {
                schema.changes.push_back({{.where = section.where}, steps, terms_.number(1), Op::add});
            }
        }
        if (metric.is(Op::value) && !read_elsewhere.contains(metric[1].head()) && is_sum_of_costs(metric[1])) {
            write_costs(metric[1]);
        } else {
            theory_.metric = metric;
        }
    }

    bool is_sum_of_costs(Term fluent) const {
        const InitialValue* initial = theory_.stated_value(fluent);
        if (fluent.size() > 0 || (initial != nullptr && initial->value.number() != Rational())) return false;
        if (is_timed()) return false;
        const auto fits = [&](const Change& change) {
            return change.fluent != fluent || (change.op == Op::add && change.context.conditions.empty() &&
                                               !(change.value.is(Op::number) && change.value.number() < Rational()));
        };
        return std::ranges::all_of(schemas_, [&](const Schema& s) { return std::ranges::all_of(s.changes, fits); });
    }

    void write_costs(Term fluent) {
        theory_.edit_domain().default_cost = 0;
        for (const Schema& schema : schemas_) {
            Cost cost{schema.occurs};
            for (const Change& change : schema.changes) {
                if (change.fluent != fluent) continue;
                cost.amount = cost.amount ? terms_.make(Op::add, {cost.amount, change.value}) : change.value;
                cost.where = change.context.where;
            }
            if (cost.amount) theory_.add(cost);
        }
        drop_changes(fluent);
    }

    void drop_changes(Term fluent) {
        for (Schema& schema : schemas_) {
            std::erase_if(schema.changes, [&](const Change& c) { return c.fluent == fluent && c.is_increment(); });
        }
    }

    const Sections& sections_;
    Theory& theory_;
    Terms& terms_;
    Warnings& warnings_;
    Signature signature_;
    Set<Term> read_;  // the functions that some expression reads
    std::vector<Schema> schemas_;
};

// Says whether there was any space or comment. Text pasted from a web page has no-break spaces.
bool skip_blanks(std::string_view& text) {
    const std::size_t size = text.size();
    while (text.starts_with(';') || text.starts_with("\xC2\xA0") || (!text.empty() && text[0] > 0 && text[0] <= ' ')) {
        const std::size_t comment = text[0] == ';' ? std::min(text.find_first_of("\r\n"), text.size()) : 0;
        text.remove_prefix(comment > 0 ? comment : text[0] == '\xC2' ? 2 : 1);
    }
    return text.size() < size;
}

// Takes `word`, in any letter case, off the front of the text.
bool skip_word(std::string_view& text, std::string_view word) {
    skip_blanks(text);
    if (!SExpr{text.substr(0, word.size())}.is(word)) return false;
    text.remove_prefix(word.size());
    return true;
}

}  // namespace

bool recognises(std::string_view text) {
    if (!skip_word(text, "(")) return false;
    if (skip_word(text, "in-package")) return true;
    if (!skip_word(text, "define") || !skip_word(text, "(")) return false;
    // TAL has a `define` too, whose fluent takes variables and may have a longer name.
    if (!skip_word(text, "domain") && !skip_word(text, "problem")) return false;
    return skip_blanks(text) && !text.starts_with('?');
}

void read(std::span<const Source* const> sources, Theory& theory, Vocabulary& vocabulary,
          std::vector<std::string>& warnings) {
    std::vector<SExpr> forms;
    for (const Source* source : sources) {
        for (SExpr& form : read_forms(*source, warnings)) forms.push_back(std::move(form));
    }
    const Sections sections(forms, warnings);
    TaskReader(sections, theory, warnings).run(vocabulary);
}

}  // namespace hence::pddl
