// Which literals can ever hold, if nothing that has become true ever becomes false again.
#pragma once

#include "prover/guide/lists.hpp"
#include "prover/guide/open/prospect.hpp"

namespace hence::guide::open {

class Reach {
public:
    Reach(Model& model, const Network& network);

    bool may_hold(Literal literal) const { return reached_[key(literal)]; }
    bool may_hold(const Case& condition) const;
    const Prospect& prospect(Literal comparison) const { return prospects_.at(comparison.atom); }

    // Drops what can never happen, and the literals that always hold. False if the goal is among the former.
    bool simplify(Network& network);

private:
    // Something that follows once enough has been reached.
    struct Trigger {
        const Case* condition;
        std::uint32_t missing;
        std::uint32_t dependents = 0;  // for a step: how many of the next triggers are its writes
        const Write* write = nullptr;
        const std::vector<Write>* event = nullptr;  // that the write is one of
        std::optional<Atom> head = {};
    };

    static std::size_t key(Literal literal) { return 2 * index(literal.atom) + (literal.positive ? 0 : 1); }
    void add_triggers(const Case& condition, std::initializer_list<const std::vector<Write>*> writes);
    void start();

    void count_down(std::size_t trigger);
    void reach(Literal literal);
    void apply(const Write& write, const std::vector<Write>& event);
    bool simplify(Case& condition) const;
    void simplify(std::vector<Write>& writes) const;

    Model& model_;
    std::vector<Trigger> triggers_;
    Lists<std::uint32_t> waiting_;
    std::vector<bool> reached_;
    std::vector<std::size_t> queue_;
    Map<Atom, Prospect> prospects_;
    // For each quantity, the comparisons that may not yet hold. Those that no fixed amount can help are kept apart.
    Map<VariableId, std::vector<Literal>> compared_, unbounded_;
};

}  // namespace hence::guide::open
