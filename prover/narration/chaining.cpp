#include "prover/narration/chaining.hpp"

#include <fmt/core.h>

#include "prover/narration/reasoner.hpp"

namespace hence::narration {
namespace {

constexpr std::size_t open_world = ~std::size_t{0};

// The atom or the value that a rule's head settles.
Term subject_of(Term head) {
    if (head.is(Op::negation)) return head[0];
    return head.is(Op::equal) && head[0].is(Op::value) ? head[0] : head;
}

Term name_of(Term subject) { return subject.is(Op::value) ? subject[1].head() : subject.head(); }

// The one value that a comparison is about, or null.
Term bounded_by(Term comparison) {
    TermList values;
    if (is_comparison(comparison.op()))
        for_each_part(comparison, Op::value, [&](Term value) { values.push_back(value); });
    return values.size() == 1 && values[0][1].is(Op::symbol) ? values[0] : Term();
}

}  // namespace

Chaining::Chaining(Reasoner& reasoner) : reasoner_(reasoner) {
    const Domain& domain = reasoner.theory.domain();
    for (const HornRule& rule : domain.rules) {
        const Term subject = subject_of(rule.head);
        if (const Term value = bounded_by(subject)) {
            bounds_[name_of(value)].emplace_back(&rule, value);
        } else {
            rules_[name_of(subject)].push_back(&rule);
        }
    }
    for (const Definition& definition : domain.definitions)
        definitions_[definition.fluent.head()].push_back(&definition);
}

void Chaining::learn_bounds(Term value) {
    const auto found = bounds_.find(name_of(value));
    if (found == bounds_.end()) return;
    for (const auto& [rule, pattern] : found->second) {
        Bindings bindings;
        if (match(pattern, value, bindings) && applies(*rule, bindings) && is_ground(rule->head, bindings))
            reasoner_.background.learn(reasoner_.apply(rule->axiom.formula, bindings));
    }
}

bool Chaining::applies(const HornRule& rule, Bindings& bindings) {
    const Term axiom = rule.axiom.formula;
    return reasoner_.satisfy(axiom.is(Op::forall) ? axiom.bound() : std::span<const Term>(), rule.body, bindings);
}

Found Chaining::derive(Term goal) {
    const auto definitions = goal.is(Op::value) ? definitions_.find(name_of(goal)) : definitions_.end();
    const bool is_defined = definitions != definitions_.end();
    if (!is_defined && !concludes(name_of(goal))) return {};
    const std::size_t stratum = is_defined ? definitions->second[0]->stratum : open_world;
    // What is only provisionally false of this state must not decide what an earlier step did.
    const Term time = is_defined ? goal[0] : Term();
    if (!tables_.empty() && tables_.back().stratum == stratum && tables_.back().time == time)
        return attempt(goal, is_defined);

    tables_.push_back({stratum, time});
    Found found;
    do {
        tables_.back() = {stratum, time};
        found = attempt(goal, is_defined);
    } while ((!found || found.line == provisional) && tables_.back().progressed);
    if (found.line == provisional) found = refute(goal);
    tables_.pop_back();
    return found;
}

Found Chaining::attempt(Term goal, bool is_defined) {
    Found found;
    if (tables_.back().seen.insert(goal).second) {
        if (++depth_ > max_depth) throw LimitReached(fmt::format("rules chain more than {} deep", max_depth));
        tables_.back().goals.push_back(goal);
        found = is_defined ? by_definitions(goal) : by_rules(goal);
        --depth_;
        tables_.back().progressed = tables_.back().progressed || found;
    }
    return found || !is_defined ? found : Found{reasoner_.terms.boolean(false), provisional};
}

Found Chaining::by_rules(Term goal) {
    for (const HornRule* rule : rules_.at(name_of(goal))) {
        Bindings bindings;
        if (!match(subject_of(rule->head), goal, bindings) || !applies(*rule, bindings)) continue;
        const LineId line = reasoner_.apply(rule->axiom.formula, bindings);
        const Term head = reasoner_.writer.formula(line);
        if (!goal.is(Op::value))
            return reasoner_.remember(goal, {reasoner_.terms.boolean(!head.is(Op::negation)), line});
        if (!contains(head[1], goal)) return reasoner_.remember(goal, {head[1], line});
    }
    return {};
}

Found Chaining::by_definitions(Term goal) {
    for (const Definition* definition : definitions_.at(name_of(goal))) {
        Bindings bindings;
        bindings.bind(definition->time, goal[0]);
        if (!match(definition->fluent, goal[1], bindings)) continue;
        Writer::Draft draft(reasoner_.writer);
        const Term truth = reasoner_.simplify(definition->body, bindings);
        if (truth.is(Op::truth))
            return reasoner_.remember(goal, {truth, draft.write(reasoner_.terms.equal(goal, truth), Rule::unfold)});
        tables_.back().undecided = tables_.back().undecided || !truth.is(Op::falsity);
    }
    return {};
}

// Nothing more can be derived, so all the goals that failed are false together.
Found Chaining::refute(Term goal) {
    if (tables_.back().undecided) return {};
    Terms& terms = reasoner_.terms;
    Writer& writer = reasoner_.writer;
    const Term falsity = terms.boolean(false);
    Writer::Draft draft(writer);
    std::vector<Term> claims;
    for (const Term failed : std::vector(tables_.back().goals)) {
        claims.push_back(terms.equal(failed, falsity));
        for (const Definition* definition : definitions_.at(name_of(failed))) {
            Bindings bindings;
            bindings.bind(definition->time, failed[0]);
            if (match(definition->fluent, failed[1], bindings)) reasoner_.simplify(definition->body, bindings);
        }
    }
    const LineId line = draft.write(terms.conjunction(claims), Rule::unfounded);
    for (const Term claim : claims) reasoner_.remember(claim[0], {falsity, writer.part_of(line, claim)});
    return reasoner_.answer(goal);
}

}  // namespace hence::narration
