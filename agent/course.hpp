// A lemma being followed: how far the agent has come, what it has learned on the way, and what is under way.
#pragma once

#include "agent/lemma.hpp"
#include "agent/scene.hpp"

namespace hence::agent {

// Two clock times that the game cannot tell apart differ by no more than this.
inline const Rational instant{1, 1'000'000};

// An order that has been handed out and not yet reported on. One with a duration may outlive its plan.
struct Undertaking {
    OrderId id{};
    GoalId goal{};
    Deed deed;
    Phrase planned;          // the action with its open arguments
    std::uint32_t step = 0;  // its number in the present course, or 0
    // Of an action without a duration. They are worked out at its start, before the game can show any of them.
    Consequences consequences;
    std::vector<Change> started;  // its effects so far
    std::vector<Phrase> needs;    // the fluents of its throughout-condition
    std::vector<Phrase> workers;
    Rational delay;  // how much later it began than the course has it

    std::optional<Rational> finish() const {
        return deed.duration ? std::optional(deed.start + *deed.duration) : std::nullopt;
    }
    // For one with a duration. The course's steps that start at or after this time may depend on it.
    Rational planned_finish() const { return *finish() - delay; }
};

class Course {
public:
    explicit Course(std::shared_ptr<const Lemma> followed) : lemma(std::move(followed)) {}

    // The next step to begin, or null.
    const Step* next() const { return begun < lemma->plan.steps.size() ? &lemma->plan.steps[begun] : nullptr; }
    // The phrase with the run-time values that have been learned.
    Phrase named(Phrasebook& book, const Phrase& phrase) const;

    // Returns an assumption of distinctness that the value breaks, if there is one.
    Phrase learn(Phrasebook& book, const Phrase& fresh, const Phrase& value);

    // Whether the proof would not expect this value now, when `finished` steps are over.
    bool is_upset_by(const Phrase& subject, const Phrase& value, std::uint32_t finished) const;
    // All that the rest of the proof relies on, now or later.
    std::vector<Phrase> watched(std::uint32_t finished) const;

    // The steps after the first `skipped`.
    Draft rest(Phrasebook& book, std::uint32_t skipped) const;

    std::shared_ptr<const Lemma> lemma;
    std::uint32_t begun = 0;

private:
    Map<Phrase, Phrase> learned_;
    std::vector<Watch> named_;  // those of the lemma's that had run-time values, with what is known of them
};

// Moves each step to when those that it followed are over: at once if `eager`, and otherwise no earlier than planned.
Draft retimed(Draft draft, const Rational& now, std::span<const Undertaking> under_way, bool eager);

// When the order is expected to be over. One that is overdue is taken to be about to finish.
Rational expected_finish(const Undertaking& undertaking, const Rational& now);

}  // namespace hence::agent
