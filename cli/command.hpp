// What the command line can ask for. A command is a table entry, so that only arguments.cpp sees CLI11.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace hence::cli {

enum class Exit : int { proved = 0, refuted = 1, bad_input = 2, gave_up = 3, bug = 4 };

struct Parameter {
    std::string name;  // "--name", or a bare word for a positional one
    std::variant<bool*, double*, std::optional<double>*, std::string*, std::optional<std::string>*,
                 std::vector<std::string>*>
        target;
    std::string help;
    std::vector<std::string> choices = {};
    bool required = false;
};

struct Command {
    std::string name;
    std::string help;
    std::vector<Parameter> parameters;
    std::function<Exit()> run;  // owns whatever the parameters point to
};

// Parses the arguments and runs the command that they name. Numbers must not be negative.
Exit run_command_line(int argc, char** argv, const std::vector<Command>& commands);

Command plan_command();
Command prove_command();
Command ask_command();
Command validate_command();
Command check_command();
Command translate_command();
Command why_command();
Command lint_command();
Command repl_command();
Command route_command();
Command run_command();
Command serve_command();

}  // namespace hence::cli
