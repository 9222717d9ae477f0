#include "logic/preconditions.hpp"

namespace hence {

Term precondition_of(Terms& terms, const Action& action, Term occurs) {
    TermList parts;
    for (const Requirement& requirement : action.requirements) {
        Bindings bindings;
        if (requirement.phase == Phase::start && match(requirement.occurs, occurs, bindings))
            parts.push_back(substitute(terms, requirement.condition, bindings));
    }
    if (!parts.empty()) return terms.conjunction(parts);
    for (const Law& law : action.laws) {
        Bindings bindings;
        if (match(law.occurs, occurs, bindings))
            parts.push_back(substitute(terms, terms.quantified(Op::exists, law.locals, law.condition), bindings));
    }
    return terms.disjunction(parts);
}

}  // namespace hence
