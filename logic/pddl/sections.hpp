// The sections of a domain and a problem, sorted by keyword, so that they may be written in any order.
#pragma once

#include "logic/pddl/syntax.hpp"

namespace hence::pddl {

struct Sections {
    using List = std::vector<const SExpr*>;

    // Points into `forms`. Refuses unsupported sections by name.
    Sections(std::span<const SExpr> forms, Warnings& warnings);

    List types, constants, predicates, functions, actions, derived;
    List objects, init, goal, metric;  // there is at most one goal and one metric
};

}  // namespace hence::pddl
