#include "prover/guide/search/lookahead.hpp"

#include <algorithm>

namespace hence::guide {

Lookahead::Lookahead(Problem& problem)
    : problem_(problem), relaxation_(problem.relaxation), planner_(problem.planner) {}

const Path& Lookahead::follow(StateBuffer& state) {
    taken_.clear();
    roles_.assign(relaxation_.proposition_count(), {});
    problem_.space.budget().spend(roles_.size() / 16);
    pending_.assign(planner_.subgoals().begin(), planner_.subgoals().end());
    for (const Proposition goal : problem_.goals) roles_[goal].goal = true;
    for (std::uint32_t order = 0; order < pending_.size(); ++order) {
        roles_[pending_[order]].order = order;
        for (const Proposition needed : relaxation_.needs[planner_.supporter(pending_[order])])
            ++roles_[needed].consumers;
    }
    for (;;) {
        survey(state.data());
        if (pending_.empty()) return taken_;
        if (take_inert(state)) continue;
        add_substitutes(state.data());
        if (!take_best(state)) return taken_;
    }
}

Lookahead::Role& Lookahead::current(Proposition proposition) {
    Role& role = roles_[proposition];
    if (std::exchange(role.round, round_) != round_) {
        role.enables = nothing;
        role.kept = role.in_use = false;
    }
    return role;
}

bool Lookahead::deletes(OperatorId id, Proposition proposition) const {
    if (proposition >= relaxation_.always) return false;
    const Task& task = problem_.space.task();
    const auto fact = static_cast<Fact>(proposition);
    const Change& change = task[id].change;
    if (std::find(change.deletes.begin(), change.deletes.end(), fact) != change.deletes.end()) return true;
    const auto displaces = [&](Fact added) { return added != fact && task[added].group == task[fact].group; };
    return task.group_count > 0 && task[fact].group != Group::none && std::ranges::any_of(change.adds, displaces);
}

// Also retires the subgoals that served only this one.
void Lookahead::retire(Proposition subgoal) {
    retiring_.assign(1, subgoal);
    while (!retiring_.empty()) {
        const Proposition next = retiring_.back();
        retiring_.pop_back();
        if (std::exchange(roles_[next].order, nothing) == nothing) continue;
        for (const Proposition needed : relaxation_.needs[planner_.supporter(next)]) {
            if (--roles_[needed].consumers == 0 && !roles_[needed].goal) retiring_.push_back(needed);
        }
    }
}

// Begins a round. The candidates are the steps of the relaxed plan that can be taken as they are.
void Lookahead::survey(State state) {
    ++round_;
    candidates_.clear();
    problem_.space.budget().spend(1 + pending_.size() / 2);
    for (const Proposition subgoal : pending_) {
        if (!relaxation_.holds(state, subgoal)) continue;
        roles_[subgoal].earned = true;
        retire(subgoal);
    }
    std::erase_if(pending_, [&](Proposition subgoal) { return roles_[subgoal].order == nothing; });
    for (const Proposition subgoal : pending_) {
        const Move move = planner_.supporter(subgoal);
        const bool free = relaxation_.is_free(move);
        std::size_t missing = 0;
        Proposition awaited = 0;
        for (const Proposition needed : relaxation_.needs[move]) {
            if (!relaxation_.holds(state, needed)) {
                std::tie(missing, awaited) = std::pair(missing + 1, needed);
            } else if (!current(needed).kept) {
                roles_[needed].kept = free || !deletes(relaxation_.owner(move), needed);
            }
        }
        if (missing == 0 && !free) candidates_.push_back({relaxation_.owner(move), roles_[subgoal].order, true, false});
        if (missing == 1 && current(awaited).enables == nothing) roles_[awaited].enables = roles_[subgoal].order;
    }
}

// Adds the other operators that reach a subgoal, and those that restore the one thing that a step lacks.
void Lookahead::add_substitutes(State state) {
    problem_.space.applicable(state, applicable_);
    problem_.space.budget().spend(applicable_.size() / 4);
    for (const OperatorId id : applicable_) {
        std::uint32_t reaches = nothing;
        std::uint32_t mends = nothing;
        for (const Proposition given : relaxation_.gives[static_cast<Move>(id)]) {
            const Role& role = roles_[given];
            reaches = std::min(reaches, role.order);
            if (role.round == round_ && role.enables < mends && !roles_[planner_.subgoals()[role.enables]].mended) {
                mends = role.enables;
            }
        }
        if (reaches != nothing) {
            candidates_.push_back({id, reaches, false, false});
        } else if (mends != nothing && enables(id, mends)) {
            candidates_.push_back({id, mends, false, true});
        }
    }
}

// Whether the operator spares all that the subgoal's supporter needs.
bool Lookahead::enables(OperatorId id, std::uint32_t order) const {
    const Move move = planner_.supporter(planner_.subgoals()[order]);
    return std::ranges::none_of(relaxation_.needs[move], [&](Proposition needed) { return deletes(id, needed); });
}

// Lower is better, and null is not to be taken. What matters most is not to spoil a step that could go first, as
// driving off spoils loading. Next, a step should let another follow.
std::optional<std::uint32_t> Lookahead::rank(State state, const Candidate& candidate) {
    bool blocked = false;
    bool harms = false;
    bool undoes_goal = false;
    bool undoes_work = false;
    problem_.space.for_each_removed(state, problem_.space.task()[candidate.id].change, [&](Fact fact) {
        const Role& role = current(static_cast<Proposition>(fact));
        blocked |= role.in_use;
        harms |= role.kept;
        undoes_goal |= role.goal;
        undoes_work |= role.earned && role.consumers > 0;
    });
    if ((undoes_goal && !candidate.planned) || (undoes_work && candidate.mends)) return {};
    const auto leads_on = [&](Proposition given) {
        const Role& role = current(given);
        return (role.goal && role.order != nothing) || (role.enables != nothing && enables(candidate.id, role.enables));
    };
    const bool useful = std::ranges::any_of(relaxation_.gives[static_cast<Move>(candidate.id)], leads_on);
    const std::uint32_t tier = candidate.mends ? (harms ? 4 : 3) : useful ? (harms ? 1 : 0) : (harms ? 5 : 2);
    return (blocked ? 16 : 0) + (undoes_goal ? 8 : 0) + tier;
}

bool Lookahead::take(StateBuffer& state, const Candidate& candidate) {
    const Proposition subgoal = planner_.subgoals()[candidate.order];
    problem_.space.budget().spend(2);
    const bool taken = problem_.space.advance(state, candidate.id);
    if (taken) taken_.push_back(candidate.id);
    // Either way the subgoal is used up a little, so the whole ends.
    if (candidate.mends) {
        roles_[subgoal].mended = true;
    } else {
        roles_[subgoal].earned = true;
        retire(subgoal);
    }
    return taken;
}

// Steps that undo nothing need no ranking.
bool Lookahead::take_inert(StateBuffer& state) {
    bool any = false;
    for (const Candidate& candidate : candidates_) {
        const Operator& event = problem_.space.task()[candidate.id];
        bool inert = event.conditional.empty() && event.change.updates.empty();
        if (inert) problem_.space.for_each_removed(state.data(), event.change, [&](Fact) { inert = false; });
        const Proposition subgoal = planner_.subgoals()[candidate.order];
        if (inert && roles_[subgoal].order != nothing && !relaxation_.holds(state.data(), subgoal)) {
            any = take(state, candidate) || any;
        }
    }
    return any;
}

bool Lookahead::take_best(StateBuffer& state) {
    problem_.space.budget().spend(candidates_.size());
    for (const Candidate& candidate : candidates_) {
        if (candidate.mends) continue;
        for (const Proposition needed : relaxation_.needs[static_cast<Move>(candidate.id)]) {
            if (!current(needed).in_use) roles_[needed].in_use = !deletes(candidate.id, needed);
        }
    }
    const Candidate* best = nullptr;
    std::pair<std::uint32_t, std::uint32_t> least{nothing, nothing};
    for (const Candidate& candidate : candidates_) {
        const auto tier = rank(state.data(), candidate);
        if (tier && std::pair(*tier, candidate.order) < least) {
            best = &candidate;
            least = {*tier, candidate.order};
        }
    }
    return best != nullptr && take(state, *best);
}

}  // namespace hence::guide
