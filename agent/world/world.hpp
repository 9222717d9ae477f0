// The truth, which no character can read: what is so, what actions really do, and what there is to be seen.
// It follows the theory's own axioms, and calls everyone by name.
#pragma once

#include <random>

#include "agent/scene.hpp"
#include "agent/world/script.hpp"

namespace hence::agent {

class World {
public:
    struct Attempt {
        std::optional<std::string> obstacle;  // if set, nothing was changed
        std::vector<Phrase> handled;          // the fluents that the action read or wrote
        Changes changes;
        Consequences consequences;
    };

    // What the world did of itself.
    struct News {
        Changes changes;
        std::vector<const Script::Shift*> shifts;
    };

    World(Commons& commons, const Script& script, std::uint64_t seed);

    // A statement from the script, for one character.
    Statement about(const Phrase& name, const Statement& statement) const;
    void introduce(const Script::Part& part);
    void assume(std::span<const Statement> statements);

    // An action without a duration has only a finish.
    // A condition that the world leaves open stands in the way, unless the actor has a proof of it.
    Attempt attempt(const Deed& deed, Phase phase, bool is_proved);
    bool holds_up(const Deed& deed) const;
    void take_back(const Changes& effects);
    // The one planned if the world allows it, and otherwise the least that it does. Nothing if the action has none.
    std::optional<Rational> duration(Deed deed, const std::optional<Rational>& planned = {}) const;

    News keep_time();
    News fire_triggers();
    // As of the last keeping of time; infinity if there is none.
    double next_happening() const;

    std::vector<Phrase> visible_to(const Phrase& name) const;
    bool is_within_earshot(const Phrase& name, const Phrase& other) const;
    bool holds_for(const Phrase& name, const Objective& objective, std::vector<Phrase>& consulted) const;
    // What sensing a fluent or a formula gives, if the world says.
    std::optional<Belief> reading_of(const Phrase& subject) const;
    // Whether some action can learn the fluent.
    bool can_be_learned(const Phrase& subject) const;

    // From 0 up to, and not including, 1. The same on every platform.
    double roll() { return static_cast<double>(dice_() >> 11) * 0x1p-53; }
    std::size_t pick(std::size_t count) { return static_cast<std::size_t>(roll() * static_cast<double>(count)); }

    const Beliefs& truth() const { return truth_; }

private:
    void settle_unknowns();
    bool is_met(const Phrase& name, const Phrase& condition) const;
    std::optional<std::string> objection(Scene& scene, const Deed& deed, bool is_proved) const;
    void set(const Phrase& subject, const Phrase& value, Changes& changes);
    void choose_outcomes(const Deed& deed, Consequences& consequences);
    void invent_values(Consequences& consequences);

    Commons& commons_;
    Phrasebook& book_;
    const Script& script_;
    Beliefs truth_;
    std::mt19937_64 dice_;
    std::vector<bool> spent_;  // for each trigger
    std::vector<double> shifts_due_;
    std::uint64_t invented_ = 0;
};

// Whether the present state can show that the goal holds. It cannot show an order of events, or what someone knows.
bool is_evident(const Objective& objective);

}  // namespace hence::agent
