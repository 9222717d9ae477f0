#include "cli/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

namespace hence::cli {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void cannot_write(const std::string& path) {
    throw InputError({}, fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

bool write_all(const std::string& path, std::string_view contents) {
    const File file(std::fopen(path.c_str(), "wb"), std::fclose);
    return file && std::fwrite(contents.data(), 1, contents.size(), file.get()) == contents.size() &&
           std::fflush(file.get()) == 0;
}

}  // namespace

Source read_source(const std::string& path) {
    Text text = read_file(path);
    return {std::move(text.name), std::move(text.contents)};
}

void write_file(const std::string& path, std::string_view contents) {
    std::error_code ignored;
    const fs::file_status status = fs::symlink_status(path, ignored);
    // A device, a pipe or a link must be written through, not replaced.
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        if (!write_all(path, contents)) cannot_write(path);
        return;
    }
    const std::string draft = fmt::format("{}.{}.tmp", path, getpid());
    if (write_all(draft, contents) && std::rename(draft.c_str(), path.c_str()) == 0) return;
    const int cause = errno;
    fs::remove(draft, ignored);
    errno = cause;
    cannot_write(path);
}

void remove_file(const std::string& path) {
    std::error_code ignored;
    if (fs::is_regular_file(fs::symlink_status(path, ignored))) fs::remove(path, ignored);
}

void print_out(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

Loaded load_and_warn(const std::vector<std::string>& paths, const std::optional<std::string>& goal) {
    Loaded loaded = load_files(paths, goal);
    for (const std::string& warning : loaded.warnings) fmt::print(stderr, "{}\n", warning);
    return loaded;
}

}  // namespace hence::cli
