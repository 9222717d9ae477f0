#include "prover/guide/contingent/lemmas.hpp"

#include <ranges>
#include <utility>

namespace hence::guide::contingent {

std::optional<LemmaId> Lemmas::find(const Belief& belief) {
    std::optional<LemmaId> best;
    model_.query.budget.spend(1 + needs_.size() / 4);
    for (std::size_t i = 0; i < needs_.size(); ++i) {
        if (best && lemmas_[i].move && lemmas_[i].cost >= cost(*best)) continue;
        if (model_.knows(belief, needs_[i])) best = static_cast<LemmaId>(i);
    }
    if (best && !lemmas_[index(*best)].move) return best;
    for (const Diagram goal : model_.goals) {
        if (model_.knows(belief, goal)) return keep({}, goal, belief);
    }
    return best;
}

bool Lemmas::is_hopeless(const Belief& belief) {
    model_.query.budget.spend(ruled_out.size() / 4);
    return std::ranges::any_of(ruled_out, [&](const Belief& failed) { return model_.includes(belief, failed); });
}

// The lemma's needs are clauses that the belief entails, and that with what always holds entail `needed`.
LemmaId Lemmas::keep(Lemma lemma, Diagram needed, const Belief& belief) {
    Diagrams& diagrams = model_.diagrams;
    while (diagrams[needed].variable < model_.first_chance) {
        const Diagrams::Node node = diagrams[needed];
        lemma.certain.push_back({node.variable, belief.certain[node.variable]});
        needed = belief.certain[node.variable] ? node.high : node.low;
    }
    const Diagram read = diagrams.all_of(diagrams.support(needed));
    const Diagram failing = diagrams.without(diagrams.project(model_.lasting, read), needed);
    lemma.excluded = diagrams.cover(failing, diagrams.negation(diagrams.project(belief.worlds, read)));
    Diagram needs = Diagram::always;
    for (const Literals& cube : lemma.excluded) needs = diagrams.without(needs, diagrams.all_of(cube));
    needs_.push_back(diagrams.both(diagrams.all_of(lemma.certain), needs));
    model_.query.budget.allocate(static_cast<std::ptrdiff_t>(sizeof(Lemma)));
    lemmas_.push_back(std::move(lemma));
    return static_cast<LemmaId>(lemmas_.size() - 1);
}

// What tells the result from the others, as a diagram and as a formula. Adds to `needed` what it takes to see that.
std::pair<Diagram, Term> Lemmas::test_for(const Result& result, const Belief& unseen, const Move& move,
                                          Diagram& needed) {
    Diagrams& diagrams = model_.diagrams;
    Terms& terms = model_.query.terms;
    Diagram test = Diagram::always;
    TermList parts;
    for (const auto& seen : result.seen | std::views::reverse) {
        if (diagrams.both(unseen.worlds, model_.settle(test, unseen)) == result.belief.worlds) break;
        const Look& look = move.looks[seen.variable];
        needed = diagrams.both(needed, look.condition);
        test = seen.positive ? diagrams.both(test, look.test) : diagrams.without(test, look.test);
        parts.insert(parts.begin(), seen.positive ? look.stated : terms.negation(look.stated));
    }
    return {test, terms.conjunction(parts)};
}

void Lemmas::add(const Belief& belief, MoveId id, const std::optional<Rational>& most) {
    Diagrams& diagrams = model_.diagrams;
    const Move& move = model_[id];
    const Belief unseen = model_.progress(belief, move);
    SmallVector<Result, 2> results{{unseen}};
    if (!move.looks.empty()) {
        const std::optional<LemmaId> blind = find(unseen);
        if (!blind || (most && cost(*blind) > *most)) results = model_.results(belief, move);
    }
    Lemma lemma{.move = id};
    Diagram before = Diagram::always, after = Diagram::always, otherwise = Diagram::always;
    for (const Result& result : results) {
        const LemmaId next = find(result.belief).value();
        const auto [test, stated] =
            &result == &results.back() ? std::pair(otherwise, Term()) : test_for(result, unseen, move, before);
        otherwise = diagrams.without(otherwise, test);
        after = diagrams.both(after, diagrams.implication(test, needs_[index(next)]));
        lemma.cases.push_back({stated, next});
        lemma.cost = std::max(lemma.cost, cost(next) + move.cost.value_or(1));
    }
    keep(std::move(lemma), diagrams.both(before, model_.regress(after, move)), belief);
}

Term Lemmas::hypothesis(const Lemma& lemma) const {
    Terms& terms = model_.query.terms;
    TermList parts;
    for (const Literal literal : lemma.certain) parts.push_back(model_.formula(literal));
    for (const Literals& cube : lemma.excluded) {
        TermList clause;
        for (const Literal literal : cube) clause.push_back(model_.formula({literal.variable, !literal.positive}));
        parts.push_back(terms.disjunction(clause));
    }
    return terms.conjunction(parts);
}

// By lemma, how many cases lead to it in the plan that begins with `first`.
std::vector<std::size_t> Lemmas::count_uses(LemmaId first) const {
    std::vector<std::size_t> uses(lemmas_.size());
    uses[index(first)] = 1;
    for (std::size_t i = index(first) + 1; i-- > 0;) {
        if (uses[i] == 0) continue;
        for (const Case& each : lemmas_[i].cases) ++uses[index(each.next)];
    }
    return uses;
}

// A stage is a run of lemmas that nothing else leads into. Its branches go to lemmas, not yet to stages.
Advice Lemmas::stage_from(LemmaId first, std::span<const std::size_t> uses) const {
    Terms& terms = model_.query.terms;
    Advice stage;
    const Lemma* lemma = &lemmas_[index(first)];
    while (lemma->move) {
        stage.steps.push_back({model_.action(*lemma->move)});
        const std::size_t next = index(lemma->cases[0].next);
        if (lemma->cases.size() > 1 || (uses[next] > 1 && lemmas_[next].move)) break;
        lemma = &lemmas_[next];
    }
    for (const auto& [test, next] : lemma->cases) {
        const Term step = terms.occurrence(stage.steps.size());
        stage.branches.push_back({test ? replace(terms, test, terms.occurrence(1), step) : test, index(next)});
    }
    return stage;
}

// A stage is listed once all that lead to it have been.
Advice Lemmas::advice(LemmaId first) const {
    const std::vector<std::size_t> uses = count_uses(first);
    std::vector<std::size_t> waiting_for = uses, stage_of(lemmas_.size());
    std::vector<Advice> stages;
    for (std::vector<LemmaId> ready{first}; !ready.empty();) {
        const LemmaId head = ready.back();
        ready.pop_back();
        stage_of[index(head)] = stages.size();
        Advice& stage = stages.emplace_back(stage_from(head, uses));
        if (head != first) stage.hypothesis = hypothesis(lemmas_[index(head)]);
        for (const auto& branch : stage.branches | std::views::reverse) {
            const auto next = static_cast<LemmaId>(branch.next);
            if (lemmas_[index(next)].move) {
                if (--waiting_for[index(next)] == 0) ready.push_back(next);
            } else if (std::exchange(waiting_for[index(next)], 0) > 0) {
                ready.insert(ready.begin(), next);  // a stage with no steps leads nowhere, so it comes last
            }
        }
    }
    for (Advice& stage : stages) {
        for (AdvisedBranch& branch : stage.branches) branch.next = stage_of[branch.next];
    }
    Advice whole = std::move(stages.front());
    whole.lemmas.assign(std::make_move_iterator(stages.begin() + 1), std::make_move_iterator(stages.end()));
    return whole;
}

}  // namespace hence::guide::contingent
