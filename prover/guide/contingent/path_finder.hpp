// Finds one way for things to go well: moves that the agent knows it can make, and for each, one of the things that
// it may then see, which lead from a belief to one that a lemma covers. If there is none, no plan covers the belief.
#pragma once

#include <optional>
#include <vector>

#include "prover/guide/contingent/estimator.hpp"
#include "prover/guide/contingent/lemmas.hpp"
#include "prover/options.hpp"

namespace hence::guide::contingent {

struct Leg {
    MoveId move;
    Belief after;
    Diagram seen = Diagram::always;  // how its looks turned out
};
using Route = std::vector<Leg>;

class PathFinder {
public:
    PathFinder(Model& model, Lemmas& lemmas, Statistics& statistics);

    // No leg can be left out, and no move has a hopeless result. After a failure it is best to try the `suspect`
    // world first, which the search last began with: if that is to blame, it is here too.
    std::optional<Route> find(const Belief& start, bool suspect);
    // The same in a given world, giving up after expanding so many beliefs.
    std::optional<Route> find_in(const Belief& start, const Assignment& world, std::size_t limit = SIZE_MAX);

    Assignment hopeful_world(const Belief& belief) { return estimator_.hopeful_world(belief, belief.worlds); }

private:
    struct Node {
        std::size_t parent;
        Leg leg;
        Assignment world;
    };
    struct Entry {
        double first, second;
        std::size_t node;
        friend auto operator<=>(const Entry&, const Entry&) = default;
    };

    std::optional<std::size_t> search(const Belief& start, Assignment world, std::size_t limit);
    bool step(std::size_t parent, MoveId id);
    std::optional<std::size_t> arrive();
    Diagram failing(const Belief& belief);
    std::optional<Belief> follow(const Belief& belief, const Leg& leg);
    void shorten(const Belief& start, Route& route);

    Model& model_;
    Lemmas& lemmas_;
    Statistics& statistics_;
    Estimator estimator_;
    std::vector<MoveId> glances_;  // the moves that only look
    std::vector<MoveId> deeds_;    // the others
    Assignment last_world_;

    std::vector<Node> nodes_;
    Set<Belief> reached_;
    std::vector<Entry> nearest_, surest_;  // heaps: by distance, and by the share of worlds in which the goal fails
    std::uint32_t least_distance_ = 0;
    std::size_t stalled_ = 0;
};

}  // namespace hence::guide::contingent
