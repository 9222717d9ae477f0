#include "agent/hoping.hpp"

#include <fmt/core.h>

#include <ranges>

#include "extract/text.hpp"
#include "logic/print.hpp"
#include "logic/uncertainty.hpp"
#include "prover/guide/contingent/hopes.hpp"
#include "prover/prover.hpp"

namespace hence::agent {
namespace {

// In the names that the game uses, with each outcome said of the steps that count on it.
std::vector<std::string> in_words(const guide::Hopes& hopes, const Beliefs& beliefs, Terms& terms) {
    Phrasebook& book = beliefs.commons.book;
    const auto outward = [&](Term term) { return book.term(beliefs.persona.outward(book, book.phrase(term)), terms); };
    std::vector words(std::from_range,
                      hopes.facts | std::views::transform(outward) | std::views::transform(describe_test));
    for (const AdvisedStep& step : hopes.advice.steps) {
        for (const auto& [action, effects] : hopes.outcomes) {
            Bindings bindings;
            if (!match(action, step.action, bindings)) continue;
            for (const Law& law : hopes.theory.domain().action_named(action.head())->laws)
                match(law.occurs[0], hopes.theory.planner, bindings);
            std::string hope = fmt::format("{} after {}", describe_test(outward(substitute(terms, effects, bindings))),
                                           print(outward(step.action)));
            if (!std::ranges::contains(words, hope)) words.push_back(std::move(hope));
        }
    }
    return words;
}

}  // namespace

std::optional<HopefulPlan> hopeful_plan(Query& query, const Beliefs& beliefs) {
    Statistics statistics;
    std::optional<guide::Hopes> hopes = has_cases(query.theory) ? guide::find_hopes(query, statistics) : std::nullopt;
    // Merely to hope that the goal holds gets an agent nowhere.
    if (!hopes || hopes->advice.steps.empty()) return std::nullopt;
    Query hoping(hopes->theory, query.budget, query.arithmetic);
    Outcome outcome = validate(hoping, hopes->advice, statistics);
    if (!outcome.theorem) return std::nullopt;
    std::vector<std::string> words = in_words(*hopes, beliefs, hoping.terms);
    return HopefulPlan{std::move(hopes->theory), std::move(*outcome.theorem), std::move(words)};
}

}  // namespace hence::agent
