#include "logic/laws.hpp"

#include <fmt/core.h>

namespace hence {
namespace {

// The effects that share one list of conditions.
struct Clause {
    TermList conditions;
    TermList consequences;
};

bool is_occlusion_clause(Term formula) {
    return formula.is(Op::implies) && formula[0].is(Op::negation) && formula[0][0].is(Op::occlude) &&
           formula[1].is(Op::not_overlap);
}

bool is_steadiness(Term condition) { return condition.is(Op::negation) && condition[0].is(Op::occlude); }

// Whether the formula says how long the occurrence takes, and nothing about the state that it leaves.
bool is_timing(Term formula) {
    bool about_outcome = false;
    for_each_part(formula, Op::value, [&](Term value) { about_outcome = about_outcome || !value[0].is(Op::start); });
    return (formula.is(Op::equal) || is_comparison(formula.op())) && !about_outcome &&
           (formula.has(Op::duration) || formula.has(Op::clock));
}

class Flattener {
public:
    explicit Flattener(Terms& terms) : terms_(terms) {}

    std::vector<Clause> operator()(Term formula) {
        clauses_.emplace_back();
        walk(formula, 0);
        std::erase_if(clauses_, [](const Clause& clause) { return clause.consequences.empty(); });
        return std::move(clauses_);
    }

private:
    void walk(Term formula, std::size_t clause) {
        if (formula.is(Op::forall)) {
            walk(apart(formula, clause), clause);
        } else if (formula.is(Op::implies) && !is_occlusion_clause(formula)) {
            Clause inner{clauses_[clause].conditions, {}};
            for (const Term condition : conjuncts(formula[0])) inner.conditions.push_back(condition);
            clauses_.push_back(std::move(inner));
            walk(formula[1], clauses_.size() - 1);
        } else if (formula.is(Op::conjunction)) {
            // Even if every part has conditions of its own, these are enough for the action to be done.
            if (!clauses_[clause].conditions.empty()) clauses_[clause].consequences.push_back(terms_.boolean(true));
            for (const Term part : formula.args()) walk(part, clause);
        } else if (formula.is(Op::knows) && formula[2].is(Op::conjunction)) {
            for (const Term part : formula[2].args())
                walk(terms_.make(Op::knows, {formula[0], formula[1], part}), clause);
        } else {
            clauses_[clause].consequences.push_back(formula);
        }
    }

    // The quantifier's body, with any variable that the conditions already use renamed.
    Term apart(Term quantifier, std::size_t clause) {
        const TermList taken = free_variables(terms_.conjunction(clauses_[clause].conditions));
        Bindings renaming;
        for (const Term variable : quantifier.bound()) {
            Term fresh = variable;
            while (std::ranges::contains(taken, fresh) || (fresh != variable && contains(quantifier, fresh))) {
                fresh = terms_.variable(fmt::format("{}'", fresh.name()));
            }
            renaming.bind(variable, fresh);
        }
        return substitute(terms_, quantifier.body(), renaming);
    }

    Terms& terms_;
    std::vector<Clause> clauses_;
};

class LawReader {
public:
    LawReader(Terms& terms, Term occurs) : terms_(terms), occurs_(occurs), interval_(occurs[1]) {}

