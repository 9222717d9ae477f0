// The lines of a session with `hence serve`. Each must be answered, so nothing at all may be thrown.
#include <cstdint>
#include <sstream>

#include "agent/serve/serve.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::istringstream in(std::string(reinterpret_cast<const char*>(data), size));
    std::ostringstream out;
    hence::agent::serve(in, out, std::nullopt, {.warm_up = false, .work_limit = 20'000});
    return 0;
}
