// One state as the heuristics see it: which needs it meets, and by how much it misses the others.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "prover/guide/numeric/subgoals.hpp"
#include "prover/guide/search/state_space.hpp"

namespace hence::guide::numeric {

class View {
public:
    View(const Subgoals& model, StateSpace& states)
        : subgoals(model), space(states), values_(states.task().quantities.size()) {}

    // The state must stay where it is while it is looked at.
    void look_at(State state) {
        state_ = state;
        space.budget().spend(values_.size() / 4);
        for (std::size_t i = 0; i < values_.size(); ++i) read(static_cast<Quantity>(i));
    }

    // The same for a state that is one step on from the last.
    void follow(State state, OperatorId step) {
        state_ = state;
        for_each_change(space.task()[step], [&](const Change& change) {
            for (const Update& update : change.updates) read(update.quantity);
        });
    }

    State state() const { return state_; }
    Values values() const { return values_; }
    double margin(Need inequality) const { return subgoals.margin(inequality, values_); }

    bool meets(Need need) const {
        const std::size_t facts = space.task().facts.size();
        if (index(need) < facts) return space.holds(state_, static_cast<Fact>(need));
        return subgoals.is_inequality(need) ? margin(need) >= 0
                                            : !space.holds(state_, subgoals.denied[index(need) - facts]);
    }

    // How often the way must be taken to make up a shortfall. This is a guess where the way does not help as yet.
    double repetitions(Way way, const Shift& gain, double shortfall) const {
        constexpr double guess = 4;
        double each = gain.amount;
        if (gain.kind == Shift::Kind::outright) return 1;
        if (gain.kind == Shift::Kind::by_rate) {
            each = margin(subgoals.needs[index(way)].back());
            if (each <= 0) each = 1;
        } else if (gain.kind == Shift::Kind::measured) {
            each = subgoals.margin_after(gain.need, subgoals.operator_of[index(way)], values_) - margin(gain.need);
            if (each <= 0) return guess + shortfall;
        }
        return std::max(1.0, std::ceil(shortfall / each));
    }

    const Subgoals& subgoals;
    StateSpace& space;

private:
    void read(Quantity quantity) {
        const std::optional<Rational> value = space.value(state_, quantity);
        values_[index(quantity)] = value ? value->to_double() : std::numeric_limits<double>::quiet_NaN();
    }

    State state_ = nullptr;
    std::vector<double> values_;
};

}  // namespace hence::guide::numeric
