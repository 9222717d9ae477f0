#include "prover/guide/search/lookahead.hpp"

#include <algorithm>

namespace hence::guide {

Lookahead::Lookahead(Problem& problem)
    : problem_(problem), relaxation_(problem.relaxation), sketch_(problem), in_use_(relaxation_.proposition_count()) {}

const Path& Lookahead::follow(StateBuffer& state) {
    taken_.clear();
    mends_ = 0;
    sketch_.begin(state.data());
    do {
        take_obvious(state);
    } while (take_best(state));
    return taken_;
}

Lookahead::Damage Lookahead::damage(State state, OperatorId id) const {
    const Operator& event = problem_.space.task()[id];
    Damage result{!event.conditional.empty() || !event.change.updates.empty()};
    problem_.space.for_each_removed(state, event.change, [&](Fact fact) {
        const Sketch::Role& role = sketch_[static_cast<Proposition>(fact)];
        result.anything = true;
        result.in_use |= in_use_[index(fact)] == round_;
        result.kept |= role.keepers > 0;
        result.goal |= role.goal;
        result.work |= role.earned && role.consumers > 0;
    });
    return result;
}

// Whether the operator leaves alone all that the subgoal's supporter needs.
bool Lookahead::spares(OperatorId id, Proposition subgoal) const {
    const auto needs = relaxation_.needs[problem_.planner.supporter(subgoal)];
    return std::ranges::none_of(needs, [&](Proposition needed) { return sketch_.deletes(id, needed); });
}

// Whether it reaches a goal, or lets another step follow at once.
bool Lookahead::leads_on(OperatorId id) const {
    return std::ranges::any_of(relaxation_.gives[static_cast<Move>(id)], [&](Proposition given) {
        if (sketch_[given].goal && sketch_[given].pending()) return true;
        const std::optional<Proposition> waiting = sketch_.waiting_for(given);
        return waiting && spares(id, *waiting);
    });
}

// Whether it makes use of what the last step did and leaves that be, as loading does after driving up.
bool Lookahead::uses_latest(OperatorId id) const {
    const auto needs = relaxation_.needs[static_cast<Move>(id)];
    return !taken_.empty() && std::ranges::any_of(relaxation_.gives[static_cast<Move>(taken_.back())], [&](auto given) {
        return std::ranges::contains(needs, given) && !sketch_.deletes(id, given);
    });
}

bool Lookahead::take(StateBuffer& state, const Candidate& candidate) {
    if (!sketch_.take(state, candidate.id)) return false;
    taken_.push_back(candidate.id);
    if (candidate.kind == Candidate::Kind::mend) {
        ++mends_;
    } else {
        mends_ = 0;
        sketch_.retire(candidate.subgoal);
    }
    return true;
}

// Takes the steps that need not be compared with all the others, which is what keeps long plans near-linear.
void Lookahead::take_obvious(StateBuffer& state) {
    while (!sketch_.stirred.empty()) {
        const Proposition subgoal = sketch_.stirred.back();
        sketch_.stirred.pop_back();
        if (!sketch_[subgoal].pending() || sketch_[subgoal].missing > 0) continue;
        const Move move = problem_.planner.supporter(subgoal);
        if (relaxation_.is_free(move)) continue;
        problem_.space.budget().spend();
        const OperatorId id = relaxation_.owner(move);
        const Damage done = damage(state.data(), id);
        if (!done.anything || (!done.kept && !done.goal && (uses_latest(id) || leads_on(id)))) {
            take(state, {Candidate::Kind::planned, id, subgoal});
        }
    }
}

void Lookahead::list_candidates(State state) {
    constexpr std::uint32_t max_mends = 2;
    candidates_.clear();
    const auto pending = sketch_.pending();
    if (pending.empty()) return;
    for (const Proposition subgoal : pending) {
        const Move move = problem_.planner.supporter(subgoal);
        if (sketch_[subgoal].missing > 0 || relaxation_.is_free(move)) continue;
        candidates_.push_back({Candidate::Kind::planned, relaxation_.owner(move), subgoal});
    }
    problem_.space.applicable(state, applicable_);
    problem_.space.budget().spend(applicable_.size() / 4);
    for (const OperatorId id : applicable_) {
        const auto gives = relaxation_.gives[static_cast<Move>(id)];
        const auto first = std::ranges::min_element(gives, {}, [&](Proposition given) { return sketch_[given].order; });
        if (first != gives.end() && sketch_[*first].pending()) {
            candidates_.push_back({Candidate::Kind::substitute, id, *first});
            continue;
        }
        for (const Proposition given : gives) {
            const std::optional<Proposition> waiting = sketch_.waiting_for(given);
            if (waiting && mends_ < max_mends && spares(id, *waiting))
                candidates_.push_back({Candidate::Kind::mend, id, *waiting});
        }
    }
}

// Lower is better, and null is not to be taken. What matters most is not to spoil a step that could go first, as
// driving off spoils loading. Next, a step should let another follow.
std::optional<std::uint32_t> Lookahead::rank(State state, const Candidate& candidate) const {
    const Damage done = damage(state, candidate.id);
    const bool mends = candidate.kind == Candidate::Kind::mend;
    if ((done.goal && candidate.kind != Candidate::Kind::planned) || (done.work && mends)) return {};
    const std::uint32_t harm = done.kept ? 1 : 0;
    const std::uint32_t tier = mends ? 3 + harm : leads_on(candidate.id) ? harm : 2 + 3 * harm;
    return (done.in_use ? 16 : 0) + (done.goal ? 8 : 0) + tier;
}

bool Lookahead::take_best(StateBuffer& state) {
    list_candidates(state.data());
    problem_.space.budget().spend(2 * candidates_.size());
    ++round_;
    for (const Candidate& candidate : candidates_) {
        if (candidate.kind == Candidate::Kind::mend) continue;
        for (const Proposition needed : relaxation_.needs[static_cast<Move>(candidate.id)]) {
            if (in_use_[needed] != round_ && !sketch_.deletes(candidate.id, needed)) in_use_[needed] = round_;
        }
    }
    const Candidate* best = nullptr;
    std::pair least{Sketch::nothing, Sketch::nothing};
    for (const Candidate& candidate : candidates_) {
        const std::optional<std::uint32_t> tier = rank(state.data(), candidate);
        if (!tier || std::pair(*tier, sketch_[candidate.subgoal].order) >= least) continue;
        best = &candidate;
        least = {*tier, sketch_[candidate.subgoal].order};
    }
    return best != nullptr && take(state, *best);
}

}  // namespace hence::guide
