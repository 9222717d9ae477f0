#include "cli/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

namespace hence::cli {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void cannot(std::string_view verb, const std::string& path) {
    throw InputError({}, fmt::format("cannot {} {}: {}", verb, path, std::strerror(errno)));
}

bool write_all(const std::string& path, std::string_view contents) {
    const File file(std::fopen(path.c_str(), "wb"), std::fclose);
    return file && std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
           std::fflush(file.get()) == 0;
}

std::string tidy(const fs::path& path) { return path.lexically_normal().string(); }

}  // namespace

Text read_file(const std::string& path) {
    const File file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) cannot("read", path);
    Text text{tidy(path), {}};
    std::array<char, 1 << 16> block;
    // One block past the limit is enough for Source to refuse it.
    while (text.contents.size() <= Source::max_bytes) {
        const std::size_t size = std::fread(block.data(), 1, block.size(), file.get());
        if (size == 0) break;
        text.contents.append(block.data(), size);
    }
    if (std::ferror(file.get()) != 0) cannot("read", path);
    return text;
}

void write_file(const std::string& path, std::string_view contents) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(path, ignored);
    // A device, a pipe or a link must be written through, not replaced.
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        if (!write_all(path, contents)) cannot("write", path);
        return;
    }
    const std::string draft = fmt::format("{}.{}.tmp", path, getpid());
    if (write_all(draft, contents) && std::rename(draft.c_str(), path.c_str()) == 0) return;
    const int cause = errno;
    fs::remove(draft, ignored);
    errno = cause;
    cannot("write", path);
}

void remove_file(const std::string& path) {
    std::error_code ignored;
    if (fs::is_regular_file(fs::symlink_status(path, ignored))) fs::remove(path, ignored);
}

void print_out(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

std::optional<Text> find_include(std::string_view name, std::string_view includer) {
    const fs::path path = fs::path(includer).parent_path() / name;
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) ? std::optional(read_file(path.string())) : std::nullopt;
}

Loaded load_files(const std::vector<std::string>& paths, const std::optional<std::string>& goal) {
    std::vector<Text> texts;
    texts.reserve(paths.size());
    for (const std::string& path : paths) texts.push_back(read_file(path));
    Loaded loaded = load(std::move(texts), {.include = find_include, .goal = goal});
    for (const std::string& warning : loaded.warnings) fmt::print(stderr, "{}\n", warning);
    return loaded;
}

}  // namespace hence::cli
