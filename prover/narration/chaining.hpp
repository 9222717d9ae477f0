// Backward chaining through Horn rules and definitions. Goals are tabled, so recursive rules end.
#pragma once

#include <vector>

#include "prover/narration/writer.hpp"

namespace hence::narration {

class Reasoner;

class Chaining {
public:
    // Marks the `false` that a defined fluent is taken to have while it is itself being derived. It is never cited.
    static constexpr LineId provisional{~std::uint32_t{0} - 1};
    static constexpr std::size_t max_depth = 1000;

    explicit Chaining(Reasoner& reasoner);

    // For an atom, or for (value TIME FLUENT).
    Found derive(Term goal);
    // Takes in what rules such as "no price is over 5" say of an unknown (value t-now FLUENT).
    void learn_bounds(Term value);

    // Whether a rule concludes anything about the predicate or fluent of that name.
    bool concludes(Term name) const { return rules_.contains(name); }

private:
    // The goals that one question has led to. Those that fail are tried again as long as others keep succeeding.
    struct Table {
        std::size_t stratum;
        Term time;  // of defined fluents
        std::vector<Term> goals;
        Set<Term> seen;
        bool progressed = false;
        bool undecided = false;
    };

    bool applies(const HornRule& rule, Bindings& bindings);
    Found attempt(Term goal, bool is_defined);
    Found by_rules(Term goal);
    Found by_definitions(Term goal);
    Found refute(Term goal);

    Reasoner& reasoner_;
    Map<Term, std::vector<const HornRule*>> rules_;
    Map<Term, std::vector<std::pair<const HornRule*, Term>>> bounds_;  // each with the value that it bounds
    Map<Term, std::vector<const Definition*>> definitions_;
    std::vector<Table> tables_;
    std::size_t depth_ = 0;
};

}  // namespace hence::narration
