// The values of primitive fluents. A value comes from the last event that may have changed the fluent, or revealed it,
// and persists from there.
#pragma once

#include "prover/kernel/timeline.hpp"
#include "prover/narration/writer.hpp"

namespace hence::narration {

class Reasoner;

class Inertia {
public:
    explicit Inertia(Reasoner& reasoner) : reasoner_(reasoner) {}

    // For (value TIME FLUENT).
    Found value_of(Term value);
    // The same, by persistence from a given point. Throws Rejected if something between may change the fluent.
    Found carry(Term value, Term from);
    // The assumption alone, which throws likewise.
    LineId persistence(Term fluent, Term from, Term to);

    // Takes note of the event that has just happened, which `line` tells.
    void note_event(LineId line);
    // Something is known of this value, so later ones are carried on from it.
    void note_anchor(Term value);
    // Something has been learned that may settle which effects took place.
    void reconsider() { in_doubt_.clear(); }
    // Whether nothing has been said or asked about the fluent, so that its past is of no interest.
    bool is_untouched(Term fluent) const;

    // The line that states the consequent of a law that certainly fires.
    LineId consequent(std::uint32_t event, std::uint32_t firing);

private:
    Term origin(Term fluent, Place place);
    Found initial_value(Term value);
    Found written_value(Term value, std::uint32_t event);
    Found assigned(Term value, LineId effect);

    Reasoner& reasoner_;
    Map<std::uint32_t, LineId> event_lines_;
    Map<std::pair<std::uint32_t, std::uint32_t>, LineId> consequents_;
    Map<Term, SmallVector<Place, 1>> anchors_;
    Set<Term> asked_;
    // Values that no effect could be shown to give, and whether only evaluation was tried.
    Set<std::pair<Term, bool>> in_doubt_;
};

}  // namespace hence::narration
