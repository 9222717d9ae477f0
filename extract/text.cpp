#include "extract/text.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"

namespace hence {
namespace {

// Readers of the IPC format take only decimals.
std::string decimal(const Rational& number) {
    const std::string exact = number.to_string();
    return !exact.contains('/') ? exact : fmt::format("{:.6f}", number.to_double());
}

std::string remarks(const Occurrence& step, const std::vector<StepId>& earlier, Term planner) {
    std::string text;
    const auto add = [&](std::string_view remark) { text.append(text.empty() ? "  ; " : "; ").append(remark); };
    if (step.agent != planner) add(fmt::format("by {}", print(step.agent)));
    if (step.start && step.duration)
        add(fmt::format("from {} to {}", step.start->to_string(), (*step.start + *step.duration).to_string()));
    if (step.start && !step.duration) add(fmt::format("at {}", step.start->to_string()));
    if (!step.start && !earlier.empty()) {
        add("after");
        for (const StepId before : earlier) text += fmt::format(" {}", index(before) + 1);
    }
    if (!step.learns.empty()) add("learns");
    for (const Term value : step.learns) text.append(" ").append(print(value));
    return text;
}

std::string numbered_steps(const Plan& plan) {
    const std::vector<Occurrence>& steps = plan.steps();
    std::vector<std::vector<StepId>> earlier(steps.size());
    for (const Ordering ordering : plan.orderings()) earlier[index(ordering.after)].push_back(ordering.before);
    const std::size_t digits = std::to_string(steps.size()).size();
    std::string text;
    std::optional<Rational> busy_until = plan.begin();
    const auto wait_for = [&](const std::optional<Rational>& clock) {
        if (clock > busy_until) text += fmt::format("{:{}}  wait until {}\n", "", digits, clock->to_string());
    };
    for (std::size_t i = 0; i < steps.size(); ++i) {
        wait_for(steps[i].start);
        if (steps[i].start) busy_until = std::max(*busy_until, *steps[i].start + steps[i].duration.value_or(0));
        text += fmt::format("{:{}}. {}{}\n", i + 1, digits, print(steps[i].action),
                            remarks(steps[i], earlier[i], plan.planner()));
    }
    wait_for(plan.end());
    if (text.empty() && !plan.hypothesis()) text = "The goal holds already.\n";
    for (const Term formula : plan.distinctness()) text += fmt::format("assuming {}\n", print_formula(formula));
    if (plan.end()) text += fmt::format("makespan {}\n", (*plan.end() - *plan.begin()).to_string());
    return text;
}

std::string ipc_steps(const Plan& plan) {
    std::string text;
    for (const Occurrence& step : plan.steps()) {
        if (step.start) text.append(decimal(*step.start)).append(": ");
        text.append("(").append(step.action.name());
        for (const Term arg : step.action.args())
            text.append(" ").append(arg.is(Op::symbol) && arg.size() == 0 ? std::string(arg.name()) : print(arg));
        text += step.duration ? fmt::format(") [{}]\n", decimal(*step.duration)) : ")\n";
    }
    return text;
}

// The lines around the steps are not written as comments, so that no reader takes all the stages for one sequence.
std::string in_stages(const Plan& plan, std::string (*steps)(const Plan&)) {
    if (plan.stage_count() == 1) return steps(plan);
    std::string text;
    for (std::size_t i = 0; i < plan.stage_count(); ++i) {
        const Plan& stage = plan.stage(static_cast<StageId>(i));
        text += fmt::format("stage {}:\n{}", i + 1, steps(stage));
        for (const Branch& branch : stage.branches()) {
            if (&branch != &stage.branches().back()) {
                text += fmt::format("if {} ", describe_test(branch.test));
            } else if (stage.branches().size() > 1) {
                text += "else ";
            }
            text += fmt::format("goto {}\n", index(branch.next) + 1);
        }
        text += stage.branches().empty() ? "done\n\n" : "\n";
    }
    return text;
}

}  // namespace

std::string describe_test(Term test) {
    if (!test.has(Op::value) || is_quantifier(test.op())) return print(test);
    if (test.is(Op::value)) return test[1].has(Op::value) ? describe_test(test[1]) : print_formula(test[1]);
    if (test.is(Op::equal) && test[0].is(Op::value) && test[1].is(Op::truth)) return describe_test(test[0]);
    std::string text = fmt::format("({}", test.head() ? test.name() : keyword(test.op()));
    for (const Term part : test.args()) text.append(" ").append(describe_test(part));
    return text + ")";
}

std::string render_steps(const Plan& plan) {
    return in_stages(plan, numbered_steps) +
           fmt::format("cost {}{}\n", plan.cost().to_string(), plan.stage_count() > 1 ? " at most" : "");
}

std::string render_ipc(const Plan& plan) {
    return in_stages(plan, ipc_steps) + fmt::format("; cost = {}\n", decimal(plan.cost()));
}

}  // namespace hence
