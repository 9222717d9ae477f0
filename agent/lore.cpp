// The one place in the library that reads files, and only when the game asks it to.
#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "agent/agent.hpp"
#include "logic/load.hpp"

namespace hence::agent {
namespace {

std::optional<Text> read_text(const std::filesystem::path& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    std::ifstream file(path, std::ios::binary);
    if (error || !file) return std::nullopt;
    // One byte past the limit is enough for Source to refuse it.
    Text text{path.lexically_normal().string(),
              std::string(std::min<std::uintmax_t>(size, Source::max_bytes + 1), '\0')};
    return file.read(text.contents.data(), std::ssize(text.contents)) ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace

Lore::Lore(Loaded loaded) : loaded_(std::make_shared<const Loaded>(std::move(loaded))) {}

Lore Lore::from_memory(std::vector<File> files, const std::vector<File>& includes) {
    std::vector<Text> texts;
    texts.reserve(files.size());
    for (File& file : files) texts.push_back({std::move(file.name), std::move(file.contents)});
    const auto include = [&](std::string_view name, std::string_view /*includer*/) -> std::optional<Text> {
        const auto found = std::ranges::find(includes, name, &File::name);
        return found == includes.end() ? std::nullopt : std::optional(Text{found->name, found->contents});
    };
    return Lore(load(std::move(texts), {.include = include}));
}

Lore Lore::from_files(const std::vector<std::string>& paths) {
    std::vector<Text> texts;
    for (const std::string& path : paths) {
        std::optional<Text> text = read_text(path);
        if (!text) throw InputError({}, fmt::format("cannot read {}", path));
        texts.push_back(std::move(*text));
    }
    const auto include = [](std::string_view name, std::string_view includer) {
        return read_text(std::filesystem::path(includer).parent_path() / name);
    };
    return Lore(load(std::move(texts), {.include = include}));
}

}  // namespace hence::agent
