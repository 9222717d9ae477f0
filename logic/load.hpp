// From texts to one finished theory. The language of each text is told from its contents.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "logic/tal/vocabulary.hpp"
#include "logic/theory.hpp"

namespace hence {

struct Text {
    std::string name;
    std::string contents;
};

struct LoadOptions {
    // Finds the file that `(include "NAME")` asks for, given the name of the file that asks.
    std::function<std::optional<Text>(std::string_view name, std::string_view includer)> include;
    // A TAL formula that takes the place of the texts' own goal.
    std::optional<std::string> goal;
};

enum class Language : std::uint8_t { tal, pddl, rts };

struct Loaded {
    Theory theory;
    Vocabulary vocabulary;              // for reading more TAL over the same declarations
    Language language = Language::tal;  // for choosing an output format, and nothing else
    std::vector<std::string> warnings;  // whole diagnostics
};

// Throws InputError.
Loaded load(std::vector<Text> texts, const LoadOptions& options = {});

}  // namespace hence
