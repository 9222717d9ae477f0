#include <fmt/core.h>

#include <new>

#include "cli/command.hpp"
#include "logic/budget.hpp"
#include "logic/source.hpp"

namespace {

using hence::cli::Exit;

Exit fail(Exit code, std::string_view label, std::string_view message) {
    std::fputs(fmt::format("{}{}\n", label, message).c_str(), stderr);
    return code;
}

Exit run(int argc, char** argv) {
    using namespace hence::cli;
    try {
        const std::vector<Command> commands{plan_command(),      prove_command(), ask_command(),   why_command(),
                                            lint_command(),      repl_command(),  check_command(), validate_command(),
                                            translate_command(), run_command(),   serve_command(), route_command()};
        const Exit code = run_command_line(argc, argv, commands);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw hence::InputError({}, "cannot write the output");
        return code;
    } catch (const hence::InputError& error) {
        return fail(Exit::bad_input, "", error.what());
    } catch (const hence::LimitReached& limit) {
        return fail(Exit::gave_up, "gave up: ", limit.what());
    } catch (const std::bad_alloc&) {
        return fail(Exit::gave_up, "gave up: ", "the memory limit was reached");
    } catch (const std::exception& error) {
        return fail(Exit::bug, "internal error, please report it: ", error.what());
    }
}

}  // namespace

int main(int argc, char** argv) { return static_cast<int>(run(argc, argv)); }
