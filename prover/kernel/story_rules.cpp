// The rules that make and use a plan's assumptions. Story decides whether each is admissible.
#include "prover/kernel/explanation.hpp"
#include "prover/kernel/scope.hpp"

namespace hence {
namespace {

bool gives_number(Term formula, Op op) {
    return formula.is(Op::equal) && formula[0].is(op) && formula[1].is(Op::number);
}

void ordering(const Line& line, Scope& scope) {
    scope.premises<0>(line);
    if (gives_number(line.formula, Op::clock)) return scope.story.arrive(line.formula[0][0], line.formula[1].number());
    expect(line.formula, Op::before, "an order or a clock time");
    const Term last =
        scope.story.timeline().size() > 0 ? scope.story.timeline()[scope.story.timeline().size() - 1].after : Term();
    require(line.formula[0] == last, "the story does not stand at the first point");
    scope.story.arrive(line.formula[1], std::nullopt);
}

void lasting(const Line& line, Scope& scope) {
    scope.premises<0>(line);
    require(gives_number(line.formula, Op::duration), "expected a duration");
    scope.story.set_duration(line.formula[0][0], line.formula[1].number());
}

// An event waits for whatever it needed to know. From then on its own place in the order says as much.
void order_after_knowledge(Scope& scope) {
    const Timeline& timeline = scope.story.timeline();
    scope.order_knowledge_before(timeline[timeline.size() - 1].after);
    scope.release_all();
}

void occurrence(const Line& line, Scope& scope) {
    expect(line.formula, Op::occurs, "an occurrence");
    scope.story.occur(line.formula, scope.evidence(line), scope.current());
    for_each_part(line.formula, Op::fresh, [&](Term fresh) { scope.rest_on(*scope.story.learned_at(fresh)); });
    order_after_knowledge(scope);
}

void completion(const Line& line, Scope& scope) {
    require(line.formula.is(Op::before) && line.formula[0].is(Op::start), "expected a start before a finish");
    expect_equal(scope.terms.make(Op::finish, {line.formula[0][0]}), line.formula[1]);
    scope.story.complete(line.formula[0][0], scope.evidence(line));
    order_after_knowledge(scope);
}

void narrated(const Line& line, Scope& scope) { expect_equal(scope.story.narrate(scope.evidence(line)), line.formula); }

void maintain(const Line& line, Scope& scope) { scope.story.maintain(line.formula, scope.evidence(line)); }

void distinct(const Line& line, Scope& scope) {
    scope.premises<0>(line);
    require(line.formula.is(Op::negation) && line.formula[0].is(Op::equal), "expected two terms that differ");
    require(scope.story.may_assume_distinct(line.formula[0][0], line.formula[0][1]),
            "only a learned value may be assumed to differ, from an identifier that it is not known to be");
    scope.assumptions.distinctness.push_back(line.formula);
}

Persistence read_persistence(Term formula) {
    require(formula.is(Op::negation) && formula[0].is(Op::occlude) && formula[0][0].is(Op::interval),
            "expected persistence");
    return {formula[0][1], formula[0][0][0], formula[0][0][1]};
}

void persistence(const Line& line, Scope& scope) {
    Persistence assumed = read_persistence(line.formula);
    assumed.line = scope.current();
    scope.story.assume_persistence(assumed.fluent, assumed.from, assumed.to, scope.evidence(line));
    scope.assumptions.persistence.push_back(assumed);
}

void persist(const Line& line, Scope& scope) {
    require(
        !line.premises.empty() && line.premises.size() <= 2 && scope.proof[line.premises[0]].rule == Rule::persistence,
        "expected a persistence assumption, and at most one value");
    auto [fluent, from, to, assumed_at] = read_persistence(scope.proof[line.premises[0]].formula);
    expect(line.formula, Op::equal, "a value");
    const bool backward = from != to && line.formula[0] == scope.terms.value(from, fluent);
    if (backward) std::swap(from, to);
    Term value = scope.terms.value(from, fluent);
    if (line.premises.size() == 2) {
        const Term known = scope.proof[line.premises[1]].formula;
        require(known.is(Op::equal) && known[0] == value,
                "the second premise is not the fluent's value at the other end");
        value = known[1];
    }
    expect_equal(scope.terms.equal(scope.terms.value(to, fluent), scope.story.carried(fluent, value, from, to)),
                 line.formula);
    // The assumption orders its two ends, so what was learned at the first is known by the second.
    const Place first = scope.story.timeline().place(from);
    if (!backward && first.after) scope.release(first.event);
}

void precedes(const Line& line, Scope& scope) {
    scope.premises<0>(line);
    const bool denied = line.formula.is(Op::negation);
    const Term order = denied ? line.formula[0] : line.formula;
    expect(order, Op::before, "an order");
    const Place first = scope.story.timeline().place(order[0]), second = scope.story.timeline().place(order[1]);
    require((first < second) != denied, "the story has them the other way round");
    scope.orderings.link(std::min(first, second).event, std::max(first, second).event);
}

void explanation(const Line& line, Scope& scope) {
    require(scope.proof.claim == Proof::Claim::answer, "a plan may not rest on a guess about the past");
    const auto [earlier, later] = scope.premises<2>(line);
    expect_equal(explain_change(scope.query, scope.story.timeline(), earlier, later), line.formula);
}

void conclude(const Line& line, Scope& scope) {
    const Goal* goal = scope.query.theory.goal();
    require(goal != nullptr, "the theory has no goal");
    Evidence& evidence = scope.evidence(line);
    if (scope.proof.claim == Proof::Claim::plan) {
        expect_equal(goal->formula, line.formula);
        scope.assumptions.cost = scope.story.conclude(evidence);
    } else {
        const Term question = for_some(scope.terms, goal->question);
        if (line.formula != scope.terms.negation(question)) expect_equal(question, line.formula);
    }
    expect(scope.evaluator.simplify(line.formula, evidence), Op::truth, "the goal to simplify to true");
}

}  // namespace

void check_story_rule(const Line& line, Scope& scope) {
    // In the order of Rule.
    constexpr std::array rules{ordering, lasting,     occurrence, completion, narrated,    maintain,
                               distinct, persistence, persist,    precedes,   explanation, conclude};
    static_assert(rules.size() == index(Rule::conclude) - index(Rule::ordering) + 1);
    require(scope.depth() == 0, "a plan's assumptions cannot be made inside a subproof");
    rules.at(index(line.rule) - index(Rule::ordering))(line, scope);
}

}  // namespace hence
