// A game of one agent, for tests of the public API.
#pragma once

#include <string>
#include <vector>

#include "agent/agent.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/theories.hpp"

namespace hence::test {

using namespace agent;
using Texts = std::vector<std::string>;

inline Lore lore_of(const std::string& theory) { return Lore::from_memory({{"theory", theory}}); }

// Starting Z3 would take longer than most tests do.
inline Settings cold(Settings settings = {}) {
    settings.warm_up = false;
    return settings;
}

inline std::string well() { return project_file("tal-examples/agents/well.tal"); }
inline std::string drawbridges() { return project_file("tal-examples/agents/drawbridges.tal"); }
inline std::string lumber() { return project_file("tal-examples/lumber.tal"); }

// Every step flips two switches, so all 41 can never be on, and no relaxation shows it.
inline std::string switches() {
    std::string members;
    for (int k = 0; k < 41; ++k) members += " s" + std::to_string(k);
    return "(sort switch" + members + R"() (fluent (on ?s)) (closed on)
        (action (flip ?x ?y - switch) :precondition (not (= ?x ?y))
          :effect (when (on ?x) (not (on ?x))) (when (not (on ?x)) (on ?x))
                  (when (on ?y) (not (on ?y))) (when (not (on ?y)) (on ?y)))
        (goal (forall (?s - switch) (on ?s))))";
}

// A line for each, as "KIND: REASON".
inline std::string notices_of(Agent& agent) {
    std::string text;
    while (const std::optional<Notice> notice = agent.notice())
        text.append(name_of(notice->kind)).append(notice->reason.empty() ? "" : ": ").append(notice->reason) += '\n';
    return text;
}

// Has each order succeed at once, until there are no more or `most` are done. Returns the actions.
inline Texts play(Agent& agent, std::size_t most = 100) {
    Texts done;
    while (done.size() < most) {
        agent.think();
        const std::optional<Order> order = agent.next();
        if (!order) break;
        done.push_back(order->action);
        agent.succeed(order->id);
    }
    return done;
}

struct Game {
    explicit Game(const std::string& theory, const Settings& settings = {})
        : crowd(lore_of(theory), cold(settings)), npc(crowd, "npc") {}

    // Thinks, and takes the order that there must then be.
    Order order() {
        crowd.think();
        const std::optional<Order> next = npc.next();
        if (!next) FAIL("there is no order after " + notices_of(npc));
        return *next;
    }

    // Thinks, and gives what the agent has had to say.
    std::string news() {
        crowd.think();
        return notices_of(npc);
    }

    std::string believed(std::string_view subject) { return npc.belief(subject).value_or(Belief{"unknown"}).value; }

    Crowd crowd;
    Agent npc;
};

}  // namespace hence::test
