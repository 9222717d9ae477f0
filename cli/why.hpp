// Explanations as the commands give them.
#pragma once

#include "logic/explanation.hpp"
#include "prover/prover.hpp"

namespace hence::cli {

// Numbers as the user gave them, from 1. With no step, the question is about every step.
struct WhyQuestion {
    std::optional<std::string> step, other, stage;
};

// Throws InputError if the plan has no such step or stage.
Explanation explain_plan(const Theorem& theorem, const Theory& theory, const WhyQuestion& question);

// The index of the step, stage or line that the user numbers from 1. Throws InputError if there is no such `what`.
std::size_t numbered(const std::string& number, std::size_t count, std::string_view what);

}  // namespace hence::cli
