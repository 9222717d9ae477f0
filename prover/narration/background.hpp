// The ground formulas that are not plain values: bounds, disjunctions, negations, and what steps have revealed. Each is
// kept simplified by all the others.
#pragma once

#include <vector>

#include "prover/kernel/theorem.hpp"
#include "prover/narration/writer.hpp"

namespace hence::narration {

class Reasoner;

class Background {
public:
    explicit Background(Reasoner& reasoner) : reasoner_(reasoner) {}

    // Throws Contradiction if the line is false given the rest.
    void learn(LineId line);
    // The same for bounds that cannot all hold, which takes Z3.
    void require_satisfiable();

    // Decides a comparison or an equation by arithmetic, or any formula by first-order deduction.
    Found calculate(Term formula);
    Found deduce(Term formula);

    // Learns the value of an unknown number, if the formulas leave it only one.
    void solve_for(Term unknown);
    // The fluents and atoms that the formulas are about.
    const std::vector<Term>& subjects() const { return subjects_; }
    // While it is, questions get only the answers that evaluation gives.
    bool is_learning() const { return learning_; }
    bool mentions(Term value) const { return users_.contains(value); }
    // The formulas that no simple equation captures.
    std::vector<LineId> lines() const;
    // Those of them that share unknowns with the formula, or with those that do.
    std::vector<LineId> lines_about(Term formula) const;

private:
    void absorb(LineId line, std::vector<LineId>& stale);
    void keep(LineId line);
    std::vector<std::size_t> connected(Term formula) const;

    Reasoner& reasoner_;
    std::vector<std::optional<LineId>> items_;   // empty once simplified into a later one
    Map<Term, std::vector<std::size_t>> users_;  // the items that mention each unknown or atom
    std::vector<Term> subjects_;
    Set<Term> undecided_;
    bool learning_ = false;
};

// The line, which states `false`, follows from the theory and the story so far.
class Contradiction : public Rejected {
public:
    Contradiction(const Writer& writer, const Theory& theory, LineId line);

    // Names the axioms that clash, at the place of the last.
    InputError complaint() const;

private:
    std::vector<Axiom> axioms_;  // those that it rests on, in the order of the source
};

}  // namespace hence::narration
