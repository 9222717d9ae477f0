#include "prover/guide/pruning/stubborn_sets.hpp"

namespace hence::guide {

StubbornSets::StubbornSets(const Problem& problem)
    : problem_(problem),
      task_(problem.space.task()),
      list_marks_(use_count * task_.facts.size()),
      operator_marks_(task_.operators.size()) {
    problem.space.budget().spend(2 * task_.operators.size());
    lists_ = Lists<OperatorId>(list_marks_.size(), [&](const auto& put) {
        for (std::size_t i = 0; i < task_.operators.size(); ++i) {
            const auto file = [&](Slice<Fact> facts, Use use, Use in_group) {
                for (const Fact fact : facts) {
                    put(key(fact, use), static_cast<OperatorId>(i));
                    if (task_[fact].group != Group::none) put(key(fact, in_group), static_cast<OperatorId>(i));
                }
            };
            const Operator& event = task_.operators[i];
            file(event.precondition.required, requirer, reader);
            file(event.precondition.forbidden, forbidder, reader);
            file(event.change.adds, adder, writer);
            file(event.change.deletes, deleter, writer);
        }
    });
}

std::size_t StubbornSets::key(Fact fact, Use use) const {
    const Fact owner = use >= writer ? problem_.space.members(task_[fact].group)[0] : fact;
    return use_count * index(owner) + use;
}

void StubbornSets::include(std::size_t list) {
    if (std::exchange(list_marks_[list], mark_) == mark_) return;
    for (const OperatorId id : lists_[list]) {
        if (std::exchange(operator_marks_[index(id)], mark_) != mark_) agenda_.push_back(id);
    }
}

// Includes all that can make one false part of the condition true. False if the condition holds.
bool StubbornSets::include_enablers(State state, const Condition& condition) {
    std::optional<std::size_t> chosen;
    const auto consider = [&](std::size_t list) {
        if (!chosen || list_marks_[list] == mark_) chosen = list;
    };
    for (const Fact fact : condition.required) {
        if (!problem_.space.holds(state, fact)) consider(key(fact, adder));
    }
    for (const Fact fact : condition.forbidden) {
        if (problem_.space.holds(state, fact)) consider(key(fact, task_[fact].group == Group::none ? deleter : writer));
    }
    if (chosen) include(*chosen);
    return chosen.has_value();
}

// Includes all that the change may disable or contradict.
void StubbornSets::include_disturbed(const Change& change) {
    const auto disturb = [&](Fact fact, Use disabled, Use contradicted) {
        const bool grouped = task_[fact].group != Group::none;
        include(key(fact, grouped ? reader : disabled));
        include(key(fact, grouped ? writer : contradicted));
    };
    for (const Fact fact : change.adds) disturb(fact, forbidder, deleter);
    for (const Fact fact : change.deletes) disturb(fact, requirer, adder);
}

void StubbornSets::prune(State state, Path& applicable) {
    constexpr std::uint64_t trial = 2000;
    if (offered_ > trial && kept_ * 5 > offered_ * 4) return;
    ++mark_;
    agenda_.clear();
    include_enablers(state, problem_.goal);
    for (std::size_t next = 0; next < agenda_.size(); ++next) {
        const Operator& event = task_[agenda_[next]];
        if (!include_enablers(state, event.precondition)) include_disturbed(event.change);
    }
    problem_.space.budget().spend(1 + agenda_.size() * 2 / 3);
    offered_ += applicable.size();
    std::erase_if(applicable, [&](OperatorId id) { return operator_marks_[index(id)] != mark_; });
    kept_ += applicable.size();
}

}  // namespace hence::guide
