// The map and scenario formats of the Moving AI benchmarks.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "agent/route/reader.hpp"

namespace hence::route {
namespace {

bool is_line_break(char letter) { return letter == '\n' || letter == '\r'; }
bool is_blank(char letter) { return letter == ' ' || letter == '\t' || is_line_break(letter); }

bool is_map_letter(char letter) { return std::ranges::contains(Grid::letters, letter); }

// Hands out a text's words or lines, and can complain at any that it has handed out.
class Scanner {
public:
    explicit Scanner(const Source& source) : source_(source), rest_(source.text()) {}

    bool at_end() const { return std::ranges::all_of(rest_, is_blank); }

    std::string_view word() {
        skip_while(is_blank);
        return skip_while([](char letter) { return !is_blank(letter); });
    }

    void line_of_words(std::vector<std::string_view>& words) {
        words.clear();
        do {
            words.push_back(word());
            skip_while([](char letter) { return is_blank(letter) && !is_line_break(letter); });
        } while (!rest_.empty() && !is_line_break(rest_[0]));
    }

    [[noreturn]] void reject(std::string_view text, std::string_view message) const {
        throw InputError({&source_, static_cast<std::uint32_t>(text.data() - source_.text().data())}, message);
    }

    int number(std::string_view text, int least, int most, std::string_view what) const {
        int value = 0;
        const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error == std::errc() && stop == text.data() + text.size() && value >= least && value <= most) return value;
        reject(text, fmt::format("expected {} from {} to {}, found '{}'", what, least, most, text));
    }

private:
    template <class Test>
    std::string_view skip_while(const Test& test) {
        const std::string_view taken(rest_.begin(), std::ranges::find_if_not(rest_, test));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    const Source& source_;
    std::string_view rest_;
};

}  // namespace

Grid read_map(const Source& source) {
    Scanner scanner(source);
    int width = 0, height = 0;
    for (std::string_view key = scanner.word(); fold_case(key) != "map" || width == 0 || height == 0;
         key = scanner.word()) {
        const std::string name = fold_case(key);
        const std::string_view value = scanner.word();
        if (name == "width") {
            width = scanner.number(value, 1, Grid::max_side, "a size");
        } else if (name == "height") {
            height = scanner.number(value, 1, Grid::max_side, "a size");
        } else if (name != "type") {
            scanner.reject(key, "expected 'type', 'height' and 'width', and then 'map'");
        } else if (fold_case(value) != "octile") {
            scanner.reject(value, "expected 'octile'");
        }
    }
    std::vector<std::string_view> rows;
    while (std::ssize(rows) < height) {
        const std::string_view row = rows.emplace_back(scanner.word());
        if (std::ssize(row) != width)
            scanner.reject(row, fmt::format("expected row {} of {}, with {} cells, found {} cells", rows.size(), height,
                                            width, row.size()));
        if (const auto odd = std::ranges::find_if_not(row, is_map_letter); odd != row.end())
            scanner.reject({odd, row.end()}, "expected one of . G S @ O T W");
    }
    if (!scanner.at_end()) scanner.reject(scanner.word(), fmt::format("expected the map to end after {} rows", height));
    return Grid(rows);
}

std::vector<std::pair<Cell, Cell>> read_scenario(const Grid& grid, const Source& source) {
    constexpr std::size_t fields = 9;
    Scanner scanner(source);
    std::vector<std::pair<Cell, Cell>> queries;
    for (std::vector<std::string_view> words; !scanner.at_end();) {
        scanner.line_of_words(words);
        if (words.size() < fields && fold_case(words[0]) == "version") continue;
        if (words.size() < fields)
            scanner.reject(words[0], "expected a bucket, a map, its width and height, a start, a goal and a length");
        // Counted from the end, since the map's name may hold spaces.
        const std::span<const std::string_view> numbers = std::span(words).last(fields - 2);
        scanner.number(numbers[0], grid.width(), grid.width(), "this map's width,");
        scanner.number(numbers[1], grid.height(), grid.height(), "this map's height,");
        const auto cell = [&](std::size_t first) {
            return Cell{scanner.number(numbers[first], 0, grid.width() - 1, "a column"),
                        scanner.number(numbers[first + 1], 0, grid.height() - 1, "a row")};
        };
        const Cell start = cell(2);
        queries.emplace_back(start, cell(4));
    }
    return queries;
}

}  // namespace hence::route
