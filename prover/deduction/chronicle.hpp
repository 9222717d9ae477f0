// The story that a question is asked against: the narrated events, told as far as the question reaches.
#pragma once

#include <optional>

#include "prover/deduction/axioms.hpp"
#include "prover/narration/narrator.hpp"

namespace hence::deduction {

class Chronicle {
public:
    Chronicle(Query& query, Term question);

    narration::Reasoner& reasoner() { return narrator_->reasoner(); }
    // Why the story could not be told, in which case nothing persists and narrated events are plain axioms.
    const std::string& obstacle() const { return obstacle_; }

    // Lines for what bears on the question: axioms, values at the times that it speaks of, persistence between those
    // times in both directions, and the causes of past changes.
    std::vector<LineId> hypotheses();
    // Whether only facts and values among those can give answers, so that evaluation has found them all.
    bool only_facts() const { return only_facts_; }

private:
    bool tell(bool thorough);
    Rational horizon() const;
    std::vector<LineId> other_axioms();
    void explain_changes(std::vector<LineId>& lines);
    void explain(Term fluent, std::uint32_t event, std::vector<LineId>& lines);
    std::optional<LineId> stated_line(Term value);
    void trace(Term fluent, std::span<const Term> points, std::vector<LineId>& lines);

    Query& query_;
    Terms& terms_;
    Term question_;
    std::optional<narration::Narrator> narrator_;
    std::string obstacle_;
    bool only_facts_ = false;
};

}  // namespace hence::deduction
