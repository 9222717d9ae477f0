#include <fmt/core.h>

#include "extract/pictures.hpp"
#include "extract/rationale.hpp"
#include "extract/typography.hpp"
#include "logic/print.hpp"

namespace hence {
namespace {

// Graphviz reads entities in every string, and a backslash starts an escape of its own.
std::string dot_string(std::string text) {
    constexpr std::size_t width = 40;
    std::string result;
    while (!text.empty()) {
        for (const char byte : escaped(take_row(text, width))) result.append(byte == '\\' ? 2 : 1, byte);
        if (!text.empty()) result += "\\n";
    }
    return '"' + result + '"';
}

std::string dot_stage(const Rationale& rationale, std::size_t number, bool is_one_of_many) {
    const Plan& stage = rationale.plan();
    const std::size_t count = stage.steps().size();
    const auto node = [&](std::size_t step) { return fmt::format("s{}_{}", number, step); };
    std::string text;
    for (std::size_t i = 0; i < count; ++i) {
        const std::string label = fmt::format("{}. {}", i + 1, print(stage.steps()[i].action));
        text += fmt::format("  {} [label={}];\n", node(i + 1), dot_string(label));
    }
    std::vector<bool> waits(count), is_awaited(count);
    for (const Ordering ordering : stage.orderings()) {
        is_awaited[index(ordering.before)] = waits[index(ordering.after)] = true;
        text += fmt::format("  {} -> {} [label={}];\n", node(index(ordering.before) + 1),
                            node(index(ordering.after) + 1), dot_string(rationale.describe(ordering).text));
    }
    if (!is_one_of_many) return text;

    text += fmt::format("  {} [shape=plain, label=\"stage {}\"];\n", node(0), number);
    text += fmt::format("  {} [{}];\n", node(count + 1),
                        stage.branches().empty() ? "shape=plain, label=goal" : "shape=point");
    for (std::size_t i = 0; i < count; ++i) {
        if (!waits[i]) text += fmt::format("  {} -> {};\n", node(0), node(i + 1));
        if (!is_awaited[i]) text += fmt::format("  {} -> {};\n", node(i + 1), node(count + 1));
    }
    if (count == 0) text += fmt::format("  {} -> {};\n", node(0), node(1));
    for (const auto& [test, next] : stage.branches()) {
        text += fmt::format("  {} -> s{}_0 [style=dashed, label={}];\n", node(count + 1), index(next) + 1,
                            dot_string(test.is(Op::truth) ? "" : "if " + print_timeless(test, stage.planner())));
    }
    return text;
}

}  // namespace

std::string render_dot(const Theorem& theorem, const Theory& theory) {
    const Plan plan(theorem);
    std::string text =
        "digraph plan {\n"
        "  node [shape=box, style=rounded, fontname=monospace];\n"
        "  edge [fontname=monospace, fontsize=10, fontcolor=gray30];\n";
    std::size_t number = 0;
    for (const Rationale& stage : Rationale::of(theorem, theory, plan))
        text += dot_stage(stage, ++number, plan.stage_count() > 1);
    return text + "}\n";
}

}  // namespace hence
