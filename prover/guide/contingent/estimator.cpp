#include "prover/guide/contingent/estimator.hpp"

namespace hence::guide::contingent {

Estimator::Estimator(Model& model)
    : model_(model),
      task_(relax()),
      space_(task_, model.query.budget),
      relaxation_(space_, task_.goal),
      planner_(relaxation_),
      goal_(relaxation_.propositions(task_.goal)) {}

Task Estimator::relax() {
    Task task;
    task.facts.resize(aspects * model_.size());
    // What is found out about one variable may tell of any other in its cluster, at the price of one more step.
    std::vector<std::vector<Fact>> told;
    for (Variable variable = model_.first_uncertain; variable < model_.size(); variable += 2) {
        told.resize(model_.clusters[variable] + 1);
        told.back().push_back(fact(variable, Aspect::known));
    }
    for (const std::vector<Fact>& known : told) {
        hints_.push_back(task.add_fact());
        task.add_operator({.precondition = {task.keep({hints_.back()})}, .change = {task.keep(known)}});
    }
    for (const Move& move : model_.moves) add_operator(move, task);
    Diagram goal = Diagram::never;
    for (const Diagram option : model_.goals) goal = model_.diagrams.either(goal, option);
    task.goal = condition(goal, true, task);
    return task;
}

void Estimator::require(Literal literal, bool must_be_known, std::vector<Fact>& facts) const {
    facts.push_back(fact(literal));
    if (must_be_known && literal.variable >= model_.first_uncertain)
        facts.push_back(fact(literal.variable, Aspect::known));
}

// A run of nodes with one way on is a conjunction.
Condition Estimator::condition(Diagram formula, bool must_be_known, Task& task) {
    std::vector<Fact> required;
    while (formula != Diagram::always) {
        const Diagrams::Node node = model_.diagrams[formula];
        if ((node.low == Diagram::never) == (node.high == Diagram::never)) {
            required.push_back(disjunction(formula, must_be_known, task));
            break;
        }
        require({node.variable, node.low == Diagram::never}, must_be_known, required);
        formula = node.low == Diagram::never ? node.high : node.low;
    }
    return {task.keep(required)};
}

// A derived fact, with a rule for each way on from the top node.
Fact Estimator::disjunction(Diagram formula, bool must_be_known, Task& task) {
    const auto [entry, is_new] = disjunctions_.try_emplace({formula, must_be_known});
    if (!is_new) return entry->second;
    const Fact head = entry->second = task.add_fact();
    if (formula == Diagram::never) return head;
    const Diagrams::Node node = model_.diagrams[formula];
    for (const bool positive : {false, true}) {
        const Diagram branch = positive ? node.high : node.low;
        const Slice<Fact> rest = condition(branch, must_be_known, task).required;
        std::vector<Fact> body(rest.begin(), rest.end());
        // If the rest is enough on the other branch too, this variable does not matter to it.
        if (!model_.diagrams.entails(branch, positive ? node.low : node.high))
            require({node.variable, positive}, must_be_known, body);
        task.rules.push_back({head, {task.keep(body)}});
    }
    return head;
}

void Estimator::add_operator(const Move& move, Task& task) {
    Diagrams& diagrams = model_.diagrams;
    std::vector<Fact> adds;
    std::vector<ConditionalChange> conditional;
    for (const auto& [variable, next] : move.next) {
        for (const bool positive : {false, true}) {
            // Where the variable comes to have this value, having had the other.
            Diagram turns = next;
            if (!Diagrams::is_constant(next))
                turns = diagrams.compose(next, {{variable, positive ? Diagram::never : Diagram::always}});
            if (!positive) turns = diagrams.negation(turns);
            if (turns == Diagram::never) continue;
            SmallVector<Fact> given{fact({variable, positive})};
            if (variable >= model_.first_uncertain) given.push_back(fact(variable, Aspect::known));
            if (variable >= model_.first_uncertain && !Diagrams::is_constant(next))
                given.push_back(fact(variable, Aspect::in_doubt));
            if (turns == Diagram::always) {
                adds.append_range(given);
            } else {
                conditional.push_back({condition(turns, false, task), {task.keep(given)}});
            }
        }
    }
    for (const Look& look : move.looks) {
        const Slice<Fact> needed = condition(look.condition, true, task).required;
        for (const auto [variable, positive] : diagrams.support(look.test)) {
            if (variable < model_.first_uncertain) continue;
            std::vector<Fact> required(needed.begin(), needed.end());
            required.push_back(fact(variable, Aspect::in_doubt));
            conditional.push_back({{task.keep(required)},
                                   {task.keep({fact(variable, Aspect::known), hints_[model_.clusters[variable]]})}});
        }
    }
    task.add_operator({condition(move.precondition, true, task), {task.keep(adds)}, task.keep(conditional)});
}

// Without a world, all that is possible holds at once.
std::optional<std::uint32_t> Estimator::plan(const Belief& belief, const Assignment* world, bool all_known) {
    const auto [entry, is_new] = possible_.try_emplace(belief.worlds);
    if (is_new) {
        entry->second = model_.diagrams.possible(belief.worlds, model_.size());
        model_.query.budget.allocate(static_cast<std::ptrdiff_t>(sizeof(*entry) + model_.size() / 4));
    }
    const Assignment& possible = entry->second;
    facts_.clear();
    for (Variable variable = 0; variable < model_.first_uncertain; ++variable) {
        const bool is_chance = variable >= model_.first_chance;
        facts_.push_back(fact({variable, !is_chance && belief.certain[variable]}));
        if (is_chance) facts_.push_back(fact({variable, true}));
    }
    for (Variable variable = model_.first_uncertain; variable < model_.size(); variable += 2) {
        const bool may_fail = possible[2 * std::size_t{variable}], may_hold = possible[2 * std::size_t{variable} + 1];
        if (world ? !(*world)[variable] : may_fail) facts_.push_back(fact(variable, Aspect::fails));
        if (world ? (*world)[variable] : may_hold) facts_.push_back(fact(variable, Aspect::holds));
        facts_.push_back(fact(variable, may_fail && may_hold && !all_known ? Aspect::in_doubt : Aspect::known));
    }
    return planner_.plan(space_.pack(facts_).data(), goal_);
}

std::optional<std::uint32_t> Estimator::distance(const Belief& belief, const Assignment& world) {
    if (const auto steps = plan(belief, &world, false)) return steps;
    // There are ways to know that the relaxed task lacks, such as of a disjunction whose parts stay in doubt.
    constexpr std::uint32_t penalty = 4;
    const auto steps = plan(belief, &world, true);
    return steps ? std::optional(*steps + penalty) : std::nullopt;
}

Assignment Estimator::hopeful_world(const Belief& belief, Diagram among) {
    Assignment world = belief.certain;
    world.resize(model_.size());
    const Belief narrowed{belief.certain, among};
    if (plan(narrowed, nullptr, false) || plan(narrowed, nullptr, true)) {
        const std::span<const Relaxation::Proposition> achieved = planner_.subgoals();
        const auto hope_for = [&](Relaxation::Proposition needed) {
            const auto variable = static_cast<Variable>(needed / aspects);
            if (variable < model_.first_uncertain || variable >= model_.size() ||
                needed % aspects > index(Aspect::holds) || std::ranges::contains(achieved, needed)) {
                return;
            }
            const Diagram hoped = model_.diagrams.both(among, model_.diagrams.of({variable, needed % aspects != 0}));
            if (hoped != Diagram::never) among = hoped;
        };
        for (const auto subgoal : achieved)
            std::ranges::for_each(relaxation_.needs[planner_.supporter(subgoal)], hope_for);
        std::ranges::for_each(goal_, hope_for);
    }
    model_.diagrams.move_into(among, world);
    return world;
}

}  // namespace hence::guide::contingent
