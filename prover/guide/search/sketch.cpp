#include "prover/guide/search/sketch.hpp"

#include <algorithm>

namespace hence::guide {

void Sketch::begin(State state) {
    roles_.assign(relaxation_.proposition_count(), {});
    watches_.clear();
    indirect_.clear();
    stirred.clear();
    pending_.assign(planner_.subgoals().begin(), planner_.subgoals().end());
    problem_.space.budget().spend(roles_.size() / 32 + pending_.size());
    for (const Proposition goal : problem_.goals) roles_[goal].goal = true;
    for (auto order = static_cast<std::uint32_t>(pending_.size()); order-- > 0;) {
        const Proposition subgoal = pending_[order];
        const Move move = planner_.supporter(subgoal);
        involve(state, subgoal);
        roles_[subgoal].order = order;
        for (const Proposition needed : relaxation_.needs[move]) {
            involve(state, needed);
            Role& role = roles_[needed];
            ++role.consumers;
            role.keepers += keeps(move, needed) ? 1 : 0;
            roles_[subgoal].missing += role.holds ? 0 : 1;
            watches_.push_back({subgoal, std::exchange(role.first_watch, static_cast<std::uint32_t>(watches_.size()))});
        }
        if (roles_[subgoal].missing == 0) stirred.push_back(subgoal);
    }
}

void Sketch::involve(State state, Proposition proposition) {
    if (std::exchange(roles_[proposition].involved, true)) return;
    roles_[proposition].holds = relaxation_.holds(state, proposition);
    if (proposition > relaxation_.always || !problem_.space.task().rules.empty()) indirect_.push_back(proposition);
}

bool Sketch::keeps(Move move, Proposition needed) const {
    return relaxation_.is_free(move) || !deletes(relaxation_.owner(move), needed);
}

bool Sketch::deletes(OperatorId id, Proposition proposition) const {
    if (proposition >= relaxation_.always) return false;
    const Task& task = problem_.space.task();
    const auto fact = static_cast<Fact>(proposition);
    const Change& change = task[id].change;
    if (std::ranges::contains(change.deletes, fact)) return true;
    const auto displaces = [&](Fact added) { return added != fact && task[added].group == task[fact].group; };
    return task.group_count > 0 && task[fact].group != Group::none && std::ranges::any_of(change.adds, displaces);
}

bool Sketch::take(StateBuffer& state, OperatorId id) {
    StateSpace& space = problem_.space;
    space.budget().spend(4 + space.width() / 64 + indirect_.size() / 2);
    touched_.clear();
    const auto touch = [&](Fact fact) { touched_.push_back(static_cast<Proposition>(fact)); };
    for_each_change(space.task()[id], [&](const Change& change) {
        space.for_each_removed(state.data(), change, touch);
        std::ranges::for_each(change.adds, touch);
    });
    if (!space.advance(state, id)) return false;
    for (const Proposition proposition : touched_) refresh(state.data(), proposition);
    for (const Proposition proposition : indirect_) refresh(state.data(), proposition);
    return true;
}

void Sketch::refresh(State state, Proposition proposition) {
    Role& role = roles_[proposition];
    if (!role.involved || role.holds == relaxation_.holds(state, proposition)) return;
    role.holds = !role.holds;
    for (std::uint32_t watch = role.first_watch; watch != nothing; watch = watches_[watch].next) {
        const Proposition subgoal = watches_[watch].subgoal;
        const std::uint32_t missing = role.holds ? --roles_[subgoal].missing : ++roles_[subgoal].missing;
        if (!role.holds || missing > 1 || !roles_[subgoal].pending()) continue;
        problem_.space.budget().spend();
        const auto needs = relaxation_.needs[planner_.supporter(subgoal)];
        stirred.push_back(
            missing == 0 ? subgoal : *std::ranges::find(needs, false, [&](auto part) { return roles_[part].holds; }));
    }
    if (role.holds && role.pending()) {
        role.earned = true;
        retire(proposition);
    }
}

void Sketch::retire(Proposition subgoal) {
    retiring_.assign(1, subgoal);
    while (!retiring_.empty()) {
        const Proposition next = retiring_.back();
        retiring_.pop_back();
        if (std::exchange(roles_[next].order, nothing) == nothing) continue;
        const Move move = planner_.supporter(next);
        for (const Proposition needed : relaxation_.needs[move]) {
            Role& role = roles_[needed];
            role.keepers -= keeps(move, needed) ? 1 : 0;
            if (--role.consumers == 0 && !role.goal) retiring_.push_back(needed);
        }
    }
}

std::span<const Sketch::Proposition> Sketch::pending() {
    problem_.space.budget().spend(1 + pending_.size() / 4);
    std::erase_if(pending_, [&](Proposition subgoal) { return !roles_[subgoal].pending(); });
    return pending_;
}

std::optional<Sketch::Proposition> Sketch::waiting_for(Proposition lacked) const {
    if (roles_[lacked].holds || roles_[lacked].consumers == 0) return {};
    for (std::uint32_t watch = roles_[lacked].first_watch; watch != nothing; watch = watches_[watch].next) {
        const Role& role = roles_[watches_[watch].subgoal];
        if (role.pending() && role.missing == 1) return watches_[watch].subgoal;
    }
    return {};
}

}  // namespace hence::guide
