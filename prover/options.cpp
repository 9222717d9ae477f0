#include "prover/options.hpp"

#include <chrono>

namespace hence {
namespace {

double seconds_now() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

PhaseTimer::PhaseTimer(Statistics& statistics, std::string_view phase)
    : statistics_(statistics), phase_(phase), began_(seconds_now()) {
    statistics_.phase = phase;
    if (statistics_.trace) statistics_.trace(std::string("phase: ").append(phase));
}

PhaseTimer::~PhaseTimer() { statistics_.seconds.emplace_back(phase_, seconds_now() - began_); }

}  // namespace hence
