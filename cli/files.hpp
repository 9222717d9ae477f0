// The program's files and output. Each throws InputError.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logic/files.hpp"

namespace hence::cli {

Source read_source(const std::string& path);

// The file is written whole or not at all.
void write_file(const std::string& path, std::string_view contents);

// So that a failure leaves no result of an earlier run. Only a regular file is removed.
void remove_file(const std::string& path);

void print_out(std::string_view text);

// Loads the files as one theory, and prints its warnings.
Loaded load_and_warn(const std::vector<std::string>& paths, const std::optional<std::string>& goal);

}  // namespace hence::cli
