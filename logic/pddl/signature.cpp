#include "logic/pddl/signature.hpp"

#include <fmt/format.h>

#include "logic/tal/usage.hpp"

namespace hence::pddl {
namespace {

constexpr std::size_t root_type = 0;

template <class Table>
std::string suggest_from(const Table& table, std::string_view word) {
    std::vector<std::string_view> names;
    names.reserve(table.size());
    for (const auto& entry : table) names.push_back(entry.first.name());
    return suggestion(word, names);
}

// The entry for `word`, or an error that offers the nearest name.
template <class Table>
const auto& look_up(const Table& table, const Terms& terms, const SExpr& word, std::string_view kind) {
    if (word.is_list()) word.reject(fmt::format("the name of {} {}", kind == "object" ? "an" : "a", kind));
    const Term name = terms.find_name(word.text);
    const auto entry = name ? table.find(name) : table.end();
    if (entry != table.end()) return *entry;
    throw InputError(word.where, fmt::format("unknown {} '{}'{}", kind, word.text, suggest_from(table, word.text)));
}

std::string_view new_name(const SExpr& form, std::string_view expected) {
    if (form.is_list() || std::string_view("?:\"$@").contains(form.text[0])) form.reject(expected);
    return form.text;
}

const SExpr& head_of(const SExpr& form, std::string_view expected) {
    if (!form.is_list() || form.size() == 0) form.reject(expected);
    return form[0];
}

Symbol with_arity(const Symbol& symbol, const SExpr& name, std::size_t arity) {
    if (arity == symbol.arity) return symbol;
    throw InputError(name.where, fmt::format("'{}' takes {} argument{}, but has {} here", name.text, symbol.arity,
                                             symbol.arity == 1 ? "" : "s", arity));
}

}  // namespace

std::vector<Typed> typed_list(std::span<const SExpr> forms) {
    std::vector<Typed> entries;
    std::size_t untyped = 0;
    for (std::size_t i = 0; i < forms.size(); ++i) {
        if (forms[i].text != "-") {
            entries.push_back({&forms[i], nullptr});
            continue;
        }
        if (++i == forms.size()) throw InputError(forms.back().where, "expected a type after '-'");
        for (; untyped < entries.size(); ++untyped) entries[untyped].type = &forms[i];
    }
    return entries;
}

Signature::Signature(Theory& theory, Warnings& warnings)
    : theory_(theory), terms_(theory.terms()), warnings_(warnings) {
    add_type("object");
}

std::size_t Signature::add_type(std::string_view word) {
    const auto [entry, added] = type_index_.try_emplace(terms_.name(word), types_.size());
    if (added) {
        types_.push_back({entry->first});
        types_[root_type].children.push_back(entry->second);
    }
    return entry->second;
}

void Signature::declare_types(const SExpr& section) {
    const std::vector<Typed> entries = typed_list(section.from(1));
    for (const auto [item, parent] : entries) {
        add_type(new_name(*item, "the name of a type"));
        if (parent != nullptr && !parent->is_list()) add_type(new_name(*parent, "the name of a type"));
    }
    for (const auto [item, parent] : entries) {
        for (const std::size_t above : alternatives(parent)) types_[above].children.push_back(add_type(item->text));
    }
}

std::vector<std::size_t> Signature::alternatives(const SExpr* form) const {
    if (form == nullptr) return {root_type};
    if (form->is_list() && (!form->starts_with("either") || form->size() < 2)) form->reject("a type or (either ...)");
    std::vector<std::size_t> types;
    for (const SExpr& word : form->is_list() ? form->from(1) : std::span(form, 1)) {
        if (word.is("number") && !type_index_.contains(terms_.name(word.text))) {
            refuse(word.where, "parameters and objects of type 'number'");
        }
        types.push_back(look_up(type_index_, terms_, word, "type").second);
    }
    return types;
}

void Signature::add_object(const SExpr& word, std::span<const std::size_t> types) {
    const Term name = terms_.name(new_name(word, "the name of an object"));
    // To TAL, `3` and `true` are values already, and a proof that is read back must mean the same things.
    Term object = word.is("true") || word.is("false") ? terms_.boolean(word.is("true")) : name;
    if (const auto number = Rational::parse(word.text); number && number->to_string() == word.text) {
        object = terms_.number(*number);
    }
    objects_.try_emplace(name, object);
    declared_at_.try_emplace(object, word.where);
    for (const std::size_t type : types) types_[type].objects.push_back(object);
}

void Signature::declare_objects(const SExpr& section) {
    for (const auto [item, type] : typed_list(section.from(1))) add_object(*item, alternatives(type));
}

bool Signature::adopt_objects(const SExpr& formula) {
    // An object's type cannot be told from its use.
    if (types_.size() > 1 || formula.size() == 0 || is_variable(formula[0])) return false;
    // What is compared may be a number, or a function without its brackets.
    if (formula[0].text.find_first_of("=<>") == 0) return false;
    const bool is_atom = std::ranges::none_of(formula.items, &SExpr::is_list);
    bool adopted = false;
    for (const SExpr& part : formula.from(1)) {
        if (is_atom && !is_variable(part) && !is_object(part)) {
            add_object(part, std::span(&root_type, 1));
            adopted = true;
        }
        adopted = adopt_objects(part) || adopted;
    }
    return adopted;
}

Term Signature::declare_action(const SExpr& name, bool has_parameters) {
    const Term action = terms_.name(new_name(name, "the name of an action"), !has_parameters);
    const auto [earlier, added] = actions_.try_emplace(action, name.where);
    if (added) return action;
    throw InputError(name.where,
                     fmt::format("the action '{}' is already defined at {}", name.text, earlier->second.to_string()));
}

void Signature::set_nature(const SExpr& predicate, Nature nature) {
    if (predicate.is_list()) return;
    Nature& known = natures_[fold_case(predicate.text)];
    known = std::max(known, nature);
}

Term Signature::claim(std::string_view word, std::string_view suffix, bool is_table, bool bracketed) {
    for (std::string text(word);; text += suffix) {
        const Term name = terms_.name(text, bracketed);
        // A fluent is never a statement, and never stands where an action does.
        const bool clashes = objects_.contains(name) || is_formula_word(text) ||
                             (is_table && (actions_.contains(name) || is_statement_word(text)));
        if (!clashes && claimed_.insert(name).second) return name;
    }
}

Symbol Signature::add_predicate(const SExpr& name, std::size_t arity) {
    const Term word = terms_.name(new_name(name, "the name of a predicate"), arity == 0);
    if (const auto known = predicates_.find(word); known != predicates_.end()) {
        return with_arity(known->second, name, arity);
    }
    const Nature nature = natures_[fold_case(name.text)];
    const Symbol symbol{claim(name.text, "-predicate", nature == Nature::fixed, arity == 0), arity, nature};
    if (nature == Nature::fixed) theory_.edit_domain().closed_predicates.insert(symbol.name);
    if (nature == Nature::fluent) theory_.edit_domain().closed_fluents.insert(symbol.name);
    predicates_.emplace(word, symbol);
    return symbol;
}

void Signature::declare_predicates(const SExpr& section) {
    predicates_declared_ = true;
    for (const SExpr& form : section.from(1)) {
        const SExpr& name = head_of(form, "a predicate such as (at ?x ?y)");
        add_predicate(name, count_parameters(form));
    }
}

std::size_t Signature::count_parameters(const SExpr& declaration) const {
    const std::vector<Typed> parameters = typed_list(declaration.from(1));
    for (const auto [item, type] : parameters) {
        if (!is_variable(*item)) item->reject("a variable");
        alternatives(type);
    }
    return parameters.size();
}

void Signature::declare_functions(const SExpr& section) {
    for (const auto [form, type] : typed_list(section.from(1))) {
        if (type != nullptr && !type->is("number") && !type->is("int") && !type->is("integer") && !type->is("real") &&
            !type->is("float")) {
            refuse(type->where, "object fluents (functions whose values are not numbers)");
        }
        const SExpr& name = head_of(*form, "a function such as (fuel ?x)");
        const std::size_t arity = count_parameters(*form);
        const auto [entry, added] =
            functions_.try_emplace(terms_.name(new_name(name, "the name of a function"), arity == 0));
        if (added) entry->second = {claim(name.text, "-function", false, arity == 0), arity};
        with_arity(entry->second, name, arity);
    }
}

void Signature::close_types() {
    for (std::size_t type = root_type + 1; type < types_.size(); ++type) table({type});
}

Term Signature::type(const SExpr* form) { return table(alternatives(form)); }

Term Signature::table(const std::vector<std::size_t>& types) {
    if (const auto known = tables_.find(types); known != tables_.end()) return known->second;
    std::string word = types.size() > 1 ? "either" : "";
    std::vector<bool> below(types_.size());
    std::vector<std::size_t> waiting = types;
    for (const std::size_t type : types) word += fmt::format("{}{}", word.empty() ? "" : "-", types_[type].word.name());

    std::vector<Term> members;
    while (!waiting.empty()) {
        const std::size_t type = waiting.back();
        waiting.pop_back();
        if (below[type]) continue;
        below[type] = true;
        members.append_range(types_[type].objects);
        waiting.append_range(types_[type].children);
    }
    sort_unique(members);

    const Term name = claim(word, "-type", true);
    theory_.edit_domain().closed_predicates.insert(name);
    for (const Term member : members) theory_.add(terms_.apply(name, {member}), declared_at_.at(member));
    members_.emplace(name, std::move(members));
    return tables_[types] = name;
}

void Signature::describe(Vocabulary& vocabulary) const {
    for (const auto& [type, members] : members_) {
        vocabulary.add_sort(type);
        for (const Term member : members) vocabulary.add_member(type, member);
    }
    for (const Map<Term, Symbol>* symbols : {&predicates_, &functions_}) {
        for (const auto& [word, symbol] : *symbols) {
            if (symbol.nature == Nature::fixed) {
                vocabulary.add_predicate(symbol.name);
            } else {
                vocabulary.add_fluent({symbol.name, TermList(symbol.arity)});
            }
        }
    }
}

Term Signature::object(const SExpr& word) const { return look_up(objects_, terms_, word, "object").second; }

bool Signature::is_object(const SExpr& word) const {
    const Term name = terms_.find_name(word.text);
    return name && objects_.contains(name);
}

Symbol Signature::predicate(const SExpr& form) {
    const SExpr& name = head_of(form, "an atom such as (at a b)");
    const std::size_t arity = form.size() - 1;
    if (predicates_declared_) return with_arity(look_up(predicates_, terms_, name, "predicate").second, name, arity);

    if (predicates_.empty()) warn(warnings_, name.where, "the domain has no :predicates; taking them from their use");
    if (settled_ && !predicates_.contains(terms_.name(new_name(name, "the name of a predicate")))) {
        warn(warnings_, name.where,
             fmt::format("'{}' appears only in the goal{}", name.text, suggest_from(predicates_, name.text)));
    }
    return add_predicate(name, arity);
}

Symbol Signature::function(const SExpr& form) {
    const SExpr& name = form.is_list() ? head_of(form, "a function such as (fuel a)") : form;
    // Many domains with action costs leave it undeclared.
    if (name.is("total-cost") && !is_function(name)) {
        functions_.emplace(terms_.name(name.text, true), Symbol{claim(name.text, "-function", false, true)});
    }
    return with_arity(look_up(functions_, terms_, name, "function").second, name, form.is_list() ? form.size() - 1 : 0);
}

bool Signature::is_function(const SExpr& word) const {
    const Term name = terms_.find_name(word.text);
    return name && functions_.contains(name);
}

}  // namespace hence::pddl
