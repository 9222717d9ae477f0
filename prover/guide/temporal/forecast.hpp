// A relaxed plan that knows the time. Each fact holds from when the course brings it about, so of two ways to the
// same end it takes the one whose vehicle or worker is free first, and plans spread their work out.
#pragma once

#include "prover/guide/temporal/course.hpp"

namespace hence::guide::temporal {

class Forecast {
public:
    // A way costs `haste` for each average duration that it takes, and `thrift` for each move.
    struct Taste {
        double haste, thrift;
        std::uint32_t seed;  // unless zero, makes some moves count for more than others
    };
    struct Use {
        double due;  // the latest start that keeps the rest of the relaxed plan within its windows
        double time;
        friend auto operator<=>(const Use&, const Use&) = default;
    };
    // With this, `end` is never too late.
    static constexpr Taste soonest{1, 0, 0};

    Forecast(const Course& course, Taste taste);

    // For the course as it stands. False if there is no plan from here.
    bool update();

    // The rest is about the last update. Times are in the timetable's ticks.
    std::uint32_t distance() const { return static_cast<std::uint32_t>(chosen_.size()) + 8 * late_moves_; }
    const Path& moves() const { return chosen_; }
    double end() const { return end_; }
    // When the relaxed plan makes the move, if it does. Of a narrated move, when the plan needs its thread moved on.
    const std::optional<Use>& use_of(OperatorId move) const { return uses_[index(move)]; }

private:
    using Proposition = Relaxation::Proposition;
    using Link = Relaxation::Move;
    struct Label {
        double rank, time, effort;
        Link supporter;
    };
    struct Tally {
        double time, effort;
        std::uint32_t missing;
    };
    struct Price {
        double length = 0, effort = 0;
        Proposition late = UINT32_MAX;  // if set, the only gift that has to wait for the length
        double latest;                  // start; after it, what the move needs is gone for good
    };

    void price_moves(Taste taste);
    std::vector<double> closing_times() const;
    void limit_starts();
    void seed();
    bool explore();
    void offer(Proposition proposition, double time, double effort, Link supporter);
    void extract();
    double ticks(const Rational& clock) const;

    const Course& course_;
    const Repertoire& repertoire_;
    const Relaxation& relaxation_;
    const Lists<Link> needed_by_;
    const std::vector<Proposition> goal_;
    std::vector<Proposition> hoped_;  // true or false according to the time, and so taken as true
    double haste_ = 0, thrift_;
    bool is_admissible_;
    std::vector<Price> prices_;
    std::vector<Tally> fresh_tallies_;

    std::vector<Tally> tallies_;
    std::vector<Label> labels_;
    std::vector<std::pair<double, Proposition>> heap_;
    std::vector<std::uint8_t> wanted_;
    std::vector<Proposition> settled_;
    std::vector<OperatorId> chosen_;
    std::vector<std::optional<Use>> uses_;  // by move
    std::vector<double> dues_;              // by proposition
    std::uint32_t late_moves_ = 0;
    double end_ = 0;
};

}  // namespace hence::guide::temporal
