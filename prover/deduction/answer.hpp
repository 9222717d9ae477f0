// Answers the theory's goal as a question: what holds if nobody does anything that is not narrated.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "prover/kernel/theorem.hpp"

namespace hence {

// Values for the question's free variables that make it true.
struct Answer {
    std::vector<Term> values;  // identifiers, time points or intervals
    LineId line{};             // of the theorem's proof, outside all subproofs, that states the question with them
};

struct Reply {
    enum class Verdict : std::uint8_t {
        yes,
        no,       // the negation is proved
        unknown,  // neither follows, or it asks for a value that the theory leaves open
        gave_up,
    };
    Verdict verdict = Verdict::gave_up;
    std::optional<Theorem> theorem;  // for yes and no
    std::vector<Term> variables;     // in order of first appearance
    // Those that differ only in time are given once, at the earliest. A yes may have none: something can be known to
    // exist without being known by name.
    std::vector<Answer> answers;
    bool complete = true;  // whether the search for more answers came to an end
    std::string reason;    // one line, unless there is a theorem
};

// A limit ends in `gave_up`. Throws InputError if there is no goal or ground facts clash.
Reply ask(Query& query);

}  // namespace hence
