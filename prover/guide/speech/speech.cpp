#include "prover/guide/speech/speech.hpp"

#include "logic/state_rules.hpp"
#include "logic/transfer.hpp"
#include "prover/guide/speech/topics.hpp"

namespace hence::guide::speech {
namespace {

bool depends_on_others(const Theory& theory, bool others_act) {
    bool found = false;
    const auto scan = [&](Term formula, Term actor) {
        for_each_part(formula, Op::knows, [&](Term knows) {
            found = found || (knows[0] != theory.planner && (others_act || knows[0] != actor));
        });
    };
    scan(theory.goal()->formula, {});
    for (const Action& action : theory.domain().actions) {
        for (const Law& law : action.laws) scan(law.condition, law.occurs[0]);
        for (const Requirement& requirement : action.requirements) scan(requirement.condition, requirement.occurs[0]);
    }
    return found;
}

class Rewriter {
public:
    Rewriter(const Theory& theory, Theory& plain, Topics& topics)
        : theory_(theory), plain_(plain), terms_(plain.terms()), topics_(topics) {}

    void run() {
        Domain& domain = plain_.edit_domain();
        const auto has_knowledge = [](const auto& part) { return part.axiom.formula.has(Op::knows); };
        std::erase_if(domain.rules, has_knowledge);
        std::erase_if(domain.constraints, has_knowledge);
        std::erase_if(domain.general, [](const Axiom& axiom) { return axiom.formula.has(Op::knows); });
        for (const Axiom& axiom : theory_.domain().general) {
            if (axiom.formula.has(Op::knows)) add_statement(axiom);
        }
        // Of a constraint on knowledge only the instance for t-now is kept, which is among the general axioms.
        topics_.exact = topics_.exact && domain.constraints.size() == theory_.domain().constraints.size();
        add_situation();
        for (Action& action : domain.actions) {
            for (Law& law : action.laws) rewrite(law);
            for (Requirement& requirement : action.requirements)
                requirement.condition = topics_.condition(requirement.condition, requirement.occurs[0]);
        }
        for (const Axiom& law : new_laws_) plain_.add(law.formula, law.where);
        plain_.set_goal(topics_.condition(theory_.goal()->formula), theory_.goal()->where);
        plain_.finish();
    }

private:
    void add_statement(const Axiom& axiom) {
        Term formula = axiom.formula;
        if (const TermList times = time_variables(formula); !times.empty()) {
            // It says that an agent knows a value at all times, so conditions on what that value is can be dropped.
            topics_.has_informed = true;
            TermList conditions;
            const Term body = formula.is(Op::forall) ? formula.body() : formula;
            for (const Term part : body.is(Op::implies) ? conjuncts(body[0]) : TermList()) {
                if (!contains(part, times[0])) conditions.push_back(part);
            }
            formula = terms_.implies(terms_.conjunction(conditions), body.is(Op::implies) ? body[1] : body);
        }
        const Term stated = formula.has(Op::knows) ? topics_.statement(formula, true) : formula;
        if (!stated.is(Op::truth)) plain_.add(stated, axiom.where);
    }

    void add_situation() {
        for (const Term unknown : theory_.unknowns()) plain_.add_unknown(unknown);
        for (const InitialValue& initial : theory_.initial_values())
            plain_.add_initial(initial.fluent, initial.value, initial.where);
        for (const Axiom& fact : theory_.facts()) plain_.add(fact.formula, fact.where);
        for (const Axiom& axiom : theory_.ground()) add_statement(axiom);
        for (const auto& [axiom, period] : theory_.narrative()) {
            if (period > 0) {
                plain_.add_periodic(axiom.formula, period, axiom.where);
            } else {
                plain_.add(axiom.formula, axiom.where);
            }
        }
    }

    void add_law(const Law& law, Term condition, Term effects) {
        const Term antecedent = terms_.make(Op::conjunction, {law.condition, condition, law.occurs});
        if (!effects.is(Op::truth)) new_laws_.push_back({terms_.implies(antecedent, effects), law.axiom.where});
    }

