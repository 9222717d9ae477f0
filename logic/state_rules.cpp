#include "logic/state_rules.hpp"

#include <fmt/core.h>

#include "logic/laws.hpp"

namespace hence {
namespace {

Term without_foralls(Term formula) {
    while (formula.is(Op::forall)) formula = formula.body();
    return formula;
}

bool is_value_head(Term head) { return head.is(Op::equal) && head[0].is(Op::value); }

// A rule may be used in any state only if what it concludes cannot limit the fluents that actions set.
bool only_defines(const HornRule& rule, Term time, const Domain& domain, const Set<Term>& primitive) {
    const Term head = rule.head;
    if (is_value_head(head)) {
        const Term fluent = head[0][1];
        return head[0][0] == time && fluent.is(Op::symbol) && !domain.written.contains(fluent.head()) &&
               !domain.written.contains(Term()) && !primitive.contains(fluent.head());
    }
    if (head.is(Op::knows)) return std::ranges::contains(conjuncts(rule.body), head[2]);
    return head.is(Op::symbol) && contains(head, time);
}

// That an agent knows a value, or knows whether, is true of some state of mind whatever the world is like.
bool only_informs(Term claim) {
    if (claim.is(Op::disjunction) && claim.size() == 2 && claim[0].is(Op::knows) && claim[1].is(Op::knows)) {
        return claim[1][2].is(Op::negation) && claim[1][2][0] == claim[0][2];
    }
    if (!claim.is(Op::exists) || claim.bound().size() != 1) return false;
    const Term answer = claim[0];
    std::size_t equations = 0;
    return std::ranges::all_of(conjuncts(claim.body()), [&](Term part) {
        if (!part.is(Op::knows) || contains(part[0], answer)) return false;
        const Term known = part[2];
        if (known.is(Op::standard_id)) return known[0] == answer;
        return is_value_head(known) && known[1] == answer && !contains(known[0], answer) && ++equations == 1;
    });
}

// Whether the condition is about the value's own variables, and not about its fluent.
bool is_explicit(Term value, Term condition) {
    bool circles = false;
    for_each_part(condition, Op::value, [&](Term read) { circles = circles || may_equal(read[1], value[1]); });
    return !circles && std::ranges::all_of(free_variables(condition), [&](Term free) { return contains(value, free); });
}

// Two rules that give one fluent different values say between them that their bodies never hold together.
void keep_apart(Terms& terms, Domain& domain, const HornRule& rule, const HornRule& other) {
    if (!is_value_head(other.head) || !other.head[0][0].is(Op::variable)) return;
    if (!may_equal(rule.head[0][1], other.head[0][1])) return;
    if (rule.head[1] == other.head[1] && rule.head[1].is_identifier()) return;
    Bindings renaming;
    if (!match(other.head[0], rule.head[0], renaming)) return domain.unsupported.push_back(rule.axiom);
    for (const Term variable : free_variables(terms.implies(other.body, other.head), renaming)) {
        renaming.bind(variable, terms.variable(fmt::format("{}'", variable.name())));
    }
    const Term both = terms.make(Op::conjunction, {rule.body, substitute(terms, other.body, renaming)});
    const Term body = terms.implies(both, terms.equal(rule.head[1], substitute(terms, other.head[1], renaming)));
    const Term closed = for_all(terms, body);
    domain.constraints.push_back({{closed, rule.axiom.where}, rule.head[0][0], body});
}

// The least stratum that a definition with this body can have, given the strata so far.
std::size_t least_stratum(Term body, const Map<Term, std::size_t>& strata) {
    std::size_t least = 0;
    for_each_atom(body, [&](Term atom, bool, bool negative) {
        for_each_part(atom, Op::value, [&](Term value) {
            const auto found = strata.find(value[1].head());
            if (found == strata.end()) return;
            const bool monotone = !negative && atom.is(Op::equal) && atom[0] == value && atom[1].is(Op::truth);
            least = std::max(least, found->second + (monotone ? 0 : 1));
        });
    });
    return least;
}

}  // namespace

TermList time_variables(Term formula) {
    TermList found;
    for_each_part(formula, Op::value, [&](Term value) {
        for (const Term variable : free_variables(value[0])) {
            if (!std::ranges::contains(found, variable)) found.push_back(variable);
        }
    });
    return found;
}

std::optional<HornRule> as_horn_rule(Terms& terms, const Axiom& axiom) {
    const Term matrix = axiom.formula.is(Op::forall) ? axiom.formula.body() : axiom.formula;
    const Term head = matrix.is(Op::implies) ? matrix[1] : matrix;
    const Term atom = head.is(Op::negation) ? head[0] : head;
    if (is_connective(atom.op()) || atom.is(Op::falsity)) return std::nullopt;
    return HornRule{axiom, matrix.is(Op::implies) ? matrix[0] : terms.boolean(true), head};
}

void add_state_axioms(Terms& terms, Domain& domain, std::span<const Axiom> axioms, const Set<Term>& primitive) {
    for (const Axiom& axiom : axioms) {
        const Term body = without_foralls(axiom.formula);
        const TermList times = time_variables(body);
        bool about_one_state = times.size() == 1 && std::ranges::contains(free_variables(body), times[0]);
        for_each_part(body, Op::value, [&](Term value) { about_one_state = about_one_state && value[0] == times[0]; });
        if (!about_one_state || body.has(Op::clock) || body.has(Op::before)) {
            domain.unsupported.push_back(axiom);
            continue;
        }
        if (only_informs(body.is(Op::implies) ? body[1] : body)) {
            domain.general.push_back(axiom);
            continue;
        }
        const auto as_rule = [&](Term condition, Term claim) {
            // A rule is stated with one quantifier, and with its value on the left.
            const Term head = as_assignment(terms, claim), matrix = condition ? terms.implies(condition, head) : head;
            const Axiom stated{for_all(terms, matrix), axiom.where};
            std::optional<HornRule> rule = as_horn_rule(terms, stated);
            return rule && only_defines(*rule, times[0], domain, primitive) ? rule : std::nullopt;
        };
        std::vector<HornRule> rules;
        if (const auto rule = body.is(Op::implies) ? as_rule(body[0], body[1]) : as_rule({}, body)) rules = {*rule};
        // An equivalence that says when a fluent is true also says when it is false.
        for (std::size_t side = 0; body.is(Op::iff) && rules.empty() && side < 2; ++side) {
            const Term claim = body[side], condition = body[1 - side];
            if (!is_value_head(claim) || !is_explicit(claim[0], condition)) continue;
            const auto holds = as_rule(condition, claim),
                       fails = as_rule(terms.negation(condition), terms.negation(claim));
            if (holds && fails) rules = {*holds, *fails};
        }
        if (rules.empty()) domain.constraints.push_back({axiom, times[0], body});
        for (const HornRule& rule : rules) {
            if (!is_value_head(rule.head)) continue;
            for (const HornRule& other : domain.rules) keep_apart(terms, domain, rule, other);
            domain.derived.insert(rule.head[0][1].head());
        }
        for (const HornRule& rule : rules) {
            domain.rules.push_back(rule);
            domain.general.push_back(rule.axiom);
        }
    }
}

void stratify(Domain& domain, const Set<Term>& primitive) {
    Map<Term, std::size_t> strata;
    for (const Definition& definition : domain.definitions) {
        const Term name = definition.fluent.head();
        const bool has_rule = std::ranges::any_of(domain.rules, [&](const HornRule& rule) {
            return is_value_head(rule.head) && rule.head[0][1].head() == name;
        });
        if (domain.written.contains(name) || primitive.contains(name) || has_rule) {
            throw InputError(definition.where,
                             fmt::format("'{}' is defined here, so nothing else may set it", name.name()));
        }
        strata[name] = 0;
        domain.derived.insert(name);
        domain.closed_fluents.erase(name);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (Definition& definition : domain.definitions) {
            std::size_t& stratum = strata[definition.fluent.head()];
            const std::size_t least = least_stratum(definition.body, strata);
            if (least > strata.size()) {
                throw InputError(definition.where,
                                 fmt::format("'{}' depends on its own negation", definition.fluent.name()));
            }
            changed = changed || least > stratum;
            definition.stratum = stratum = std::max(stratum, least);
        }
    }
}

}  // namespace hence
