#include "cli/session.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>

#include "cli/files.hpp"
#include "cli/signals.hpp"

namespace hence::cli {
namespace {

// The budget counts only what searches hold. This catches the rest, Z3 included, as a failed allocation.
void cap_memory([[maybe_unused]] std::size_t bytes) {
#ifndef HENCE_SANITIZED
    constexpr std::size_t headroom = std::size_t{64} << 20;
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, bytes + headroom);
    setrlimit(RLIMIT_DATA, &limit);
#endif
}

}  // namespace

Budget::Clock::time_point deadline_after(double seconds) {
    const std::chrono::duration<double> allowed(seconds);
    return Budget::Clock::now() + std::chrono::duration_cast<Budget::Clock::duration>(allowed);
}

std::vector<Parameter> SessionArguments::parameters(const std::vector<Parameter>& more) {
    std::vector<Parameter> all{
        {"FILE", &files, "TAL, PDDL or RTS files, which make one theory", {}, true},
        {"--goal", &goal, "A TAL formula, in place of the files' own goal"},
    };
    all.append_range(more);
    all.push_back({"--time-limit", &time_limit, "Give up after this many seconds"});
    all.push_back({"--memory-limit", &memory_limit, "Give up at this many megabytes"});
    all.push_back({"--stats", &stats, "Report sizes, and the time of each phase, on standard error"});
    all.push_back({"--trace", &trace, "Show each move of the search on standard error"});
    return all;
}

void SessionArguments::require_not_input(const std::string& path) const {
    for (const std::string& file : files) {
        std::error_code ignored;
        if (std::filesystem::equivalent(file, path, ignored))
            throw InputError({}, fmt::format("{} is an input, and would be overwritten", path));
    }
}

Session::Session(const SessionArguments& arguments, const std::function<Loaded()>& load)
    : loaded(load_within_limits(arguments, load)),
      query(loaded.theory, budget, arithmetic),
      shows_statistics_(arguments.stats) {
    next_progress_ = began_ + std::chrono::seconds(1);
    if (arguments.trace) statistics.trace = [](std::string_view move) { fmt::print(stderr, "{}\n", move); };
    budget.on_poll = [this, on_terminal = isatty(STDERR_FILENO) != 0 && !arguments.trace] {
        stop_if_interrupted();
        if (on_terminal) show_progress();
    };
}

Loaded Session::load_within_limits(const SessionArguments& arguments, const std::function<Loaded()>& load) {
    budget.deadline = deadline_after(arguments.time_limit);
    budget.memory_limit = static_cast<std::size_t>(arguments.memory_limit * (1 << 20));
    cap_memory(budget.memory_limit);
    const PhaseTimer timer(statistics, "reading");
    if (load) {
        watch_for_interrupt();
        return load();
    }
    const ReadingGuard guard(arguments.time_limit);
    return load_and_warn(arguments.files, arguments.goal);
}

void Session::show_progress() {
    const Budget::Clock::time_point now = Budget::Clock::now();
    if (now < next_progress_) return;
    next_progress_ = now + std::chrono::milliseconds(200);
    has_progress_line_ = true;
    fmt::print(stderr, "\r\033[K{:.1f} s, {}: {} states expanded", std::chrono::duration<double>(now - began_).count(),
               statistics.phase, statistics.expanded);
}

void Session::clear_progress() {
    if (has_progress_line_) std::fputs("\r\033[K", stderr);
    has_progress_line_ = false;
}

Session::~Session() {
    clear_progress();
    if (!shows_statistics_) return;
    std::string text =
        fmt::format("facts: {}\noperators: {}\nexpanded: {}\ngenerated: {}\nwork: {}\n", statistics.facts,
                    statistics.operators, statistics.expanded, statistics.generated, budget.spent());
    if (!statistics.strategy.empty()) text += fmt::format("strategy: {}\n", statistics.strategy);
    for (const auto& [phase, seconds] : statistics.seconds) text += fmt::format("{}: {:.6f} s\n", phase, seconds);
    std::fputs(text.c_str(), stderr);
}

}  // namespace hence::cli
