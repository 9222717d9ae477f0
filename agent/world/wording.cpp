#include "agent/world/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace hence::agent {
namespace {

using Captures = std::vector<std::pair<std::string, std::string_view>>;

// Takes a word, or a whole bracketed term, off the front of printed text.
std::string_view take_term(std::string_view& text) {
    std::size_t end = 0;
    for (int depth = 0; end < text.size() && (depth > 0 || (text[end] != ' ' && text[end] != ')'));) {
        depth += (text[end] == '(' ? 1 : 0) - (text[end] == ')' ? 1 : 0);
        if (text[end++] == ')' && depth == 0) break;
    }
    const std::string_view term = text.substr(0, end);
    text.remove_prefix(end);
    return term;
}

bool captures(const SExpr& pattern, std::string_view term, Captures& found) {
    if (pattern.text.starts_with('?')) {
        found.emplace_back(fold_case(pattern.text), term);
        return true;
    }
    const std::span<const SExpr> parts = pattern.is_list() ? pattern.from(0) : std::span(&pattern, 1);
    // `name` and `(name)` are the same term.
    if (!term.starts_with('(')) return parts.size() == 1 && fold_case(parts[0].text) == fold_case(term);
    for (const SExpr& part : parts) {
        if (term.size() <= 1) return false;
        term.remove_prefix(1);
        if (!captures(part, take_term(term), found)) return false;
    }
    return term == ")";
}

// The first variable in a rule's text. A question mark alone is not one.
std::string_view first_variable(std::string_view text) {
    for (std::size_t from = text.find('?'); from != std::string_view::npos; from = text.find('?', from + 1)) {
        const std::string_view word = text.substr(from, text.find_first_of(" ,.;:!?'()", from + 1) - from);
        if (word.size() > 1) return word;
    }
    return text.substr(text.size());
}

bool has_word(const SExpr& form, const std::string& word) {
    return form.is(word) || std::ranges::any_of(form.items, [&](const SExpr& item) { return has_word(item, word); });
}

}  // namespace

std::string_view unquoted(const SExpr& form, std::string_view expected) {
    if (!form.text.starts_with('"') || form.text.size() < 3) form.reject(fmt::format("{} in double quotes", expected));
    return form.text.substr(1, form.text.size() - 2);
}

void Wording::add(const SExpr& form) {
    if (form.size() % 2 == 0) form.reject("(wording PATTERN \"TEXT\"...)");
    for (std::size_t i = 1; i < form.size(); i += 2) {
        if (form[i].text.starts_with('?')) form[i].reject("an action or a fact");
        std::string_view rest = rules_.emplace_back(Rule{&form[i], unquoted(form[i + 1], "its words")}).text;
        for (std::string_view variable; !(variable = first_variable(rest)).empty();) {
            if (!has_word(form[i], fold_case(variable)))
                throw InputError(form[i + 1].where, fmt::format("the pattern has no {}", variable));
            rest.remove_prefix(variable.data() + variable.size() - rest.data());
        }
    }
}

std::optional<std::string> Wording::of(std::string_view term) const {
    Captures found;
    for (auto [pattern, rest] : rules_) {
        found.clear();
        if (!captures(*pattern, term, found)) continue;
        std::string words;
        for (std::string_view variable; !(variable = first_variable(rest)).empty();) {
            const std::string_view part =
                std::ranges::find(found, fold_case(variable), &Captures::value_type::first)->second;
            const std::size_t before = variable.data() - rest.data();
            words += rest.substr(0, before);
            words += part.size() < term.size() ? (*this)(part) : std::string(part);
            rest.remove_prefix(before + variable.size());
        }
        return words.append(rest);
    }
    return std::nullopt;
}

std::string Wording::within(std::string_view sentence) const {
    std::string words;
    for (std::size_t open = 0; !rules_.empty() && (open = sentence.find('(')) != std::string_view::npos;) {
        words += sentence.substr(0, open);
        sentence.remove_prefix(open);
        words += (*this)(take_term(sentence));
    }
    return words.append(sentence);
}

}  // namespace hence::agent
