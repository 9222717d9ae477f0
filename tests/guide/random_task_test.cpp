// Holds every search against brute force on seeded random tasks. The brute force shares no code with them.
#include <algorithm>
#include <random>
#include <set>

#include "prover/guide/pruning/pairs.hpp"
#include "prover/guide/relevance.hpp"
#include "prover/guide/search/estimators.hpp"
#include "prover/guide/search/portfolio.hpp"
#include "prover/guide/search/search.hpp"
#include "prover/guide/search/shortcuts.hpp"
#include "tests/support/catch.hpp"

using namespace hence;
using namespace hence::guide;

namespace {

using World = std::uint32_t;  // a bit for each fact

World bits(std::span<const Fact> facts) {
    World world = 0;
    for (const Fact fact : facts) world |= 1U << index(fact);
    return world;
}

bool meets(World world, const Condition& condition) {
    return (bits(condition.required) & ~world) == 0 && (bits(condition.forbidden) & world) == 0;
}

// Each rule's stratum is its place, and each has a head of its own.
World derived(const Task& task, World world) {
    for (const DerivedRule& rule : task.rules) {
        const World head = 1U << index(rule.head);
        world = meets(world, rule.body) ? world | head : world & ~head;
    }
    return world;
}

World after(const Task& task, World world, const Operator& event) {
    World adds = bits(event.change.adds);
    World deletes = bits(event.change.deletes);
    for (const auto& [condition, change] : event.conditional) {
        adds |= meets(world, condition) ? bits(change.adds) : 0;
        deletes |= meets(world, condition) ? bits(change.deletes) : 0;
    }
    World grouped = 0;
    for (std::size_t i = 0; i < task.facts.size(); ++i) grouped |= task.facts[i].group == Group::none ? 0 : 1U << i;
    return derived(task, (world & ~deletes & ~((adds & grouped) != 0 ? grouped : 0)) | adds);
}

std::int64_t price(const Task& task, const Operator& event) { return *task[event.cost].number.to_integer(); }

constexpr std::int64_t no_plan = -1;

std::int64_t least_cost(const Task& task) {
    std::set<std::pair<std::int64_t, World>> open{{0, derived(task, bits(task.initial))}};
    std::set<World> closed;
    while (!open.empty()) {
        const auto [cost, world] = open.extract(open.begin()).value();
        if (meets(world, task.goal)) return cost;
        if (!closed.insert(world).second) continue;
        for (const Operator& event : task.operators) {
            if (meets(world, event.precondition)) open.emplace(cost + price(task, event), after(task, world, event));
        }
    }
    return no_plan;
}

std::int64_t cost_of(const Task& task, const Path& path) {
    World world = derived(task, bits(task.initial));
    std::int64_t cost = 0;
    for (const OperatorId id : path) {
        if (!meets(world, task[id].precondition)) return no_plan;
        world = after(task, world, task[id]);
        cost += price(task, task[id]);
    }
    return meets(world, task.goal) ? cost : no_plan;
}

enum class Flavour { plain, twins, grouped, rich };

// The facts are four properties of each of two objects, and then any derived ones.
class TaskMaker {
public:
    TaskMaker(unsigned seed, Flavour flavour, Terms& terms) : dice_(seed), flavour_(flavour) {
        const Group group = flavour == Flavour::grouped ? task.add_group() : Group::none;
        for (unsigned i = 0; i < basic; ++i) {
            const Term fluent = terms.apply(terms.name(std::string(1, "pqrs"[i / 2])), {terms.name(i % 2 ? "b" : "a")});
            const Fact fact = task.add_fact({fluent, {}, i < 3 ? group : Group::none});
            if (roll(3) == 0 && (task[fact].group == Group::none || task.initial.empty())) task.initial.push_back(fact);
        }
        for (std::uint32_t i = 0; flavour == Flavour::rich && i < 2; ++i) {
            const Condition body = condition(2);
            task.rules.push_back({task.add_fact(), body, i});
        }
        for (int i = 0; i < (flavour == Flavour::twins ? 6 : 12); ++i) add_operator();
        task.goal = condition(3);
        if (flavour == Flavour::twins) task.goal = {task.keep({Fact{0}, Fact{1}, Fact{2}, Fact{3}})};
    }

    Task task;

private:
    static constexpr unsigned basic = 8;

    std::size_t roll(std::size_t sides) { return dice_() % sides; }

    Slice<Fact> some(std::size_t count, std::size_t among, World except = 0) {
        std::set<Fact> facts;
        while (count-- > 0) facts.insert(static_cast<Fact>(roll(among)));
        std::erase_if(facts, [&](Fact fact) { return (except >> index(fact) & 1) != 0; });
        return task.keep(std::vector(facts.begin(), facts.end()));
    }

    Condition condition(std::size_t size) {
        const Slice<Fact> required = some(size, task.facts.size());
        return {required, some(roll(3) / 2, task.facts.size(), bits(required))};
    }

    Change change() {
        const Slice<Fact> adds = some(flavour_ == Flavour::grouped ? 1 : 1 + roll(2), basic);
        return {adds, some(roll(3), basic, bits(adds))};
    }

    Slice<Fact> mirrored(Slice<Fact> facts) {
        std::vector<Fact> others;
        for (const Fact fact : facts) others.push_back(static_cast<Fact>(index(fact) ^ 1));
        return task.keep(others);
    }

