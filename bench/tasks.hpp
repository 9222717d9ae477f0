// Small propositional tasks, in a form that both hence and a GOAP library can be given.
#pragma once

#include <fmt/format.h>

#include <array>
#include <set>
#include <string>
#include <vector>

namespace hence::bench {

struct Literal {
    std::string atom;
    bool truth = true;
};
using Literals = std::vector<Literal>;

struct Move {
    std::string name;
    Literals needs, gives;
    int cost = 1;
};

struct Task {
    std::string name;
    std::vector<Move> moves;
    Literals start, goal;  // what the start leaves out is false
    std::size_t steps;     // of a cheapest plan

    std::set<std::string> atoms() const {
        std::set<std::string> all;
        for (const Move& move : moves) {
            for (const Literal& literal : move.needs) all.insert(literal.atom);
            for (const Literal& literal : move.gives) all.insert(literal.atom);
        }
        return all;
    }

    std::string tal() const {
        const auto all_of = [](const Literals& literals) {
            std::string text = "(and";
            for (const auto& [atom, truth] : literals) text += truth ? " " + atom : " (not " + atom + ")";
            return text + ")";
        };
        std::string text = fmt::format("(fluent {0}) (closed {0}) (initially {1}) (goal {2})", fmt::join(atoms(), " "),
                                       all_of(start), all_of(goal));
        for (const Move& move : moves) {
            text += fmt::format(" (action {} :precondition {} :effect {} :cost {})", move.name, all_of(move.needs),
                                all_of(move.gives), move.cost);
        }
        return text;
    }
};

// Independent errands, each to find a thing, take it and use it up. If they are `lasting`, no step undoes anything,
// which leaves a blind search far fewer states.
inline Task errands(std::size_t count, bool lasting = false) {
    Task task{.name = fmt::format("{}-{}", lasting ? "lasting" : "errands", 3 * count), .steps = 3 * count};
    for (std::size_t i = 0; i < count; ++i) {
        const auto its = [&](const char* word) { return fmt::format("{}-{}", word, i); };
        task.moves.push_back({its("find"), {}, {{its("found")}}});
        for (const auto& [verb, needed, given] : {std::array{"take", "found", "held"}, {"use", "held", "used"}}) {
            task.moves.push_back({its(verb), {{its(needed)}}, {{its(given)}}});
            if (!lasting) task.moves.back().gives.push_back({its(needed), false});
        }
        task.goal.push_back({its("used")});
    }
    return task;
}

// The task that GPGOAP gives as its example.
inline Task soldier() {
    return {"soldier",
            {{"scout", {{"has-gun"}}, {{"sees-enemy"}}},
             {"approach", {{"sees-enemy"}}, {{"near-enemy"}}},
             {"aim", {{"sees-enemy"}, {"loaded"}}, {{"lined-up"}}},
             {"shoot", {{"lined-up"}}, {{"enemy-alive", false}}},
             {"load", {{"has-gun"}}, {{"loaded"}}},
             {"detonate", {{"has-bomb"}, {"near-enemy"}}, {{"alive", false}, {"enemy-alive", false}}, 5},
             {"flee", {{"sees-enemy"}}, {{"near-enemy", false}}}},
            {{"has-gun"}, {"has-bomb"}, {"alive"}, {"enemy-alive"}},
            {{"enemy-alive", false}},
            4};
}

}  // namespace hence::bench
