// Closed formulas as propositional variables, and inferences between them as clauses. Nothing is put into a normal
// form: each clause is an application of a rule of natural deduction, so a refutation reads back as a proof.
#pragma once

#include <vector>

#include "prover/deduction/refutation/solver.hpp"
#include "prover/deduction/refutation/sorts.hpp"
#include "prover/kernel/evaluator.hpp"
#include "prover/kernel/proof.hpp"

namespace hence::deduction {

struct Inference {
    Rule rule;  // the last that it applies; `axiom` for a line that is there already
    SmallVector<Term, 2> premises;
    Term conclusion;
    SmallVector<Term, 2> terms;
    LineId line{};
};

// How many rounds of making new terms lie behind a term or formula. What the question itself mentions has none.
using Generation = std::uint32_t;

class Encoding {
public:
    explicit Encoding(Query& query);

    // Takes a line of the proof for granted.
    void assume(LineId line, Term formula);
    // Adds an inference that a model must honour wherever it relies on `trigger`. False if it was there already.
    bool add(Literal trigger, Inference inference, Generation generation);

    // Double negations make no difference to a literal.
    Literal literal(Term formula);
    std::optional<Literal> find(Term formula) const;
    // The formula of the literal's variable, and that of the literal itself.
    Term subject(Literal literal) const { return subjects_[variable_of(literal)]; }
    Term formula(Literal literal) const;

    // What the kernel's evaluation makes of an atom when nothing is given.
    Term simplified(Term atom);
    Generation generation(Term term) const;
    bool has_seen(Term term) const { return generations_.contains(term); }

    std::span<const Literal> assumptions() const { return assumptions_; }
    std::span<const ClauseId> obligations(Literal literal) const { return obligations_[index(literal)]; }
    const Inference& inference(ClauseId clause) const { return inferences_.at(clause); }
    std::size_t literal_count() const { return obligations_.size(); }

    Query& query() const { return query_; }
    Evaluator& evaluator() { return evaluator_; }
    Solver& solver() { return solver_; }
    SortInference& sorts() { return sorts_; }

private:
    SmallVector<Literal, 3> clause_of(const Inference& inference);
    void oblige(Literal trigger, Inference inference);
    void expand(Literal literal);
    void expand_true(Literal literal, Term formula);
    void expand_false(Literal literal, Term formula);
    void expand_atom(Literal literal, Term atom);
    void date(Term term);

    Query& query_;
    Terms& terms_;
    Evaluator evaluator_;
    Solver solver_;
    SortInference sorts_;
    Map<Term, Literal> literals_;
    std::vector<Term> subjects_;
    std::vector<bool> expanded_;
    std::vector<SmallVector<ClauseId, 2>> obligations_;
    std::vector<Literal> assumptions_;
    Map<ClauseId, Inference> inferences_;
    Set<std::pair<Literal, Term>> added_;
    Map<Term, Term> simplified_;
    Map<Term, Generation> generations_;
    std::optional<Generation> current_;  // of the inference being added; none for an assumption
};

}  // namespace hence::deduction
