// Explanations as the commands give them.
#pragma once

#include "cli/command.hpp"
#include "logic/explanation.hpp"
#include "prover/prover.hpp"

namespace hence::cli {

// Numbers as the user gave them, from 1. With no step, the question is about every step.
struct WhyQuestion {
    std::optional<std::string> step, other, stage;
};

// Throws InputError if the plan has no such step or stage.
Explanation explain_plan(const Theorem& theorem, const Theory& theory, const WhyQuestion& question);

// Prints a failure in the format asked for. A picture or a page has no form for one, so it goes to standard error.
void print_failure(std::string_view text, std::string_view format);

// Prints why a search ended with no theorem.
Exit report_no_plan(const Outcome& outcome, Query& query, std::string_view format);

// The place from 0 of the `what` that has this number from 1. Throws InputError if there is none.
std::size_t numbered(const std::string& number, std::size_t count, std::string_view what);

}  // namespace hence::cli
