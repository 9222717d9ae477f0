// Fitting UTF-8 text to columns of a fixed width, and keeping it text inside markup.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hence {

std::size_t columns(std::string_view text);

// The text, or as much of it as fits before an ellipsis.
std::string clipped(std::string_view text, std::size_t width);

// Takes from `text` a first row of at most `width` columns, which ends at a space if there is one to end at.
std::string take_row(std::string& text, std::size_t width);

// Takes from `text` its first word, and the blanks on either side of that.
std::string_view take_word(std::string_view& text);

std::vector<std::string> rows_of(std::string_view text);

// For XML and HTML, between tags or in an attribute.
std::string escaped(std::string_view text);

}  // namespace hence
