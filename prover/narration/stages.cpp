// The parts of the narrator that only a plan with several stages needs.
#include "prover/narration/narrator.hpp"

namespace hence::narration {

Proof Narrator::branch(std::span<const AdvisedBranch> branches, std::span<const Advice> lemmas) {
    Line line{reasoner_.theory.goal()->formula, Rule::branch};
    SmallVector<LineId> observations;
    TermList denials;
    for (const AdvisedBranch& branch : branches) {
        const Term test = &branch == &branches.back() ? terms_.conjunction(denials)
                                                      : reasoner_.knowledge.as_observed(branch.test, observations);
        denials.push_back(terms_.negation(test));
        const Term needed = replace(terms_, lemmas[branch.next - 1].hypothesis, stage_origin(terms_), terms_.end());
        const std::optional<LineId> implication = reasoner_.cases.prove(terms_.implies(test, needed));
        require(implication.has_value(), "what the next stage needs is not known to hold");
        line.premises.push_back(*implication);
        line.terms.push_back(terms_.number(static_cast<std::int64_t>(branch.next + 1)));
    }
    line.premises.append_range(observations);
    writer_.proof.add(std::move(line));
    return writer_.pruned();
}

void append_stage(Proof& proof, Proof stage) {
    const std::size_t offset = proof.lines.size();
    for (Line& line : stage.lines) {
        for (LineId& premise : line.premises) premise = static_cast<LineId>(index(premise) + offset);
        proof.add(std::move(line));
    }
}

}  // namespace hence::narration
