#include <CLI/CLI.hpp>

#include <ranges>

#include "cli/command.hpp"
#include "logic/source.hpp"

namespace hence::cli {
namespace {

void add_parameter(CLI::App& app, const Parameter& parameter) {
    const auto add = [&]<class Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
            return app.add_flag(parameter.name, *target, parameter.help);
        } else if constexpr (std::is_same_v<Value, double> || std::is_same_v<Value, std::optional<double>>) {
            return app.add_option(parameter.name, *target, parameter.help)
                ->check(CLI::Range(0.0, 1e9))
                ->capture_default_str();
        } else {
            return app.add_option(parameter.name, *target, parameter.help);
        }
    };
    CLI::Option* option = std::visit(add, parameter.target)->required(parameter.required);
    if (option->nonpositional()) option->allow_extra_args(false);
    if (!parameter.choices.empty()) option->check(CLI::IsMember(parameter.choices));
}

void require_command(const std::string& name, const std::vector<Command>& commands) {
    const std::vector<std::string_view> names(std::from_range, commands | std::views::transform(&Command::name));
    if (std::ranges::contains(names, name)) return;
    const std::string hint = suggestion(name, names);
    throw InputError({}, "'" + name + "' is not a command" + (hint.empty() ? "; try --help" : hint));
}

}  // namespace

Exit run_command_line(int argc, char** argv, const std::vector<Command>& commands) {
    CLI::App app("Plans by proving.", "hence");
    app.set_version_flag("--version", "hence " HENCE_VERSION);
    app.require_subcommand(1);
    for (const Command& command : commands) {
        CLI::App* parser = app.add_subcommand(command.name, command.help);
        // Only the command that is named needs its parameters, and setting them up takes time.
        if (argc < 2 || command.name != argv[1]) continue;
        for (const Parameter& parameter : command.parameters) add_parameter(*parser, parameter);
    }
    if (argc >= 2 && argv[1][0] != '-') require_command(argv[1], commands);
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? Exit::proved : Exit::bad_input;
    }
    return std::ranges::find(commands, app.get_subcommands().front()->get_name(), &Command::name)->run();
}

}  // namespace hence::cli
