#include "prover/explain/situation.hpp"

namespace hence::explain {

Situation::Situation(Query& query, const Advice& done)
    : query_(query),
      narrator_(query, Proof::Claim::plan),
      present_(done.steps.empty() && !done.end ? query.terms.now() : query.terms.end()) {
    for (const AdvisedStep& step : done.steps) narrator_.step(step);
    if (!is_initial()) narrator_.end(done.end);
}

Term Situation::truth(Term formula) {
    Terms& terms = query_.terms;
    const narration::Writer::Draft scratch(narrator_.reasoner().writer);
    const Term dated = replace(terms, formula, terms.end(), present_);
    return narrator_.reasoner().simplify(for_some(terms, dated));
}

Term Situation::value(Term term) {
    const narration::Writer::Draft scratch(narrator_.reasoner().writer);
    return narrator_.reasoner().simplify_term(replace(query_.terms, term, query_.terms.end(), present_));
}

std::optional<Situation::Cause> Situation::cause(Term fluent) {
    narration::Reasoner& reasoner = narrator_.reasoner();
    const narration::Writer::Draft scratch(reasoner.writer);
    const Timeline& timeline = reasoner.story.timeline();
    EventReader events(query_, reasoner.evaluator, reasoner);
    for (std::uint32_t i = timeline.size(); i-- > 0;) {
        for (const Write& write : timeline[i].writes) {
            if (events.leaves_alone(timeline[i], write, fluent)) continue;
            if (!write.effect) return Cause{};
            const Firing& firing = timeline[i].firings[write.firing];
            return Cause{firing.occurs[2], firing.law->axiom.where,
                         firing.condition.is(Op::truth) ? Term() : firing.condition};
        }
    }
    return std::nullopt;
}

}  // namespace hence::explain
