#include "cli/why.hpp"

#include <fmt/core.h>

#include <charconv>

#include "cli/failure.hpp"
#include "cli/files.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "extract/json.hpp"
#include "extract/rationale.hpp"

namespace hence::cli {
namespace {

struct WhyArguments : SessionArguments {
    WhyQuestion question;
    std::string format = "text";
};

Exit run_why(const WhyArguments& arguments) {
    Session session(arguments);
    const Outcome outcome = plan(session.query, {}, session.statistics);
    session.clear_progress();
    if (!outcome.theorem) return report_no_plan(outcome, session.query, arguments.format);
    const Explanation explanation = explain_plan(*outcome.theorem, session.loaded.theory, arguments.question);
    print_out(arguments.format == "json" ? render_json_explanation(explanation) : fitted(to_text(explanation)));
    return Exit::proved;
}

}  // namespace

std::size_t numbered(const std::string& number, std::size_t count, std::string_view what) {
    std::size_t value = 0;
    const char* const end = number.data() + number.size();
    if (std::from_chars(number.data(), end, value).ptr == end && value >= 1 && value <= count) return value - 1;
    throw InputError({}, fmt::format("there is no {} {}; {}", what, number,
                                     count == 0 ? "there are none" : fmt::format("they run from 1 to {}", count)));
}

Explanation explain_plan(const Theorem& theorem, const Theory& theory, const WhyQuestion& question) {
    const Plan plan(theorem);
    const std::vector<Rationale> stages = Rationale::of(theorem, theory, plan);
    const Rationale& stage = stages[numbered(question.stage.value_or("1"), stages.size(), "stage")];
    const auto step = [&](const std::string& number) {
        return static_cast<StepId>(numbered(number, stage.plan().steps().size(), "step"));
    };
    if (question.other && (!question.step || step(*question.step) == step(*question.other)))
        throw InputError({}, "an order is between two steps");
    if (question.other) return stage.why_order(step(*question.step), step(*question.other));
    if (question.step) return stage.why_step(step(*question.step));
    if (stages.size() == 1 && plan.steps().empty()) return {{"the goal needs no step"}};
    if (question.stage || stages.size() == 1) return stage.why_plan();
    Explanation all;
    for (std::size_t i = 0; i < stages.size(); ++i) {
        all.push_back({fmt::format("stage {}", i + 1)});
        for (const Remark& remark : stages[i].why_plan()) all.push_back({remark.text, remark.source, remark.depth + 1});
    }
    return all;
}

Command why_command() {
    const auto arguments = std::make_shared<WhyArguments>();
    return {"why", "Say what each step of the plan is for and why it comes when it does, or why there is no plan",
            arguments->parameters({
                {"--step", &arguments->question.step, "Follow this step up to the goal"},
                {"--before", &arguments->question.other, "Say why --step and this one are ordered"},
                {"--stage", &arguments->question.stage, "The stage that has them, in a plan that branches"},
                {"--format", &arguments->format, "How to print the reasons", {"text", "json"}},
            }),
            [arguments] { return run_why(*arguments); }};
}

}  // namespace hence::cli
