// Which conditions can never come to hold from a situation, even if no step undid anything. It works backwards from
// the conditions asked about, and gives the benefit of the doubt to whatever it has no work left for.
#pragma once

#include <deque>

#include "prover/explain/achievers.hpp"
#include "prover/explain/situation.hpp"

namespace hence::explain {

class Prospects {
public:
    Prospects(Query& query, Achievers& achievers, Situation& situation)
        : query_(query), achievers_(achievers), situation_(situation) {}

    // Looks into the parts of the ways, and theirs in turn. It is called once.
    void explore(std::span<const Way> roots, std::uint64_t work);

    bool is_blocked(Term condition);
    bool is_blocked(const Way& way);
    // Dead ends come first. A way that is unmet has none.
    std::vector<Term> blocked_parts(const Way& way);
    // Whether no way to it gets past the unchanging facts.
    bool is_dead_end(Term condition);
    // Null if the condition holds already, or the ways are not known.
    const std::vector<Way>* ways_to(Term condition);

private:
    struct Need {
        Term condition;
        std::optional<std::vector<Way>> ways = {};
        bool is_possible = false;
    };

    std::size_t place_of(Term condition);
    bool may_hold_already(Term condition);
    void propagate();

    Query& query_;
    Achievers& achievers_;
    Situation& situation_;
    std::deque<Need> needs_;
    Map<Term, std::size_t> places_;
};

}  // namespace hence::explain
