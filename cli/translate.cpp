#include "cli/files.hpp"
#include "cli/session.hpp"
#include "logic/tal/writer.hpp"

namespace hence::cli {

Command translate_command() {
    const auto arguments = std::make_shared<SessionArguments>();
    return {"translate", "Print the theory as TAL", arguments->parameters(), [arguments] {
                print_out(write_tal(Session(*arguments).loaded.theory));
                return Exit::proved;
            }};
}

}  // namespace hence::cli
