// Works out what one event of a ground occurrence writes. Every law that matches counts, as it does in the kernel.
#pragma once

#include "prover/guide/open/conditions.hpp"

namespace hence::guide::open {

// The literal that some constraint has been disturbed and does not hold.
Literal broken(Model& model);

class Effects {
public:
    // The event is to happen where its precondition holds.
    Effects(Model& model, Reader& reader, Conditions& conditions, Event& event);

    // Adds the law's instances. If `certain`, the way is the only one that matters, and its condition is proved.
    void fire(const Law& law, Way way, bool certain);
    void set(Term fluent, Term value);

    // Fills in the writes, and adds to the precondition that they do not clash. False if they always do.
    bool finish();

private:
    struct Firing {
        const Law* law;
        Way way;
    };
    // Without a value, it leaves its target unknown.
    struct Assignment {
        Term target, value;
        const Effect* effect;
        Way way;
    };
    using Outcomes = SmallVector<std::pair<Term, Case>, 2>;

    bool name_fresh_values(const Law& law, Way& way);
    bool name(Term fresh, const Law& law, const Effect& effect, Way& way);
    void add_assignments(const Firing& firing);
    Outcomes outcomes(const Assignment& assignment);
    bool may_alias(Term a, Term b, Case& condition);
    bool avoid_clash(const Assignment& a, const Assignment& b);
    VariableId relevant(Term subject);
    void assign(const Assignment& assignment);
    void blur_aliases(const Assignment& assignment);
    void blur(VariableId id, const Assignment& cause, const Case& condition);
    void renew(Term unknown, const Case& condition);
    bool informs_planner(const Firing& firing, const Effect& effect) const;
    void teach(const Firing& firing, const Effect& effect);
    void observe(const Firing& firing, const Effect& effect);
    void unlearn(Term unknown, const Case& condition);
    void disturb_constraints(const Assignment& assignment);
    // Narrows the condition to the states in which no earlier write is to the variable. Says whether there are any.
    bool yields(VariableId id, Case& condition, std::span<const Write> earlier);
    // Adds the write for those states.
    bool add_by_default(Write write);

    Model& model_;
    Terms& terms_;
    Reader& reader_;
    Conditions& conditions_;
    Event& event_;
    const Case given_;  // the precondition as it came; every case here begins with it
    SmallVector<Firing, 1> firings_;
    SmallVector<Assignment, 3> assignments_;
    std::vector<std::pair<Term, Case>> renewals_;  // unknowns that come to stand for a new value
    Set<std::size_t> newly_valued_;                // the writes whose unknowns are the new ones
};

}  // namespace hence::guide::open
