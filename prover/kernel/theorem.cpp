#include "prover/kernel/theorem.hpp"

#include <fmt/core.h>

#include "prover/kernel/scope.hpp"

namespace hence {
namespace {

// A constraint is something for a plan to keep, so only an answer may use it as a premise.
void check_axiom(const Line& line, Scope& scope) {
    scope.premises<0>(line);
    const Theory& theory = scope.query.theory;
    const auto states_it = [&](const Constraint& constraint) { return constraint.axiom.formula == line.formula; };
    const bool is_given =
        scope.proof.claim == Proof::Claim::answer && std::ranges::any_of(theory.domain().constraints, states_it);
    require(is_given || theory.find_axiom(line.formula), "the theory does not state this");
}

void check_line(const Line& line, Scope& scope) {
    scope.begin_line(line);
    if (line.rule == Rule::axiom) {
        check_axiom(line, scope);
    } else if (line.rule < Rule::evaluate) {
        check_logical_rule(line, scope);
    } else if (line.rule < Rule::ordering) {
        check_theory_rule(line, scope);
    } else if (line.rule < Rule::frame) {
        check_story_rule(line, scope);
    } else {
        check_uncertain_rule(line, scope);
    }
    scope.end_line(line);
}

Assumptions check_stage(Query& query, Evaluator& evaluator, const Proof& proof, std::span<const LineId> starts,
                        StageId stage) {
    Scope scope(query, evaluator, proof, starts, stage);
    const std::size_t first = index(starts[index(stage)]), last = index(starts[index(stage) + 1]);
    for (const Line& line : std::span(proof.lines).subspan(first, last - first)) {
        try {
            check_line(line, scope);
        } catch (const Rejected& fault) {
            throw Rejected(
                fmt::format("line {} ({}): {}", index(scope.current()) + 1, rule_name(line.rule), fault.what()));
        }
    }
    require(
        first < last && (proof.lines[last - 1].rule == Rule::conclude || proof.lines[last - 1].rule == Rule::branch),
        "the last line does not conclude the goal");
    Assumptions& assumptions = scope.assumptions;
    assumptions.occurrences = scope.story.steps();
    assumptions.orderings = scope.orderings.finish(assumptions);
    const Timeline& timeline = scope.story.timeline();
    assumptions.planner = query.theory.planner;
    for (std::uint32_t event = 0; event < timeline.size(); ++event) {
        for (const Term point : {timeline[event].before, timeline[event].after}) {
            if (point) assumptions.points.push_back(point);
        }
    }
    if (query.theory.timed() && proof.claim == Proof::Claim::plan) {
        assumptions.begin = query.theory.now;
        assumptions.end = timeline[timeline.size() - 1].clock;
    }
    return std::move(assumptions);
}

}  // namespace

Theorem check(Query& query, Proof proof) {
    SmallVector<LineId> starts{LineId{}};
    for (std::size_t i = 0; i < proof.lines.size(); ++i) {
        if (proof.lines[i].rule == Rule::lemma) starts.push_back(static_cast<LineId>(i));
    }
    std::vector<Assumptions> stages(starts.size());
    starts.push_back(static_cast<LineId>(proof.lines.size()));
    Evaluator evaluator(query);
    // From the last, so that each lemma is proved before it is used.
    for (std::size_t i = stages.size(); i-- > 0;) {
        stages[i] = check_stage(query, evaluator, proof, starts, static_cast<StageId>(i));
        std::optional<Rational> worst;
        for (const Branch& branch : stages[i].branches) worst = std::max(worst, {stages[index(branch.next)].cost});
        if (worst) stages[i].cost += *worst;
    }
    return {query.arena, std::move(proof), std::move(stages)};
}

}  // namespace hence
