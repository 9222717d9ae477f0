#include "logic/sexpr.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/spirit/home/x3.hpp>
#include <iterator>
#include <utility>

namespace hence {
namespace {

// The grammar is flat, and `nest` pairs the brackets, so that no input can overflow the call stack.
template <class Visit>
void for_each_token(const Source& source, const Visit& visit) {
    namespace x3 = boost::spirit::x3;
    using x3::standard::char_;
    const char* const begin = source.text().data();
    const char* const end = begin + source.text().size();
    const auto position = [&](const char* at) { return Position{&source, static_cast<std::uint32_t>(at - begin)}; };

    const auto keep = [&](auto& context) {
        const auto range = x3::_attr(context);
        visit(Token{{range.begin(), range.end()}, position(range.begin())});
    };
    // Text pasted from a web page brings no-break spaces, and files joined together bring byte-order marks.
    const auto blank = char_('\0', ' ') | x3::lit("\xC2\xA0") | x3::lit("\xEF\xBB\xBF");
    const auto comment = ';' >> *(char_ - x3::eol);
    const auto bracket = x3::lit('(') | ')';
    const auto string = '"' >> *(char_ - '"' - x3::eol) >> '"';
    const auto word = +(char_ - (bracket | blank | ';' | '"'));

    const char* reached = begin;
    x3::parse(reached, end, *(blank | comment | x3::raw[bracket | string | word][keep]));
    if (reached != end) throw InputError(position(reached), "this string is never closed; expected '\"'");
}

}  // namespace

bool SExpr::is(std::string_view keyword) const {
    const auto same = [](char letter, char lower) {
        return letter == lower || (letter >= 'A' && letter <= 'Z' && letter - 'A' + 'a' == lower);
    };
    return std::ranges::equal(text, keyword, same);
}

void SExpr::reject(std::string_view expected) const {
    std::string found = fmt::format("'{}'", text);
    if (is_list()) found = items.empty() ? "'()'" : fmt::format("'({}{})'", items[0].text, size() > 1 ? " ..." : "");
    throw InputError(where, fmt::format("expected {}, found {}", expected, found));
}

std::string_view SExpr::word(std::string_view expected) const {
    if (is_list()) reject(expected);
    return text;
}

const SExpr& SExpr::list(std::string_view expected) const {
    if (!is_list()) reject(expected);
    return *this;
}

const SExpr& SExpr::list_of(std::size_t count, std::string_view expected) const {
    if (!is_list() || size() != count) reject(expected);
    return *this;
}

std::vector<Token> tokenize(const Source& source) {
    std::vector<Token> tokens;
    tokens.reserve(source.text().size() / 6);
    for_each_token(source, [&](const Token& token) { tokens.push_back(token); });
    return tokens;
}

std::vector<SExpr> nest(std::span<const Token> tokens) {
    std::vector<SExpr> finished;     // the items so far of every open list, outermost first
    std::vector<std::size_t> opens;  // where each open list stands in `finished`
    for (const Token& token : tokens) {
        if (token.text == "(") {
            if (opens.size() == max_nesting) {
                throw InputError(token.where, fmt::format("brackets nest deeper than the limit of {}", max_nesting));
            }
            opens.push_back(finished.size());
            finished.push_back({.where = token.where});
        } else if (token.text == ")") {
            if (opens.empty()) throw InputError(token.where, "this ')' closes nothing");
            const auto list = finished.begin() + static_cast<std::ptrdiff_t>(opens.back());
            opens.pop_back();
            list->items.assign(std::make_move_iterator(list + 1), std::make_move_iterator(finished.end()));
            finished.erase(list + 1, finished.end());
        } else {
            finished.push_back({.text = token.text, .where = token.where});
        }
    }
    if (!opens.empty()) throw InputError(finished[opens.front()].where, "this '(' is never closed; expected ')'");
    return finished;
}

void for_each_sexpr(const Source& source, const std::function<void(const SExpr&)>& visit) {
    std::vector<Token> tokens;
    std::ptrdiff_t depth = 0;
    const auto hand_over = [&] {
        for (const SExpr& form : nest(tokens)) visit(form);
        tokens.clear();
    };
    for_each_token(source, [&](const Token& token) {
        tokens.push_back(token);
        depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
        if (depth <= 0 || std::cmp_greater(depth, max_nesting)) hand_over();
    });
    hand_over();
}

}  // namespace hence
