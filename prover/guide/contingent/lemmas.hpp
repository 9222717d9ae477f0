// What the search has settled: the beliefs from which the goal can be reached, and those from which it cannot.
// A lemma asks only for what its steps need, so it serves many beliefs, and branches that meet again share it.
#pragma once

#include <optional>
#include <vector>

#include "prover/advice.hpp"
#include "prover/guide/contingent/model.hpp"

namespace hence::guide::contingent {

enum class LemmaId : std::uint32_t {};

class Lemmas {
public:
    explicit Lemmas(Model& model) : model_(model) {}

    // The one with the cheapest plan, of those whose needs the belief meets.
    std::optional<LemmaId> find(const Belief& belief);
    // There must be a lemma for each result of the move. It does not branch if one lemma serves for them all, unless
    // that costs more than `most`.
    void add(const Belief& belief, MoveId id, const std::optional<Rational>& most = {});
    // Of its dearest branch. A move with no fixed cost counts as 1.
    const Rational& cost(LemmaId id) const { return lemmas_[index(id)].cost; }

    // Whether the belief holds all the worlds of one that is ruled out.
    bool is_hopeless(const Belief& belief);
    std::vector<Belief> ruled_out;

    // The plan that begins with this lemma.
    Advice advice(LemmaId first) const;

private:
    struct Case {
        Term test;  // about (finish $i-1); null for the last
        LemmaId next;
    };
    struct Lemma {
        Literals certain;
        std::vector<Literals> excluded;  // conjunctions that must be false
        std::optional<MoveId> move;      // none if the goal holds
        SmallVector<Case, 2> cases;
        Rational cost;
    };

    LemmaId keep(Lemma lemma, Diagram needed, const Belief& belief);
    std::pair<Diagram, Term> test_for(const Result& result, const Belief& unseen, const Move& move, Diagram& needed);
    Term hypothesis(const Lemma& lemma) const;
    std::vector<std::size_t> count_uses(LemmaId first) const;
    Advice stage_from(LemmaId first, std::span<const std::size_t> uses) const;

    Model& model_;
    std::vector<Lemma> lemmas_;
    std::vector<Diagram> needs_;  // apart from the rest, since `find` runs through them all
};

}  // namespace hence::guide::contingent
