// The rules that compute, that draw on the theory's closed worlds and definitions, and that govern knowledge.
#include "prover/kernel/scope.hpp"

namespace hence {
namespace {

void evaluate(const Line& line, Scope& scope) {
    Evidence& evidence = scope.evidence(line);
    if (!evidence.contradictory())
        expect(scope.evaluator.simplify(line.formula, evidence), Op::truth, "it to simplify to true");
}

void arithmetic(const Line& line, Scope& scope) {
    TermList premises;
    for (const LineId premise : line.premises) premises.push_back(scope.proof[premise].formula);
    scope.query.budget.spend(Budget::poll_interval);
    require(scope.query.arithmetic.entails(premises, line.formula), "Z3 does not find that this follows");
    const bool may_be_absurd = scope.is_hypothetical() || scope.proof.claim == Proof::Claim::answer;
    scope.query.budget.spend(Budget::poll_interval);
    require(may_be_absurd || scope.query.arithmetic.satisfiable(premises), "the premises contradict each other");
}

// The (value TIME FLUENT) that the formula sets to `truth`.
Term stated_as(Term formula, bool truth) {
    const bool fits =
        formula.is(Op::equal) && formula[0].is(Op::value) && formula[1].is(truth ? Op::truth : Op::falsity);
    require(fits && formula[0][1].is(Op::symbol),
            truth ? "expected a fluent that is true" : "expected a fluent that is false");
    return formula[0];
}

void closed(const Line& line, Scope& scope) {
    scope.premises<0>(line);
    const Term value = stated_as(line.formula, false);
    require(value[0].is(Op::now) && scope.query.theory.initial_value(value[1]) == line.formula[1],
            "no closed world says so");
}

// What the definitions of the fluent come to under the evidence: true if one does, and false if all do.
Term defined_truth(Term value, Evidence& evidence, Scope& scope) {
    Term truth;
    for (const Definition& definition : scope.query.theory.domain().definitions) {
        if (definition.fluent.head() != value[1].head()) continue;
        Bindings bindings;
        bindings.bind(definition.time, value[0]);
        const bool matches = match(definition.fluent, value[1], bindings);
        const Term body =
            matches ? scope.evaluator.simplify(definition.body, evidence, bindings) : scope.terms.boolean(false);
        if (body.is(Op::truth)) return body;
        if (!truth || truth.is(Op::falsity)) truth = matches || !may_equal(definition.fluent, value[1]) ? body : value;
    }
    require(bool(truth), "the fluent has no definition");
    return truth;
}

void unfold(const Line& line, Scope& scope) {
    expect(defined_truth(stated_as(line.formula, true), scope.evidence(line), scope), Op::truth,
           "a definition to simplify to true");
}

// A set of defined fluents that could only be derived from each other is false in the least fixed point. Strata make
// that so for negation too. A premise may only give a derived fluent's truth: one that tied it to a primitive fluent
// would let the supposed falsity leak.
void unfounded(const Line& line, Scope& scope) {
    for (const LineId premise : line.premises) {
        for (const Term part : conjuncts(scope.proof[premise].formula)) {
            const bool is_plain = part.is(Op::equal) && part[1].is_identifier();
            for_each_part(part, Op::value, [&](Term value) {
                const bool is_primitive =
                    value[1].is(Op::symbol) && !scope.query.theory.domain().derived.contains(value[1].head());
                require(is_primitive || (is_plain && value == part[0]),
                        "a premise says more of a derived fluent than its truth");
            });
        }
    }
    Evidence& evidence = scope.evidence(line);
    const TermList claims = conjuncts(line.formula);
    for (const Term claim : claims) evidence.take(stated_as(claim, false), scope.terms.boolean(false));
    for (const Term claim : claims)
        expect(defined_truth(claim[0], evidence, scope), Op::falsity, "each definition to simplify to false");
}

// A plan's steps can tell another agent anything, so in a plan only what it knew at the outset is taken as true.
void knows_elim(const Line& line, Scope& scope) {
    const auto [known] = scope.premises<1>(line);
    expect(known, Op::knows, "knowledge");
    expect_equal(known[2], line.formula);
    require(line.formula.is(Op::knows) || !line.formula.has(Op::standard_id),
            "what one agent can name, another may not");
    if (known[1].is(Op::now)) return;
    require(known[0] == scope.query.theory.planner || scope.proof.claim == Proof::Claim::answer,
            "this is another agent's knowledge");
    if (known[1].has(Op::occurrence) || known[1].has(Op::interval))
        scope.rest_on(scope.story.timeline().place(known[1]).event);
}

void knows_that(const Line& line, Scope& scope) {
    expect(line.formula, Op::knows, "knowledge");
    Evidence known(scope.evaluator, scope.terms);
    known.reset(line.terms);
    for (const LineId premise : line.premises) {
        const Term formula = scope.proof[premise].formula;
        require(formula.is(Op::knows) && formula[0] == line.formula[0] && formula[1] == line.formula[1],
                "a premise is not known to that agent at that time");
        known.add(formula[2]);
    }
    require(!known.contradictory(), "the premises contradict each other");
    expect(scope.evaluator.simplify(line.formula[2], known), Op::truth, "it to simplify to true");
}

void recall(const Line& line, Scope& scope) {
    const auto [known] = scope.premises<1>(line);
    expect(known, Op::knows, "knowledge");
    expect(line.formula, Op::knows, "knowledge");
    expect_equal(scope.terms.make(Op::knows, {known[0], line.formula[1], known[2]}), line.formula);
    const Place earlier = scope.story.timeline().place(known[1]), later = scope.story.timeline().place(line.formula[1]);
    require(earlier <= later, "what is learned is not known before");
    scope.orderings.link(earlier.event, later.event);
}

}  // namespace

void check_theory_rule(const Line& line, Scope& scope) {
    // In the order of Rule.
    constexpr std::array rules{evaluate, arithmetic, closed, unfold, unfounded, knows_elim, knows_that, recall};
    static_assert(rules.size() == index(Rule::ordering) - index(Rule::evaluate));
    rules[index(line.rule) - index(Rule::evaluate)](line, scope);
}

}  // namespace hence
