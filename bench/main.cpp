// Prints a benchmark's figures, and exits with 1 if one misses its target.
#include <string>

#include "bench/measure.hpp"

namespace {

constexpr const char* usage = R"(usage: runtime_bench BENCHMARK
  plans [TASK]     first plans and lemma reuse on small tasks, beside GPGOAP if HENCE_GPGOAP is set in CMake
  frames [NPCS]    10,000 NPCs plan within 2 ms a frame, while 1% of them are disturbed in each
  replans [COUNT]  the heap over a million broken plans
  threads [NPCS]   200 NPCs on each of two threads over one theory, for ThreadSanitizer
  interfaces       the same work through C++, C and hence serve)";

}  // namespace

int main(int argc, char** argv) try {
    using namespace hence::bench;
    const std::string name = argc > 1 ? argv[1] : "", argument = argc > 2 ? argv[2] : "";
    const auto count = [&](std::size_t usual) { return argument.empty() ? usual : std::stoul(argument); };
    Targets targets;
    if (name == "plans") {
        compare_plans(targets, argument);
    } else if (name == "frames") {
        time_frames(targets, count(10'000));
    } else if (name == "replans") {
        weigh_replans(targets, count(1'000'000));
    } else if (name == "threads") {
        play_on_two_threads(count(200));
    } else {
        ensure(name == "interfaces", usage);
        time_interfaces();
    }
    return targets.exit_code;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
