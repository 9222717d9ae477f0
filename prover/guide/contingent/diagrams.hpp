// Sets of truth assignments, as reduced ordered binary decision diagrams. Equal sets have equal ids.
#pragma once

#include <boost/dynamic_bitset.hpp>
#include <cstdint>
#include <span>
#include <vector>

#include "logic/budget.hpp"
#include "logic/containers.hpp"

namespace hence::guide::contingent {

enum class Diagram : std::uint32_t { never, always };
using Variable = std::uint32_t;  // lower ones are nearer the root
using Assignment = boost::dynamic_bitset<std::uint64_t>;

struct Literal {
    Variable variable;
    bool positive;
};
using Literals = SmallVector<Literal, 6>;

class Diagrams {
public:
    struct Node {
        Variable variable;  // for the two constants, above all others
        Diagram low, high;
    };

    explicit Diagrams(Budget& budget);

    Node operator[](Diagram set) const { return nodes_[index(set)]; }
    static bool is_constant(Diagram set) { return set <= Diagram::always; }

    Diagram of(Literal literal);
    // The variables must be in rising order.
    Diagram all_of(std::span<const Literal> literals);
    Diagram choose(Diagram test, Diagram then, Diagram otherwise);
    Diagram negation(Diagram set) { return choose(set, Diagram::never, Diagram::always); }
    Diagram both(Diagram a, Diagram b) { return choose(std::min(a, b), std::max(a, b), Diagram::never); }
    Diagram either(Diagram a, Diagram b) { return choose(std::min(a, b), Diagram::always, std::max(a, b)); }
    Diagram without(Diagram a, Diagram b) { return choose(b, Diagram::never, a); }
    Diagram implication(Diagram a, Diagram b) { return choose(a, b, Diagram::always); }
    bool entails(Diagram a, Diagram b);

    // `variables` is the conjunction of those to forget, or of those to keep.
    Diagram forget(Diagram set, Diagram variables) { return quantify(set, variables, Operation::forget); }
    Diagram project(Diagram set, Diagram variables) { return quantify(set, variables, Operation::project); }
    // Puts a diagram in the place of each of some variables, all at once.
    Diagram compose(Diagram set, const Map<Variable, Diagram>& replacements);

    // The share of all assignments that are in the set.
    double share(Diagram set);
    // The variables that it depends on, as positive literals in rising order.
    Literals support(Diagram set);
    // Marks the literals that hold in some member, at twice the variable and one more if positive.
    Assignment possible(Diagram set, std::size_t variables);

    // Follows the assignment through the variables below `limit`.
    Diagram follow(Diagram set, const Assignment& values, Variable limit) const {
        for (const Node* node; (node = &nodes_[index(set)])->variable < limit;)
            set = values[node->variable] ? node->high : node->low;
        return set;
    }
    // Changes the assignment to a member of the set, keeping each value in turn if it can.
    void move_into(Diagram set, Assignment& values) const;

    // Conjunctions, none needless and none with a needless literal, that cover `least` and stay within `most`.
    std::vector<Literals> cover(Diagram least, Diagram most);

private:
    enum class Operation : std::uint32_t { entails = UINT32_MAX - 2, forget, project };
    // The third operand of `choose`, or else an Operation.
    struct Memo {
        Diagram first, second;
        std::uint32_t third;
        Diagram result;
    };

    Diagram make(Variable variable, Diagram low, Diagram high);
    void grow();
    Node split(Diagram set, Variable variable) const;
    Memo& memo(Diagram first, Diagram second, std::uint32_t third);
    template <class Work>
    Diagram memoised(Diagram first, Diagram second, std::uint32_t third, const Work& work);
    Diagram quantify(Diagram set, Diagram variables, Operation operation);
    Diagram cover(Diagram least, Diagram most, Literals& prefix, std::vector<Literals>& cubes);
    std::vector<Diagram> reachable(Diagram set);

    Budget& budget_;
    std::vector<Node> nodes_;
    std::vector<Diagram> table_;  // open addressing; `never` is a free slot
    std::vector<Memo> memos_;     // each overwrites the last with its hash
    std::vector<double> shares_;
    std::vector<bool> visited_;
};

}  // namespace hence::guide::contingent
