// Input text, places in it, and complaints about it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace hence {

// The contents of one file, as UTF-8. Positions point into it, so it does not move.
class Source {
public:
    static constexpr std::size_t max_bytes = std::size_t{256} << 20;

    // Drops a byte-order mark. Throws InputError if the text is too long or is not UTF-8.
    Source(std::string name, std::string text);
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;

    const std::string& name() const { return name_; }
    std::string_view text() const { return text_; }

private:
    friend struct Position;
    std::string name_;
    std::string text_;
    std::vector<std::uint32_t> line_starts_;
};

struct Position {
    const Source* source = nullptr;  // null for what no file states
    std::uint32_t offset = 0;

    friend bool operator==(Position, Position) = default;
    std::size_t line() const;
    std::size_t column() const;  // in characters, from 1
    std::string_view line_text() const;
    std::string to_string() const;  // "FILE:LINE", or nothing
};

// "FILE:LINE:COLUMN: SEVERITY: MESSAGE", then the line quoted with a caret under the column.
std::string diagnostic(Position where, std::string_view severity, std::string_view message);

// Bad input. `what()` is the whole diagnostic.
class InputError : public std::runtime_error {
public:
    InputError(Position where, std::string_view message) : std::runtime_error(diagnostic(where, "error", message)) {}
};

// The key under which a name is looked up: letter case folded and accents composed.
std::string fold_case(std::string_view name);

// "; did you mean 'NAME'?" for the candidate that is a slip of the keyboard away from `name`, or nothing.
std::string suggestion(std::string_view name, const std::vector<std::string_view>& candidates);

}  // namespace hence
