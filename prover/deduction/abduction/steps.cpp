// The repairs that involve steps: assuming an occurrence, using its effects, and keeping it from doing harm.
#include "prover/deduction/abduction/repairs.hpp"

namespace hence::deduction {
namespace {

// Whether the law can fire for several values of its locals at once.
bool spreads(const Law& law) {
    const TermList parts = conjuncts(law.condition);
    return !std::ranges::all_of(law.locals, [&](Term local) {
        return std::ranges::any_of(parts, [&](Term part) {
            if (part.is(Op::knows)) part = part[2];
            return part.is(Op::equal) && std::ranges::contains(part.args(), local);
        });
    });
}

template <class Change>
void change_terms(Effect& effect, const Change& change) {
    for (Term* term : {&effect.formula, &effect.agent, &effect.fluent, &effect.value}) {
        if (*term) *term = change(*term);
    }
    for (Effect& outcome : effect.outcomes) change_terms(outcome, change);
}

// The first of the effect's writes that passes the test, or null.
template <class Test>
const Effect* find_write(const Effect& effect, const Test& test) {
    if (effect.kind == Effect::Kind::assign || effect.kind == Effect::Kind::occlude)
        return test(effect) ? &effect : nullptr;
    const auto found = std::ranges::find_if(effect.outcomes, test);
    return found == effect.outcomes.end() ? nullptr : &*found;
}

bool reveals(const Action& action) {
    return std::ranges::any_of(action.laws, [](const Law& law) {
        return std::ranges::contains(law.effects, Effect::Kind::identify, &Effect::kind);
    });
}

bool may_intervene(const PartialPlan& plan, Node step, const Link& link) {
    return plan.precedence.may_precede(link.from, step) && plan.precedence.may_precede(step, link.to);
}

}  // namespace

bool Repairs::tells_planner(const Effect& effect) const {
    return effect.kind == Effect::Kind::inform && conditions_.compatible(effect.agent, query_.theory.planner);
}

// The value that the effect gives a fluent, or tells the planning agent that it has. Null terms if it does neither.
Repairs::Source Repairs::given_by(const Effect& effect) const {
    if (effect.kind == Effect::Kind::assign) return {effect.fluent, effect.value};
    const Term told = effect.value;
    const bool tells_value = tells_planner(effect) && told.is(Op::equal) && told[0].is(Op::value) &&
                             told[0][0].is(Op::finish) && !told[1].has(Op::value);
    return tells_value ? Source{told[0][1], told[1]} : Source{};
}

bool Repairs::serves(const Effect& effect, const Need& need) const {
    switch (need.kind) {
        case Need::Kind::value: {
            const Source given = given_by(effect);
            return given.fluent && conditions_.compatible(given.fluent, need.subject) && accepts(need, given.value);
        }
        case Need::Kind::identified:
            return effect.kind == Effect::Kind::identify &&
                   conditions_.compatible(effect.agent, query_.theory.planner) &&
                   conditions_.compatible(effect.value, need.subject);
        default:
            if (need.subject.is(Op::symbol))
                return tells_planner(effect) && conditions_.compatible(effect.value, need.subject);
            return need.subject.is(Op::knows) && effect.formula.is(Op::knows) &&
                   conditions_.compatible(effect.agent, need.subject[0]) &&
                   effect.formula[2].op() == need.subject[2].op();
    }
}

bool Repairs::accepts(const Need& need, Term value) const {
    const bool reveals_too_little = need.sensed && is_arithmetic(value.op()) && is_symbolic(unifier_.root(need.value));
    return value != need.excluded && !reveals_too_little && conditions_.compatible(value, need.value);
}

bool Repairs::may_add_step(const PartialPlan& plan, bool free) {
    const bool allowed = (free || plan.charged < bound) && plan.precedence.size() < max_nodes;
    bound_reached = bound_reached || !allowed;
    return allowed;
}

// Whether applying the law to the step could add to the effects that it is known to have.
bool Repairs::is_open(const PartialPlan& plan, Node step, const Law& law) const {
    const auto is_this = [&](const auto& entry) { return entry.first == step && entry.second->law == &law; };
    return std::ranges::none_of(plan.applied, is_this) || (!law.locals.empty() && spreads(law));
}

bool Repairs::meet_by_applied_law(const PartialPlan& plan, const Need& need) {
    for (const auto& [step, applied] : plan.applied) {
        for (const Effect& effect : applied->effects) {
            if (!plan.precedence.may_precede(step, need.at) || !serves(effect, need)) continue;
            if (attempt(plan, [&, step = step](PartialPlan& next) { return use(next, step, effect, need); }))
                return true;
        }
    }
    return false;
}

// `place(plan, law)` applies the law to some step.
template <class Place>
bool Repairs::meet_by_law_of(const Action& schema, const PartialPlan& plan, const Need& need, const Place& place) {
    for (const Law& law : schema.laws) {
        for (std::size_t i = 0; i < law.effects.size(); ++i) {
            const auto edit = [&](PartialPlan& next) {
                return place(next, law) &&
                       use(next, next.applied.back().first, next.applied.back().second->effects[i], need);
            };
            if (serves(law.effects[i], need) && attempt(plan, edit)) return true;
        }
    }
    return false;
}

// The ways that assume least come first: a law that is applied already, another law of a step, and a new step.
bool Repairs::meet_by_effect(const PartialPlan& plan, const Need& need) {
    if (meet_by_applied_law(plan, need)) return true;
    for (const Step& step : plan.steps) {
        const auto in_step = [&](PartialPlan& next, const Law& law) {
            return is_open(next, step.node, law) && apply(next, step, law);
        };
        if (plan.precedence.may_precede(step.node, need.at) && meet_by_law_of(*step.schema, plan, need, in_step))
            return true;
    }

    const bool free = forced_steps_are_free && ways_at_hand(plan, need) == 0;
    for (const bool own : {true, false}) {
        for (const Action& schema : domain_.actions) {
            const auto in_new_step = [&](PartialPlan& next, const Law& law) {
                if (!may_add_step(next, free)) return false;
                next.charged += free ? 0 : 1;
                return add_step(next, schema, law, own) && apply(next, next.steps.back(), law);
            };
            if ((own || committed_) && need.at != Node::now && meet_by_law_of(schema, plan, need, in_new_step))
                return true;
        }
    }
    return false;
}

bool Repairs::use(PartialPlan& plan, Node step, const Effect& effect, const Need& need) {
    if (!plan.precedence.order(step, need.at)) return false;
    if (effect.kind == Effect::Kind::inform && !need.subject.is(Op::knows) &&
        !unifier_.unify(effect.agent, query_.theory.planner))
        return false;
    if (need.kind == Need::Kind::atom) {
        return need.subject.is(Op::knows) ? use_knowledge(plan, step, effect.formula, need)
                                          : conditions_.equate(plan, effect.value, need.subject);
    }
    if (need.kind == Need::Kind::identified) {
        plan.identified.emplace_back(need.subject, step);
        return unifier_.unify(effect.agent, query_.theory.planner) && unifier_.unify(effect.value, need.subject);
    }
    const Need context{.at = step};
    plan.links.push_back({need.subject, need.value, step, need.at, is_unknown(unifier_.root(need.value))});
    const Source given = given_by(effect);
    return conditions_.equate(plan, conditions_.flatten(plan, given.fluent, context), need.subject) &&
           conditions_.equate(plan, conditions_.flatten(plan, given.value, context), need.value);
}

// What was known at `from` is still known, so long as the fluents that it speaks of persist.
bool Repairs::use_knowledge(PartialPlan& plan, Node from, Term known, const Need& need) {
    const Term wanted = need.subject;
    for_each_part(wanted[2], Op::value, [&](Term value) { plan.links.push_back({value[1], {}, from, need.at}); });
    return unifier_.unify(known[0], wanted[0]) &&
           unifier_.unify(replace(terms_, known[2], known[1], wanted[1]), wanted[2]);
}

bool Repairs::add_step(PartialPlan& plan, const Action& schema, const Law& law, bool own) {
    const Node node = plan.precedence.add();
    const Term interval = conditions_.interval_of(node);
    const Term occurs = substitute(terms_, law.occurs, instantiate(law, node).renaming);
    plan.steps.push_back({node, &schema, occurs});
    const Need context{.at = node};
    plan.needs.push_back({Need::Kind::identified, node, occurs[2]});
    if (own) {
        if (!unifier_.unify(occurs[0], query_.theory.planner)) return false;
    } else {
        plan.needs.push_back({Need::Kind::test, node, terms_.negation(terms_.equal(occurs[0], query_.theory.planner))});
        plan.needs.push_back(
            {Need::Kind::value, node, terms_.apply(committed_, {occurs[0], occurs[2]}), terms_.boolean(true)});
    }
    return std::ranges::all_of(schema.requirements, [&](const Requirement& requirement) {
        Bindings bindings;
        bindings.bind(requirement.occurs[1], interval);
        if (match(requirement.occurs, unifier_.resolve(occurs), bindings)) {
            return conditions_.require(plan, substitute(terms_, requirement.condition, bindings), true, context);
        }
        conditions_.note_gap();
        return true;
    });
}

Repairs::Instance Repairs::instantiate(const Law& law, Node step) {
    Instance instance;
    instance.renaming.bind(law.occurs[1], conditions_.interval_of(step));
    unifier_.rename(free_variables(law.occurs, instance.renaming), instance.renaming);
    instance.locals = unifier_.rename(law.locals, instance.renaming);
    query_.budget.spend(4 * instance.renaming.size());
    return instance;
}

bool Repairs::apply(PartialPlan& plan, const Step& step, const Law& law) {
    const Bindings renaming = instantiate(law, step.node).renaming;
    if (!unifier_.unify(substitute(terms_, law.occurs, renaming), step.occurs)) return false;
    // An effect under a condition that is open might be of use in a proof by cases.
    if (!law.condition.is(Op::truth) && step.schema->laws.size() + step.schema->requirements.size() > 1)
        conditions_.note_gap();
    const auto applied = std::make_shared<AppliedLaw>(AppliedLaw{&law, law.effects});
    plan.applied.emplace_back(step.node, applied);
    query_.budget.spend(32 * law.effects.size());
    for (Effect& effect : applied->effects)
        change_terms(effect, [&](Term term) { return substitute(terms_, term, renaming); });

    // A sensed value is no new thing, but whatever the fluent has then.
    const Need context{.at = step.node};
    for (const Effect& sensing : applied->effects) {
        if (sensing.kind != Effect::Kind::sense || !sensing.value.is(Op::fresh)) continue;
        const Term fresh = sensing.value;
        const Term start = terms_.make(Op::start, {step.occurs[1]});
        const Term value = conditions_.flatten(plan, terms_.value(start, sensing.fluent), context);
        plan.needs.back().sensed = true;
        for (Effect& effect : applied->effects)
            change_terms(effect, [&](Term term) { return replace(terms_, term, fresh, value); });
    }
    return conditions_.require(plan, substitute(terms_, law.condition, renaming), true, context) &&
           std::ranges::all_of(domain_.constraints,
                               [&](const Constraint& constraint) { return keep(plan, step, *applied, constraint); });
}

// Requires, just before the step, what will make the constraint hold once the law has had its effects.
bool Repairs::keep(PartialPlan& plan, const Step& step, const AppliedLaw& applied, const Constraint& constraint) {
    const Term start = terms_.make(Op::start, {step.occurs[1]});
    TermList instances;
    for_each_part(constraint.body, Op::value, [&](Term read) {
        for (const Effect& effect : applied.effects) {
            Bindings bindings;
            bindings.bind(constraint.time, start);
            if (effect.kind != Effect::Kind::assign || !match(read[1], unifier_.resolve(effect.fluent), bindings))
                continue;
            const TermList others = free_variables(constraint.body, bindings);
            const Term instance = terms_.quantified(Op::forall, others, substitute(terms_, constraint.body, bindings));
            if (!std::ranges::contains(instances, instance)) instances.push_back(instance);
        }
    });
    const auto regress = [&](this const auto& self, Term term) -> Term {
        if (!term.has(Op::value)) return term;
        for (const Effect& effect : applied.effects) {
            if (effect.kind == Effect::Kind::assign && term.is(Op::value) && term[1] == unifier_.resolve(effect.fluent))
                return effect.value;
        }
        TermList args;
        for (const Term arg : term.args()) args.push_back(self(arg));
        return terms_.with_args(term, args);
    };
    return std::ranges::all_of(instances, [&](Term instance) {
        return conditions_.require(plan, regress(instance), true, {.at = step.node});
    });
}

// A write that only may be to the link's fluent is no threat until its unknowns are bound.
std::optional<Threat> Repairs::find_threat(const PartialPlan& plan) {
    for (std::size_t link = 0; link < plan.links.size(); ++link) {
        const Term fluent = conditions_.current(plan.links[link].fluent);
        query_.budget.spend(4 + plan.steps.size());
        if (const std::optional<Threat> threat = sure_threat(plan, link, fluent)) return threat;
        for (const Step& step : plan.steps) {
            if (const std::optional<Threat> threat = possible_threat(plan, link, fluent, step)) return threat;
        }
    }
    return {};
}

// From a law that has been applied.
std::optional<Threat> Repairs::sure_threat(const PartialPlan& plan, std::size_t link, Term fluent) {
    const Term kept = plan.links[link].value;
    const auto harms = [&](const Effect& write) {
        if (!conditions_.compatible(write.fluent, fluent) || conditions_.current(write.fluent) != fluent) return false;
        return !write.value || !kept || conditions_.current(write.value) != conditions_.current(kept);
    };
    for (const auto& [step, applied] : plan.applied) {
        if (!may_intervene(plan, step, plan.links[link])) continue;
        for (const Effect& effect : applied->effects) {
            if (find_write(effect, harms) != nullptr) return Threat{link, step};
        }
    }
    return {};
}

// From a law of the step whose condition has been neither required nor denied.
std::optional<Threat> Repairs::possible_threat(const PartialPlan& plan, std::size_t link, Term fluent,
                                               const Step& step) {
    const Link& kept = plan.links[link];
    if (!may_intervene(plan, step.node, kept)) return {};
    for (const Law& law : step.schema->laws) {
        const auto may_harm = [&](const Effect& write) {
            return conditions_.compatible(write.fluent, fluent) &&
                   (!kept.value || write.value != unifier_.root(kept.value)) &&
                   !std::ranges::contains(kept.excused, std::pair(step.node, &write)) &&
                   is_open(plan, step.node, law) && threatens(step, law, write.fluent, fluent);
        };
        for (const Effect& effect : law.effects) {
            if (const Effect* write = find_write(effect, may_harm)) return Threat{link, step.node, &law, write};
        }
    }
    return {};
}

// Whether some instance of the law writes the fluent, however the plan's unknowns are bound later.
bool Repairs::threatens(const Step& step, const Law& law, Term written, Term fluent) {
    const Unifier::Mark mark = unifier_.mark();
    const Bindings renaming = instantiate(law, step.node).renaming;
    const bool writes = unifier_.unify(substitute(terms_, law.occurs, renaming), step.occurs) &&
                        unifier_.unify(substitute(terms_, written, renaming), fluent) && !unifier_.narrowed_since(mark);
    unifier_.undo(mark);
    return writes;
}

bool Repairs::avert(const PartialPlan& plan, const Threat& threat) {
    const Link& link = plan.links[threat.link];
    // The plan might do with a value that is lost, or assume that a learned value is not the harmful one.
    if (link.any_value || std::ranges::any_of(domain_.actions, reveals)) conditions_.note_gap();
    const auto by_denial = [&](PartialPlan& next) {
        const Law& law = *threat.law;
        Instance instance = instantiate(law, threat.step);
        unifier_.unify(substitute(terms_, law.occurs, instance.renaming),
                       std::ranges::find(plan.steps, threat.step, &Step::node)->occurs);
        unifier_.unify(substitute(terms_, threat.effect->fluent, instance.renaming), conditions_.current(link.fluent));
        next.links[threat.link].excused.emplace_back(threat.step, threat.effect);
        return conditions_.deny(next, substitute(terms_, law.condition, instance.renaming), instance.locals,
                                threat.step);
    };
    return attempt(plan, [&](PartialPlan& next) { return next.precedence.order(link.to, threat.step); }) ||
           attempt(plan, [&](PartialPlan& next) { return next.precedence.order(threat.step, link.from); }) ||
           (threat.law != nullptr && attempt(plan, by_denial));
}

}  // namespace hence::deduction
