#include "logic/explanation.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"

namespace hence {
namespace {

bool is_knowing_whether(Term formula) {
    return formula.is(Op::disjunction) && formula.size() == 2 && formula[0].is(Op::knows) && formula[1].is(Op::knows) &&
           formula[0][0] == formula[1][0] && formula[1][2].is(Op::negation) && formula[1][2][0] == formula[0][2];
}

std::string without_times(Term term, bool is_formula, Term planner) {
    if (!term.has(Op::value) && !term.has(Op::knows)) return is_formula ? print_formula(term) : print(term);
    if (term.is(Op::value)) return without_times(term[1], is_formula, planner);
    if (term.is(Op::equal) && term[0].is(Op::value) && (term[1].is(Op::truth) || term[1].is(Op::falsity))) {
        const std::string fluent = without_times(term[0], true, planner);
        return term[1].is(Op::truth) ? fluent : fmt::format("(not {})", fluent);
    }
    if (term.is(Op::knows)) {
        if (term[0] == planner && term[2].is(Op::standard_id))
            return fmt::format("(known {})", without_times(term[2][0], false, planner));
        return fmt::format("(knows {} {})", print(term[0]), without_times(term[2], true, planner));
    }
    if (is_knowing_whether(term))
        return fmt::format("(knows-whether {} {})", print(term[0][0]), without_times(term[0][2], true, planner));
    std::string text = fmt::format("({}", term.is(Op::symbol) ? term.name() : keyword(term.op()));
    if (is_quantifier(term.op())) {
        for (const Term& variable : term.bound())
            text += (&variable == &term.bound()[0] ? " (" : " ") + print(variable);
        return fmt::format("{}) {})", text, without_times(term.body(), true, planner));
    }
    for (const Term arg : term.args()) text.append(" ").append(without_times(arg, is_connective(term.op()), planner));
    return text + ")";
}

}  // namespace

std::string to_text(const Explanation& explanation, std::size_t depth) {
    std::string text;
    for (const Remark& remark : explanation) {
        text.append(2 * (depth + remark.depth), ' ').append(remark.text);
        text += remark.source.empty() ? "\n" : fmt::format("  [{}]\n", remark.source);
    }
    return text;
}

std::string print_timeless(Term formula, Term planner) { return without_times(formula, true, planner); }

std::string enumeration(const std::vector<std::string>& items) {
    constexpr std::size_t most = 6;
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i == most && items.size() > most + 1) return fmt::format("{} and {} more", text, items.size() - most);
        text.append(i == 0 ? "" : i + 1 == items.size() ? " and " : ", ").append(items[i]);
    }
    return text;
}

}  // namespace hence
