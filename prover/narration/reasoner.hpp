// Answers an evaluation's questions by writing the lines that prove the answers. Evaluating a condition with this as
// what is given thus works backwards from it, and leaves in the current draft just the premises that the kernel needs.
#pragma once

#include "prover/kernel/story.hpp"
#include "prover/narration/attitudes.hpp"
#include "prover/narration/background.hpp"
#include "prover/narration/cases.hpp"
#include "prover/narration/chaining.hpp"
#include "prover/narration/inertia.hpp"
#include "prover/narration/knowledge.hpp"
#include "prover/narration/writer.hpp"

namespace hence::narration {

class Reasoner : public Given {
public:
    // A thorough reasoner also hands whatever evaluation leaves open to the first-order prover.
    // With a hypothesis, it tells a later stage of a plan that branches.
    Reasoner(Query& asked, Proof::Claim claim, bool is_thorough, Term hypothesis = {});

    Term lookup(Term term) override;
    bool known_at(Term time) override { return story.timeline().find(time).has_value(); }
    TermList witnesses(Term variable, Term condition, const Bindings& bindings) override;
    bool assumed_distinct(Term fresh, Term other) override;
    std::size_t mark() override { return writer.mark(); }
    void forget(std::size_t from, std::size_t to) override { writer.forget(from, to); }

    Term simplify(Term formula, const Bindings& bindings = {}) { return evaluator.simplify(formula, *this, bindings); }
    Term simplify_term(Term term, const Bindings& bindings = {}) {
        return evaluator.simplify_term(term, *this, bindings);
    }

    // A line that states the closed formula, if it evaluates to true.
    std::optional<LineId> establish(Term formula);
    // Extends the bindings to values of the variables for which the condition is true, if there are any.
    bool satisfy(std::span<const Term> variables, Term condition, Bindings& bindings);
    // Instantiates an axiom and, if it is an implication, discharges the antecedent, which must evaluate to true.
    LineId apply(Term axiom, const Bindings& bindings);

    // What `lookup` would say, with the line that proves it, and without citing that.
    Found answer(Term term);
    // Answers every later question about the term with this.
    Found remember(Term term, Found found);
    // Takes note of a line that states an occurrence.
    void note_occurrence(LineId line);

    Query& query;
    const Theory& theory;
    Terms& terms;
    const bool thorough;
    Writer writer;
    Evaluator evaluator;
    Story story;
    Background background{*this};
    Inertia inertia{*this};
    Chaining chaining{*this};
    Knowledge knowledge{*this};
    Attitudes attitudes{*this};
    Cases cases{*this};

private:
    Found find(Term term);
    Found find_order(Term before);
    TermList plausible_values(Term variable, Term condition, const Bindings& bindings);
    void match_known(Term pattern, Term variable, const Bindings& bindings, TermList& values);
    const std::vector<Term>& identifiers();

    Map<Term, Found> remembered_;
    std::vector<Term> occurrences_, identifiers_;
    Map<Term, std::vector<Term>> stated_fluents_;  // by name, made on first need
};

}  // namespace hence::narration