    // What it tells others becomes awareness, and what it changes ends theirs.
    void rewrite(Law& law) {
        const Term actor = law.occurs[0], always = terms_.boolean(true);
        for (const Term part : conjuncts(law.condition))
            law.axiom.formula = replace(terms_, law.axiom.formula, part, topics_.condition(part, actor));
        law.condition = topics_.condition(law.condition, actor);
        TermList told, changed;
        for (const Effect& effect : law.effects) {
            if (effect.agent && topics_.has_others(effect.formula, actor)) told.push_back(effect.formula);
            if (!effect.agent && effect.fluent) changed.push_back(effect.fluent);
            for (const Effect& outcome : effect.outcomes) changed.push_back(outcome.fluent);
        }
        std::erase_if(law.effects, [&](const Effect& effect) {
            return std::ranges::contains(told, effect.formula) && effect.agent != actor;
        });
        const Term awareness = topics_.statement(terms_.conjunction(told), false);
        add_law(law, always, awareness);
        for (const Term fluent : changed) {
            const Term forgetting = topics_.forgetting(fluent, terms_.make(Op::finish, {law.occurs[1]}));
            add_law(law, unless_given(forgetting, awareness), forgetting);
        }
    }

    // The condition that the awareness to be ended is none of those that the same law gives.
    Term unless_given(Term forgetting, Term awareness) {
        const Term ended = forgetting[0][1];
        TermList differences;
        for (const Term assignment : conjuncts(awareness)) {
            const Term given = assignment[0][1];
            if (may_equal(given, ended)) differences.push_back(terms_.negation(terms_.equal(ended, given)));
        }
        return terms_.conjunction(differences);
    }

    const Theory& theory_;
    Theory& plain_;
    Terms& terms_;
    Topics& topics_;
    std::vector<Axiom> new_laws_;
};

// A later stage needs the knowledge itself. It can do without what it may retain from t-now, and without ignorance.
Term restore_hypothesis(Term hypothesis, const Query& plain) {
    Topics topics(plain.terms, plain.theory.planner, false);
    TermList parts;
    for (const Term part : conjuncts(hypothesis)) {
        bool is_about_awareness = false;
        for_each_part(part, Op::value, [&](Term value) { is_about_awareness |= topics.is_awareness(value[1]); });
        const Term knowledge = topics.knowledge(part);
        const bool lasts =
            knowledge && plain.theory.initial_value(part[0][1]) && !plain.theory.domain().may_write(part[0][1][2]);
        if (!is_about_awareness) parts.push_back(part);
        if (knowledge && !lasts) parts.push_back(knowledge);
    }
    return plain.terms.conjunction(parts);
}

void restore(Advice& advice, const Query& plain, Terms& terms) {
    for (AdvisedStep& step : advice.steps) {
        step.action = transfer(terms, step.action);
        step.agent = transfer(terms, step.agent);
    }
    for (AdvisedBranch& branch : advice.branches) branch.test = transfer(terms, branch.test);
    if (advice.hypothesis) advice.hypothesis = transfer(terms, restore_hypothesis(advice.hypothesis, plain));
    for (Advice& lemma : advice.lemmas) restore(lemma, plain, terms);
}

}  // namespace

std::optional<Guidance> advise(Query& query, const std::function<Guidance(Query&)>& search) {
    const bool others_act = bool(query.terms.find_name("committed"));
    if (!depends_on_others(query.theory, others_act)) return {};
    Theory theory = query.theory.branch_domain();
    Topics topics(theory.terms(), theory.planner, others_act);
    Rewriter(query.theory, theory, topics).run();
    if (!theory.domain().unsupported.empty())
        return Guidance{Guidance::Kind::undecided, {}, "the guide cannot follow what the theory says that others know"};
    Query plain(theory, query.budget, query.arithmetic);
    Guidance guidance = search(plain);
    restore(guidance.advice, plain, query.terms);
    if (guidance.kind == Guidance::Kind::impossible && !topics.exact) {
        guidance.kind = Guidance::Kind::undecided;
        guidance.reason += ", but the guide follows only what others know of single fluents and atoms";
    }
    return guidance;
}

}  // namespace hence::guide::speech
