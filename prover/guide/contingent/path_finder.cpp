#include "prover/guide/contingent/path_finder.hpp"

#include <algorithm>
#include <utility>

#include "prover/deduction/allowance.hpp"

namespace hence::guide::contingent {

PathFinder::PathFinder(Model& model, Lemmas& lemmas, Statistics& statistics)
    : model_(model), lemmas_(lemmas), statistics_(statistics), estimator_(model) {
    for (std::size_t i = 0; i < model.moves.size(); ++i)
        (model.moves[i].next.empty() ? glances_ : deeds_).push_back(static_cast<MoveId>(i));
}

// The worlds in which the goal does not hold yet, or all if it does in each.
Diagram PathFinder::failing(const Belief& belief) {
    Diagram worlds = belief.worlds;
    for (const Diagram goal : model_.goals) worlds = model_.diagrams.without(worlds, model_.settle(goal, belief));
    return worlds == Diagram::never ? belief.worlds : worlds;
}

std::optional<Belief> PathFinder::follow(const Belief& belief, const Leg& leg) {
    if (!model_.knows(belief, model_[leg.move].precondition)) return {};
    std::optional<Belief> after;
    for (Result& result : model_.results(belief, model_[leg.move])) {
        if (!model_[leg.move].next.empty() && lemmas_.is_hopeless(result.belief)) return {};
        const bool fits =
            model_.diagrams.both(result.belief.worlds, model_.settle(leg.seen, result.belief)) != Diagram::never;
        if (fits && !after) after = std::move(result.belief);
    }
    return after;
}

// Adds the node that the move leads to in the parent's world, if it can be made and changes the belief.
bool PathFinder::step(std::size_t parent, MoveId id) {
    const Move& move = model_[id];
    const Belief& belief = nodes_[parent].leg.after;
    if (!model_.knows(belief, move.precondition)) return false;
    const auto is_news = [&](const Look& look) {
        const Diagram test = model_.settle(look.test, belief);
        return !model_.diagrams.entails(belief.worlds, test) &&
               !model_.diagrams.entails(belief.worlds, model_.diagrams.negation(test));
    };
    if (move.next.empty() && std::ranges::none_of(move.looks, is_news)) return false;
    Node node{parent, {id}, nodes_[parent].world};
    if (move.by_chance) {
        node.world = hopeful_world(model_.progress(belief, move));
    } else {
        model_.progress(node.world, move);
    }
    for (const Look& look : move.looks) {
        if (!model_.knows(belief, look.condition)) continue;
        const bool holds = model_.diagrams.follow(look.test, node.world, model_.size()) == Diagram::always;
        node.leg.seen =
            holds ? model_.diagrams.both(node.leg.seen, look.test) : model_.diagrams.without(node.leg.seen, look.test);
    }
    std::optional<Belief> after = follow(belief, node.leg);
    if (!after || *after == belief) return false;
    node.leg.after = std::move(*after);
    ++statistics_.generated;
    nodes_.push_back(std::move(node));
    return true;
}

// Looks at all that can be seen from the last node, since knowing more never hurts; `shorten` drops what was of no
// use. Gives the node if a lemma covers it, and otherwise queues it.
std::optional<std::size_t> PathFinder::arrive() {
    model_.query.budget.spend(1 + glances_.size() / 4);
    for (std::size_t before = 0; before != nodes_.size();) {
        before = nodes_.size();
        for (const MoveId glance : glances_) step(nodes_.size() - 1, glance);
    }
    Node& node = nodes_.back();
    const Belief& belief = node.leg.after;
    if (!reached_.insert(belief).second) return {};
    if (lemmas_.find(belief)) return nodes_.size() - 1;
    const Diagram unsolved = failing(belief);
    if (model_.diagrams.follow(unsolved, node.world, model_.size()) == Diagram::never)
        node.world = estimator_.hopeful_world(belief, unsolved);
    const std::optional<std::uint32_t> distance = estimator_.distance(belief, node.world);
    if (!distance) return {};
    if (*distance < least_distance_) stalled_ = 0;
    least_distance_ = std::min(least_distance_, *distance);
    const double steps = *distance, share = model_.diagrams.share(unsolved);
    nearest_.push_back({steps, share, nodes_.size() - 1});
    surest_.push_back({share, steps, nodes_.size() - 1});
    for (std::vector<Entry>* heap : {&nearest_, &surest_}) std::ranges::push_heap(*heap, std::greater());
    return {};
}

std::optional<std::size_t> PathFinder::search(const Belief& start, Assignment world, std::size_t limit) {
    // The distance in one world says little once the trouble is to tell the worlds apart, or to serve them all.
    constexpr std::size_t patience = 8;
    nodes_.assign({{0, {{}, start}, std::move(world)}});
    reached_.clear();
    nearest_.clear();
    surest_.clear();
    least_distance_ = UINT32_MAX;
    std::optional<std::size_t> found = arrive();
    Set<std::size_t> expanded;
    deduction::HeldMemory memory(model_.query.budget);
    while (!found && !nearest_.empty() && !surest_.empty() && expanded.size() < limit) {
        std::vector<Entry>& heap = stalled_ > patience && stalled_ % 2 == 0 ? surest_ : nearest_;
        std::ranges::pop_heap(heap, std::greater());
        const std::size_t parent = heap.back().node;
        heap.pop_back();
        if (!expanded.insert(parent).second) continue;
        ++stalled_;
        ++statistics_.expanded;
        model_.query.budget.spend(1 + deeds_.size() / 4);
        const std::size_t before = nodes_.size();
        for (auto deed = deeds_.begin(); deed != deeds_.end() && !found; ++deed) {
            if (step(parent, *deed)) found = arrive();
        }
        memory.grow((nodes_.size() - before) * (2 * sizeof(Node) + model_.size() / 2));
    }
    return found;
}

// Tries the route without each leg in turn, and without the later ones that then cannot be taken.
void PathFinder::shorten(const Belief& start, Route& route) {
    for (std::size_t skipped = 0; skipped < route.size();) {
        Route rest;
        const Belief* belief = skipped == 0 ? &start : &route[skipped - 1].after;
        rest.reserve(route.size());
        bool rejoins = false;
        std::size_t next = skipped + 1;
        for (; next < route.size() && !rejoins; ++next) {
            model_.query.budget.spend();
            std::optional<Belief> after = follow(*belief, route[next]);
            if (after) belief = &rest.emplace_back(Leg{route[next].move, std::move(*after), route[next].seen}).after;
            rejoins = *belief == route[next].after;
        }
        if (!rejoins && !lemmas_.find(*belief)) {
            ++skipped;
            continue;
        }
        const auto first = route.begin() + static_cast<std::ptrdiff_t>(skipped);
        route.insert(route.erase(first, route.begin() + static_cast<std::ptrdiff_t>(next)), rest.begin(), rest.end());
    }
}

std::optional<Route> PathFinder::find(const Belief& start, bool suspect) {
    if (suspect) {
        for (Variable variable = 0; variable < model_.first_chance; ++variable)
            last_world_[variable] = start.certain[variable];
        model_.diagrams.move_into(start.worlds, last_world_);
    } else {
        last_world_ = estimator_.hopeful_world(start, failing(start));
    }
    return find_in(start, last_world_);
}

std::optional<Route> PathFinder::find_in(const Belief& start, const Assignment& world, std::size_t limit) {
    const std::optional<std::size_t> last = search(start, world, limit);
    if (!last) return {};
    Route route;
    for (std::size_t node = *last; node != 0; node = nodes_[node].parent) route.push_back(nodes_[node].leg);
    std::ranges::reverse(route);
    for (std::size_t length = SIZE_MAX; route.size() < length;) {
        length = route.size();
        shorten(start, route);
    }
    return route;
}

}  // namespace hence::guide::contingent
