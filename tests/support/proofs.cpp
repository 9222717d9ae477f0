#include "tests/support/proofs.hpp"

#include <fmt/core.h>

#include "prover/narration/narrator.hpp"
#include "prover/proof_file.hpp"

namespace hence::test {

Proof proof_of(Session& session, Proof::Claim claim, const std::vector<std::string>& lines) {
    std::string text = fmt::format("(hence-proof 1 {})\n", claim == Proof::Claim::plan ? "plan" : "answer");
    for (std::size_t i = 0; i < lines.size(); ++i) text += fmt::format("({} {})\n", i + 1, lines[i]);
    return read_proof(Source("proof", text), session.query.terms);
}

std::string verdict(Session& session, Proof proof) {
    try {
        check(session.query, std::move(proof));
        return "accepted";
    } catch (const Rejected& fault) {
        return fault.what();
    }
}

std::string verdict_on_lines(const std::string& theory, const std::vector<std::string>& lines, Proof::Claim claim) {
    Session session(theory);
    const std::string said = verdict(session, proof_of(session, claim, lines));
    return said == "the last line does not conclude the goal" ? "accepted" : said;
}

Proof narrated(Session& session, const std::vector<std::string>& steps) {
    Advice advice;
    for (const std::string& step : steps) advice.steps.push_back({session.term(step)});
    return narration::narrate(session.query, advice);
}

std::string verdict_on_steps(const std::string& theory, const std::vector<std::string>& steps) {
    Session session(theory);
    try {
        const std::string said = verdict(session, narrated(session, steps));
        return said == "accepted" ? said : "the kernel rejects the narration";
    } catch (const Rejected& fault) {
        return fault.what();
    }
}

std::string verdict_on_replay(const std::string& proved_from, const std::string& checked_against,
                              const std::vector<std::string>& steps) {
    Session first(proved_from), second(checked_against);
    const Source saved("proof", write_proof(narrated(first, steps)));
    return verdict(second, read_proof(saved, second.query.terms));
}

}  // namespace hence::test
