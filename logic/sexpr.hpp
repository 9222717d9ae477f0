// The one s-expression grammar, which serves TAL, PDDL, map overlays and proof files.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "logic/source.hpp"

namespace hence {

constexpr std::size_t max_nesting = 256;

// A bracket, a word, or a "string" with its quotes. The text points into the source.
struct Token {
    std::string_view text;
    Position where;
};

struct SExpr {
    std::string_view text;  // empty for a list
    std::vector<SExpr> items;
    Position where;

    bool is_list() const { return text.empty(); }
    std::size_t size() const { return items.size(); }
    const SExpr& operator[](std::size_t i) const { return items[i]; }
    std::span<const SExpr> from(std::size_t first) const { return std::span(items).subspan(first); }

    // Whether this is the word `keyword`, or a list that starts with it. Keywords are given in lower case.
    bool is(std::string_view keyword) const;
    bool starts_with(std::string_view keyword) const { return !items.empty() && items[0].is(keyword); }

    // Each throws an InputError that says "expected EXPECTED, found ...".
    [[noreturn]] void reject(std::string_view expected) const;
    std::string_view word(std::string_view expected) const;
    const SExpr& list(std::string_view expected) const;
    const SExpr& list_of(std::size_t count, std::string_view expected) const;
};

std::vector<Token> tokenize(const Source& source);

// Throws InputError at a stray bracket, at the opening of an unclosed one, or past `max_nesting`.
std::vector<SExpr> nest(std::span<const Token> tokens);

inline std::vector<SExpr> read_sexprs(const Source& source) { return nest(tokenize(source)); }

// The same a form at a time, for a text whose whole tree would take many times its size.
void for_each_sexpr(const Source& source, const std::function<void(const SExpr&)>& visit);

}  // namespace hence
