// What depends on there being a terminal: its width, its colours, and editing a line.
#pragma once

#include <optional>
#include <string>

#include "extract/fitch.hpp"

namespace hence::cli {

// Suits standard output. COLUMNS overrides the width, and NO_COLOR and FORCE_COLOR whether there is colour.
FitchStyle terminal_style();

// On a terminal, with each row that is too long broken between words and indented. Otherwise as it is.
std::string fitted(const std::string& text);

// Reads standard input: with libedit's editing and history on a terminal that has it, and otherwise plainly.
class LineReader {
public:
    LineReader();

    bool is_interactive() const { return is_interactive_; }
    // Empty at the end of the input.
    std::optional<std::string> read(const char* prompt) const;

private:
    bool is_interactive_;
    char* (*readline_)(const char*) = nullptr;
    int (*add_history_)(const char*) = nullptr;
};

}  // namespace hence::cli
