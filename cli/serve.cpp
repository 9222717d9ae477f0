// hence serve: the agent API as JSON lines on standard input and output.
#include "agent/serve/serve.hpp"

#include <iostream>

#include "cli/command.hpp"
#include "cli/files.hpp"

namespace hence::cli {

Command serve_command() {
    const auto files = std::make_shared<std::vector<std::string>>();
    return {"serve",
            "Run agents for another program, by JSON lines on standard input and output",
            {{"FILE", files.get(), "The theory, unless a request is to load it"}},
            [files] {
                std::optional<agent::Lore> lore;
                if (!files->empty()) lore.emplace(load_and_warn(*files, {}));
                std::ios::sync_with_stdio(false);
                agent::serve(std::cin, std::cout, lore);
                return Exit::proved;
            }};
}

}  // namespace hence::cli
