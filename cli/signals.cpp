#include "cli/signals.hpp"

#include <unistd.h>

#include <csignal>
#include <string_view>
#include <tuple>

#include "cli/command.hpp"
#include "logic/budget.hpp"

namespace hence::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

void note_interrupt(int signal) {
    interrupted = 1;
    std::signal(signal, SIG_DFL);
}

void give_up_reading(int signal) {
    constexpr std::string_view stopped = "gave up: interrupted\n";
    constexpr std::string_view late = "gave up: the time limit was reached while reading\n";
    const std::string_view message = signal == SIGINT ? stopped : late;
    std::ignore = write(STDERR_FILENO, message.data(), message.size());
    _exit(static_cast<int>(Exit::gave_up));
}

}  // namespace

void watch_for_interrupt() {
    interrupted = 0;
    std::signal(SIGINT, note_interrupt);
}

bool was_interrupted() { return interrupted != 0; }

void stop_if_interrupted() {
    if (was_interrupted()) throw LimitReached("interrupted");
}

ReadingGuard::ReadingGuard(double seconds) {
    std::signal(SIGINT, give_up_reading);
    std::signal(SIGALRM, give_up_reading);
    alarm(1 + static_cast<unsigned>(seconds));
}

ReadingGuard::~ReadingGuard() {
    alarm(0);
    watch_for_interrupt();
}

}  // namespace hence::cli
