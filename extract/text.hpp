// Plans as text.
#pragma once

#include <string>

#include "extract/plan.hpp"

namespace hence {

// Numbered steps, with what each learns and waits for, then the assumptions and the cost.
std::string render_steps(const Plan& plan);

// A branch's test without its times, such as (locked door).
std::string describe_test(Term test);

// The format of the International Planning Competitions.
std::string render_ipc(const Plan& plan);

}  // namespace hence
