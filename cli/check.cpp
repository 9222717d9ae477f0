#include <fmt/core.h>

#include "cli/files.hpp"
#include "cli/session.hpp"
#include "logic/print.hpp"
#include "prover/kernel/theorem.hpp"
#include "prover/narration/narrator.hpp"
#include "prover/proof_file.hpp"

namespace hence::cli {
namespace {

struct CheckArguments : SessionArguments {
    std::string proof;
};

Exit run_check(const CheckArguments& arguments) {
    Session session(arguments);
    const Source source = read_source(arguments.proof);
    Proof proof = read_proof(source, session.query.terms);
    if (proof.claim == Proof::Claim::plan) narration::require_consistent_facts(session.query);
    try {
        const Theorem theorem = check(session.query, std::move(proof));
        session.clear_progress();
        const std::vector<Line>& lines = theorem.proof().lines;
        print_out(fmt::format("accepted: {}\n{} lines, {} occurrences assumed, {} steps rest on Z3\n",
                              print_formula(lines.back().formula), lines.size(),
                              theorem.assumptions().occurrences.size(),
                              std::ranges::count(lines, Rule::arithmetic, &Line::rule)));
        return Exit::proved;
    } catch (const Rejected& fault) {
        session.clear_progress();
        print_out(fmt::format("rejected: {}\n", fault.what()));
        return Exit::refuted;
    }
}

}  // namespace

Command check_command() {
    const auto arguments = std::make_shared<CheckArguments>();
    return {"check", "Replay a saved proof in the kernel, with no search",
            arguments->parameters({{"--proof", &arguments->proof, "The proof file", {}, true}}),
            [arguments] { return run_check(*arguments); }};
}

}  // namespace hence::cli
