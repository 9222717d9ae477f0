// The TAL files that are built into the program, so that any theory can include them.
#pragma once

#include <optional>

#include "logic/load.hpp"

namespace hence {

// The file of that name in logic/tal/library, asked for as "hence/NAME".
std::optional<Text> library_text(std::string_view name);

}  // namespace hence
