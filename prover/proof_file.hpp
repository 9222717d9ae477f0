// Proofs as text that people can read and `check` can replay. docs/proofs.md gives the format.
#pragma once

#include <string>

#include "logic/source.hpp"
#include "prover/kernel/proof.hpp"

namespace hence {

constexpr int proof_format_version = 1;

std::string write_proof(const Proof& proof);

// Throws InputError. What it returns is not yet checked.
Proof read_proof(const Source& source, Terms& terms);

}  // namespace hence
