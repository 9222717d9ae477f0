#include "prover/guide/pruning/pairs.hpp"

#include <algorithm>

namespace hence::guide {

bool PairAnalysis::suits(const StateSpace& space) {
    constexpr std::size_t max_facts = 4096;
    return space.plain() && space.task().group_count == 0 && space.task().facts.size() <= max_facts;
}

PairAnalysis::PairAnalysis(const Problem& problem)
    : problem_(problem),
      task_(problem.space.task()),
      size_(task_.facts.size()),
      reached_(size_, FactBits(size_).set()) {
    for (std::size_t i = 0; i < task_.operators.size(); ++i) {
        const Operator& event = task_.operators[i];
        viable_.push_back(static_cast<OperatorId>(i));
        for (const Fact fact : event.change.adds) afterwards_.push(fact);
        for (const Fact fact : event.precondition.required) {
            if (!std::ranges::contains(event.change.deletes, fact)) afterwards_.push(fact);
        }
        afterwards_.close();
    }
    turn_round();
}

void PairAnalysis::turn_round() {
    problem_.space.budget().spend(size_ * (4 + size_ / 256));
    forwards_ = !forwards_;
    allowed_ = std::exchange(reached_, Pairs(size_, FactBits(size_)));
    singles_ = FactBits(size_);
    if (forwards_) {
        problem_.space.for_each_fact(problem_.start.data(), [&](Fact fact) { singles_.set(index(fact)); });
    } else {
        singles_.set();
        for (const Fact fact : problem_.goal.required) singles_ &= allowed_[index(fact)];
    }
    for (std::size_t fact = singles_.find_first(); fact < size_; fact = singles_.find_next(fact)) {
        reached_[fact] = singles_ & allowed_[fact];
    }
}

bool PairAnalysis::advance() {
    grew_ = false;
    Path fired;
    std::ranges::copy_if(viable_, std::back_inserter(fired), [&](OperatorId id) { return fire(id); });
    if (grew_) return false;
    if (!forwards_ && fired.size() == viable_.size()) return true;
    viable_ = std::move(fired);
    turn_round();
    return false;
}

bool PairAnalysis::fire(OperatorId id) {
    problem_.space.budget().spend(6 + size_ / 128);
    std::span<const Fact> from = task_[id].precondition.required;
    std::span<const Fact> to = afterwards_[index(id)];
    if (!forwards_) std::swap(from, to);
    with_ = singles_;
    for (const Fact fact : from) with_ &= reached_[index(fact)];
    if (!std::ranges::all_of(from, [&](Fact fact) { return with_.test(index(fact)); })) return false;

    // Going backwards, whatever the operator changes may have held before it.
    const Change& change = task_[id].change;
    for (const Fact fact : change.deletes) with_.set(index(fact), !forwards_);
    for (const Fact fact : change.adds) with_.set(index(fact));
    for (const Fact fact : to) with_ &= allowed_[index(fact)];
    for (const Slice<Fact> changed : {change.adds, change.deletes}) {
        for (const Fact fact : changed) {
            if (with_.test(index(fact))) record(index(fact));
        }
    }
    return true;
}

void PairAnalysis::record(std::size_t fact) {
    news_ = with_;
    news_ &= allowed_[fact];
    news_ -= reached_[fact];
    if (news_.none()) return;
    problem_.space.budget().spend(news_.count() / 4);
    grew_ = true;
    singles_.set(fact);
    reached_[fact] |= news_;
    for (std::size_t other = news_.find_first(); other < size_; other = news_.find_next(other))
        reached_[other].set(fact);
}

}  // namespace hence::guide
