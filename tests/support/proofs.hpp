// Proofs and plans from text, for tests of the kernel and the narrator.
#pragma once

#include <initializer_list>
#include <string>

#include "prover/kernel/theorem.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {

// Each line is "FORMULA RULE PREMISE... [(with TERM...)]", and they are numbered from 1.
Proof proof_of(Session& session, Proof::Claim claim, const std::vector<std::string>& lines);

// "accepted", or why the kernel rejects the proof.
std::string verdict(Session& session, Proof proof);

// The same for lines that need not reach a goal: "accepted" if every one of them stands.
std::string verdict_on_lines(const std::string& theory, const std::vector<std::string>& lines,
                             Proof::Claim claim = Proof::Claim::plan);

// The narrator's proof of the steps, which are written as in a proof file. Throws Rejected.
Proof narrated(Session& session, const std::vector<std::string>& steps);

// "accepted" if the steps can be narrated and the kernel accepts that, or else the reason.
std::string verdict_on_steps(const std::string& theory, const std::vector<std::string>& steps);

// The kernel's verdict on the proof of the steps from one theory, saved and replayed against another.
std::string verdict_on_replay(const std::string& proved_from, const std::string& checked_against,
                              const std::vector<std::string>& steps);

}  // namespace hence::test
