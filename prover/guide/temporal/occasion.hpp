// One event about to happen in one state: what it would find at any time, when it first can, and how long it may last.
#pragma once

#include "prover/guide/temporal/repertoire.hpp"

namespace hence::guide::temporal {

// How long an occurrence lasts: anywhere in this range, whichever its timetable finds best.
struct Length {
    Rational least;
    std::optional<Rational> most;
};

// How many ways there are to choose the action's duration: the least, the most, and just enough for each target.
inline std::size_t variant_count(const Halves& halves) {
    return halves.is_flexible && halves.uses_duration() ? 2 + halves.targets.size() : 1;
}

class Occasion {
public:
    // A quantity with a rate, and the clock time as of which the state has it.
    using Reading = std::pair<const QuantityRate*, Rational>;

    Occasion(Repertoire& repertoire, const Rational& instant);

    // For a finish, `length` is already known. For a start, it is worked out by `variant`.
    void begin(State state, const Operator& event, const Footprint& footprint);
    void begin_start(State state, std::uint32_t durative, std::size_t variant);

    // Whether the event can happen at that time. Until the next call, `seen` and `length` are then for that time.
    bool possible_at(const Rational& clock);
    // The first such time from `earliest` on, among those at which some comparison may come true.
    std::optional<Rational> first_chance(const Rational& earliest);
    // For an event that is not pinned: the time after which the clock itself rules it out, given one that works.
    std::optional<Rational> last_chance(const Rational& clock);

    State seen() const { return seen_; }

    std::vector<Reading> readings;
    Length length;
    // Whether a start was ever turned down only because its action could not last as long as an instant.
    bool was_too_brief = false;

private:
    bool look_at(const Rational& clock);
    bool choose_length();
    std::optional<Rational> length_to_meet(const Comparison& target);
    std::optional<Rational> margin(State state, const Comparison& comparison) const;
    void add_crossings(const Rational& from, const Rational& to, std::vector<Rational>& chances);

    const Analysis& analysis_;
    StateSpace& space_;
    const Rational instant_;
    StateBuffer adjusted_, halfway_, outcome_;

    State state_ = nullptr, seen_ = nullptr;
    const Operator* event_ = nullptr;
    const Footprint* footprint_ = nullptr;
    std::optional<std::uint32_t> starting_;
    std::size_t variant_ = 0;
};

}  // namespace hence::guide::temporal
