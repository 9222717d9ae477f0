// Turns actions and facts into the author's own words, as (wording PATTERN "TEXT"...) gives them.
#pragma once

#include <optional>
#include <string>

#include "logic/sexpr.hpp"

namespace hence::agent {

// The text between the quotes. Throws InputError if the form is not a string.
std::string_view unquoted(const SExpr& form, std::string_view expected);

class Wording {
public:
    // The form must outlive this. Throws InputError.
    void add(const SExpr& form);

    // For one printed term. The first pattern that fits is used.
    std::optional<std::string> of(std::string_view term) const;
    std::string operator()(std::string_view term) const { return of(term).value_or(std::string(term)); }
    // The same for each bracketed term in a sentence.
    std::string within(std::string_view sentence) const;

private:
    struct Rule {
        const SExpr* pattern;
        std::string_view text;
    };
    std::vector<Rule> rules_;
};

}  // namespace hence::agent
