// Reading and writing files. Each throws InputError.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/load.hpp"

namespace hence::cli {

Text read_file(const std::string& path);

// The file is written whole or not at all.
void write_file(const std::string& path, std::string_view contents);

// So that a failure leaves no result of an earlier run. Only a regular file is removed.
void remove_file(const std::string& path);

void print_out(std::string_view text);

// An include is looked for beside the file that has it.
std::optional<Text> find_include(std::string_view name, std::string_view includer);

// Loads the files as one theory, and prints its warnings.
Loaded load_files(const std::vector<std::string>& paths, const std::optional<std::string>& goal);

}  // namespace hence::cli