    std::optional<Law> read(const Clause& clause, Position where) {
        Law law{.occurs = occurs_};
        TermList conditions = clause.conditions;
        conditions.erase(std::ranges::find(conditions, occurs_));
        law.condition = terms_.conjunction(conditions);
        for (const Term formula : clause.consequences) {
            if (formula.is(Op::truth) || is_timing(formula)) continue;
            std::optional<Effect> effect = read_effect(formula);
            if (!effect) return std::nullopt;
            law.effects.push_back(std::move(*effect));
        }
        drop_needless_occlusion(law.effects);
        const bool acts_at_start = std::ranges::contains(law.effects, Phase::start, &Effect::phase);
        for (const Term condition : conditions) {
            if (is_steadiness(condition) && condition[0][0] == interval_) continue;
            if (!reads_before(condition, acts_at_start ? Phase::start : Phase::finish)) return std::nullopt;
        }
        law.axiom.where = where;
        return law;
    }

private:
    // Whether every value and all knowledge in the term are from before the event.
    bool reads_before(Term term, Phase phase) const {
        bool fits = !term.has(Op::occurs) && !term.has(Op::occlude) && !term.has(Op::not_overlap);
        const auto test = [&](Term time) {
            const bool earlier = time.is(Op::start) || (time.is(Op::finishing) && phase == Phase::finish);
            fits = fits && (time.is(Op::now) || (earlier && time[0] == interval_));
        };
        for_each_part(term, Op::value, [&](Term value) { test(value[0]); });
        for_each_part(term, Op::knows, [&](Term knows) { test(knows[1]); });
        return fits;
    }

    bool is_finish(Term time) const { return time.is(Op::finish) && time[0] == interval_; }

    std::optional<Effect> read_effect(Term formula) const {
        if (is_occlusion_clause(formula)) formula = terms_.make(Op::occlude, {interval_, formula[0][0][1]});
        if (formula.is(Op::occlude) && formula[0] == interval_) {
            return Effect{
                .kind = Effect::Kind::occlude, .phase = Phase::finish, .formula = formula, .fluent = formula[1]};
        }
        if (formula.is(Op::knows)) return read_knowledge(formula);
        if (formula.is(Op::disjunction)) return read_disjunction(formula);
        return read_assignment(formula);
    }

    std::optional<Effect> read_assignment(Term formula) const {
        formula = as_assignment(terms_, formula);
        if (!formula.is(Op::equal) || !formula[0].is(Op::value)) return std::nullopt;
        const auto is_target = [&](Term side) {
            return side.is(Op::value) && (side[0].is(Op::finish) || side[0].is(Op::started)) && side[0][0] == interval_;
        };
        if (!is_target(formula[0])) formula = terms_.equal(formula[1], formula[0]);
        if (!is_target(formula[0])) return std::nullopt;
        const Phase phase = formula[0][0].is(Op::finish) ? Phase::finish : Phase::start;
        const Term fluent = formula[0][1], value = formula[1];
        if (!reads_before(fluent, phase) || !reads_before(value, phase)) return std::nullopt;
        return Effect{
            .kind = Effect::Kind::assign, .phase = phase, .formula = formula, .fluent = fluent, .value = value};
    }

    std::optional<Effect> read_knowledge(Term formula) const {
        if (!is_finish(formula[1])) return std::nullopt;
        Effect effect{.kind = Effect::Kind::inform, .phase = Phase::finish, .formula = formula, .agent = formula[0]};
        const Term content = as_assignment(terms_, formula[2]);
        effect.value = formula[2];
        if (content.is(Op::standard_id)) {
            effect.kind = Effect::Kind::identify;
            effect.value = content[0];
        } else if (content.is(Op::equal) && content[0].is(Op::value) && content[1].is(Op::fresh)) {
            effect.kind = Effect::Kind::sense;
            effect.formula = terms_.make(Op::knows, {formula[0], formula[1], content});
            effect.fluent = content[0][1];
            effect.value = content[1];
        } else if (content.has(Op::standard_id) || content.has(Op::occurs) || content.has(Op::occlude)) {
            return std::nullopt;
        }
        return effect;
    }

