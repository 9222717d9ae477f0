#include "logic/pddl/syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>

namespace hence::pddl {
namespace {

using Tokens = std::span<const Token>;

bool is_word(const Token& token, std::string_view keyword) { return SExpr{token.text}.is(keyword); }
int depth_change(const Token& token) { return token.text == "(" ? 1 : token.text == ")" ? -1 : 0; }

// PDDL needs no space before a variable or after the dash of a type, as in `(at?x)` and `?x -truck`.
std::size_t first_word_length(std::string_view text) {
    if (text.size() > 1 && text[0] == '-' && std::isalpha(static_cast<unsigned char>(text[1])) != 0) return 1;
    const std::size_t mark = text.find('?', 1);
    return mark < text.size() - 1 ? mark : text.size();
}

std::vector<Token> split_words(std::vector<Token> tokens) {
    const auto whole = [](const Token& token) { return first_word_length(token.text) == token.text.size(); };
    if (std::ranges::all_of(tokens, whole)) return tokens;
    std::vector<Token> words;
    for (Token token : tokens) {
        while (!token.text.empty()) {
            const std::size_t length = first_word_length(token.text);
            words.push_back({token.text.substr(0, length), token.where});
            token.text.remove_prefix(length);
            token.where.offset += static_cast<std::uint32_t>(length);
        }
    }
    return words;
}

// A `(define`, a `(:section` and an action's `:field` each stand at a known depth. So the stretch from one to the
// next can be balanced by itself.
class BracketRepair {
public:
    BracketRepair(Tokens tokens, Warnings& warnings) : tokens_(tokens), warnings_(warnings) {}

    std::vector<Token> run() {
        repaired_.reserve(tokens_.size());
        std::size_t begin = 0;
        int depth = top;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            const std::optional<int> next = landmark_depth(i);
            if (!next) continue;
            balance(begin, i, depth, *next);
            begin = i;
            depth = *next;
        }
        balance(begin, tokens_.size(), depth, top);
        return std::move(repaired_);
    }

private:
    static constexpr int top = 0, in_define = 1, in_section = 2;

    std::optional<int> landmark_depth(std::size_t i) {
        if (tokens_[i].text[0] == ':') {
            const bool is_field = in_action_ && tokens_[i - 1].text != "(";
            return is_field ? std::optional(in_section) : std::nullopt;
        }
        if (tokens_[i].text != "(" || i + 2 >= tokens_.size()) return {};
        const Token& head = tokens_[i + 1];
        if (head.text[0] != ':') {
            return tokens_[i + 2].text == "(" && is_word(head, "define") ? std::optional(top) : std::nullopt;
        }
        if (is_word(head, ":serial") || is_word(head, ":parallel")) return {};
        in_action_ = is_word(head, ":action") || is_word(head, ":durative-action");
        return in_define;
    }

    // Where the parts of the stretch begin, past the `(and` of a field or goal, and how deep they stand.
    static std::pair<std::size_t, int> parts_of(Tokens stretch, int depth) {
        const std::size_t value = depth == in_section ? 1 : 2;
        const bool formula = depth == in_section || (stretch.size() > 1 && is_word(stretch[1], ":goal"));
        if (formula && value + 1 < stretch.size() && stretch[value].text == "(" && is_word(stretch[value + 1], "and")) {
            return {value + 2, in_section + 1};
        }
        return {std::min(value, stretch.size()), std::min(depth + 1, in_section)};
    }

    // A lost or stray bracket might belong to any list that takes any number of parts, and each gives another meaning.
    static void require_one_reading(Tokens parts) {
        for (const Token& token : parts) {
            if (is_word(token, "and") || is_word(token, "or") || is_word(token, "oneof")) {
                throw InputError(token.where, fmt::format("the brackets do not match, and it is unclear where this "
                                                          "'{}' is meant to end",
                                                          token.text));
            }
        }
    }

    // With no keyword ahead, the text may have been cut short, so only a bracket that has moved is made good.
    bool may_repair_end(int surplus) const {
        int depth = 0;
        for (const Token& token : tokens_) depth += depth_change(token);
        return depth == 0 || (surplus >= 0 && repairs_ > 0);
    }

