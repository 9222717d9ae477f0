#include "extract/typography.hpp"

#include <utf8proc.h>

#include <algorithm>

namespace hence {
namespace {

struct Prefix {
    std::size_t bytes = 0, columns = 0;
};

Prefix longest_prefix(std::string_view text, std::size_t width) {
    Prefix prefix;
    while (prefix.bytes < text.size()) {
        const std::string_view rest = text.substr(prefix.bytes);
        utf8proc_int32_t letter = 0;
        const auto size =
            utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()), std::ssize(rest), &letter);
        const std::size_t wider = prefix.columns + (size > 0 ? utf8proc_charwidth(letter) : 1);
        if (wider > width) break;
        prefix = {prefix.bytes + (size > 0 ? size : 1), wider};
    }
    return prefix;
}

}  // namespace

std::size_t columns(std::string_view text) { return longest_prefix(text, SIZE_MAX).columns; }

std::string clipped(std::string_view text, std::size_t width) {
    if (columns(text) <= width) return std::string(text);
    return width < 2 ? "" : std::string(text.substr(0, longest_prefix(text, width - 1).bytes)) + "…";
}

std::string take_row(std::string& text, std::size_t width) {
    std::size_t length = longest_prefix(text, std::max<std::size_t>(width, 2)).bytes;
    const std::size_t space = text.rfind(' ', length);
    if (length < text.size() && space != std::string::npos && space > text.find_first_not_of(' ')) length = space;
    std::string row = text.substr(0, length);
    text.erase(0, text.find_first_not_of(' ', length));
    return row;
}

std::string_view take_word(std::string_view& text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto skip_blanks = [&] { text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size())); };
    skip_blanks();
    const std::string_view word = text.substr(0, text.find_first_of(blanks));
    text.remove_prefix(word.size());
    skip_blanks();
    return word;
}

std::vector<std::string> rows_of(std::string_view text) {
    std::vector<std::string> rows(1);
    for (const char byte : text) {
        if (byte == '\n') {
            rows.emplace_back();
        } else {
            rows.back() += byte;
        }
    }
    return rows;
}

std::string escaped(std::string_view text) {
    std::string result;
    for (const char byte : text) {
        switch (byte) {
            case '<': result += "&lt;"; break;
            case '>': result += "&gt;"; break;
            case '&': result += "&amp;"; break;
            case '"': result += "&quot;"; break;
            // XML has no way to write a control character.
            default: result += byte != '\n' && static_cast<unsigned char>(byte) < ' ' ? ' ' : byte;
        }
    }
    return result;
}

}  // namespace hence
