// The resource language of docs/rts.md, as the TAL forms that it stands for.
#pragma once

#include <span>
#include <vector>

#include "logic/sexpr.hpp"

namespace hence {

bool is_rts(const Source& source);

// The sources make one economy. The forms point into them, so a complaint about a form quotes the line behind it.
std::vector<SExpr> rts_as_tal(std::span<const Source* const> sources);

}  // namespace hence
