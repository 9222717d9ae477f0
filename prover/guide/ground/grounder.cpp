#include "prover/guide/ground/grounder.hpp"

namespace hence::guide {

Grounding ground_closed(Query& /*query*/) { return {{}, Guidance::Kind::undecided, "the theory is not grounded"}; }

}  // namespace hence::guide
