// A reply to a question, as `ask` prints it. docs/questions.md gives the formats.
#pragma once

#include <string>

#include "prover/deduction/answer.hpp"

namespace hence::cli {

std::string reply_as_text(const Reply& reply, const Theory& theory, bool with_reasons);
std::string reply_as_json(const Reply& reply, const Theory& theory, bool with_reasons);

}  // namespace hence::cli
