#include "extract/fitch.hpp"

#include <fmt/core.h>

#include "extract/outline.hpp"
#include "extract/typography.hpp"
#include "logic/print.hpp"

namespace hence {
namespace {

// Codes of the terminal's own palette, so that they suit a light background and a dark one.
namespace ink {
constexpr std::string_view plain, faint = "2", step = "1;34", goal = "1;32", given = "32", variable = "35",
                                  learned = "33", source = "36";
}

class FitchWriter {
public:
    FitchWriter(const Proof& proof, const Theory& theory, const FitchStyle& style)
        : proof_(proof),
          outline_(proof, theory),
          style_(style),
          width_(std::max(style.width, FitchStyle::least_width)),
          digits_(std::to_string(proof.lines.size()).size()) {}

    std::string write() && {
        const std::vector<bool> kept =
            style_.slice ? outline_.slice(*style_.slice) : std::vector<bool>(proof_.lines.size(), true);
        for (std::size_t i = 0; i < kept.size(); ++i) {
            const auto id = static_cast<LineId>(i);
            if (kept[i] && (!style_.outline || !outline_[id].bookkeeping || id == style_.slice)) write_line(id);
        }
        return std::move(text_);
    }

private:
    void write_line(LineId id) {
        const std::string margin = bars(outline_[id]);
        const std::size_t full = width_ - digits_ - columns(margin) - 2;
        const std::size_t room = full - std::clamp<std::size_t>(width_ / 4, 18, 32);
        std::string reason = justification(id);
        // Below its reason a formula has the whole width.
        std::vector<std::string> rows = rows_of(statement(proof_[id], full - 2));
        const auto beside = std::span(rows).first(std::min(rows.size(), 1 + columns(reason) / (full - room)));
        if (std::ranges::any_of(beside, [&](const std::string& row) { return columns(row) >= room; }))
            rows = rows_of(statement(proof_[id], room - 1));
        for (std::size_t i = 0; i < rows.size() || !reason.empty(); ++i) {
            if (i == rows.size()) rows.emplace_back();
            const std::string row = take_row(rows[i], reason.empty() ? full : room - 1);
            if (!rows[i].empty()) {
                const std::size_t indent = std::min(row.find_first_not_of(' ') + 2, room / 2);
                rows.insert(rows.begin() + static_cast<std::ptrdiff_t>(i + 1), std::string(indent, ' ') + rows[i]);
            }
            paint(fmt::format("{:>{}} {} ", i == 0 ? std::to_string(index(id) + 1) : "", digits_, margin), ink::faint);
            paint_formula(row, ink_of(id));
            if (!reason.empty()) {
                text_.append(room - columns(row), ' ');
                paint_reason(take_row(reason, full - room));
            }
            text_ += '\n';
        }
        if (outline_[id].assumes) underline(margin);
    }

    void underline(const std::string& margin) {
        const std::string rule = style_.colour ? margin.substr(0, margin.size() - bar().size()) + "├──" : margin + "--";
        paint(fmt::format("{:{}} {}", "", digits_, rule), ink::faint);
        text_ += '\n';
    }

    std::string_view bar() const { return style_.colour ? "│" : "|"; }

    // Steps stay assumed to the end of a long plan, so when there is no room for the bars the outer ones are counted.
    std::string bars(const Outline::Entry& entry) const {
        const std::size_t depth = entry.subproofs + entry.steps, most = std::min<std::size_t>(width_ / 10, 12);
        std::string margin = depth > most ? fmt::format("{:>{}}", depth - 1, most - 1) : "";
        for (std::size_t drawn = margin.size(); drawn < std::min(depth, most); ++drawn) margin += bar();
        return margin;
    }

    std::string justification(LineId id) const {
        const Line& line = proof_[id];
        Outline::Grounds grounds{{line.premises.begin(), line.premises.end()}};
        if (style_.outline) grounds = outline_.grounds(id);
        const bool is_effect = grounds.law.source != nullptr && line.rule < Rule::ordering;
        std::string text(is_effect ? "effect" : rule_name(line.rule));
        for (const LineId premise : grounds.lines) text += fmt::format(" {}", index(premise) + 1);
        if (line.rule == Rule::lemma) text += fmt::format(" for stage {}", index(outline_[id].stage) + 1);
        for (std::size_t i = 0; line.rule == Rule::branch && i < line.terms.size(); ++i)
            text.append(i == 0 ? " to stage " : " or ").append(print(line.terms[i]));
        Position source = is_effect ? grounds.law : Position();
        if (line.rule == Rule::axiom) source = outline_[id].source;
        return source.source ? fmt::format("{} {}", text, short_source(source)) : text;
    }

    std::string_view ink_of(LineId id) const {
        const Rule rule = proof_[id].rule;
        if (rule == Rule::conclude || rule == Rule::branch) return ink::goal;
        if (outline_[id].assumes || rule == Rule::distinct) return ink::step;
        if (rule == Rule::axiom || rule == Rule::closed) return ink::given;
        return outline_[id].bookkeeping ? ink::faint : ink::plain;
    }

    // Variables and run-time values stand out from the rest. A step's interval is neither.
    void paint_formula(std::string_view row, std::string_view base) {
        while (!row.empty()) {
            const std::size_t first = std::min(row.find_first_of("?$@"), row.size());
            const std::string_view name = row.substr(first, row.find_first_of(" ()", first) - first);
            paint(row.substr(0, first), base);
            const std::string_view own = name.starts_with('$') ? ink::learned : ink::variable;
            paint(name, base == ink::faint || name.starts_with("$i-") ? base : own);
            row.remove_prefix(first + name.size());
        }
    }

    void paint_reason(std::string_view row) {
        const std::size_t colon = row.find(':');
        const std::size_t source = colon == std::string::npos ? row.size() : row.rfind(' ', colon) + 1;
        paint(row.substr(0, source), ink::faint);
        paint(row.substr(source), ink::source);
    }

    void paint(std::string_view text, std::string_view code) {
        const bool is_plain = !style_.colour || code.empty() || text.empty();
        text_ += is_plain ? std::string(text) : fmt::format("\033[{}m{}\033[0m", code, text);
    }

    const Proof& proof_;
    const Outline outline_;
    const FitchStyle& style_;
    const std::size_t width_, digits_;
    std::string text_;
};

}  // namespace

std::string render_fitch(const Theorem& theorem, const Theory& theory, const FitchStyle& style) {
    return FitchWriter(theorem.proof(), theory, style).write();
}

}  // namespace hence
