// Spares a search from trying independent steps in every order. From each state it keeps a set of operators such that
// any plan can be reordered, at the same cost, to begin with one of them (Valmari; Wehrle and Helmert).
#pragma once

#include "prover/guide/search/strategy.hpp"

namespace hence::guide {

class StubbornSets {
public:
    // The task must be plain.
    explicit StubbornSets(const Problem& problem);

    // The state must not meet the goal. Once it is clear that little is being pruned, this does nothing.
    void prune(State state, Path& applicable);

private:
    // How an operator has to do with a fact. For a fact in a group, the last two are about any of the group's.
    enum Use : std::uint8_t { requirer, forbidder, adder, deleter, writer, reader, use_count };

    std::size_t key(Fact fact, Use use) const;
    void include(std::size_t list);
    bool include_enablers(State state, const Condition& condition);
    void include_disturbed(const Change& change);

    const Problem& problem_;
    const Task& task_;
    Lists<OperatorId> lists_;
    std::vector<std::uint32_t> list_marks_, operator_marks_;
    std::uint32_t mark_ = 0;
    Path agenda_;
    std::uint64_t offered_ = 0, kept_ = 0;
};

}  // namespace hence::guide
