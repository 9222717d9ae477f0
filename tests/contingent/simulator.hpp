// Tasks with uncertainty in a form of their own, which shares nothing with the planner, and what happens in them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace simulator {

using World = std::uint64_t;  // bit n is the fact (fn)

struct Literals {
    World on = 0, off = 0;

    bool hold_in(World world) const { return (world & on) == on && (world & off) == 0; }
};

struct Action {
    Literals precondition;
    std::vector<std::pair<Literals, Literals>> effects = {};  // each after its condition
    std::vector<Literals> outcomes = {};
    std::optional<int> observes = {};
};

struct Task {
    int facts = 0;
    World known = 0, unknown = 0;
    std::vector<World> one_of = {};  // sets of unknown facts, with none in common
    std::vector<Action> actions = {};
    Literals goal = {};
};

constexpr World bit(int fact) { return World{1} << fact; }

inline std::string listed(Literals literals) {
    std::string text;
    for (int fact = 0; fact < 64; ++fact) {
        if (literals.on & bit(fact)) text += " (f" + std::to_string(fact) + ")";
        if (literals.off & bit(fact)) text += " (not (f" + std::to_string(fact) + "))";
    }
    return text;
}

inline std::vector<std::string> to_pddl(const Task& task) {
    std::string domain = "(define (domain d) (:predicates" + listed({bit(task.facts) - 1}) + ")",
                init = listed({task.known});
    for (std::size_t i = 0; i < task.actions.size(); ++i) {
        const Action& action = task.actions[i];
        domain +=
            "\n(:action a" + std::to_string(i) + " :precondition (and" + listed(action.precondition) + ") :effect (and";
        for (const auto& [condition, change] : action.effects)
            domain += " (when (and" + listed(condition) + ") (and" + listed(change) + "))";
        std::string outcomes;
        for (const Literals outcome : action.outcomes) outcomes += " (and" + listed(outcome) + ")";
        domain += outcomes.empty() ? ")" : " (oneof" + outcomes + "))";
        domain += action.observes ? " :observe" + listed({bit(*action.observes)}) + ")" : ")";
    }
    for (int fact = 0; fact < task.facts; ++fact) {
        if (task.unknown & bit(fact)) init += " (unknown" + listed({bit(fact)}) + ")";
    }
    for (const World group : task.one_of) init += " (oneof" + listed({group}) + ")";
    return {domain + ")",
            "(define (problem p) (:domain d) (:init" + init + ") (:goal (and" + listed(task.goal) + ")))"};
}

inline std::set<World> initial_worlds(const Task& task) {
    std::set<World> worlds{task.known};
    const auto multiply = [&](World group, bool may_be_none) {
        std::set<World> more = may_be_none ? worlds : std::set<World>();
        for (int fact = 0; fact < task.facts; ++fact) {
            for (const World world : worlds) {
                if (group & bit(fact)) more.insert(world | bit(fact));
            }
        }
        worlds = more;
    };
    World free = task.unknown;
    for (const World group : task.one_of) {
        multiply(group, false);
        free &= ~group;
    }
    for (int fact = 0; fact < task.facts; ++fact) multiply(free & bit(fact), true);
    return worlds;
}

inline std::vector<World> successors(const Action& action, World world) {
    Literals change;
    for (const auto& [condition, effect] : action.effects) {
        if (condition.hold_in(world)) change = {change.on | effect.on, change.off | effect.off};
    }
    std::vector<World> next;
    for (const Literals outcome : action.outcomes.empty() ? std::vector<Literals>(1) : action.outcomes)
        next.push_back((world & ~change.off & ~outcome.off) | change.on | outcome.on);
    return next;
}

// Whether some plan without loops covers every case, by trying them all.
inline bool has_plan(const Task& task) {
    using Belief = std::set<World>;
    const auto all_meet = [](const Belief& belief, Literals literals) {
        return std::ranges::all_of(belief, [&](World world) { return literals.hold_in(world); });
    };
    std::map<Belief, std::vector<std::vector<Belief>>> moves;
    for (std::vector<Belief> open{initial_worlds(task)}; !open.empty();) {
        const auto [entry, is_new] = moves.try_emplace(open.back());
        open.pop_back();
        for (const Action& action : task.actions) {
            if (!is_new || !all_meet(entry->first, action.precondition)) continue;
            std::vector<Belief> parts(2);
            for (const World world : entry->first) {
                for (const World next : successors(action, world))
                    parts[action.observes && (next & bit(*action.observes)) ? 1 : 0].insert(next);
            }
            open.append_range(parts);
            entry->second.push_back(parts);
        }
    }
    std::set<Belief> won;
    const auto wins = [&](const std::vector<Belief>& parts) {
        return won.contains(parts[0]) && won.contains(parts[1]);
    };
    for (std::size_t before = SIZE_MAX; before != won.size();) {
        before = won.size();
        for (const auto& [belief, options] : moves) {
            if (all_meet(belief, task.goal) || std::ranges::any_of(options, wins)) won.insert(belief);
        }
    }
    return won.contains(initial_worlds(task));
}

}  // namespace simulator
