#include "logic/tal/vocabulary.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"

namespace hence {
namespace {

[[noreturn]] void undeclared(const SExpr& form, Term term, std::string_view kind,
                             const std::vector<std::string_view>& candidates) {
    throw InputError(
        form.where, fmt::format("'{}' is not a declared {}{}", term.name(), kind, suggestion(term.name(), candidates)));
}

}  // namespace

std::vector<std::string_view> Vocabulary::fluent_names() const {
    std::vector<std::string_view> names;
    for (const auto& [name, signature] : fluents_) names.push_back(name.name());
    return names;
}

void Vocabulary::check_sort(Term name, const SExpr& form) const {
    if (is_sort(name)) return;
    std::vector<std::string_view> names;
    for (const auto& [sort, members] : sorts_) names.push_back(sort.name());
    undeclared(form, name, "sort", names);
}

void Vocabulary::check_fluent(Term fluent, const SExpr& form) const {
    if (!fluent.is(Op::symbol)) return;
    const auto found = fluents_.find(fluent.head());
    if (found == fluents_.end()) {
        if (strict_) undeclared(form, fluent, "fluent", fluent_names());
        return;
    }
    const TermList& sorts = found->second.argument_sorts;
    if (sorts.size() != fluent.size())
        form.reject(fmt::format("'{}' with {} argument(s)", fluent.name(), sorts.size()));
    for (std::size_t i = 0; i < sorts.size(); ++i) check_member(fluent[i], sorts[i], form[i + 1]);
}

void Vocabulary::check_value(Term fluent, Term value, const SExpr& form) const {
    const auto found = fluents_.find(fluent.head());
    if (fluent.is(Op::symbol) && found != fluents_.end()) check_member(value, found->second.value_sort, form);
}

void Vocabulary::check_atom(Term atom, const SExpr& form) const {
    if (is_fluent(atom.head()) && !predicates_.contains(atom.head())) {
        throw InputError(
            form.where, fmt::format("'{}' is a fluent, so it needs a time: (holds TIME {})", atom.name(), print(atom)));
    }
    if (!strict_ || is_sort(atom.head()) || predicates_.contains(atom.head())) return;
    std::vector<std::string_view> names = fluent_names();
    for (const Term predicate : predicates_) names.push_back(predicate.name());
    for (const auto& [sort, members] : sorts_) names.push_back(sort.name());
    undeclared(form, atom, "fluent or predicate", names);
}

// Constructors need no declaration, so only one that looks like a misspelt fluent is refused.
void Vocabulary::check_constructor(Term term, const SExpr& form) const {
    if (!strict_ || is_fluent(term.head()) || predicates_.contains(term.head()) || actions_.contains(term.head()))
        return;
    std::vector<std::string_view> alike;
    for (const auto& [name, signature] : fluents_) {
        if (signature.argument_sorts.size() == term.size()) alike.push_back(name.name());
    }
    if (term.name().size() > 3 && !suggestion(term.name(), alike).empty()) undeclared(form, term, "fluent", alike);
}

void Vocabulary::check_member(Term term, Term sort, const SExpr& form) const {
    if (!sort || !term.is_identifier()) return;
    const auto found = sorts_.find(sort);
    if (found == sorts_.end()) {
        const bool fits =
            fold_case(sort.name()) == "number" ? term.is(Op::number) : term.is(Op::truth) || term.is(Op::falsity);
        if (!fits) form.reject(fmt::format("a {}", sort.name()));
        return;
    }
    if (memberships_.contains({sort, term}) || (admits_ && admits_(term, sort))) return;
    std::vector<std::string_view> names;
    for (const Term member : found->second) {
        if (member.is(Op::symbol)) names.push_back(member.name());
    }
    throw InputError(form.where, fmt::format("'{}' is not of sort '{}'{}", print(term), sort.name(),
                                             suggestion(print(term), names)));
}

}  // namespace hence
