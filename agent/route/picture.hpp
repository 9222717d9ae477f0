// A route, drawn on its grid.
#pragma once

#include <string>

#include "agent/route/router.hpp"

namespace hence::route {

// The map with the route on it, then each wait and the arrival.
std::string render_text(const Grid& grid, const Creature& creature, const Route& route);
std::string render_svg(const Grid& grid, const Creature& creature, const Route& route);

// To six places, without trailing zeros.
std::string format_time(double time);

}  // namespace hence::route