    std::optional<Effect> read_disjunction(Term formula) const {
        if (formula.size() == 2 && formula[0].is(Op::knows) && is_finish(formula[0][1])) {
            const Term agent = formula[0][0], tested = formula[0][2];
            if (formula[1] != terms_.make(Op::knows, {agent, formula[0][1], terms_.negation(tested)}))
                return std::nullopt;
            return Effect{Effect::Kind::observe, Phase::finish, formula, agent, {}, tested};
        }
        Effect choice{.kind = Effect::Kind::choose, .phase = Phase::finish};
        TermList outcomes;
        for (const Term outcome : formula.args()) {
            TermList assignments;
            for (const Term part : conjuncts(outcome)) {
                std::optional<Effect> assignment = read_assignment(part);
                if (!assignment || assignment->phase != Phase::finish) return std::nullopt;
                assignments.push_back(assignment->formula);
                choice.outcomes.push_back(std::move(*assignment));
            }
            outcomes.push_back(terms_.conjunction(assignments));
        }
        if (outcomes.size() < 2) return std::nullopt;
        choice.formula = terms_.disjunction(outcomes);
        return choice;
    }

    static void drop_needless_occlusion(std::vector<Effect>& effects) {
        TermList assigned;
        for (const Effect& effect : effects) {
            if (effect.kind == Effect::Kind::assign && effect.phase == Phase::finish) assigned.push_back(effect.fluent);
        }
        std::erase_if(effects, [&](const Effect& e) {
            return e.kind == Effect::Kind::occlude && std::ranges::contains(assigned, e.fluent);
        });
    }

