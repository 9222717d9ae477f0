// Plans, and the lack of one, as JSON. docs/commands.md gives the format.
#pragma once

#include <string>
#include <string_view>

#include "extract/plan.hpp"
#include "logic/explanation.hpp"

namespace hence {

constexpr int json_format_version = 1;

std::string render_json(const Plan& plan);

// `status` is "no-plan" or "gave-up".
std::string render_json_failure(std::string_view status, std::string_view reason, const Explanation& why = {});

// The reasons for a plan's steps.
std::string render_json_explanation(const Explanation& why);

}  // namespace hence
