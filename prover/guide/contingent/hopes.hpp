// A plan that works if things turn out well, for when none covers every case.
#pragma once

#include <optional>
#include <vector>

#include "prover/advice.hpp"
#include "prover/kernel/query.hpp"
#include "prover/options.hpp"

namespace hence::guide {

// All the terms are the theory's own.
struct Hopes {
    struct Outcome {
        Term action, effects;  // as a law has them, with its variables
    };

    Theory theory;                  // the one asked about, in which the hopes hold
    std::vector<Term> facts;        // about t-now; none can be left out
    std::vector<Outcome> outcomes;  // of effects left to chance, each the same every time
    Advice advice;                  // for `validate` on that theory; it looks before it acts wherever it can
};

// Null if the search finds no world in which the goal can be reached. The theory must have no clock.
std::optional<Hopes> find_hopes(Query& query, Statistics& statistics);

}  // namespace hence::guide
