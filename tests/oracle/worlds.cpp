#include "tests/oracle/worlds.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

namespace oracle {
namespace {

using Values = std::array<int, stored_families * objects>;
constexpr int nothing = -1;

struct World {
    Values values;
    Findings learned, observed;
    friend auto operator<=>(const World&, const World&) = default;
};

struct Reading {
    const Model& model;
    const Values& values;
    int parameter = 0, each = 0;

    int place(const Expr& fluent) const { return slot(static_cast<Family>(fluent.value), (*this)(fluent.args[0])); }

    int operator()(const Expr& expr) const {
        const auto arg = [&](std::size_t i) { return (*this)(expr.args[i]); };
        switch (expr.kind) {
            case Kind::parameter: return parameter;
            case Kind::each: return each;
            case Kind::fluent:
                return static_cast<Family>(expr.value) == Family::armed ? (*this)(*model.armed) : values[place(expr)];
            case Kind::sum: return arg(0) + arg(1);
            case Kind::equal: return arg(0) == arg(1);
            case Kind::at_least: return arg(0) >= arg(1);
            case Kind::negation: return arg(0) == 0;
            case Kind::all: return std::ranges::all_of(expr.args, std::cref(*this));
            case Kind::any: return std::ranges::any_of(expr.args, std::cref(*this));
            default: return expr.value;
        }
    }
};

bool is_allowed(const Model& model, const Values& values) {
    return !model.forbidden || Reading{model, values}(*model.forbidden) == 0;
}

std::vector<World> worlds_of(const Model& model) {
    std::vector<World> worlds(1);
    for (std::size_t i = 0; i < model.initial.size(); ++i) {
        std::vector<World> more;
        for (World world : worlds) {
            for (const int value : model.initial[i]) {
                world.values[i] = value;
                more.push_back(world);
            }
        }
        worlds = std::move(more);
    }
    std::erase_if(worlds, [&](const World& world) {
        return !is_allowed(model, world.values) || (model.premise && Reading{model, world.values}(*model.premise) == 0);
    });
    return worlds;
}

// Lets the clock run from just after `from` to `to`, and says whether all is still allowed.
bool pass_time(const Model& model, Values& values, double from, double to) {
    if (model.dated && from < model.dated->time && model.dated->time <= to)
        values[slot(Family::flag, model.dated->flag)] = model.dated->value;
    return is_allowed(model, values);
}

int resolve(Argument argument, const World& world, int open) {
    if (argument.kind != Argument::Kind::learned) return argument.kind == Argument::Kind::open ? open : argument.value;
    const auto found = world.learned.find(argument.value);
    return found == world.learned.end() ? nothing : found->second;
}

// Null if the step works. `clock` is where the time stood before it.
const char* perform(const Model& model, World& world, const Step& step, int number, double clock, int open,
                    bool is_lucky) {
    const Action& action = model.actions[step.action];
    if (!pass_time(model, world.values, clock, step.start)) return "a constraint is broken";
    const Values before = world.values;
    Reading read{model, before, resolve(step.argument, world, open)};
    if (read.parameter == nothing) return "its argument has not been learned";
    const auto applies = [&](const Law& law) { return read(law.condition) != 0; };
    if (action.takes_only_named && read.parameter == objects - 1) return "its argument is of the wrong sort";
    if (action.precondition ? read(*action.precondition) == 0 : std::ranges::none_of(action.laws, applies))
        return "it cannot be done";
    if (!pass_time(model, world.values, step.start, step.start + action.duration)) return "a constraint is broken";
    std::array<bool, std::tuple_size_v<Values>> written{};
    const Expr *sensed = nullptr, *observed = nullptr;
    for (const Law& law : action.laws) {
        for (read.each = 0; read.each < objects - 1; ++read.each) {
            if (!applies(law)) continue;
            if (law.senses) sensed = &*law.senses;
            if (law.observes) observed = &*law.observes;
            for (const Assignment& effect : law.effects) {
                const bool is_replaced = law.otherwise && !is_lucky && &effect == law.effects.data();
                const auto& [fluent, value] = is_replaced ? *law.otherwise : effect;
                const int place = read.place(fluent);
                if (std::exchange(written[place], true) && world.values[place] != read(value))
                    return "its effects clash";
                world.values[place] = read(value);
            }
        }
    }
    if (sensed) world.learned[number] = Reading{model, world.values}(*sensed);
    if (observed) world.observed[number] = Reading{model, world.values, read.parameter}(*observed) == 1;
    return is_allowed(model, world.values) ? nullptr : "a constraint is broken";
}

bool reaches_goal(const Model& model, Values values, double clock, double end) {
    return pass_time(model, values, clock, end) && end <= model.deadline.value_or(0) &&
           Reading{model, values}(model.goal) != 0;
}

std::vector<std::vector<int>> allowed_orders(const Model& model, const Plan& plan) {
    constexpr std::size_t most = 24;
    std::vector<std::vector<int>> orders;
    std::vector<int> order;
    const auto extend = [&](this const auto& self) -> void {
        if (order.size() == plan.steps.size()) orders.push_back(order);
        for (int step = 0; step < std::ssize(plan.steps) && orders.size() < (model.deadline ? 1 : most); ++step) {
            const auto is_placed = [&](int other) { return std::ranges::contains(order, other); };
            const auto holds_it_back = [&](std::pair<int, int> ordering) {
                return ordering.second == step && !is_placed(ordering.first);
            };
            if (is_placed(step) || std::ranges::any_of(plan.orderings, holds_it_back)) continue;
            order.push_back(step);
            self();
            order.pop_back();
        }
    };
    extend();
    return orders;
}

// Each bit of `luck` decides the outcomes of one step.
std::string act_out(const Model& model, const Plan& plan, const std::vector<int>& order, World world, int open,
                    unsigned luck) {
    const auto is_ruled_out = [&] {
        return std::ranges::any_of(plan.distinct, [&](const auto& pair) {
            const int first = resolve(pair.first, world, open);
            return first != nothing && first == resolve(pair.second, world, open);
        });
    };
    double clock = 0;
    for (const int number : order) {
        const Step& step = plan.steps[number];
        if (step.start < clock) return "steps overlap";
        if (const char* fault =
                perform(model, world, step, number, clock, open, (std::exchange(luck, luck / 2) & 1) != 0))
            return "step " + std::to_string(number + 1) + ": " + fault;
        // The agent sees the assumption fail, and would plan again.
        if (is_ruled_out()) return "ruled out";
        clock = step.start + model.actions[step.action].duration;
    }
    if (plan.next) {
        const Plan next = plan.next(std::exchange(world.learned, {}), std::exchange(world.observed, {}));
        std::string fault;
        for (const std::vector<int>& later : allowed_orders(model, next))
            fault += act_out(model, next, later, world, open, luck);
        return fault;
    }
    return plan.end >= clock && reaches_goal(model, world.values, clock, plan.end) ? "" : "the goal does not hold";
}

bool is_chancy(const Action& action) {
    return std::ranges::any_of(action.laws, [](const Law& law) { return law.otherwise.has_value(); });
}

struct Belief {
    std::vector<World> worlds;
    Plan plan;
};

std::optional<Belief> after(const Model& model, const Belief& belief, const Step& step) {
    const Action& action = model.actions[step.action];
    // With no declared precondition, one and the same law must apply in every world.
    const auto always_applies = [&](const Law& law) {
        return std::ranges::all_of(belief.worlds, [&](World world) {
            pass_time(model, world.values, belief.plan.end, step.start);
            return Reading{model, world.values, resolve(step.argument, world, 0)}(law.condition) != 0;
        });
    };
    if (!action.precondition && std::ranges::none_of(action.laws, always_applies)) return std::nullopt;
    Belief next{{}, belief.plan};
    const int number = static_cast<int>(belief.plan.steps.size());
    for (const World& world : belief.worlds) {
        for (const bool is_lucky : {true, false}) {
            if (!is_lucky && !is_chancy(action)) break;
            if (perform(model, next.worlds.emplace_back(world), step, number, belief.plan.end, 0, is_lucky))
                return std::nullopt;
        }
    }
    for (const auto findings : {&World::learned, &World::observed}) {
        if (std::ranges::all_of(next.worlds, [&](const World& world) { return (world.*findings).contains(number); }))
            continue;
        for (World& world : next.worlds) (world.*findings).erase(number);
    }
    std::ranges::sort(next.worlds);
    next.worlds.erase(std::unique(next.worlds.begin(), next.worlds.end()), next.worlds.end());
    next.plan.steps.push_back(step);
    next.plan.cost += action.cost;
    next.plan.end = step.start + action.duration;
    return next;
}

std::vector<Step> steps_from(const Model& model, const Belief& belief) {
    std::vector<Argument> arguments{
        {Argument::Kind::object, 0}, {Argument::Kind::object, 1}, {Argument::Kind::object, 2}};
    for (const auto& [step, value] : belief.worlds[0].learned) arguments.push_back({Argument::Kind::learned, step});
    std::vector<Step> steps;
    for (int action = 0; action < std::ssize(model.actions); ++action) {
        for (std::size_t i = 0; i < (model.actions[action].has_parameter ? arguments.size() : 1); ++i) {
            steps.push_back({action, arguments[i], belief.plan.end});
            if (model.dated && model.dated->time > belief.plan.end)
                steps.push_back({action, arguments[i], static_cast<double>(model.dated->time)});
        }
    }
    return steps;
}

// The beliefs that what has been found out leads to. The next stage begins with only that knowledge.
std::vector<Belief> branches_of(const Belief& belief) {
    std::map<std::pair<Findings, Findings>, Belief> cases;
    for (const World& world : belief.worlds) {
        // The one stranger stands for many, so the plan may not count on its being that one.
        if (std::ranges::any_of(world.learned, [](const auto& entry) { return entry.second == objects - 1; }))
            return {};
        cases[{world.learned, world.observed}].worlds.push_back({world.values});
    }
    std::vector<Belief> found;
    found.reserve(cases.size());
    for (auto& [findings, part] : cases) found.push_back(std::move(part));
    return found;
}

bool can_cover(const Model& model, const Belief& belief, int steps, int& patience) {
    const auto is_met = [&](const World& world) { return reaches_goal(model, world.values, 0, 0); };
    if (std::ranges::all_of(belief.worlds, is_met)) return true;
    if (steps == 0 || patience <= 0) return false;
    patience -= 4 + static_cast<int>(belief.worlds.size());
    return std::ranges::any_of(steps_from(model, belief), [&](const Step& step) {
        const std::optional<Belief> next = after(model, belief, step);
        if (!next || next->worlds == belief.worlds) return false;
        const auto is_covered = [&](const Belief& part) { return can_cover(model, part, steps - 1, patience); };
        const std::vector<Belief> parts = branches_of(*next);
        return parts.size() > 1 ? std::ranges::all_of(parts, is_covered) : is_covered(*next);
    });
}

}  // namespace

bool has_short_branching_plan(const Model& model) {
    constexpr int longest = 4;
    int patience = 1500;
    for (int steps = 1; steps <= longest && !model.deadline; ++steps) {
        if (can_cover(model, {worlds_of(model), {}}, steps, patience)) return true;
    }
    return false;
}

bool has_worlds(const Model& model) { return !worlds_of(model).empty(); }

std::string fault_in(const Model& model, const Plan& plan) {
    const double cost = std::accumulate(plan.steps.begin(), plan.steps.end(), 0.0, [&](double sum, const Step& step) {
        return sum + model.actions[step.action].cost;
    });
    if (plan.next ? cost > plan.cost : cost != plan.cost) return "the cost is misstated";
    const bool has_open =
        std::ranges::any_of(plan.steps, [](const Step& step) { return step.argument.kind == Argument::Kind::open; });
    const unsigned lucks = std::ranges::any_of(model.actions, is_chancy) ? 16 : 1;
    const std::vector<World> worlds = worlds_of(model);
    for (const std::vector<int>& order : allowed_orders(model, plan)) {
        bool ever_works = false;
        for (const World& world : worlds) {
            for (unsigned round = 0; round < (has_open ? objects : 1) * lucks; ++round) {
                std::string fault = act_out(model, plan, order, world, static_cast<int>(round / lucks), round % lucks);
                if (!fault.empty() && fault != "ruled out") return fault;
                ever_works = ever_works || fault.empty();
            }
        }
        if (!ever_works && std::ranges::is_sorted(order)) return "its assumptions hold in no world";
    }
    return "";
}

std::optional<Plan> cheapest_short_plan(const Model& model) {
    constexpr std::size_t longest = 5, most_worlds = 1500;
    std::multimap<double, Belief> open{{0, {worlds_of(model), {}}}};
    std::set<std::pair<double, std::vector<World>>> seen;
    for (std::size_t worlds = 0; !open.empty() && worlds < most_worlds;) {
        Belief belief = std::move(open.extract(open.begin()).mapped());
        if (belief.plan.end > model.deadline.value_or(0) || !seen.emplace(belief.plan.end, belief.worlds).second)
            continue;
        for (const double end :
             {belief.plan.end, std::max<double>(belief.plan.end, model.dated ? model.dated->time : 0)}) {
            if (!std::ranges::all_of(belief.worlds, [&](const World& world) {
                    return reaches_goal(model, world.values, belief.plan.end, end);
                }))
                continue;
            belief.plan.end = end;
            return belief.plan;
        }
        if (belief.plan.steps.size() == longest) continue;
        worlds += 4 + belief.worlds.size();
        for (const Step& step : steps_from(model, belief)) {
            if (std::optional<Belief> next = after(model, belief, step))
                open.emplace(next->plan.cost, std::move(*next));
        }
    }
    return std::nullopt;
}

}  // namespace oracle
