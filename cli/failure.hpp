// Says that there is no plan, in the format that a plan was asked for.
#pragma once

#include "cli/command.hpp"
#include "prover/prover.hpp"

namespace hence::cli {

// For a search that ended with no theorem. If there is certainly no plan, it also explains why.
Exit report_no_plan(const Outcome& outcome, Query& query, std::string_view format);

// For a plan that was given, and does not work.
Exit report_invalid(std::string_view reason, std::string_view format);

}  // namespace hence::cli
