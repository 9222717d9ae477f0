// Which of the story's events must keep their order. Any order of the steps that respects these reads the same values
// and learns each thing before it is used, so the proof holds for it too.
#pragma once

#include "prover/kernel/timeline.hpp"

namespace hence {

class Orderings {
public:
    Orderings(Query& query, const Timeline& timeline) : query_(query), timeline_(timeline) {}

    void link(std::uint32_t earlier, std::uint32_t later);

    // Adds what keeps writes out of each persistence interval and in order among themselves, and checks that the
    // events so ordered are as far apart on the clock as the theory demands.
    std::vector<Ordering> finish(const Assumptions& assumptions);

private:
    void protect(Term fluent, Place first, Place last, bool separated);
    void separate(std::uint32_t earlier, std::uint32_t later, Term contested);
    bool only_adds(const Event& event, Term fluent) const;
    bool is_apart(Term a, Term b) const;

    Query& query_;
    const Timeline& timeline_;
    Set<std::pair<Term, Term>> distinct_;
    std::vector<Ordering> orderings_;
};

}  // namespace hence
