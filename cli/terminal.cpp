#include "cli/terminal.hpp"

#include <dlfcn.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <charconv>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "extract/typography.hpp"

namespace hence::cli {
namespace {

std::string_view environment(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

}  // namespace

FitchStyle terminal_style() {
    FitchStyle style;
    winsize size{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) style.width = size.ws_col;
    const std::string_view columns = environment("COLUMNS");
    std::from_chars(columns.data(), columns.data() + columns.size(), style.width);
    const bool can_colour = isatty(STDOUT_FILENO) != 0 && environment("TERM") != "dumb";
    style.colour = environment("NO_COLOR").empty() && (can_colour || !environment("FORCE_COLOR").empty());
    return style;
}

std::string fitted(const std::string& text) {
    if (isatty(STDOUT_FILENO) == 0) return text;
    const std::size_t width = std::max(terminal_style().width, FitchStyle::least_width);
    std::string result;
    for (std::string& row : rows_of(text)) {
        const std::size_t hang = std::min(row.find_first_not_of(' ') + 4, width / 2);
        for (std::size_t indent = 0; !row.empty(); indent = hang)
            result.append(indent, ' ').append(take_row(row, width - indent)).append("\n");
    }
    return result;
}

// Linking libedit would make every command load it and three more libraries, so it is opened only here.
LineReader::LineReader() : is_interactive_(isatty(STDIN_FILENO) != 0) {
    for (const char* name : {"libedit.so.2", "libedit.so.0", "libedit.dylib"}) {
        void* library = is_interactive_ && !readline_ ? dlopen(name, RTLD_NOW) : nullptr;
        if (!library) continue;
        std::setlocale(LC_CTYPE, "");
        readline_ = reinterpret_cast<decltype(readline_)>(dlsym(library, "readline"));
        add_history_ = reinterpret_cast<decltype(add_history_)>(dlsym(library, "add_history"));
    }
}

std::optional<std::string> LineReader::read(const char* prompt) const {
    if (is_interactive_ && !readline_) std::fputs(prompt, stdout);
    std::fflush(stdout);
    if (readline_) {
        const std::unique_ptr<char, void (*)(void*)> line(readline_(prompt), std::free);
        if (line && *line != '\0') add_history_(line.get());
        return line ? std::optional<std::string>(line.get()) : std::nullopt;
    }
    std::string line;
    int byte = std::getchar();
    for (; byte != EOF && byte != '\n'; byte = std::getchar()) line += static_cast<char>(byte);
    return byte == EOF && line.empty() ? std::nullopt : std::optional(line);
}

}  // namespace hence::cli
