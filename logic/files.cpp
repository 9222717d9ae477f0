#include "logic/files.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <ranges>

namespace hence {

Text read_file(const std::string& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
    Text text{std::filesystem::path(path).lexically_normal().string(), {}};
    // In blocks, since a pipe has no size. One past the limit is enough for Source to refuse it.
    constexpr std::size_t block = 1 << 16;
    for (std::size_t size = 0; file && size == text.contents.size() && size <= Source::max_bytes; size += block) {
        text.contents.resize(size + block);
        text.contents.resize(size + std::fread(text.contents.data() + size, 1, block, file.get()));
    }
    if (!file || std::ferror(file.get()) != 0)
        throw InputError({}, fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
    return text;
}

std::optional<Text> find_include(std::string_view name, std::string_view includer) {
    const std::filesystem::path path = std::filesystem::path(includer).parent_path() / name;
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) ? std::optional(read_file(path.string())) : std::nullopt;
}

Loaded load_files(const std::vector<std::string>& paths, const std::optional<std::string>& goal) {
    std::vector<Text> texts(std::from_range, paths | std::views::transform(read_file));
    return load(std::move(texts), {.include = find_include, .goal = goal});
}

}  // namespace hence
