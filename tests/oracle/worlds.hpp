// The brute-force oracle: it acts plans out in every world that a model allows.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "tests/oracle/model.hpp"

namespace oracle {

// A named object, the value that an earlier step learned, or anything at all.
struct Argument {
    enum class Kind { object, learned, open };
    Kind kind = Kind::object;
    int value = 0;  // the object, or the step counted from 0
};

struct Step {
    int action = 0;
    Argument argument;
    double start = 0;
};

// By step: the value that it has learned, or whether what it has observed is true.
using Findings = std::map<int, int>;

struct Plan {
    std::vector<Step> steps;
    std::vector<std::pair<int, int>> orderings;
    std::vector<std::pair<Argument, Argument>> distinct;
    double cost = 0, end = 0;
    // For a stage that does not end in the goal: the next one, given what has been learned and observed.
    std::function<Plan(const Findings&, const Findings&)> next = {};
};

bool has_worlds(const Model& model);

// What goes wrong in some world and some allowed order, or nothing.
std::string fault_in(const Model& model, const Plan& plan);

// A cheapest plan among the short ones that work in every world with no assumption.
std::optional<Plan> cheapest_short_plan(const Model& model);
// Whether there is a short plan if it may also branch on what it finds out.
bool has_short_branching_plan(const Model& model);

}  // namespace oracle
