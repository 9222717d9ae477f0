// Relaxed plans in which an operator may be taken many times, after Scala, Haslum, Thiébaux and Ramírez's subgoaling.
#pragma once

#include "prover/guide/numeric/view.hpp"

namespace hence::guide::numeric {

class Estimate {
public:
    // What the cheapest known way to a need takes, if nothing were ever undone.
    struct Label {
        double cost = std::numeric_limits<double>::infinity();
        Way way = Way::none;      // none if the need is met already, or cannot be
        std::uint32_t depth = 0;  // the longest chain of ways behind it
        double times = 0;
    };
    struct Step {
        OperatorId id;
        double times;
    };

    explicit Estimate(const Subgoals& subgoals);

    // Labels the needs, until those of the goal are done or else all of them. False if the goal seems out of reach.
    bool explore(const View& view, bool everything);
    const Label& operator[](Need need) const { return labels_[index(need)]; }

    // Ways that explorations are to do without.
    std::vector<Way> banned;

    // These follow a successful exploration.
    double relaxed_plan();
    std::span<const Step> steps() const { return steps_; }

private:
    struct Tally {
        double cost = 0;
        std::uint32_t missing = 0;
        std::uint32_t depth = 0;
    };

    void settle(Need need, const View& view);
    void take(Way way, const View& view);
    void offer(Need need, const Label& label);

    const Subgoals& subgoals_;
    std::vector<Tally> fresh_tallies_, tallies_;
    std::vector<Way> free_ways_;
    std::vector<Label> labels_;
    std::vector<double> shortfalls_;
    std::vector<std::pair<double, Need>> heap_;
    std::vector<Need> waiting_;
    std::vector<std::uint8_t> marked_, is_goal_;
    std::vector<Step> steps_;
    Map<OperatorId, std::size_t> step_places_;
    std::size_t goal_count_ = 0, work_ = 0;
};

}  // namespace hence::guide::numeric
