// What one question to a theory works with. The theory is only read, so queries on many threads may share it.
#pragma once

#include <memory>

#include "logic/budget.hpp"
#include "logic/theory.hpp"
#include "prover/arithmetic/arithmetic.hpp"

namespace hence {

struct Query {
    Query(const Theory& asked, Budget& allowed, Arithmetic& solver)
        : theory(asked),
          arena(std::make_shared<Terms>(asked.shared_terms())),
          terms(*arena),
          budget(allowed),
          arithmetic(solver) {}

    const Theory& theory;
    const std::shared_ptr<Terms> arena;  // results share it, so that their terms outlive the query
    Terms& terms;
    Budget& budget;
    Arithmetic& arithmetic;
};

}  // namespace hence
