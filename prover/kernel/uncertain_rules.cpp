// The rules for what is uncertain: effects that may not happen, what others go on knowing, and plans that branch.
#include <utility>

#include "prover/kernel/retention.hpp"
#include "prover/kernel/scope.hpp"

namespace hence {
namespace {

// Persistence across one step, for when it is not known which effects happen.
void frame(const Line& line, Scope& scope) {
    scope.premises<0>(line);
    const Term same = line.formula.is(Op::disjunction) && line.formula.size() > 0 ? line.formula[0] : Term();
    require(same && same.is(Op::equal) && same[0].is(Op::value),
            "expected that a value is unchanged, or else what changed it");
    for (const Term cause : scope.story.frame(same[0][1], same[0][0]).args())
        require(std::ranges::contains(line.formula.args(), cause), "an effect that may set the fluent is left out");
}

void retain(const Line& line, Scope& scope) {
    require(!line.premises.empty() && line.terms.size() == 2, "expected knowledge, and two time points");
    const Term from = line.terms[0], to = line.terms[1];
    const Place first = scope.story.timeline().place(from), last = scope.story.timeline().place(to);
    require(first <= last, "what is learned is not known before");
    TermList kept;
    for (const LineId premise : std::span(line.premises).subspan(1)) {
        const Line& assumed = scope.proof[premise];
        require(
            assumed.rule == Rule::persistence && assumed.formula[0][0] == scope.terms.make(Op::interval, {from, to}),
            "expected persistence between the two points");
        kept.push_back(assumed.formula[0][1]);
        require(!scope.query.theory.domain().rate_of(kept.back()), "the fluent changes by itself");
    }
    expect_equal(retained(scope.terms, scope.proof[line.premises[0]].formula, from, to, kept), line.formula);
    scope.orderings.link(first.event, last.event);
}

// A hypothesis as the stage before must prove it. Steps, run-time values and t-end mean other things in each stage.
Term at_end_of_stage(Term hypothesis, Terms& terms) {
    const Term demanded = replace(terms, hypothesis, stage_origin(terms), terms.end());
    require(!hypothesis.has(Op::end) && !demanded.has(Op::occurrence) && !demanded.has(Op::parameter),
            "a hypothesis may speak only of t-now and of where its stage begins");
    return demanded;
}

void lemma(const Line& line, Scope& scope) {
    scope.premises<0>(line);
    at_end_of_stage(line.formula, scope.terms);
    scope.story.resume();
    scope.assumptions.hypothesis = line.formula;
    scope.rest_on(scope.story.timeline().place(scope.story.origin()).event);
}

// Whether the agent can tell if the formula holds: from those that it knows the truth of, and from values it can name.
bool is_decidable(Term test, const TermList& settled, const Story& story) {
    if (test.is(Op::truth) || std::ranges::contains(settled, test)) return true;
    if (is_connective(test.op()) && !is_quantifier(test.op()))
        return std::ranges::all_of(test.args(), [&](Term part) { return is_decidable(part, settled, story); });
    return (test.is(Op::equal) || is_comparison(test.op())) && story.is_nameable(test[0], false) &&
           story.is_nameable(test[1], false);
}

// The P of (or (knows PLANNER t P) (knows PLANNER t (not P))), for a time that the story has passed.
Term known_whether(Term formula, Scope& scope) {
    require(formula.is(Op::disjunction) && formula.size() == 2 && formula[0].is(Op::knows),
            "expected knowledge whether something holds");
    const Term planner = scope.query.theory.planner, time = formula[0][1], tested = formula[0][2];
    require(formula[0][0] == planner, "this is another agent's knowledge");
    scope.story.timeline().place(time);
    expect_equal(scope.terms.make(Op::knows, {planner, time, scope.terms.negation(tested)}), formula[1]);
    return tested;
}

// Each implication stands outside every subproof, so the agent knows it. Knowing the case, it knows the hypothesis.
void branch(const Line& line, Scope& scope) {
    const Theory& theory = scope.query.theory;
    require(index(scope.current()) + 1 == index(scope.stage_starts[index(scope.stage) + 1]), "this must end its stage");
    require(theory.goal() && line.formula == theory.goal()->formula, "expected the goal");
    const std::size_t count = line.terms.size();
    require(count > 0 && line.premises.size() >= count, "expected one implication for each case");
    scope.assumptions.cost = scope.story.finish_stage();
    TermList settled, denials;
    for (const LineId premise : std::span(line.premises).subspan(count))
        settled.push_back(known_whether(scope.proof[premise].formula, scope));
    for (std::size_t i = 0; i < count; ++i) {
        const Term implication = scope.proof[line.premises[i]].formula;
        expect(implication, Op::implies, "an implication");
        const Term test = implication[0];
        require(i + 1 < count || test == scope.terms.conjunction(denials),
                "a case is missing: the last must be that none of the others holds");
        require(is_decidable(test, settled, scope.story), "the agent does not know whether this case holds");
        denials.push_back(scope.terms.negation(test));

        const std::int64_t next = line.terms[i].is(Op::number) ? line.terms[i].number().to_integer().value_or(0) : 0;
        require(std::cmp_greater(next, index(scope.stage) + 1) && std::cmp_less(next, scope.stage_starts.size()),
                "expected the number of a later stage");
        const auto stage = static_cast<StageId>(next - 1);
        const Term hypothesis = scope.proof[scope.stage_starts[index(stage)]].formula;
        expect_equal(at_end_of_stage(hypothesis, scope.terms), implication[1]);
        scope.assumptions.branches.push_back({test, stage});
    }
}

}  // namespace

Term retained(Terms& terms, Term formula, Term from, Term to, const TermList& kept, bool may_know) {
    require(formula != from, "it says more of that time than what is known of persistent fluents");
    if (!contains(formula, from)) return formula;
    const bool is_dated = (formula.is(Op::knows) && may_know && formula[1] == from) ||
                          (formula.is(Op::value) && formula[0] == from && std::ranges::contains(kept, formula[1]));
    may_know = may_know && (formula.is(Op::knows) || formula.is(Op::conjunction) || formula.is(Op::disjunction) ||
                            is_quantifier(formula.op()));
    TermList args(formula.args().begin(), formula.args().end());
    const std::size_t time = formula.is(Op::knows) ? 1 : 0;  // the knower stays who it was
    for (std::size_t i = time; i < args.size(); ++i)
        args[i] = is_dated && i == time ? to : retained(terms, args[i], from, to, kept, may_know);
    return terms.with_args(formula, args);
}

void check_uncertain_rule(const Line& line, Scope& scope) {
    // In the order of Rule.
    constexpr std::array rules{frame, retain, lemma, branch};
    static_assert(rules.size() == index(Rule::branch) - index(Rule::frame) + 1);
    require(scope.depth() == 0, "a plan's assumptions cannot be made inside a subproof");
    rules.at(index(line.rule) - index(Rule::frame))(line, scope);
}

}  // namespace hence
