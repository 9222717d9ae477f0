// The sequences that one search has tried, as a tree along which it moves a course to and fro.
#pragma once

#include "prover/deduction/allowance.hpp"
#include "prover/guide/search/search_tree.hpp"
#include "prover/guide/temporal/course.hpp"

namespace hence::guide::temporal {

enum class Branch : std::uint32_t { root };

// What makes a second way to a state worth following. Each includes those before it.
enum class Rivalry : std::uint8_t {
    roomier,   // it leaves more time inside a step that is running
    sooner,    // it is over sooner
    any_time,  // it leaves something free sooner
    any_gain,  // it is cheaper
};

class Trail {
public:
    Trail(Course& course, Rivalry rivalry);

    void go_to(Branch branch);
    // Takes the course one move on from a branch. Nothing if the move fails, or leads nowhere new.
    std::optional<Branch> extend(Branch from, Decision decision);

    // The same in two parts, so that a state can be passed through and still be found new later.
    std::optional<Branch> pass(Branch from, Decision decision);
    bool is_new();

    // Whether no plan has been lost so far, be it by these comparisons or by the course.
    bool is_exact() const;

private:
    struct Fork {
        Branch parent;
        Decision decision;
        std::uint32_t depth;
    };
    using Standing = std::vector<Rational>;  // in each respect, less is better

    Branch fork(Branch from, Decision decision);
    Standing standing();

    Course& course_;
    const Analysis& analysis_;
    Budget& budget_;
    deduction::HeldMemory memory_;
    const Rivalry rivalry_;
    SearchTree states_;
    std::vector<std::vector<Standing>> standings_;  // by state
    std::vector<Fork> forks_;
    std::vector<Branch> path_;  // where the course is, from the root
    std::vector<Branch> descent_;
    bool has_merged_running_ = false;
};

}  // namespace hence::guide::temporal
