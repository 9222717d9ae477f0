#include <algorithm>

#include "agent/agent.hpp"
#include "logic/files.hpp"

namespace hence::agent {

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

Lore Lore::from_files(const std::vector<std::string>& paths) { return Lore(load_files(paths)); }

}  // namespace hence::agent
