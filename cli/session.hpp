// What every command that reasons about a theory sets up: the files, the limits, Ctrl-C and the progress line.
#pragma once

#include "cli/command.hpp"
#include "logic/load.hpp"
#include "prover/kernel/query.hpp"
#include "prover/options.hpp"

namespace hence::cli {

Budget::Clock::time_point deadline_after(double seconds);

struct SessionArguments {
    std::vector<std::string> files;
    std::optional<std::string> goal;
    double time_limit = 300;
    double memory_limit = 4096;
    bool stats = false;
    bool trace = false;

    // The parameters for these, followed by the command's own.
    std::vector<Parameter> parameters(const std::vector<Parameter>& more = {});
    // Throws InputError if writing to the path would destroy one of the files.
    void require_not_input(const std::string& path) const;
};

class Session {
public:
    // `load`, if given, takes the place of reading the arguments' files, and no signal ends the process during it.
    explicit Session(const SessionArguments& arguments, const std::function<Loaded()>& load = {});
    // Prints the statistics, if they were asked for.
    ~Session();

    // Before printing a result, so that it does not follow the progress line.
    void clear_progress();

    Statistics statistics;
    Budget budget;
    Loaded loaded;
    Arithmetic arithmetic;
    Query query;

private:
    Loaded load_within_limits(const SessionArguments& arguments, const std::function<Loaded()>& load);
    void show_progress();

    bool shows_statistics_;
    bool has_progress_line_ = false;
    Budget::Clock::time_point began_ = Budget::Clock::now(), next_progress_;
};

}  // namespace hence::cli
