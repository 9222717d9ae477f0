#include "prover/guide/search/search.hpp"

namespace hence::guide {

SearchResult find_plan(const Task&, const Options&, Budget&, Statistics&) {
    return {Guidance::Kind::undecided, {}, "the task is not searched"};
}

Guidance guidance_of(SearchResult result, const Task& task, Terms& terms) {
    Guidance guidance{result.kind, {}, std::move(result.reason)};
    for (const OperatorId id : result.path) guidance.advice.steps.push_back(step_of(task[id], terms));
    return guidance;
}

}  // namespace hence::guide
