// Grounds a closed-world theory: fluents that are true, false or numeric, and variables confined by closed predicates
// or fluents. Only what is reachable when deletes are ignored is made, and only what bears on the goal is kept.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "prover/guide/task.hpp"
#include "prover/kernel/query.hpp"

namespace hence::guide {

struct Grounding {
    std::optional<Task> task;
    // Without a task: `impossible` if the goal is out of reach, `undecided` if the theory is outside the fragment.
    Guidance::Kind verdict = Guidance::Kind::undecided;
    std::string reason;
};

// A fluent of a closed world that is exempt from it becomes one of the task's unknown facts. An uncertain task keeps
// all that is reachable, since any fact may tell of another.
Grounding ground_closed(Query& query);

}  // namespace hence::guide