    void add_operator() {
        Operator event{condition(roll(3)), change(), {}, task.constant(static_cast<std::int64_t>(roll(4)))};
        if (flavour_ == Flavour::rich) event.conditional = task.keep({ConditionalChange{condition(1), change()}});
        task.add_operator(event);
        if (flavour_ != Flavour::twins) return;
        event.precondition = {mirrored(event.precondition.required), mirrored(event.precondition.forbidden)};
        event.change = {mirrored(event.change.adds), mirrored(event.change.deletes)};
        task.add_operator(event);
    }

    std::mt19937 dice_;
    Flavour flavour_;
};

template <class Test>
void for_each_task(const Test& test) {
    Terms terms;
    for (unsigned seed = 0; seed < 400; ++seed) {
        CAPTURE(seed);
        const Task task = TaskMaker(seed, static_cast<Flavour>(seed % 4), terms).task;
        test(task, least_cost(task));
    }
}

template <class Test>
void for_each_problem(const Test& test) {
    for_each_task([&](const Task& task, std::int64_t least) {
        Budget budget;
        Statistics statistics;
        StateSpace space(task, budget);
        Heuristics heuristics(space, task.goal);
        Problem problem = heuristics.pose(task.initial, task.goal, statistics);
        test(problem, least);
    });
}

std::int64_t cost_found(const Task& task, const Options& options) {
    Budget budget;
    Statistics statistics;
    const SearchResult result = find_plan(task, options, budget, statistics);
    if (result.kind == Guidance::Kind::impossible) return no_plan;
    REQUIRE(result.kind == Guidance::Kind::found);
    REQUIRE(cost_of(task, result.path) != no_plan);
    return cost_of(task, result.path);
}

}  // namespace

TEST_CASE("auto and the admissible searches find a cheapest plan, or that there is none") {
    for_each_task([](const Task& task, std::int64_t least) {
        REQUIRE(cost_found(task, {}) == least);
        for (const Heuristic heuristic : {Heuristic::automatic, Heuristic::blind, Heuristic::max, Heuristic::lmcut}) {
            REQUIRE(cost_found(task, {Search::automatic, true, heuristic}) == least);
        }
    });
}

TEST_CASE("the other textbook searches find a plan exactly when there is one") {
    for_each_task([](const Task& task, std::int64_t least) {
        for (const Options& options :
             {Options{Search::bfs}, Options{Search::dfs}, Options{Search::greedy},
              Options{Search::greedy, false, Heuristic::goal_count}, Options{Search::astar, false, Heuristic::add}}) {
            REQUIRE((cost_found(task, options) == no_plan) == (least == no_plan));
        }
    });
}

TEST_CASE("each of auto's searches, run alone, is truthful, and its plans have no step to spare") {
    for_each_problem([](Problem& problem, std::int64_t least) {
        for (const Entrant& entrant : greedy_entrants(problem)) {
            CAPTURE(entrant.name);
            Race race(problem, {entrant});
            const RaceResult result = find_any(race, problem, UINT64_MAX);
            if (result.status == Strategy::Status::exhausted) REQUIRE(least == no_plan);
            if (result.status != Strategy::Status::found) continue;
            REQUIRE(cost_of(problem.space.task(), result.plan) != no_plan);
            for (std::size_t i = 0; i < result.plan.size(); ++i) {
                Path shorter = result.plan;
                shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
                REQUIRE(cost_of(problem.space.task(), shorter) == no_plan);
            }
        }
    });
}

TEST_CASE("shortcuts keep a plan valid however soon the work runs out, and make some cheaper") {
    std::size_t cheapened = 0;
    for_each_problem([&](Problem& problem, std::int64_t least) {
        if (least == no_plan) return;
        const Task& task = problem.space.task();
        const Path winding = find_plan(task, {Search::dfs}, problem.space.budget(), problem.statistics).path;
        Costs costs(problem.space);
        for (const std::uint64_t work : {20, 20'000}) {
            Path plan = winding;
            const bool changed = take_shortcuts(plan, problem, costs, work);
            REQUIRE(changed == (plan != winding));
            REQUIRE(cost_of(task, plan) != no_plan);
            REQUIRE(cost_of(task, plan) <= cost_of(task, winding));
            cheapened += cost_of(task, plan) < cost_of(task, winding) ? 1 : 0;
        }
    });
    CHECK(cheapened > 20);
}

TEST_CASE("symmetry and stubborn sets keep a cheapest plan") {
    int symmetric = 0;
    for_each_problem([&](Problem& problem, std::int64_t least) {
        if (!problem.space.plain()) return;
        Costs costs(problem.space);
        const Symmetry symmetry(problem);
        symmetric += symmetry.empty() ? 0 : 1;
        const auto make = [&] {
            return best_first_search(problem, costs,
                                     {Search::astar, landmark_cut(problem, costs), infinite_cost, &symmetry});
        };
        const RaceResult result = Race(problem, {{"pruned", make}}).run(UINT64_MAX);
        REQUIRE(cost_of(problem.space.task(), result.plan) == least);
    });
    CHECK(symmetric >= 100);
}

TEST_CASE("relevance and the analysis of pairs keep a cheapest plan") {
    std::size_t ruled_out = 0;
    for_each_problem([&](Problem& problem, std::int64_t least) {
        const Task& task = problem.space.task();
        Task cut = task;
        keep_relevant(cut, problem.space.budget());
        REQUIRE(least_cost(cut) == least);
        if (!PairAnalysis::suits(problem.space)) return;
        PairAnalysis analysis(problem);
        while (!analysis.advance()) continue;
        cut = task;
        cut.operators.clear();
        for (const OperatorId id : analysis.viable()) cut.add_operator(task[id]);
        REQUIRE(least_cost(cut) == least);
        ruled_out += least == no_plan ? 0 : task.operators.size() - cut.operators.size();
    });
    CHECK(ruled_out > 0);
}
