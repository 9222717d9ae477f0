#include "prover/guide/contingent/hopes.hpp"

#include <fmt/core.h>

#include <ranges>

#include "logic/transfer.hpp"
#include "prover/guide/contingent/path_finder.hpp"
#include "prover/kernel/story.hpp"

namespace hence::guide {
namespace contingent {
namespace {

using Fates = Map<Term, Hopes::Outcome>;  // by the fact that decides on the outcome

// Has each choice decided by a fluent that never changes, so that an outcome is one more thing unknown at t-now.
Theory predestined(const Theory& theory, Fates& fates) {
    Theory fated = theory.branch();
    Terms& terms = fated.terms();
    const auto is_choice = [](const Effect& effect) { return effect.kind == Effect::Kind::choose; };
    std::vector<Axiom> added;
    const auto decide = [&](const Law& law, Term choice) {
        const Term fate = terms.value(terms.now(), terms.name(fmt::format("outcome-{}'", fates.size() + 1)));
        TermList options;
        for (const Term outcome : choice.args()) {
            options.push_back(terms.equal(fate, terms.number(std::ssize(options))));
            fates.emplace(options.back(), Hopes::Outcome{law.occurs[2], outcome});
            const Term antecedent = terms.make(Op::conjunction, {law.condition, options.back(), law.occurs});
            added.push_back({terms.implies(antecedent, outcome), law.axiom.where});
        }
        added.push_back({terms.disjunction(options), law.axiom.where});
    };
    for (const Action& action : theory.domain().actions) {
        for (const Law& law : action.laws) {
            for (const Effect& effect : law.effects) {
                if (is_choice(effect)) decide(law, effect.formula);
            }
        }
    }
    if (added.empty()) return fated;
    for (Action& action : fated.edit_domain().actions) {
        for (Law& law : action.laws) std::erase_if(law.effects, is_choice);
    }
    for (const Axiom& axiom : added) fated.add(axiom.formula, axiom.where);
    fated.finish();
    return fated;
}

class Hoper {
public:
    Hoper(Model& model, Statistics& statistics)
        : model_(model), diagrams_(model.diagrams), lemmas_(model), finder_(model, lemmas_, statistics) {}

    // Tries the most promising worlds, first with the agent finding out what it needs and then taking that on trust.
    bool run() {
        constexpr int most_worlds = 64;
        constexpr std::size_t patience = 2000;
        Diagram untried = model_.initial.worlds;
        for (int tried = 0; tried < most_worlds && untried != Diagram::never; ++tried) {
            const Assignment world = finder_.hopeful_world({model_.initial.certain, untried});
            facts.clear();
            for (Variable variable = model_.first_uncertain; variable < model_.size(); variable += 2)
                facts.push_back({variable, world[variable]});
            const Belief sure{model_.initial.certain, diagrams_.all_of(facts)};
            std::optional<Route> found = finder_.find_in(sure, world);
            untried = diagrams_.without(untried, sure.worlds);
            if (!found) continue;
            std::optional<Route> careful = finder_.find_in(model_.initial, world, patience);
            route = std::move(careful && model_.knows(sure, needs(*careful)) ? *careful : *found);
            drop_needless_facts();
            return true;
        }
        return false;
    }

    Route route;
    Literals facts;

private:
    // The states in which the route can be taken, and all that it looks at turns out as it has it.
    Diagram needs(const Route& taken) {
        Diagram needed = Diagram::never;
        for (const Diagram goal : model_.goals) needed = diagrams_.either(needed, goal);
        for (const auto& leg : taken | std::views::reverse)
            needed = model_.regress(diagrams_.both(needed, leg.seen), model_[leg.move]);
        return needed;
    }

    void drop_needless_facts() {
        const Diagram needed = needs(route);
        // That one of several things holds says more than that the others do not, so denials go first.
        for (const bool positive : {false, true}) {
            for (std::size_t i = facts.size(); i-- > 0;) {
                if (facts[i].positive != positive) continue;
                Literals fewer = facts;
                fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(i));
                const Diagram worlds = diagrams_.both(model_.initial.worlds, diagrams_.all_of(fewer));
                if (model_.knows({model_.initial.certain, worlds}, needed)) facts = std::move(fewer);
            }
        }
    }

    Model& model_;
    Diagrams& diagrams_;
    Lemmas lemmas_;
    PathFinder finder_;
};

}  // namespace
}  // namespace contingent

std::optional<Hopes> find_hopes(Query& query, Statistics& statistics) {
    contingent::Fates fates;
    const Theory fated = contingent::predestined(query.theory, fates);
    Query inner(fated, query.budget, query.arithmetic);
    contingent::Model model(contingent::sketch(inner), inner);
    contingent::Hoper hoper(model, statistics);
    if (!hoper.run()) return {};
    Hopes hopes{fated.branch()};
    Terms& terms = hopes.theory.terms();
    for (const contingent::Literal literal : hoper.facts) {
        const Term stated = replace(inner.terms, model.formula(literal), stage_origin(inner.terms), inner.terms.now());
        const Term fact = transfer(terms, stated);
        hopes.theory.add(fact, {});
        if (const auto fate = fates.find(fact); fate != fates.end()) {
            hopes.outcomes.push_back(fate->second);
        } else if (literal.positive || !fates.contains(fact[0])) {
            hopes.facts.push_back(fact);
        }
    }
    for (const contingent::Leg& leg : hoper.route)
        hopes.advice.steps.push_back({transfer(terms, model.action(leg.move))});
    hopes.theory.finish();
    return hopes;
}

}  // namespace hence::guide
