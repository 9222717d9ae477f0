// Plans as text.
#pragma once

#include <string>

#include "extract/plan.hpp"

namespace hence {

// Numbered steps, with what each learns and waits for, then the assumptions and the cost.
std::string render_steps(const Plan& plan);

// The format of the International Planning Competitions.
std::string render_ipc(const Plan& plan);

}  // namespace hence
