// A theory, then a saved agent to restore over it. One that is accepted must be able to act and be saved again.
#include "agent/agent.hpp"
#include "tests/fuzz/fuzzing.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace hence;
    using namespace hence::agent;
    return fuzz::survive(data, size, [](const std::string& input) {
        const std::vector<Text> texts = fuzz::texts_in(input);
        Crowd crowd(Lore(load({texts.front()})), {.warm_up = false, .work_limit = 20'000});
        crowd.set_time(crowd.time() + 10);
        Agent npc = Agent::restore(crowd, texts.back().contents);
        for (int round = 0; round < 3; ++round) {
            crowd.think({.work = 50'000});
            npc.next();
            npc.intention();
            npc.save();
            for (const Order& order : npc.under_way()) {
                const Order bound = order.open.empty() ? order : npc.bind(order.id, {std::vector<std::string>{"ann"}});
                npc.succeed(order.id, std::vector<std::string>(bound.learns.size(), "true"));
            }
        }
    });
}
