// Searches for a sequence of operators. Quantities are computed exactly, but the heuristics take little notice of
// them. The timed and the uncertain parts of a task are not looked at.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "logic/budget.hpp"
#include "prover/guide/search/state_space.hpp"
#include "prover/options.hpp"

namespace hence::guide {

struct SearchResult {
    Guidance::Kind kind = Guidance::Kind::undecided;
    Path path;
    std::string reason;  // one line, unless a plan was found
};

// From the initial state, as the options ask. No step of the plan can be dropped, unless they name a search.
// Undecided if the search has spent about `work_limit` without an answer.
SearchResult find_plan(const Task& task, const Options& options, Budget& budget, Statistics& statistics,
                       std::uint64_t work_limit = UINT64_MAX);

// For many quick searches of one task: its tables are built once, and plans need not be cheapest.
class Replanner {
public:
    Replanner(const Task& task, Budget& budget, Statistics& statistics);
    ~Replanner();

    // `state` lists the facts that hold, without derived ones. Quantities have their initial values.
    SearchResult find_plan(std::span<const Fact> state, const Condition& goal, std::uint64_t work_limit = UINT64_MAX);

private:
    struct Tables;
    std::unique_ptr<Tables> tables_;
};

Guidance guidance_of(SearchResult result, const Task& task, Terms& terms);

}  // namespace hence::guide
