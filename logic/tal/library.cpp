#include "logic/tal/library.hpp"

namespace hence {

std::optional<Text> library_text(std::string_view name) {
    if (name != "hence/speech.tal") return std::nullopt;
    return Text{
        std::string(name),
#include "speech.tal.embedded"
    };
}

}  // namespace hence
