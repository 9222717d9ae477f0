#include "logic/source.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>

namespace hence {
namespace {

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }
bool begins_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

const utf8proc_uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// The length of the longest prefix that is text.
std::size_t valid_length(std::string_view text) {
    std::size_t length = 0;
    while (length < text.size() && text[length] != '\0') {
        utf8proc_int32_t character = 0;
        const std::string_view rest = text.substr(length);
        const auto size = is_ascii(rest[0]) ? 1 : utf8proc_iterate(bytes_of(rest), std::ssize(rest), &character);
        if (size < 0) break;
        length += size;
    }
    return length;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::ranges::iota(row, 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t swapped = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({swapped, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

Source::Source(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)), line_starts_{0} {
    if (text_.size() > max_bytes) {
        throw InputError({}, fmt::format("{} is larger than the limit of {} MB", name_, max_bytes >> 20));
    }
    if (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
    for (std::uint32_t i = 0; i < text_.size(); ++i) {
        if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) line_starts_.push_back(i + 1);
    }
    if (const std::size_t length = valid_length(text_); length < text_.size()) {
        text_.resize(length);
        throw InputError({this, static_cast<std::uint32_t>(length)}, "this is not UTF-8 text; save the file as UTF-8");
    }
}

std::size_t Position::line() const {
    return std::ranges::upper_bound(source->line_starts_, offset) - source->line_starts_.begin();
}

std::size_t Position::column() const {
    const std::uint32_t start = source->line_starts_[line() - 1];
    return 1 + std::ranges::count_if(source->text().substr(start, offset - start), begins_character);
}

std::string_view Position::line_text() const {
    const std::string_view rest = source->text().substr(source->line_starts_[line() - 1]);
    return rest.substr(0, rest.find_first_of("\r\n"));
}

std::string Position::to_string() const { return source ? fmt::format("{}:{}", source->name(), line()) : ""; }

std::string diagnostic(Position where, std::string_view severity, std::string_view message) {
    if (!where.source) return fmt::format("{}: {}", severity, message);
    // A very long line is quoted only around the place.
    constexpr std::size_t reach = 120;
    const std::string_view line = where.line_text();
    const std::size_t place =
        std::min<std::size_t>(where.source->text().data() + where.offset - line.data(), line.size());
    std::size_t first = place - std::min(place, reach), last = std::min(line.size(), place + reach);
    while (first > 0 && !begins_character(line[first])) --first;
    while (last < line.size() && !begins_character(line[last])) ++last;
    std::string margin;
    for (const char byte : line.substr(first, place - first)) {
        if (begins_character(byte)) margin += byte == '\t' ? '\t' : ' ';
    }
    return fmt::format("{}:{}: {}: {}\n  {}\n  {}^", where.to_string(), where.column(), severity, message,
                       line.substr(first, last - first), margin);
}

std::string fold_case(std::string_view name) {
    if (std::ranges::all_of(name, is_ascii)) {
        std::string folded(name);
        for (char& letter : folded) {
            if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
        }
        return folded;
    }
    utf8proc_uint8_t* mapped = nullptr;
    const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
    const auto size = utf8proc_map(bytes_of(name), std::ssize(name), &mapped, options);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
    if (size < 0) throw InputError({}, "a name is not UTF-8 text");
    return {reinterpret_cast<const char*>(mapped), static_cast<std::size_t>(size)};
}

std::string suggestion(std::string_view name, const std::vector<std::string_view>& candidates) {
    constexpr std::size_t longest = 200;
    if (name.size() > longest) return "";
    const std::string folded = fold_case(name);
    std::string_view best;
    std::size_t least = name.size() <= 4 ? 2 : 3;
    for (const std::string_view candidate : candidates) {
        const std::string other = fold_case(candidate);
        std::size_t distance = edit_distance(folded, other);
        // Two letters that have changed places are one slip.
        if (distance == 2 && std::ranges::is_permutation(folded, other)) distance = 1;
        if (distance < least) {
            least = distance;
            best = candidate;
        }
    }
    return best.empty() ? "" : fmt::format("; did you mean '{}'?", best);
}

}  // namespace hence
