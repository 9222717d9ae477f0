// The guide for open worlds, where what is not stated is unknown, arguments range over infinitely many identifiers,
// and a plan may have to find a value out before it can use it.
#pragma once

#include "prover/advice.hpp"
#include "prover/kernel/query.hpp"
#include "prover/options.hpp"

namespace hence::guide::open {

// `impossible` only if a model that has every plan of the theory has none.
Guidance advise(Query& query, const Options& options, Statistics& statistics);

}  // namespace hence::guide::open
