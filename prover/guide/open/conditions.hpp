// Finds the ways in which a theory's formula holds in a model: for which values of its free variables, in which states.
#pragma once

#include <tuple>

#include "prover/guide/open/reader.hpp"

namespace hence::guide::open {

enum class Standard : std::uint8_t {
    provable,  // what a precondition or a goal needs
    possible,  // also the doubtful ways, in which a side effect may happen
};

class Conditions {
public:
    Conditions(Model& model, Reader& reader);

    // The ways that extend `start`.
    Ways ways(Term formula, Way start, Standard standard);

    // The way in which two values are provably the same, if there is one.
    Ways agreement(Term first, Term second);

    // Adds to the way that the agent can name the value. False if it never can.
    bool identify(Term value, Way& way, Standard standard = Standard::provable);

    // The latest part of a formula that left no way, with the values that its variables had.
    Term obstacle;
    // Whether the formulas at hand are alternatives, of which any one will do.
    bool among_alternatives = false;

private:
    struct Part {
        Term formula;
        bool positive;
    };
    using Parts = SmallVector<Part, 8>;
    // Tests come first, then what gives variables few values, and last what can only try all of them.
    enum class Urgency : std::uint8_t { test, lookup, solvable, table, broad, connective, equation, other, denial };

    // A plan that branches may take one step where a condition holds and another where it does not.
    bool has_alternative() const { return among_alternatives || model_.achievers.may_branch(); }
    void flatten(Part part, const Bindings& bindings, Parts& parts) const;
    Urgency urgency(Part part, const Bindings& bindings) const;
    void all(Part whole, Way start, Ways& found);
    void merge(const Way& origin, Ways& found, std::size_t first);
    void one(Part part, Way way, Ways& found);
    void some(Part part, Way way, Ways& found);
    void every(Part part, Way way, Ways& found);
    void note_counterexamples(const Ways& against);

    // Each of these is an attempt, in the sense of Reader::branch.
    bool test(Part part, Way& way, Ways& found);
    bool equation(Part part, Way& way, Ways& found);
    bool fluent_has(Term fluent_term, Term value, bool positive, Way& way, Ways& found);
    bool comparison(Part part, Way& way, Ways& found);
    bool relation(Part part, Way& way, Ways& found);
    bool look_up(Term pattern, Way& way, Ways& found);
    bool look_up_first(Term pattern, Way& way, Ways& found);
    bool occurrence(Part part, Way& way, Ways& found);
    bool naming(Part part, Way& way, Ways& found);
    std::optional<Verdict> unify(Term pattern, Term value, Way& way);

    std::size_t breadth(Term fluent) const;
    bool is_broad(Term term, const Bindings& bindings) const;
    void derived(Literal holds, Literal may_hold, Way& way, Ways& found) const;
    void compare_quantities(Op relation, Term left, Term right, const Way& way, Ways& found);
    // Keeps the way if the verdict is as wanted, or may be and that is enough.
    void conclude(Verdict verdict, bool positive, Way& way, Ways& found);
    // The same for a statement about values, which the premises decide.
    void decide(Op relation, Term left, Term right, bool positive, Way& way, Ways& found);
    bool find_out(Term statement, bool positive, Way& way, Ways& found);
    void note_doubt(Term statement, bool positive, Way& way);
    bool passes(Verdict verdict, bool positive, Way& way);
    std::span<const Term> rows(Term pattern, const Bindings& bindings);

    Model& model_;
    Terms& terms_;
    const Theory& theory_;
    Reader& reader_;
    Standard standard_ = Standard::provable;
    Set<Term> ruled_;  // the predicates that rules conclude
    Set<std::pair<Term, std::size_t>> indexed_;
    Map<std::tuple<Term, std::size_t, Term>, std::vector<Term>> rows_;
};

// The subject of the variable that says what rules conclude of an atom, which must differ from a fluent's.
inline Term concluded(Terms& terms, Term atom) { return terms.make(Op::conjunction, {atom}); }

}  // namespace hence::guide::open
