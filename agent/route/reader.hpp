// Reads maps, overlays and scenarios. docs/routes.md gives the formats. Each function throws InputError.
#pragma once

#include "agent/route/router.hpp"
#include "logic/sexpr.hpp"

namespace hence::route {

Grid read_map(const Source& source);

// Also how a game tells of a lever or a spell. If the text is bad, nothing changes.
void apply_overlay(Grid& grid, const Source& source);
void apply_overlay(Grid& grid, std::span<const SExpr> forms);

// "X Y", "(cell X Y)" or the name of a place.
Cell read_cell(const Grid& grid, const Source& source);

// The same, or a condition on marks.
Destination read_destination(const Grid& grid, const Source& source);
Destination read_destination(const Grid& grid, const SExpr& form);

// The name of one that an overlay describes, or its traits as a (creature ...) form gives them.
Creature read_creature(const Grid& grid, const Source& source);

// The start and the goal of each query in a Moving AI scenario.
std::vector<std::pair<Cell, Cell>> read_scenario(const Grid& grid, const Source& source);

}  // namespace hence::route
