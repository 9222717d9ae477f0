// The map that characters walk on: which actions are walks, where each walker stands, and what the planner is told.
#pragma once

#include "agent/beliefs.hpp"
#include "agent/route/walk.hpp"
#include "agent/world/script.hpp"

namespace hence::agent {

class Atlas {
public:
    // How a walk stands. With no arrival it has failed.
    struct Progress {
        std::optional<double> arrival;
        std::string remark;  // why it failed, or that it has changed its route
    };

    // From the script's (map ...). Throws InputError, also for a change of terrain that could not be made.
    // `on_poll` is as in Budget.
    Atlas(Commons& commons, const Script& script, const Beliefs& truth, const Finder& find,
          std::function<void()> on_poll);

    bool is_walk(const Phrase& action) const { return stride_for(action) != nullptr; }
    void change(std::span<const SExpr> overlay);

    Progress set_out(const Phrase& name, const Phrase& action);
    // Moves the walker on to the present, and takes in what has changed.
    Progress follow(const Phrase& name);
    // Leaves the walker where it has got to. Says whether its chart may be out of date.
    bool halt(const Phrase& name);

    // The values of the :time and :reachable fluents for this walker, as the map now is.
    std::vector<Statement> chart(const Phrase& name);

private:
    // An action that is a walk.
    struct Stride {
        Phrase action;
        Phrase variable;  // that names the destination; if null, it is always `fixed`
        route::Destination fixed;
    };
    struct Walker {
        route::Creature creature;
        Phrase place;  // where the theory has it
        std::optional<route::Cell> cell;
        std::optional<route::Walk> walk;
        bool is_stranded = false;  // between places, when last charted
    };

    void read_clause(const SExpr& key, std::span<const SExpr> values);
    Stride read_stride(const SExpr& action, const SExpr& destination) const;
    Phrase read_measure(const SExpr& form) const;
    const Stride* stride_for(const Phrase& action) const;
    std::optional<route::Cell> cell_of(const Phrase& place) const;
    Walker& locate(const Phrase& name);
    void chart_from(route::Cell start, const route::Creature& creature, const Phrase& fluent, bool is_time,
                    std::vector<Statement>& values);

    Commons& commons_;
    Phrasebook& book_;
    const Beliefs& truth_;
    const Phrase from_, to_;  // the variables of the :time and :reachable fluents
    route::Grid grid_;
    route::Router router_;
    Budget budget_;
    Phrase position_, time_, reachable_;
    std::vector<Stride> strides_;
    Map<Phrase, Walker> walkers_;
};

}  // namespace hence::agent
