// Evaluates formulas and actions in the state that some beliefs describe, with the kernel's own evaluator. It looks up
// only what it needs. Agents use it to keep track of what they have done, and a simulated world to decide what happens.
// Nothing that it says goes into a proof.
#pragma once

#include <optional>

#include "agent/beliefs.hpp"

namespace hence::agent {

struct Deed {
    Phrase actor, action;
    Rational start;
    std::optional<Rational> duration;
};

struct Consequences {
    // A run-time value, a fluent's value, or the truth of a formula, that the actor comes to know.
    struct Lesson {
        Phrase fresh, subject;  // either may be null
    };
    struct Telling {
        Phrase hearer, content;  // a formula, or a fluent whose value is told
    };
    using Outcome = std::vector<Statement>;

    // A value that is not an identifier is a term over run-time values and unknown fluents.
    std::vector<Statement> writes;
    // Nature picks one outcome of each. Their fluents are also among the writes, as unknown.
    std::vector<std::vector<Outcome>> choices;
    std::vector<Lesson> lessons;
    std::vector<Telling> tellings;
};

// The beliefs must not change while it lives.
class Scene {
public:
    // With a view, the one who acts is its persona. What goes in and comes out is still in the beliefs' own terms.
    explicit Scene(const Beliefs& beliefs, const Persona& view = {});
    ~Scene();

    bool is_consistent();
    // Every time point is taken as the present. Nothing if the beliefs leave it open.
    std::optional<bool> holds(const Phrase& formula);
    // The pattern, for each way of meeting the condition.
    std::vector<Phrase> instances(const Phrase& pattern, const Phrase& condition);

    // The least that the requirements allow, if the action has a duration.
    std::optional<Rational> duration(const Deed& deed);
    // Why the deed cannot start, go on or finish, if it is not sure to.
    std::optional<std::string> obstacle(const Deed& deed, Phase phase);
    // An action without a duration has all its effects at the finish.
    Consequences consequences(const Deed& deed, Phase phase);

    // The fluents that have been looked up so far.
    const std::vector<Phrase>& consulted() const;

private:
    class Onlooker;
    std::unique_ptr<Onlooker> onlooker_;
};

// What is believed once an effect is taken back. A quantity keeps the changes that it has had since.
Phrase undone(const Beliefs& beliefs, const Change& effect);

bool holds(const Beliefs& beliefs, const Objective& objective);

}  // namespace hence::agent
