#include "cli/workbench.hpp"

#include <fmt/core.h>

#include "cli/files.hpp"

namespace hence::cli {
namespace {

// The same for two forms exactly if they read the same, word for word.
std::string spelling(const SExpr& form) {
    if (!form.is_list()) return fold_case(form.text);
    std::string text = "(";
    for (const SExpr& item : form.items) text.append(spelling(item)).append(" ");
    return text + ")";
}

std::size_t token_count(const SExpr& form) {
    std::size_t count = form.is_list() ? 2 : 1;
    for (const SExpr& item : form.items) count += token_count(item);
    return count;
}

void find_statements(std::span<const SExpr> forms, const Set<std::string>& wanted, std::vector<const SExpr*>& found) {
    for (const SExpr& form : forms) {
        const bool is_problem = form.starts_with("define") && form.size() > 1 && form[1].starts_with("problem");
        if (wanted.contains(spelling(form))) {
            found.push_back(&form);
        } else if (is_problem || form.starts_with(":init") || form.starts_with("initially") ||
                   form.starts_with("and")) {
            find_statements(form.from(1), wanted, found);
        }
    }
}

// The text with spaces in place of the statements that have these spellings, so that the rest keeps its lines and
// columns.
std::string blanked(const Source& source, const Set<std::string>& spellings) {
    const std::vector<Token> tokens = tokenize(source);
    const std::vector<SExpr> forms = nest(tokens);
    std::vector<const SExpr*> statements;
    find_statements(forms, spellings, statements);
    std::string text(source.text());
    for (const SExpr* statement : statements) {
        const auto first = std::ranges::lower_bound(tokens, statement->where.offset, {},
                                                    [](const Token& t) { return t.where.offset; });
        for (const Token& token : std::span(first, token_count(*statement)))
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
    const Source typed("retract", statement);
    const std::vector<SExpr> forms = read_sexprs(typed);
    if (forms.size() != 1 || !forms[0].is_list()) throw InputError({}, "expected one statement, in brackets");
    const Set<std::string> wanted{spelling(forms[0])};
    const Loaded loaded = load();
    const auto has_it = [&](const auto& source) { return blanked(*source, wanted) != source->text(); };
    if (std::ranges::none_of(loaded.theory.sources(), has_it))
        throw InputError({}, fmt::format("nothing is stated in just these words: {}", statement));
    for (std::string& told : told_) told = blanked(Source("told", told), wanted);
    retracted_.insert(spelling(forms[0]));
}

Text Workbench::without_retracted(Text text) const {
    if (!retracted_.empty()) text.contents = blanked(Source(text.name, text.contents), retracted_);
    return text;
}

Loaded Workbench::load(const std::optional<std::string>& question) const {
    std::vector<Text> texts;
    texts.reserve(files_.size() + told_.size());
    for (const Text& file : files_) texts.push_back(without_retracted(file));
    for (std::size_t i = 0; i < told_.size(); ++i) texts.push_back({fmt::format("told-{}", i + 1), told_[i]});
    const auto include = [&](std::string_view name, std::string_view includer) {
        const std::optional<Text> text = find_include(name, includer);
        return text ? std::optional(without_retracted(*text)) : std::nullopt;
    };
    return hence::load(std::move(texts), {.include = include, .goal = question ? question : goal});
}

}  // namespace hence::cli
