#include "cli/ask.hpp"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>

#include "cli/files.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "extract/json.hpp"
#include "extract/reasons.hpp"
#include "logic/print.hpp"
#include "prover/proof_file.hpp"

namespace hence::cli {
namespace {

struct AskArguments : SessionArguments {
    std::string format = "text";
    std::optional<std::string> proof_file;
    bool why = false;
    bool shows_proof = false;
};

struct VerdictForm {
    std::string_view word, status;
    Exit exit;
};

// In the order of Reply::Verdict.
constexpr std::array<VerdictForm, 4> verdict_forms{{{"yes", "proved", Exit::proved},
                                                    {"no", "disproved", Exit::refuted},
                                                    {"unknown", "no-proof", Exit::refuted},
                                                    {"gave up", "gave-up", Exit::gave_up}}};

LineId concluded_line(const Theorem& theorem) { return theorem.proof().lines.back().premises.front(); }

nlohmann::ordered_json reasons_json(const Theorem& theorem, const Theory& theory, LineId line) {
    auto list = nlohmann::ordered_json::array();
    for (const auto& [formula, how, where] : reasons_for(theorem, theory, line)) {
        auto& reason = list.emplace_back(nlohmann::ordered_json{{"formula", print_formula(formula)}, {"how", how}});
        if (where.source) reason["source"] = where.to_string();
    }
    return list;
}

Exit run_ask(const AskArguments& arguments) {
    if (arguments.proof_file) {
        arguments.require_not_input(*arguments.proof_file);
        remove_file(*arguments.proof_file);
    }
    Session session(arguments);
    const Reply reply = [&] {
        const PhaseTimer timer(session.statistics, "answer");
        return ask(session.query);
    }();
    session.clear_progress();
    const Theory& theory = session.loaded.theory;
    if (reply.theorem && arguments.proof_file) write_file(*arguments.proof_file, write_proof(reply.theorem->proof()));
    if (arguments.format == "json") {
        print_out(reply_as_json(reply, theory, arguments.why));
    } else {
        if (reply.theorem && arguments.shows_proof)
            print_out(render_fitch(*reply.theorem, theory, terminal_style()) + "\n");
        print_out(reply_as_text(reply, theory, arguments.why));
    }
    return verdict_forms[index(reply.verdict)].exit;
}

}  // namespace

std::string reply_as_text(const Reply& reply, const Theory& theory, bool with_reasons) {
    std::string text(verdict_forms[index(reply.verdict)].word);
    if (!reply.theorem) return fmt::format("{}: {}\n", text, reply.reason);
    const auto reasons = [&](LineId line) {
        return with_reasons ? render_reasons(reasons_for(*reply.theorem, theory, line), "    ") : "";
    };
    if (reply.answers.empty()) {
        const bool unnamed = reply.verdict == Reply::Verdict::yes && !reply.variables.empty();
        return text + (unnamed ? ", though no example can be named\n" : "\n") + reasons(concluded_line(*reply.theorem));
    }
    text += '\n';
    for (const Answer& answer : reply.answers) {
        for (std::size_t i = 0; i < answer.values.size(); ++i) {
            text += fmt::format("{}{} = {}", i == 0 ? "" : ", ", print(reply.variables[i]), print(answer.values[i]));
        }
        text += '\n' + reasons(answer.line);
    }
    return reply.complete ? text : text + "and perhaps others\n";
}

std::string reply_as_json(const Reply& reply, const Theory& theory, bool with_reasons) {
    const VerdictForm& form = verdict_forms[index(reply.verdict)];
    nlohmann::ordered_json json{{"version", json_format_version}, {"status", form.status}};
    json["answer"] = reply.theorem ? form.word : "unknown";
    auto& answers = json["answers"] = nlohmann::ordered_json::array();
    for (const Answer& answer : reply.answers) {
        auto& entry = answers.emplace_back();
        for (std::size_t i = 0; i < answer.values.size(); ++i)
            entry["bindings"][print(reply.variables[i])] = print(answer.values[i]);
        if (with_reasons) entry["why"] = reasons_json(*reply.theorem, theory, answer.line);
    }
    if (!reply.theorem) {
        json["reason"] = reply.reason;
    } else {
        json["complete"] = reply.complete;
        if (with_reasons && reply.answers.empty())
            json["why"] = reasons_json(*reply.theorem, theory, concluded_line(*reply.theorem));
    }
    return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

Command ask_command() {
    const auto arguments = std::make_shared<AskArguments>();
    return {"ask", "Prove the goal with no new actions, and print the answer and its bindings",
            arguments->parameters({
                {"--why", &arguments->why, "Give the short chain of reasons for each answer"},
                {"--show-proof", &arguments->shows_proof, "Print the whole proof first"},
                {"--format", &arguments->format, "How to print the reply", {"text", "json"}},
                {"--proof-file", &arguments->proof_file, "Also write the proof here, for `check`"},
            }),
            [arguments] { return run_ask(*arguments); }};
}

}  // namespace hence::cli
