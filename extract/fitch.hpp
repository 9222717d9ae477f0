// A proof as text in Fitch's style.
#pragma once

#include <optional>
#include <string>

#include "prover/kernel/theorem.hpp"

namespace hence {

struct FitchStyle {
    static constexpr std::size_t least_width = 60;

    std::size_t width = 120;
    bool colour = false;               // for a terminal, with its escape codes and its line-drawing characters
    bool outline = false;              // leaves out bookkeeping, and cites through it
    std::optional<LineId> slice = {};  // shows only this line and those that it rests on
};

// Numbered lines, with a bar for each open assumption, and on each line its rule and premises or its source line.
std::string render_fitch(const Theorem& theorem, const Theory& theory, const FitchStyle& style = {});

}  // namespace hence
