// The agent API as JSON lines. docs/serve.md gives the protocol.
#pragma once

#include <iosfwd>

#include "agent/agent.hpp"

namespace hence::agent {

// Answers each line until either stream ends. A bad line gets an error and changes nothing.
// Without a lore, a request must load one. The settings are those that a request does not give.
void serve(std::istream& in, std::ostream& out, const std::optional<Lore>& lore, const Settings& settings = {});

}  // namespace hence::agent
