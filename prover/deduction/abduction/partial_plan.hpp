// What a backward proof has assumed so far, and what it has yet to show.
#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <vector>

#include "logic/domain.hpp"

namespace hence::deduction {

// A place in the order of events: t-now, t-end, a step, or a time that the goal speaks of.
enum class Node : std::uint8_t { now, end };

constexpr std::size_t max_nodes = 128;

struct Need {
    enum class Kind : std::uint8_t {
        value,       // the fluent `subject` has `value`
        identified,  // the planning agent can name `subject`
        atom,        // `subject` is an atom, or says what some agent knows
        choice,      // `subject` is a disjunction
        // These wait until `subject` has no unknowns, and then involve no choice.
        test,       // `subject` is a literal that no step can change
        universal,  // `subject` is a universal formula
        unstated,   // `subject` is a fluent that has `value` at t-now though no plain fact says so
    };
    Kind kind;
    Node at;
    Term subject;
    Term value = {};
    Term lineage = {};    // a conjunction of the rule heads that this is needed for, innermost first
    Term excluded = {};   // a value that a test is waiting to turn down
    bool sensed = false;  // the value is to be learned, and one that is computed from it would not reveal it
};

// An instance of a law whose condition is among the needs.
struct AppliedLaw {
    const Law* law;
    std::vector<Effect> effects;
};

struct Step {
    Node node;
    const Action* schema;
    Term occurs;
};

// An assumption of persistence.
struct Link {
    Term fluent, value;  // the value is null where knowledge is what has to last
    Node from, to;
    bool any_value = false;                                  // whether another value might have done as well
    SmallVector<std::pair<Node, const Effect*>, 1> excused;  // effects whose conditions are shown to fail
};

class Precedence {
public:
    Precedence() : later_(2) { later_[index(Node::now)].set(index(Node::end)); }

    std::size_t size() const { return later_.size(); }
    bool before(Node a, Node b) const { return later_[index(a)].test(index(b)); }
    bool may_precede(Node a, Node b) const { return a != b && !before(b, a); }

    // A new node between t-now and t-end.
    Node add() {
        later_.emplace_back().set(index(Node::end));
        later_[index(Node::now)].set(size() - 1);
        return static_cast<Node>(size() - 1);
    }

    // False if that would make a cycle.
    bool order(Node a, Node b) {
        if (!may_precede(a, b)) return false;
        const auto gained = std::bitset(later_[index(b)]).set(index(b));
        later_[index(a)] |= gained;
        for (auto& later : later_) {
            if (later.test(index(a))) later |= gained;
        }
        return true;
    }

    // Sorting by this, largest first, puts the nodes in an order that respects every other.
    std::size_t followers(Node node) const { return later_[index(node)].count(); }

private:
    std::vector<std::bitset<max_nodes>> later_;  // transitively closed
};

struct PartialPlan {
    std::vector<Step> steps;
    // Plans are copied at each choice, and share these.
    std::vector<std::pair<Node, std::shared_ptr<const AppliedLaw>>> applied;
    std::vector<Link> links;
    std::vector<std::pair<Term, Node>> identified;  // where each value is first learned
    Precedence precedence;
    std::vector<Need> needs;
    std::size_t charged = 0;  // steps that count against the search's bound
};

}  // namespace hence::deduction
