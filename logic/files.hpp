// The one place in the library that reads files, and only when it is asked to. Each function throws InputError.
#pragma once

#include "logic/load.hpp"

namespace hence {

Text read_file(const std::string& path);

// An include is looked for beside the file that has it.
std::optional<Text> find_include(std::string_view name, std::string_view includer);

// The files as one theory. `goal` takes the place of their own.
Loaded load_files(const std::vector<std::string>& paths, const std::optional<std::string>& goal = {});

}  // namespace hence