    void balance(std::size_t begin, std::size_t end, int from, int to) {
        const Tokens stretch = tokens_.subspan(begin, end - begin);
        const auto [first_part, floor] = parts_of(stretch, from);
        std::size_t closers = stretch.size();
        while (closers > first_part && stretch[closers - 1].text == ")") --closers;

        std::vector<std::size_t> early;  // brackets that close the stretch's list while parts are still to come
        std::size_t last_part = first_part;
        int depth = floor;
        for (std::size_t i = first_part; i < closers; ++i) {
            if (depth == floor) last_part = i;
            if (depth == floor && stretch[i].text == ")") {
                early.push_back(i);
            } else {
                depth += depth_change(stretch[i]);
            }
        }
        const int left_open = depth - static_cast<int>(stretch.size() - closers);
        const bool past_define = to == top && std::ssize(early) >= floor;
        const bool sound = early.empty() && left_open == to;
        if (sound || stretch.empty() || past_define || depth < to ||
            (end == tokens_.size() && !may_repair_end(to - left_open))) {
            repaired_.append_range(stretch);
            return;
        }

        if (!early.empty() && floor > in_section) require_one_reading(stretch.first(early.back()).subspan(first_part));
        if (left_open > in_section) require_one_reading(stretch.subspan(last_part));
        for (std::size_t i = 0; i < closers; ++i) {
            if (!std::ranges::binary_search(early, i)) repaired_.push_back(stretch[i]);
        }
        repaired_.insert(repaired_.end(), depth - to, Token{")", stretch.back().where});
        ++repairs_;
        if (!early.empty()) {
            warn(warnings_, stretch[early.front()].where, "this ')' comes too early; reading on to the next keyword");
        } else if (left_open > to) {
            warn(warnings_, stretch.back().where, fmt::format("added {} missing ')' after this", left_open - to));
        } else {
            warn(warnings_, stretch.back().where, fmt::format("ignored {} surplus ')' here", to - left_open));
        }
    }

    Tokens tokens_;
    Warnings& warnings_;
    std::vector<Token> repaired_;
    bool in_action_ = false;
    std::size_t repairs_ = 0;
};

// `not (p)` becomes `(not (p))`, and `(not (p) not (q))` becomes `(and (not (p)) (not (q)))`.
void bracket_negations(SExpr& list, bool conjoined, Warnings& warnings) {
    const auto bare_at = [&](std::size_t i) {
        return i + 1 < list.size() && list[i + 1].is_list() && list[i].is("not");
    };
    bool found = false;
    for (std::size_t i = 1; i < list.size() && !found; ++i) found = bare_at(i);
    if (found) {
        std::vector<SExpr> items;
        const bool headless = bare_at(0);
        if (headless && !conjoined) {
            throw InputError(list.where, "it is unclear how these negations are joined; write (and ...) or (or ...)");
        }
        if (headless) items.push_back({"and", {}, list.where});
        for (std::size_t i = 0; i < list.size(); ++i) {
            if (!bare_at(i)) {
                items.push_back(std::move(list.items[i]));
                continue;
            }
            const Position where = list[i].where;
            if (i > 0) warn(warnings, where, "'not' has no brackets of its own; negating only what follows it");
            items.push_back({{}, {list[i], list[i + 1]}, where});
            ++i;
        }
        list.items = std::move(items);
    }
    for (SExpr& item : list.items) {
        if (!item.is_list()) continue;
        const bool joins = !list.starts_with("or") && !list.starts_with("oneof") && !list.starts_with("not");
        bracket_negations(item, joins, warnings);
    }
}

}  // namespace

std::vector<SExpr> read_forms(const Source& source, Warnings& warnings) {
    const std::vector<Token> tokens = split_words(tokenize(source));
    std::vector<SExpr> forms = nest(BracketRepair(tokens, warnings).run());
    for (SExpr& form : forms) bracket_negations(form, true, warnings);
    return forms;
}

}  // namespace hence::pddl
