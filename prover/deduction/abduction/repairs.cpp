// Meeting needs from what the theory states. The repairs that involve steps are in steps.cpp.
#include "prover/deduction/abduction/repairs.hpp"

namespace hence::deduction {
namespace {

constexpr std::size_t deepest_rule = 12;
// Chaining through rules with unknowns, and assuming nothing is said of a fluent not yet named, are best left for last.
constexpr std::size_t many = 16;

// The formula that a rule's head must match.
Term as_formula(Terms& terms, Conditions& conditions, const Need& need) {
    if (need.kind != Need::Kind::value) return need.subject;
    const Term start = terms.make(Op::start, {conditions.interval_of(need.at)});
    const Term time = need.at == Node::now ? terms.now() : need.at == Node::end ? terms.end() : start;
    return terms.equal(terms.value(time, need.subject), need.value);
}

bool are_about_values(Term head, Term goal) {
    return goal.is(Op::equal) && head.is(Op::equal) && head[0].is(Op::value);
}

}  // namespace

Repairs::Repairs(Query& query, Conditions& conditions, Then then)
    : query_(query),
      terms_(query.terms),
      domain_(query.theory.domain()),
      conditions_(conditions),
      unifier_(conditions.unifier()),
      then_(std::move(then)),
      committed_(query.terms.find_name("committed")) {
    for (const InitialValue& initial : query.theory.initial_values())
        stated_[initial.fluent.head()].push_back(&initial);
}

bool Repairs::is_derived(const Need& need) const {
    const Term fluent = unifier_.root(need.subject);
    return need.kind == Need::Kind::value && fluent.is(Op::symbol) && domain_.derived.contains(fluent.head());
}

Repairs::Pick Repairs::pick(const PartialPlan& plan) {
    Pick best;
    std::size_t fewest = SIZE_MAX;
    // Needs that no one action could meet together take a step each.
    std::size_t least_steps = plan.charged;
    std::uint64_t counted = 0;
    for (const Need& need : plan.needs) {
        const auto [count, schemas] = ways(plan, need);
        if (schemas != 0 && (schemas & counted) == 0 && !forced_steps_are_free) {
            counted |= schemas;
            ++least_steps;
        }
        bound_reached = bound_reached || least_steps > bound;
        if (count == 0 || least_steps > bound) return {&need, true};
        if (count <= fewest && count != SIZE_MAX) std::tie(fewest, best.need) = std::pair(count, &need);
    }
    return best;
}

Repairs::Ways Repairs::ways(const PartialPlan& plan, const Need& need) {
    const Term subject = need.subject;
    if (need.kind == Need::Kind::choice) return {subject.size()};
    if (need.kind >= Need::Kind::test || (need.kind == Need::Kind::identified && is_unknown(subject))) return {};
    if (is_derived(need)) return {first_unknown(subject) ? many : 2};

    std::size_t at_hand = ways_at_hand(plan, need);
    const bool free = forced_steps_are_free && at_hand == 0;
    Ways anew{0};
    for (std::size_t i = 0; i < domain_.actions.size(); ++i) {
        const Action& schema = domain_.actions[i];
        for (const Law& law : schema.laws) {
            query_.budget.spend(law.effects.size());
            const auto serving = std::ranges::count_if(law.effects, [&](const Effect& e) { return serves(e, need); });
            if (serving == 0) continue;
            at_hand += serving * std::ranges::count_if(plan.steps, [&](const Step& step) {
                           return step.schema == &schema && plan.precedence.may_precede(step.node, need.at) &&
                                  is_open(plan, step.node, law);
                       });
            if (!may_add_step(plan, free)) continue;
            anew.count += serving;
            anew.schemas |= std::uint64_t{1} << (i % 64);
        }
    }
    return {at_hand + anew.count, at_hand == 0 ? anew.schemas : 0};
}

// The ways that take no further law.
std::size_t Repairs::ways_at_hand(const PartialPlan& plan, const Need& need) const {
    const Term subject = unifier_.resolve(need.subject);
    std::size_t count = 0;
    if (need.kind == Need::Kind::value) {
        for (const Source& source : initial_sources(need)) count += source.assumed ? many : 1;
    } else if (subject.is(Op::knows)) {
        count = 1 + query_.theory.ground().size();
    } else if (need.kind == Need::Kind::atom) {
        const std::span<const Term> facts = query_.theory.facts_of(subject.head());
        query_.budget.spend(facts.size());
        count = std::ranges::count_if(facts, [&](Term fact) { return conditions_.compatible(fact, subject); });
        const auto concludes = [&](const HornRule& rule) { return rule.head.head() == subject.head(); };
        if (conditions_.beyond_rules() || std::ranges::any_of(domain_.rules, concludes)) count += many;
    }
    for (const auto& [step, applied] : plan.applied) {
        if (!plan.precedence.may_precede(step, need.at)) continue;
        query_.budget.spend(applied->effects.size());
        count += std::ranges::count_if(applied->effects, [&](const Effect& effect) { return serves(effect, need); });
    }
    return count;
}

bool Repairs::meet(const PartialPlan& plan, const Need& need) {
    if (need.kind == Need::Kind::choice) {
        return std::ranges::any_of(need.subject.args(), [&](Term option) {
            // In an open world a disjunction may hold though no one of its parts can be proved.
            if (need.subject.size() > 1) conditions_.note_gap();
            return attempt(plan, [&](PartialPlan& next) { return conditions_.require(next, option, true, need); });
        });
    }
    if (need.kind == Need::Kind::identified) return meet_by_effect(plan, need);
    if (is_derived(need)) return meet_by_rule(plan, need) || meet_initially(plan, need);
    if (need.kind == Need::Kind::value) return meet_initially(plan, need) || meet_by_effect(plan, need);
    const auto as_test = [&](PartialPlan& next) {
        next.needs.push_back({Need::Kind::test, need.at, need.subject});
        return true;
    };
    return meet_from_theory(plan, need) || meet_by_rule(plan, need) || meet_by_effect(plan, need) ||
           (conditions_.beyond_rules() && attempt(plan, as_test));
}

bool Repairs::meet_from_theory(const PartialPlan& plan, const Need& need) {
    const Term atom = need.subject;
    if (!atom.is(Op::knows)) {
        return std::ranges::any_of(query_.theory.facts_of(atom.head()), [&](Term fact) {
            return conditions_.compatible(fact, atom) &&
                   attempt(plan, [&](PartialPlan& next) { return conditions_.equate(next, fact, atom); });
        });
    }
    conditions_.note_gap();  // what others know is matched here, and not inferred
    const auto by_planner = [&](PartialPlan& next) {
        return unifier_.unify(atom[0], query_.theory.planner) && conditions_.require(next, atom, true, need);
    };
    const auto by_any_identifier = [&](PartialPlan& next) {
        return atom[2].is(Op::standard_id) && conditions_.require(next, atom[2], true, need);
    };
    return attempt(plan, by_planner) || attempt(plan, by_any_identifier) ||
           std::ranges::any_of(query_.theory.ground(), [&](const Axiom& axiom) {
               return axiom.formula.is(Op::knows) && attempt(plan, [&](PartialPlan& next) {
                          return use_knowledge(next, Node::now, axiom.formula, need);
                      });
           });
}

SmallVector<Repairs::Source> Repairs::initial_sources(const Need& need) const {
    const Theory& theory = query_.theory;
    const Term fluent = need.subject;
    SmallVector<Source> sources;
    const auto offer = [&](const Source& source) {
        query_.budget.spend();
        if (conditions_.compatible(source.fluent, fluent) && accepts(need, source.value)) sources.push_back(source);
    };
    if (!first_unknown(fluent)) {
        offer({fluent, conditions_.initial_value(fluent)});
        return sources;
    }
    if (!fluent.is(Op::symbol)) {
        for (const InitialValue& initial : theory.initial_values()) offer({initial.fluent, initial.value});
    } else if (const auto named = stated_.find(fluent.head()); named != stated_.end()) {
        for (const InitialValue* initial : named->second) offer({initial->fluent, initial->value});
    }
    const bool closed = fluent.is(Op::symbol) && domain_.closed_fluents.contains(fluent.head());
    if (closed) offer({fluent, terms_.boolean(false), true});
    offer({fluent, terms_.value(terms_.now(), fluent), true});
    if (conditions_.has_equations()) offer({fluent, need.value, true});
    return sources;
}

bool Repairs::meet_initially(const PartialPlan& plan, const Need& need) {
    const bool any_value = is_unknown(unifier_.root(need.value));
    if (is_derived(need) && need.at != Node::now) {
        // Its value at t-now does not persist, and an open value at another time has no name here.
        if (any_value) conditions_.note_gap();
        return false;
    }
    const SmallVector<Source> sources = initial_sources(need);
    return std::ranges::any_of(sources, [&](const Source& source) {
        return attempt(plan, [&](PartialPlan& next) {
            if (need.at != Node::now) next.links.push_back({need.subject, source.value, Node::now, need.at, any_value});
            if (source.assumed) next.needs.push_back({Need::Kind::unstated, Node::now, need.subject, source.value});
            return conditions_.equate(next, need.subject, source.fluent) &&
                   conditions_.equate(next, need.value, source.value);
        });
    });
}

bool Repairs::meet_by_rule(const PartialPlan& plan, const Need& need) {
    const Term goal = unifier_.resolve(as_formula(terms_, conditions_, need));
    const TermList lineage = need.lineage ? conjuncts(unifier_.resolve(need.lineage)) : TermList();
    // A circle proves nothing, which for a definition means that the fluent is false.
    if (std::ranges::contains(lineage, goal)) {
        return goal.is(Op::equal) && goal[1].is(Op::falsity) &&
               attempt(plan, [](PartialPlan& /*next*/) { return true; });
    }
    if (lineage.size() >= deepest_rule) {
        conditions_.note_gap();
        return false;
    }
    Need context = need;
    context.lineage = need.lineage ? terms_.make(Op::conjunction, {goal, need.lineage}) : goal;
    for (const HornRule& rule : domain_.rules) {
        const bool may_match = are_about_values(rule.head, goal) ? conditions_.compatible(rule.head[0][1], goal[0][1])
                                                                 : conditions_.compatible(rule.head, goal);
        if (may_match && attempt(plan, [&](PartialPlan& next) { return use_rule(next, rule, goal, context); }))
            return true;
    }
    context.subject = goal;
    return need.kind == Need::Kind::value && meet_by_definition(plan, need, context);
}

bool Repairs::use_rule(PartialPlan& plan, const HornRule& rule, Term goal, const Need& context) {
    Bindings renaming;
    unifier_.rename(free_variables(terms_.implies(rule.body, rule.head)), renaming);
    const Term head = substitute(terms_, rule.head, renaming);
    const bool matches = are_about_values(head, goal)
                             ? unifier_.unify(head[0][0], goal[0][0]) &&
                                   conditions_.equate(plan, head[0][1], goal[0][1]) &&
                                   conditions_.equate(plan, conditions_.flatten(plan, head[1], context), goal[1])
                             : conditions_.equate(plan, head, goal);
    return matches && conditions_.require(plan, substitute(terms_, rule.body, renaming), true, context);
}

// `context.subject` is the need as a formula.
bool Repairs::meet_by_definition(const PartialPlan& plan, const Need& need, const Need& context) {
    const Term fluent = unifier_.root(need.subject);
    const auto with_truth = [&](bool truth) {
        return attempt(plan, [&](PartialPlan& next) {
            TermList cases;
            for (const Definition& definition : domain_.definitions) {
                if (definition.fluent.head() != fluent.head()) continue;
                Bindings renaming;
                renaming.bind(definition.time, context.subject[0][0]);
                Term body = definition.body;
                if (!match(definition.fluent, fluent, renaming)) {
                    const TermList variables = free_variables(definition.fluent);
                    renaming.truncate(1);
                    body = terms_.make(Op::conjunction, {terms_.equal(definition.fluent, fluent), body});
                    body = terms_.quantified(Op::exists, variables, body);
                }
                cases.push_back(substitute(terms_, body, renaming));
            }
            return !cases.empty() && conditions_.equate(next, need.value, terms_.boolean(truth)) &&
                   conditions_.require(next, terms_.disjunction(cases), truth, context);
        });
    };
    return with_truth(true) || with_truth(false);
}

}  // namespace hence::deduction