    Terms& terms_;
    Term occurs_, interval_;
};

// Writes the law out as one closed formula, and finds its locals.
void state_law(Terms& terms, Law& law) {
    TermList antecedent = conjuncts(law.condition), consequent;
    antecedent.push_back(law.occurs);
    for (const Effect& effect : law.effects) consequent.push_back(effect.formula);
    const Term body = terms.implies(terms.conjunction(antecedent), terms.conjunction(consequent));
    law.axiom.formula = for_all(terms, body);
    law.locals.clear();
    for (const Term variable : law.axiom.formula.bound()) {
        if (!contains(law.occurs, variable)) law.locals.push_back(variable);
    }
}

// Two axioms that both say `$x` do not mean one value.
Term with_own_fresh_values(Terms& terms, const Domain& domain, Term formula) {
    if (!formula.has(Op::fresh)) return formula;
    Set<Term> taken;
    const auto take = [&](Term fresh) { taken.insert(fresh.head()); };
    for_each_part(formula, Op::occurs, [&](Term occurs) {
        if (const Action* action = domain.action_named(occurs[2].head())) {
            for (const Law& law : action->laws) for_each_part(law.axiom.formula, Op::fresh, take);
        }
    });
    Term renamed = formula;
    for_each_part(formula, Op::fresh, [&](Term fresh) {
        Term name = fresh.head();
        while (fresh.size() > 0 && taken.contains(name)) name = terms.name(fmt::format("{}'", name.name()));
        renamed = replace(terms, renamed, fresh, terms.named(Op::fresh, name, fresh.args()));
    });
    return renamed;
}

template <class Visit>
void for_each_written(const Law& law, const Visit& visit) {
    for (const Effect& effect : law.effects) {
        if (effect.kind == Effect::Kind::assign || effect.kind == Effect::Kind::occlude) visit(effect.fluent);
        for (const Effect& outcome : effect.outcomes) visit(outcome.fluent);
    }
}

// A condition (not (occlude ?i f)) is true of any occurrence that runs alone and does not itself write f.
void drop_steadiness(Terms& terms, Domain& domain, const Action& action, Law& law, bool undisturbed) {
    TermList kept;
    for (const Term condition : conjuncts(law.condition)) {
        bool holds = is_steadiness(condition) && undisturbed;
        for (const Law& other : action.laws) {
            for_each_written(other, [&](Term fluent) { holds = holds && !may_equal(fluent, condition[0][1]); });
        }
        if (!holds) kept.push_back(condition);
    }
    law.condition = terms.conjunction(kept);
    state_law(terms, law);
    if (law.condition.has(Op::occlude)) domain.unsupported.push_back(law.axiom);
}

// A requirement takes the place of the laws' conditions, so when the only ones are timings, those are restated.
void restate_conditions(Terms& terms, Domain& domain, Action& action) {
    TermList options;
    for (const Law& law : action.laws) {
        if (law.occurs != action.laws[0].occurs) domain.unsupported.push_back(law.axiom);
        options.push_back(terms.quantified(Op::exists, law.locals, law.condition));
    }
    const Law& first = action.laws[0];
    action.requirements.push_back({first.occurs, Phase::start, terms.disjunction(options), first.axiom.where});
}

bool has_phases(Term formula) {
    bool found = formula.has(Op::duration) || formula.has(Op::started) || formula.has(Op::finishing);
    for_each_part(formula, Op::clock, [&](Term clock) { found = found || clock[0].is(Op::finish); });
    return found;
}

}  // namespace

Term as_assignment(Terms& terms, Term formula) {
    if (formula.is(Op::negation) && formula[0].is(Op::equal) && formula[0][0].is(Op::value) &&
        formula[0][1].is(Op::truth)) {
        return terms.equal(formula[0][0], terms.boolean(false));
    }
    const bool reversed = formula.is(Op::equal) && formula[1].is(Op::value) && !formula[0].is(Op::value);
    return reversed ? terms.equal(formula[1], formula[0]) : formula;
}

Action& action_for(Domain& domain, Term occurs, Position where) {
    if (!occurs[2].is(Op::symbol)) throw InputError(where, "expected the name of an action");
    const auto [entry, is_new] = domain.action_index.try_emplace(occurs[2].head(), domain.actions.size());
    if (is_new) domain.actions.push_back({.name = occurs[2].head()});
    return domain.actions[entry->second];
}

bool add_laws(Terms& terms, Domain& domain, const Axiom& axiom) {
    std::vector<Law> laws;
    std::vector<Requirement> timings;
    for (const Clause& clause : Flattener(terms)(with_own_fresh_values(terms, domain, axiom.formula))) {
        const auto occurs = std::ranges::find(clause.conditions, Op::occurs, &Term::op);
        if (occurs == clause.conditions.end() || !(*occurs)[1].is(Op::variable)) return false;
        if (!(*occurs)[2].is(Op::symbol) || occurs->has(Op::value)) return false;
        std::optional<Law> law = LawReader(terms, *occurs).read(clause, axiom.where);
        if (!law) return false;
        state_law(terms, *law);
        const std::size_t earlier_timings = timings.size();
        for (const Term timing : clause.consequences) {
            if (!is_timing(timing)) continue;
            const Term demand = law->condition.is(Op::truth) ? timing : terms.implies(law->condition, timing);
            timings.push_back({*occurs, Phase::start, for_all(terms, demand, variables_of(*occurs)), axiom.where});
        }
        if (!law->effects.empty() || timings.size() == earlier_timings) laws.push_back(std::move(*law));
    }
    for (Law& law : laws) {
        for_each_written(law,
                         [&](Term fluent) { domain.written.insert(fluent.is(Op::symbol) ? fluent.head() : Term()); });
        action_for(domain, law.occurs, axiom.where).laws.push_back(std::move(law));
    }
    for (const Requirement& timing : timings) action_for(domain, timing.occurs, axiom.where).timings.push_back(timing);
    return true;
}

void finish_laws(Terms& terms, Domain& domain, bool undisturbed) {
    for (Action& action : domain.actions) {
        for (Law& law : action.laws) {
            if (law.condition.has(Op::occlude)) drop_steadiness(terms, domain, action, law, undisturbed);
            action.durative = action.durative || has_phases(law.axiom.formula);
        }
        if (action.requirements.empty() && !action.timings.empty() && !action.laws.empty()) {
            restate_conditions(terms, domain, action);
        }
        action.requirements.append_range(action.timings);
        action.timings.clear();
        for (const Requirement& requirement : action.requirements) {
            action.durative = action.durative || requirement.phase != Phase::start || has_phases(requirement.condition);
        }
    }
}

}  // namespace hence
