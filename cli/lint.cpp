#include "prover/explain/lint.hpp"

#include "cli/files.hpp"
#include "cli/session.hpp"

namespace hence::cli {
namespace {

Exit run_lint(const SessionArguments& arguments) {
    Session session(arguments);
    const std::vector<explain::Finding> findings = explain::lint(session.query);
    session.clear_progress();
    for (const auto& [where, message] : findings) print_out(diagnostic(where, "warning", message) + "\n");
    return findings.empty() ? Exit::proved : Exit::refuted;
}

}  // namespace

Command lint_command() {
    const auto arguments = std::make_shared<SessionArguments>();
    return {"lint", "Point out likely mistakes in the theory", arguments->parameters(),
            [arguments] { return run_lint(*arguments); }};
}

}  // namespace hence::cli
