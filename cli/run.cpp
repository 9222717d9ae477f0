// hence run: characters in a simulated world.
#include <fmt/core.h>

#include <iostream>
#include <ranges>

#include "agent/world/simulation.hpp"
#include "cli/files.hpp"
#include "cli/session.hpp"

namespace hence::cli {
namespace {

struct RunArguments {
    SessionArguments session;
    std::vector<std::string> worlds, followed;
    double seed = 1;
    std::optional<double> until;
    std::string player;
    bool verbose = false;
};

std::optional<std::string> prompt_player(std::string_view answer) {
    print_out(fmt::format("{}> ", answer));
    std::fflush(stdout);
    std::string line;
    return std::getline(std::cin, line) ? std::optional(line) : std::nullopt;
}

Exit run_world(const RunArguments& arguments) {
    Session session(arguments.session);
    std::vector<Text> world(std::from_range, arguments.worlds | std::views::transform(read_file));
    // A person may take as long as they like.
    if (!arguments.player.empty()) session.budget.deadline = Budget::Clock::time_point::max();
    agent::Simulation simulation(
        agent::Lore({session.loaded.theory.branch(), session.loaded.vocabulary}), std::move(world),
        {.settings = {.warm_up = false, .work_limit = UINT64_MAX, .memory_limit = session.budget.memory_limit},
         .seed = static_cast<std::uint64_t>(arguments.seed),
         .until = arguments.until,
         .find = find_include,
         .print =
             [&](std::string_view text) {
                 session.clear_progress();
                 print_out(text);
             },
         .followed = arguments.followed,
         .detailed = arguments.verbose,
         .on_poll = [&] { session.budget.spend(Budget::poll_interval); },
         .player = arguments.player,
         .prompt = prompt_player});
    const agent::Simulation::Ending ending = simulation.run();
    if (const agent::Counts& counts = simulation.counts(); arguments.session.stats) {
        fmt::print(stderr, "searches: {}\nreuses: {}\nrechecks: {}\nreplans: {}\n", counts.searches, counts.reuses,
                   counts.rechecks, counts.replans);
    }
    if (ending == agent::Simulation::Ending::fulfilled || !arguments.player.empty()) return Exit::proved;
    return ending == agent::Simulation::Ending::undecided ? Exit::gave_up : Exit::refuted;
}

}  // namespace

Command run_command() {
    const auto arguments = std::make_shared<RunArguments>();
    return {"run", "Act in a simulated world: execute, monitor and replan",
            arguments->session.parameters({
                {"--world", &arguments->worlds, "What is really so, and who lives there; may be given several times"},
                {"--seed", &arguments->seed, "For the dice"},
                {"--until", &arguments->until, "The time at which to stop, in place of the world's own"},
                {"--play", &arguments->player, "Join as this character, from the terminal"},
                {"--follow", &arguments->followed, "Tell only of this character; may be given several times"},
                {"--verbose", &arguments->verbose, "Also show each plan, and each fact that reaches a character"},
            }),
            [arguments] { return run_world(*arguments); }};
}

}  // namespace hence::cli
