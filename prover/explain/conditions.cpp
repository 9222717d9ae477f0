#include "prover/explain/conditions.hpp"

#include "logic/laws.hpp"
#include "prover/deduction/unaided.hpp"

namespace hence::explain {
namespace {

// Past this many instances of one action, its variables are left as they are.
constexpr std::size_t most_instances = 200;

bool is_fixed(Term part) { return !part.has(Op::value) && !part.has(Op::knows) && !part.has(Op::clock); }

}  // namespace

Conditions::Conditions(Query& query) : unifier(query.terms), query_(query), terms_(query.terms), evaluator_(query) {
    const Domain& domain = query.theory.domain();
    const auto note = [&](Term formula) {
        query_.budget.spend();
        for_each_part(formula, Op::symbol, [&](Term symbol) { reasoned_about_.insert(symbol.head()); });
    };
    Set<Term> rules;
    for (const HornRule& rule : domain.rules) {
        rules.insert(rule.axiom.formula);
        concluded_.insert(rule.head.head());
    }
    for (const Axiom& axiom : domain.general) {
        if (!rules.contains(axiom.formula)) note(axiom.formula);
    }
    for (const Axiom& axiom : query.theory.ground()) {
        if (is_connective(axiom.formula.op()) || axiom.formula.is(Op::knows) || axiom.formula.is(Op::symbol))
            note(axiom.formula);
    }
    for (const Action& action : domain.actions) {
        for (const Law& law : action.laws) {
            for (const Effect& effect : law.effects) {
                if (effect.kind == Effect::Kind::observe || effect.kind == Effect::Kind::inform) note(effect.value);
            }
        }
    }
}

bool Conditions::is_listed(Term predicate) const {
    return query_.theory.domain().closed_predicates.contains(predicate) ||
           (!reasoned_about_.contains(predicate) && !concluded_.contains(predicate));
}

Term Conditions::renamed(Term term) {
    Bindings renaming;
    unifier.rename(free_variables(term), renaming);
    return substitute(terms_, term, renaming);
}

Term Conditions::canonical(Term formula) {
    Bindings renaming;
    for (const Term variable : free_variables(formula)) {
        const Term number = terms_.number(static_cast<std::int64_t>(renaming.size()));
        renaming.bind(variable, terms_.named(Op::variable, variable.head(), {&number, 1}));
    }
    return substitute(terms_, formula, renaming);
}

// The planning agent knows whatever it can prove, so of its knowledge only naming is left as such.
void Conditions::split(Term formula, std::vector<Term>& parts) {
    for (const Term part : conjuncts(unifier.resolve(formula))) {
        query_.budget.spend(4);
        const bool is_own = part.is(Op::knows) && part[0] == query_.theory.planner;
        if (part.is(Op::exists)) {
            Bindings renaming;
            unifier.rename(part.bound(), renaming);
            split(substitute(terms_, part.body(), renaming), parts);
        } else if (is_own && part[2].is(Op::conjunction)) {
            for (const Term content : part[2].args()) split(terms_.make(Op::knows, {part[0], part[1], content}), parts);
        } else if (is_own && !part[2].has(Op::standard_id)) {
            split(part[2], parts);
        } else if (part.is(Op::equal) && is_fixed(part) && unifier.unifiable(part[0], part[1])) {
            unifier.unify(part[0], part[1]);
        } else if (!part.has(Op::duration)) {
            // A fluent that is not true may be a number, unless its world is closed.
            const bool may_turn = !part.is(Op::negation) || !query_.theory.domain().closed_fluents.empty();
            parts.push_back(may_turn ? as_assignment(terms_, part) : part);
        }
    }
}

void Conditions::add_occurrence(std::vector<Way>& ways, Term occurs, Phase phase, Term condition, Position where) {
    occurs = unifier.resolve(occurs);
    TermList needed = conjuncts(unifier.resolve(condition)), at_once, later;
    for (const Requirement& requirement : query_.theory.domain().action_named(occurs[2].head())->requirements) {
        Bindings bindings;
        if (requirement.phase > phase || !match(requirement.occurs, occurs, bindings)) continue;
        const TermList parts = conjuncts(substitute(terms_, requirement.condition, bindings));
        needed.insert(needed.begin(), parts.begin(), parts.end());
    }
    for (Term part : needed) {
        TermList& group = part.has(Op::started) || part.has(Op::finishing) ? later : at_once;
        for (const Op point : {Op::start, Op::started, Op::finishing})
            part = replace(terms_, part, terms_.make(point, {occurs[1]}), terms_.end());
        if (part.is(Op::exists) || !contains(part, occurs[1])) group.push_back(part);
    }
    add_ways(ways, {Way::Kind::action, occurs[2], where}, terms_.conjunction(at_once), terms_.conjunction(later));
}

void Conditions::add_ways(std::vector<Way>& ways, Way model, Term at_once, Term later) {
    split(at_once, model.parts);
    model.at_start = model.parts.size();
    if (later) split(later, model.parts);
    if (model.action) model.action = unifier.resolve(model.action);
    std::vector<Term> fixed;
    for (Term& part : model.parts) {
        part = unifier.resolve(part);
        if (is_fixed(part)) fixed.push_back(part);
    }
    if (add_instances(ways, model, fixed)) return;
    // The part to blame is the first that leaves no instance, taking the sorts first.
    std::stable_partition(fixed.begin(), fixed.end(),
                          [](Term part) { return part.is(Op::symbol) && part.size() == 1; });
    std::size_t count = 1;
    for (std::vector<Way> unused; add_instances(unused, model, std::span(fixed).first(count));) ++count;
    model.unmet = fixed[count - 1];
    ways.push_back(std::move(model));
}

bool Conditions::add_instances(std::vector<Way>& ways, const Way& way, std::span<const Term> fixed) {
    const Term condition = terms_.conjunction(fixed);
    std::vector<Bindings> instances;
    deduction::NothingGiven unaided;
    evaluator_.instances(free_variables(condition), condition, unaided, {}, [&](const Bindings& values, Term) {
        const auto is_unlisted = [&](Term part) {
            if (!part.is(Op::symbol) || !is_listed(part.head())) return false;
            const Term atom = substitute(terms_, part, values);
            if (atom.is_identifier()) return !query_.theory.is_fact(atom);
            return std::ranges::all_of(atom.args(),
                                       [](Term arg) { return arg.is_identifier() || arg.is(Op::variable); });
        };
        if (std::ranges::none_of(fixed, is_unlisted)) instances.push_back(values);
        return instances.size() <= most_instances;
    });
    if (instances.size() > most_instances) instances.assign(1, {});
    for (const Bindings& values : instances) finish(ways, way, values);
    return !instances.empty();
}

void Conditions::finish(std::vector<Way>& ways, Way way, const Bindings& bindings) {
    query_.budget.spend(8 * way.parts.size());
    if (way.action) way.action = substitute(terms_, way.action, bindings);
    for (Term& part : way.parts) part = substitute(terms_, part, bindings);
    settle_variables(way);
    const auto is_settled = [&](Term part) {
        return part.is(Op::truth) || (part.is(Op::symbol) && query_.theory.is_fact(part));
    };
    way.at_start -= std::ranges::count_if(std::span(way.parts).first(way.at_start), is_settled);
    std::erase_if(way.parts, is_settled);
    ways.push_back(std::move(way));
}

// A variable that only names a fluent's value gives way to that value. An action's argument must then be known.
void Conditions::settle_variables(Way& way) {
    const std::span<Term> parts = std::span(way.parts).first(way.at_start);
    for (Term& part : parts) {
        if (!part.is(Op::equal) || !part[0].is(Op::value) || !part[1].is(Op::variable)) continue;
        const Term value = part[0], variable = part[1];
        if (contains(value, variable) || std::ranges::any_of(std::span(way.parts).subspan(way.at_start),
                                                             [&](Term later) { return contains(later, variable); })) {
            continue;
        }
        const Term known =
            terms_.make(Op::knows, {query_.theory.planner, terms_.end(), terms_.make(Op::standard_id, {value})});
        part = way.action && contains(way.action, variable) ? known : terms_.boolean(true);
        for (Term& other : parts) other = replace(terms_, other, variable, value);
    }
}

}  // namespace hence::explain
