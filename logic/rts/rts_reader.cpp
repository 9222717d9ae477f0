#include "logic/rts/rts_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "logic/containers.hpp"
#include "logic/rational.hpp"

namespace hence {
namespace {

using Line = std::span<const SExpr>;

// The lines that belong to an action, as TAL's keywords.
constexpr std::array<std::string_view, 5> action_keys{":duration", ":require", ":borrow", ":consume", ":produce"};

SExpr word(std::string_view text, Position where) { return {.text = text, .where = where}; }

SExpr form(std::string_view head, std::vector<SExpr> items, Position where) {
    items.insert(items.begin(), word(head, where));
    return {.items = std::move(items), .where = where};
}

void check_name(const SExpr& name, std::string_view expected) {
    const bool is_reserved =
        name.is("true") || name.is("false") || name.is("t-now") || name.is("t-end") || name.is("-");
    if (is_reserved || name.text.find_first_of("?$@:\"") == 0 || Rational::parse(name.text)) name.reject(expected);
}

class RtsReader {
public:
    void read(const Source& source) {
        std::vector<SExpr> line;
        for (const Token& token : tokenize(source)) {
            const SExpr item = word(token.text, token.where);
            if (item.is("(") || item.is(")")) item.reject("a word or a number");
            if (!line.empty() && line[0].where.line() != item.where.line()) read_line(std::exchange(line, {}));
            line.push_back(item);
        }
        if (!line.empty()) read_line(line);
        close_action();
    }

    std::vector<SExpr> finish() {
        forms_.push_back(form("concurrent", {}, {}));
        forms_.push_back(form("minimize", {word("t-end", {})}, {}));
        for (const Resource& resource : resources_) {
            const SExpr& name = resource.name;
            const auto total = [&](std::string_view relation, std::vector<SExpr> amounts) {
                const Position where = amounts.empty() ? name.where : amounts[0].where;
                amounts.insert(amounts.end(), 2, word("0", where));
                return form(relation, {name, form("+", std::move(amounts), where)}, where);
            };
            forms_.push_back(form("fluent", {name, word("-", name.where), word("number", name.where)}, name.where));
            forms_.push_back(form("initially", {total("=", resource.had)}, name.where));
            if (!resource.wanted.empty()) {
                forms_.push_back(form("goal", {total(">=", resource.wanted)}, resource.wanted[0].where));
            }
        }
        return std::move(forms_);
    }

private:
    struct Resource {
        SExpr name;
        std::vector<SExpr> had, wanted;
    };

    void read_line(Line line) {
        const SExpr& key = line[0];
        if (key.is("action")) return open_action(line);
        if (key.is("have") || key.is("goal")) {
            for (std::size_t i = 1; i < std::max<std::size_t>(line.size(), 2); i += 2) {
                Resource& resource = read_pair(line, i);
                (key.is("have") ? resource.had : resource.wanted).push_back(line[i]);
            }
            return;
        }
        const auto* found = std::ranges::find_if(action_keys, [&](auto known) { return key.is(known.substr(1)); });
        if (found == action_keys.end()) key.reject("action, duration, require, borrow, consume, produce, have or goal");
        if (action_.items.empty()) key.reject("an action line before this one");
        if (key.is("duration")) {
            read_duration(line);
        } else {
            for (std::size_t i = 1; i < std::max<std::size_t>(line.size(), 2); i += 2) read_pair(line, i);
        }
        action_.items.push_back(word(*found, key.where));
        action_.items.insert(action_.items.end(), line.begin() + 1, line.end());
    }

    static const SExpr& item(Line line, std::size_t place, std::string_view expected) {
        if (place < line.size()) return line[place];
        throw InputError(line.back().where, fmt::format("expected {} after '{}'", expected, line.back().text));
    }

    static const SExpr& only(Line line, std::string_view expected) {
        if (line.size() > 2) line[2].reject("the end of the line");
        return item(line, 1, expected);
    }

    void read_duration(Line line) {
        if (std::exchange(has_duration_, true)) line[0].reject("one duration for each action");
        const std::optional<Rational> length = Rational::parse(only(line, "a number").text);
        if (!length || *length <= 0) line[1].reject("a duration greater than zero");
    }

    Resource& read_pair(Line line, std::size_t place) {
        const std::optional<Rational> amount = Rational::parse(item(line, place, "an amount").text);
        if (!amount || *amount < 0) line[place].reject("an amount of zero or more");
        const SExpr& name = item(line, place + 1, "the name of a resource");
        check_name(name, "the name of a resource");
        const auto [entry, is_new] = resource_index_.try_emplace(fold_case(name.text), resources_.size());
        return is_new ? resources_.emplace_back(Resource{name}) : resources_[entry->second];
    }

    void open_action(Line line) {
        close_action();
        const SExpr& name = only(line, "the action's name");
        check_name(name, "the action's name");
        const auto [earlier, is_new] = actions_.try_emplace(fold_case(name.text), name.where);
        if (!is_new) {
            throw InputError(name.where,
                             fmt::format("'{}' is already defined at {}", name.text, earlier->second.to_string()));
        }
        action_ = form("action", {form(name.text, {}, name.where)}, line[0].where);
    }

    void close_action() {
        if (action_.items.empty()) return;
        if (!std::exchange(has_duration_, false)) {
            throw InputError(action_.where, fmt::format("'{}' needs a duration line", action_[1][0].text));
        }
        forms_.push_back(std::exchange(action_, {}));
    }

    std::vector<SExpr> forms_;
    SExpr action_;  // the one being read
    bool has_duration_ = false;
    Map<std::string, Position> actions_;
    std::vector<Resource> resources_;
    Map<std::string, std::size_t> resource_index_;
};

}  // namespace

// The other languages open with a bracket.
bool is_rts(const Source& source) {
    std::string_view text = source.text();
    while (!text.empty() && (text[0] == ';' || static_cast<unsigned char>(text[0]) <= ' ')) {
        text.remove_prefix(text[0] == ';' ? std::min(text.find('\n'), text.size()) : 1);
    }
    const SExpr first{.text = text.substr(0, text.find_first_of(" \t\r\n"))};
    return first.is("action") || first.is("have") || first.is("goal") ||
           (source.name().ends_with(".rts") && !text.starts_with('('));
}

std::vector<SExpr> rts_as_tal(std::span<const Source* const> sources) {
    RtsReader reader;
    for (const Source* source : sources) reader.read(*source);
    return reader.finish();
}

}  // namespace hence
