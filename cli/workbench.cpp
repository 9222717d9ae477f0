#include "cli/workbench.hpp"

#include <fmt/core.h>

#include "cli/files.hpp"

namespace hence::cli {
namespace {

bool reads_the_same(const SExpr& a, const SExpr& b) {
    return fold_case(a.text) == fold_case(b.text) && std::ranges::equal(a.items, b.items, reads_the_same);
}

void find_statements(std::span<const SExpr> forms, const SExpr& wanted, std::vector<Position>& found) {
    for (const SExpr& form : forms) {
        const bool is_problem = form.starts_with("define") && form.size() > 1 && form[1].starts_with("problem");
        if (reads_the_same(form, wanted)) {
            found.push_back(form.where);
        } else if (is_problem || form.starts_with(":init") || form.starts_with("initially") ||
                   form.starts_with("and")) {
            find_statements(form.from(1), wanted, found);
        }
    }
}

// The text with spaces in place of the statement, so that the rest keeps its lines and columns.
std::string blanked(const Source& source, const std::string& statement) {
    const Source typed("retract", statement);
    const std::vector<SExpr> wanted = read_sexprs(typed);
    if (wanted.size() != 1 || !wanted[0].is_list()) throw InputError({}, "expected one statement, in brackets");
    const std::vector<Token> tokens = tokenize(source);
    std::vector<Position> places;
    find_statements(nest(tokens), wanted[0], places);
    std::string text(source.text());
    for (const Position place : places) {
        const auto first =
            std::ranges::lower_bound(tokens, place.offset, {}, [](const Token& t) { return t.where.offset; });
        for (const Token& token : std::span(first, tokenize(typed).size()))
            text.replace(token.where.offset, token.text.size(), token.text.size(), ' ');
    }
    return text;
}

}  // namespace

void Workbench::add_file(const std::string& path) {
    Text text = read_file(path);
    const auto known = std::ranges::find(files_, text.name, &Text::name);
    (known == files_.end() ? files_.emplace_back() : *known) = std::move(text);
}

void Workbench::reread_files() {
    for (Text& file : files_) file = read_file(file.name);
}

void Workbench::tell(const std::string& statement) { told_.push_back(statement); }

void Workbench::retract(const std::string& statement) {
    const Loaded loaded = load();
    const auto has_it = [&](const auto& source) { return blanked(*source, statement) != source->text(); };
    if (std::ranges::none_of(loaded.theory.sources(), has_it))
        throw InputError({}, fmt::format("nothing is stated in just these words: {}", statement));
    for (std::string& told : told_) told = blanked(Source("told", told), statement);
    retracted_.push_back(statement);
}

Text Workbench::without_retracted(Text text) const {
    for (const std::string& statement : retracted_)
        text.contents = blanked(Source(text.name, text.contents), statement);
    return text;
}

Loaded Workbench::load(const std::optional<std::string>& question) const {
    std::vector<Text> texts;
    for (const Text& file : files_) texts.push_back(without_retracted(file));
    for (std::size_t i = 0; i < told_.size(); ++i) texts.push_back({fmt::format("told-{}", i + 1), told_[i]});
    const auto include = [&](std::string_view name, std::string_view includer) {
        const std::optional<Text> text = find_include(name, includer);
        return text ? std::optional(without_retracted(*text)) : std::nullopt;
    };
    return hence::load(std::move(texts), {.include = include, .goal = question ? question : goal});
}

}  // namespace hence::cli
