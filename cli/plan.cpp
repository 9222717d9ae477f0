// plan, prove and validate: the commands that end in a plan.
#include "extract/plan.hpp"

#include <filesystem>

#include "cli/failure.hpp"
#include "cli/files.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "cli/why.hpp"
#include "extract/json.hpp"
#include "extract/pictures.hpp"
#include "extract/text.hpp"
#include "prover/plan_file.hpp"
#include "prover/proof_file.hpp"
#include "prover/prover.hpp"

namespace hence::cli {
namespace {

// In the order of Search and of Heuristic.
const std::vector<std::string> search_names{"auto", "deduction", "bfs", "dfs", "astar", "greedy"};
const std::vector<std::string> heuristic_names{"auto", "blind", "goal-count", "max", "add", "ff", "lmcut"};

template <class Choice>
Choice chosen(const std::vector<std::string>& names, const std::string& name) {
    return static_cast<Choice>(std::ranges::find(names, name) - names.begin());
}

struct PlanArguments : SessionArguments {
    std::string format = "text", search = "auto", heuristic = "auto", plan;
    std::optional<std::string> plan_file, proof_file, line;
    bool optimal = false;
    bool shows_proof = false;
    bool outline = false;

    std::vector<Parameter> with_output(std::vector<Parameter> own) {
        own.push_back(
            {"--format", &format, "How to print the plan", {"text", "json", "timeline", "svg", "dot", "html"}});
        own.push_back({"--plan-file", &plan_file, "Also write the plan here, in the IPC format"});
        own.push_back({"--proof-file", &proof_file, "Also write the proof here, for `check`"});
        return parameters(own);
    }

    // `validate` may write the plan back to where it read it.
    void clear_outputs() const {
        for (const std::optional<std::string>& path : {plan_file, proof_file}) {
            if (!path) continue;
            require_not_input(*path);
            std::error_code ignored;
            if (!std::filesystem::equivalent(*path, plan, ignored)) remove_file(*path);
        }
    }
};

std::string render(const Theorem& theorem, const Plan& plan, const std::string& format, const Loaded& loaded) {
    if (format == "json") return render_json(plan);
    if (format == "timeline") return render_timeline(theorem);
    if (format == "svg") return render_svg(theorem);
    if (format == "dot") return render_dot(theorem, loaded.theory);
    if (format == "html") return render_html(theorem, loaded.theory);
    return loaded.language == Language::pddl ? render_ipc(plan) : render_steps(plan);
}

std::string render_proof(const Theorem& theorem, const PlanArguments& arguments, const Theory& theory) {
    FitchStyle style = terminal_style();
    style.outline = arguments.outline;
    if (arguments.line)
        style.slice = static_cast<LineId>(numbered(*arguments.line, theorem.proof().lines.size(), "line"));
    return render_fitch(theorem, theory, style);
}

Exit report(const Outcome& outcome, const PlanArguments& arguments, Session& session) {
    session.clear_progress();
    if (outcome.status == Outcome::Status::no_plan && !arguments.plan.empty())
        return report_invalid(outcome.reason, arguments.format);
    if (!outcome.theorem) return report_no_plan(outcome, session.query, arguments.format);
    const Theorem& theorem = *outcome.theorem;
    const Plan plan(theorem);
    if (arguments.proof_file) write_file(*arguments.proof_file, write_proof(theorem.proof()));
    if (arguments.plan_file) write_file(*arguments.plan_file, render_ipc(plan));
    if (arguments.shows_proof && (arguments.format == "text" || arguments.format == "timeline"))
        print_out(render_proof(theorem, arguments, session.loaded.theory) + "\n");
    print_out(render(theorem, plan, arguments.format, session.loaded));
    return Exit::proved;
}

Exit run_search(const PlanArguments& arguments) {
    arguments.clear_outputs();
    Session session(arguments);
    const Options options{chosen<Search>(search_names, arguments.search), arguments.optimal,
                          chosen<Heuristic>(heuristic_names, arguments.heuristic)};
    return report(plan(session.query, options, session.statistics), arguments, session);
}

Exit run_validate(const PlanArguments& arguments) {
    arguments.clear_outputs();
    Session session(arguments);
    const Source source = read_source(arguments.plan);
    const Advice advice = read_plan(source, session.query);
    return report(validate(session.query, advice, session.statistics), arguments, session);
}

Command search_command(std::string name, std::string help, bool shows_proof) {
    const auto arguments = std::make_shared<PlanArguments>();
    arguments->shows_proof = shows_proof;
    std::vector<Parameter> parameters = arguments->with_output({
        {"--optimal", &arguments->optimal, "Only a plan of least cost will do"},
        {"--search", &arguments->search, "How to search", search_names},
        {"--heuristic", &arguments->heuristic, "What astar and greedy steer by", heuristic_names},
    });
    if (shows_proof) {
        parameters.push_back({"--outline", &arguments->outline, "Leave the bookkeeping out of the proof"});
        parameters.push_back(
            {"--line", &arguments->line, "Show only this line of the proof, and those that it rests on"});
    }
    return {std::move(name), std::move(help), std::move(parameters), [arguments] { return run_search(*arguments); }};
}

}  // namespace

Command plan_command() { return search_command("plan", "Prove the goal and print the plan", false); }

Command prove_command() {
    return search_command("prove", "Prove the goal, and print the proof and then the plan", true);
}

Command validate_command() {
    const auto arguments = std::make_shared<PlanArguments>();
    return {"validate", "Prove a plan that was made elsewhere, or say which step fails and why",
            arguments->with_output({{"--plan", &arguments->plan, "The plan, in the IPC format", {}, true}}),
            [arguments] { return run_validate(*arguments); }};
}

}  // namespace hence::cli
