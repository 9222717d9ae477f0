// A theory: a shared domain, the facts of one situation, and a goal. Every input language is read into one.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "logic/domain.hpp"

namespace hence {

// (= (value t-now FLUENT) VALUE), where the fluent is an identifier.
struct InitialValue {
    Term fluent, value;
    Position where;
};

// Something that happens whatever the agent does: (occurs AGENT (interval FROM TO) ACTION) with numerals for times,
// or (= (value TIME FLUENT) VALUE), which sets the fluent at that time. A positive period repeats it for ever.
struct Narrated {
    Axiom axiom;
    Rational period;
};

struct Goal {
    Term stated;  // as written: its free variables are existential
    // What a plan must prove. Closed, with t-end for each time variable that is not said to come before another.
    Term formula;
    Term question;  // what an answer must prove: as stated, but about t-now where the author named no time
    Position where;
};

class Theory {
public:
    Theory();
    Theory(Theory&&) = default;
    Theory& operator=(Theory&&) = default;

    // A copy to which more can be added, over the same terms and domain. This theory must not change afterwards.
    Theory branch() const;
    // The same without the ground facts, the narrative and the goal.
    Theory branch_domain() const;

    // Building. Each throws InputError for what cannot be so. Declarations come first, and `finish` last.
    Terms& terms() { return *terms_; }
    const Source& keep(std::string name, std::string text);
    Domain& edit_domain();
    // Free variables are universal. The formula's shape decides whether it is a fact, a law, a rule or a constraint.
    void add(Term formula, Position where);
    void add_initial(Term fluent, Term value, Position where);
    void add_periodic(Term formula, const Rational& period, Position where);
    void add(const Requirement& requirement);
    void add(const Cost& cost);
    // Exempts a fluent from its closed world. Mentioning it in a ground formula about t-now does so too.
    void add_unknown(Term fluent);
    // `unnamed` is the time variable, if any, that sugar put in where the author wrote none.
    void set_goal(Term formula, Position where, Term unnamed = {});
    void finish();

    Term planner;  // the agent that plans; agent-self unless set
    Rational now;  // the clock at t-now
    Term metric;   // if set, the plan's cost is this term about t-end, and not the sum of its actions' costs

    std::shared_ptr<const Terms> shared_terms() const { return terms_; }
    const Domain& domain() const { return *domain_; }
    const Goal* goal() const { return goal_.formula ? &goal_ : nullptr; }
    std::span<const std::shared_ptr<const Source>> sources() const { return sources_; }

    std::span<const InitialValue> initial_values() const { return initial_; }
    // The stated value; false for an unstated fluent of a closed world; otherwise null.
    Term initial_value(Term fluent) const;
    const InitialValue* stated_value(Term fluent) const;
    std::span<const Term> unknowns() const { return unknowns_; }

    // The atoms over identifiers that are stated to hold: all of them, and those of one predicate.
    std::span<const Axiom> facts() const { return facts_; }
    std::span<const Term> facts_of(Term predicate) const;
    bool is_fact(Term atom) const { return fact_index_.contains(atom); }

    // The other formulas without quantifiers: bounds, disjunctions, negated atoms, equations between unknowns.
    std::span<const Axiom> ground() const { return ground_; }
    std::span<const Narrated> narrative() const { return narrative_; }

    // Where the theory states exactly this formula, if it does. A constraint is stated only for t-now.
    std::optional<Position> find_axiom(Term formula) const;
    // Whether plans need clock times: there are durations, rates, narrated events, or talk of the clock.
    bool timed() const { return timed_; }

private:
    Theory(const Theory&) = default;
    Theory(const Theory& other, std::shared_ptr<Terms> terms);
    void add_ground(Term formula, Position where);
    void add_narrated(Term formula, const Rational& period, Position where);
    void check_closed_worlds() const;
    void finish_domain();
    void index_axioms();
    Term with_now(Term formula);
    bool is_constraint(Position where) const;

    std::shared_ptr<Terms> terms_;
    std::shared_ptr<Domain> domain_;
    std::vector<std::shared_ptr<const Source>> sources_;
    std::vector<Axiom> unsorted_;  // statements about all times, which are sorted once the effects are known

    std::vector<InitialValue> initial_;
    std::vector<Axiom> facts_, ground_;
    std::vector<Narrated> narrative_;
    std::vector<Term> unknowns_;
    Goal goal_;
    bool timed_ = false;
    bool domain_changed_ = false;

    Map<Term, std::uint32_t> initial_index_, fact_index_;
    Map<Term, Position> other_axioms_;
    Map<Term, Axiom> dated_;
    Map<Term, std::vector<Term>> tables_;
    Set<Term> exempt_;
};

}  // namespace hence
