#include "extract/fitch.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"

namespace hence {
namespace {

std::string justification(const Line& line, const Theory& theory) {
    std::string text(rule_name(line.rule));
    for (const LineId premise : line.premises) text += fmt::format(" {}", index(premise) + 1);
    const std::optional<Position> source = line.rule == Rule::axiom ? theory.find_axiom(line.formula) : std::nullopt;
    return source && source->source ? text + " " + source->to_string() : text;
}

}  // namespace

std::string render_fitch(const Theorem& theorem, const Theory& theory, std::size_t width) {
    // A plan's steps stay assumed to the end, so past this many their bars are counted and not drawn.
    constexpr std::size_t most_bars = 8, reason_width = 28;
    const std::vector<Line>& lines = theorem.proof().lines;
    const std::size_t digits = std::to_string(lines.size()).size();
    std::string text;
    std::size_t depth = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const Line& line = lines[i];
        const bool assumes = opens_subproof(line.rule) || line.rule == Rule::occurrence;
        depth = depth + (assumes ? 1 : 0) - (closes_subproof(line.rule) ? 1 : 0);
        const std::string bars =
            depth > most_bars ? fmt::format("{:|>{}}|", depth, most_bars - 1) : std::string(depth, '|');
        const std::string margin = fmt::format("{:{}} {} ", "", digits, bars);
        const std::size_t room = std::max(width, margin.size() + 2 * reason_width) - margin.size() - reason_width;
        std::string body = print_wrapped(line.formula, room);
        if (line.rule == Rule::fix) body = "arbitrary";
        for (const Term name : line.rule == Rule::fix ? span_of(line.terms) : std::span<const Term>())
            body += " " + print(name);
        const std::size_t first_end = std::min(body.find('\n'), body.size());
        text += fmt::format("{:{}} {} {:{}} {}", i + 1, digits, bars, body.substr(0, first_end), room,
                            justification(line, theory));
        for (const char letter : body.substr(first_end))
            text += letter == '\n' ? "\n" + margin : std::string(1, letter);
        text += assumes ? fmt::format("\n{:{}} {}--\n", "", digits, bars) : "\n";
    }
    return text;
}

}  // namespace hence
