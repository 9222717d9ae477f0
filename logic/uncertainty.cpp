#include "logic/uncertainty.hpp"

namespace hence {

bool has_cases(const Theory& theory) {
    if (theory.timed()) return false;
    const auto is_open = [](const Axiom& axiom) {
        const Term formula = axiom.formula;
        return formula.has(Op::disjunction) || formula.has(Op::iff) ||
               (!formula.has(Op::variable) && (formula.has(Op::implies) || formula.has(Op::conjunction)));
    };
    if (std::ranges::any_of(theory.ground(), is_open) || std::ranges::any_of(theory.domain().general, is_open))
        return true;
    for (const Action& action : theory.domain().actions) {
        for (const Law& law : action.laws) {
            for (const Effect& effect : law.effects) {
                if (effect.kind == Effect::Kind::choose || effect.kind == Effect::Kind::observe) return true;
            }
        }
    }
    return !theory.unknowns().empty() && !theory.domain().closed_fluents.empty();
}

}  // namespace hence
