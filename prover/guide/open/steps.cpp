#include "prover/guide/open/steps.hpp"

namespace hence::guide::open {
namespace {

std::size_t appearances(Term term, Term variable) {
    std::size_t count = 0;
    for_each_part(term, Op::variable, [&](Term found) { count += found == variable ? 1 : 0; });
    return count;
}

bool effects_use_locals(const Law& law) {
    return std::ranges::any_of(law.locals, [&](Term local) { return contains(law.axiom.formula.body()[1], local); });
}

}  // namespace

// Whether nothing depends on an argument, which the plan can then leave open.
bool StepMaker::is_ignored(const Action& action, std::size_t place) {
    const auto is_idle = [&](Term occurs, Term rest) {
        if (place >= occurs[2].size()) return true;
        const Term argument = occurs[2][place];
        return argument.is(Op::variable) && appearances(occurs, argument) == 1 && !contains(rest, argument);
    };
    const auto is_idle_in = [&](const Law& law) {
        return is_idle(law.occurs, law.condition) && is_idle(law.occurs, law.axiom.formula.body()[1]);
    };
    return std::ranges::all_of(action.laws, is_idle_in) &&
           std::ranges::all_of(action.requirements, [&](const auto& r) { return is_idle(r.occurs, r.condition); }) &&
           std::ranges::all_of(action.costs,
                               [&](const hence::Cost& cost) { return is_idle(cost.occurs, cost.amount); });
}

// Adds to the way that another agent has committed to the occurrence. Requests for requests could go on for ever.
bool StepMaker::commit(Term occurs, Way& way) {
    const Term committed = terms_.apply(model_.achievers.commitment(), {occurs[0], occurs[2]});
    std::size_t requests = 0;
    for_each_part(occurs[2], Op::symbol, [&](Term part) {
        requests += part.size() > 0 && model_.query.theory.domain().action_named(part.head()) ? 1 : 0;
    });
    if (reader_.has_variable(committed) && 2 * requests < model_.effort.nesting) {
        return assume(way.literals, model_.truth(model_.fluent(committed)));
    }
    model_.summarised = true;
    return model_.effort.hopeful;
}

std::vector<Term> StepMaker::occurrences(const Law& law, const Bindings& bindings) {
    const Term pattern = law.occurs[2], planner = model_.query.theory.planner;
    action_ = model_.query.theory.domain().action_named(pattern.head());
    reader_.begin(action_->name, {}, Phase::start, true);
    Way start{bindings};
    for (std::size_t place = 0; place < pattern.size() && bindings[law.occurs[0]] == planner; ++place) {
        if (is_ignored(*action_, place)) start.bindings.bind(pattern[place], pattern[place]);
    }
    if (is_ground(law.occurs, start.bindings)) return {substitute(terms_, law.occurs, start.bindings)};
    TermList conditions{law.condition};
    for (const Requirement& requirement : action_->requirements) {
        Bindings renaming;
        if (requirement.phase == Phase::start && match(requirement.occurs, law.occurs, renaming)) {
            conditions.push_back(substitute(terms_, requirement.condition, renaming));
        }
    }
    // If the step can be taken whether or not this law fires, its firing and its not firing may both lead on.
    conditions_.among_alternatives = !is_implied(law) && (action_->laws.size() > 1 || !action_->requirements.empty());
    std::vector<Term> found;
    for (Way& way : conditions_.ways(terms_.conjunction(conditions), std::move(start), Standard::provable)) {
        reader_.branch(std::move(way), [&](Way& narrowed) {
            const Term agent = reader_.value(law.occurs[0], narrowed);
            const Term action = agent ? reader_.applied(pattern, narrowed) : Term();
            if (action) found.push_back(terms_.make(Op::occurs, {agent, model_.achievers.interval(), action}));
            return static_cast<bool>(action);
        });
    }
    return found;
}

bool StepMaker::is_declared(Term occurs) const {
    return std::ranges::any_of(action_->requirements, [&](const Requirement& requirement) {
        Bindings bindings;
        return match(requirement.occurs, occurs, bindings);
    });
}

Ways StepMaker::required(Term occurs, Phase phase, Way start) {
    Ways ways{std::move(start)};
    for (const Requirement& requirement : action_->requirements) {
        Bindings bindings;
        if (requirement.phase != phase || !match(requirement.occurs, occurs, bindings)) continue;
        for (Way& way : std::exchange(ways, {})) {
            way.bindings = bindings;
            std::ranges::move(conditions_.ways(requirement.condition, std::move(way), Standard::provable),
                              std::back_inserter(ways));
        }
    }
    return ways;
}

std::vector<Step> StepMaker::steps(Term occurs) {
    action_ = model_.query.theory.domain().action_named(occurs[2].head());
    reader_.begin(action_->name, occurs, Phase::start);
    std::vector<Step> steps;
    Way start;
    if (contains(occurs, model_.values.arbitrary)) return steps;
    if (!conditions_.identify(occurs[0], start) || !conditions_.identify(occurs[2], start)) return steps;
    if (occurs[0] != model_.query.theory.planner) {
        if (occurs[0] == model_.values.spare || !model_.achievers.commitment() || !commit(occurs, start)) return steps;
    }
    if (!model_.query.theory.domain().constraints.empty()) start.literals.push_back(!broken(model_));
    if (is_declared(occurs)) {
        for (Way& way : required(occurs, Phase::start, std::move(start))) add_steps(occurs, nullptr, way, steps);
        return steps;
    }
    for (const Law& law : action_->laws) {
        Way matched = start;
        if (!match(law.occurs, occurs, matched.bindings)) continue;
        reader_.phase = Phase::start;
        conditions_.among_alternatives = action_->laws.size() > 1;
        Ways ways = conditions_.ways(law.condition, std::move(matched), Standard::provable);
        conditions_.among_alternatives = false;
        for (Way& way : ways) {
            // Other values of the law's variables might fire it too, which matters only if its effects differ.
            const Law* proved = way.chosen && effects_use_locals(law) ? nullptr : &law;
            add_steps(occurs, proved, std::move(way), steps);
        }
    }
    return steps;
}

void StepMaker::add_steps(Term occurs, const Law* proved, Way way, std::vector<Step>& steps) {
    reader_.branch(std::move(way), [&](Way& narrowed) {
        reader_.phase = Phase::start;
        const std::optional<Term> amount = cost(occurs, narrowed);
        if (!amount) return false;
        if (!*amount) return true;
        Step step{occurs[0], occurs[2], *amount, {narrowed.literals}};
        if (!happen(occurs, action_->durative ? Phase::start : Phase::finish, proved, narrowed, step.start))
            return true;
        if (action_->durative) return add_finishes(occurs, step, steps);
        steps.push_back(std::move(step));
        return true;
    });
}

// Empty if the way must be split first, and null if the cost is not known.
std::optional<Term> StepMaker::cost(Term occurs, Way& way) {
    Term total;
    for (const hence::Cost& cost : action_->costs) {
        Way inner{{}, way.literals};
        if (!match(cost.occurs, occurs, inner.bindings)) continue;
        const Term amount = reader_.value(cost.amount, inner);
        if (!amount) return std::nullopt;
        model_.want(amount, both_ways);
        total = total ? model_.values.calculate(Op::add, total, amount) : amount;
    }
    if (!total) return terms_.number(model_.query.theory.domain().default_cost);
    if (has_summary(total)) model_.summarised = true;
    if (has_summary(total) && model_.effort.hopeful) return terms_.number(0);
    return total.is(Op::number) || (has_quantity(total) && !has_unknown(total)) ? total : Term();
}

// Whether a requirement says just what the law's condition does, and the effects need nothing from that.
bool StepMaker::is_implied(const Law& law) const {
    if (law.condition.is(Op::truth)) return true;
    if (effects_use_locals(law)) return false;
    const Term closed = terms_.quantified(Op::exists, law.locals, law.condition);
    return std::ranges::any_of(action_->requirements, [&](const Requirement& requirement) {
        return requirement.occurs == law.occurs && requirement.condition == closed;
    });
}

bool StepMaker::happen(Term occurs, Phase phase, const Law* proved, const Way& way, Event& event) {
    Effects effects(model_, reader_, conditions_, event);
    reader_.phase = phase;
    for (const Law& law : action_->laws) {
        const auto is_due = [&](const Effect& effect) {
            return effect.phase == phase || effect.kind == Effect::Kind::occlude;
        };
        if (std::ranges::none_of(law.effects, is_due)) continue;
        if (&law == proved) {
            effects.fire(law, way, true);
        } else if (Way matched; match(law.occurs, occurs, matched.bindings)) {
            effects.fire(law, std::move(matched), reader_.action && is_implied(law));
        }
    }
    return effects.finish();
}

// An attempt: the finish may read a value from before the start, which the step's precondition must then fix.
bool StepMaker::add_finishes(Term occurs, const Step& begun, std::vector<Step>& steps) {
    Ways inside = required(occurs, Phase::throughout, {});
    if (inside.empty()) return true;
    std::vector<Case> cases;
    for (Way& way : inside) cases.push_back(std::move(way.literals));
    const Case throughout = cases.size() == 1 ? cases[0] : Case{model_.any_of(cases)};

    const std::size_t before = steps.size();
    reader_.look_back(*action_, begun.start.precondition);
    Way start;
    // What had to be named for it to start can still be named.
    if (!occurs.has(Op::fresh)) conditions_.identify(occurs[2], start);
    if (!model_.query.theory.domain().constraints.empty()) start.literals.push_back(!broken(model_));
    for (const Way& way : required(occurs, Phase::finish, start)) {
        Step step = begun;
        step.throughout = throughout;
        step.finish = Event{way.literals};
        if (happen(occurs, Phase::finish, nullptr, way, *step.finish)) steps.push_back(std::move(step));
    }
    if (reader_.stop_looking_back()) return true;
    steps.resize(before);
    return false;
}

std::vector<Write> StepMaker::narrated(Term formula, Phase phase) {
    Event event;
    if (formula.is(Op::equal)) {
        reader_.begin({}, {}, phase);
        Effects effects(model_, reader_, conditions_, event);
        effects.set(formula[0][1], formula[1]);
        effects.finish();
    } else if (action_ = model_.query.theory.domain().action_named(formula[2].head()); action_) {
        reader_.begin(action_->name, {}, phase);
        happen(formula, phase, nullptr, {}, event);
    }
    return std::move(event.writes);
}

}  // namespace hence::guide::open
