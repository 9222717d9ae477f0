#include "prover/deduction/refutation/matcher.hpp"

#include <algorithm>

#include "prover/deduction/unaided.hpp"

namespace hence::deduction {
namespace {

// Whether instances of the formula may mention terms that the values of its variables do not.
bool makes_terms(Term formula) {
    if (is_quantifier(formula.op())) return true;
    if (is_connective(formula.op())) return std::ranges::any_of(formula.args(), makes_terms);
    return std::ranges::any_of(formula.args(), [](Term arg) { return arg.size() > 0 && arg.has(Op::variable); });
}

bool is_conjunctive(Op op, bool truth) {
    return truth ? op == Op::conjunction : op == Op::disjunction || op == Op::implies;
}

// The truth that an argument has when it helps its connective to have `truth`.
bool part_truth(Term formula, std::size_t part, bool truth) {
    return formula.is(Op::negation) || (formula.is(Op::implies) && part == 0) ? !truth : truth;
}

}  // namespace

struct Matcher::Search {
    Term quantifier;
    const Visit& visit;
    // The generations of the values add up where the instance makes new terms, so that those come smallest first.
    bool additive;
    bool nested;
    Generation total;
    Bindings bindings;
};

void Matcher::instances(Term quantifier, bool truth, const Visit& visit) {
    Search search{quantifier, visit, makes_terms(quantifier.body()), false, encoding_.generation(quantifier)};
    meet(search, {{quantifier.body(), truth}});
}

void Matcher::all_instances(Term quantifier, const Visit& visit) {
    Search search{quantifier, visit, true, false, encoding_.generation(quantifier)};
    meet(search, {});
}

bool Matcher::builds_enumerated(Term term, bool is_formula) {
    if (term.size() == 0 || !term.has(Op::variable)) return false;
    if (!is_formula && enumerated_.contains(encoding_.sorts().sort_of(term))) return true;
    return std::ranges::any_of(term.args(), [&](Term arg) { return builds_enumerated(arg, is_connective(term.op())); });
}

bool Matcher::meet(Search& search, Demands demands) {
    if (!allowance_.spend(2 + 2 * demands.size())) return false;
    const Next again = [&] { return meet(search, demands); };
    if (demands.empty()) {
        TermList values;
        for (const Term variable : search.quantifier.bound()) {
            values.push_back(search.bindings[variable]);
            if (!values.back()) return enumerate(search, variable, model_.universe(variable), again);
        }
        return search.visit(values, search.total);
    }

    auto chosen = demands.begin();
    Tactic best = tactic(search, *chosen);
    for (auto other = chosen + 1; other != demands.end() && best > Tactic::split; ++other) {
        if (const Tactic its = tactic(search, *other); its < best) std::tie(chosen, best) = std::pair(other, its);
    }
    const Demand demand = *chosen;
    const Term formula = demand.formula;
    if (best == Tactic::enumerate) return guess(search, demand, again);
    if (best == Tactic::join_content) return join(search, {formula[2], true}, again);
    demands.erase(chosen);
    if (best == Tactic::test) return !holds(search, demand) || meet(search, std::move(demands));
    if (best == Tactic::join) return join(search, demand, again);
    if (best == Tactic::branch) return branch(search, demand, demands);
    for (std::size_t i = 0; i < formula.size(); ++i)
        demands.push_back({formula[i], part_truth(formula, i, demand.truth)});
    return meet(search, std::move(demands));
}

Matcher::Tactic Matcher::tactic(const Search& search, Demand demand) const {
    const Op op = demand.formula.op();
    if (op == Op::negation || is_conjunctive(op, demand.truth)) return Tactic::split;
    if (is_ground(demand.formula, search.bindings)) return Tactic::test;
    if (is_quantifier(op)) return Tactic::enumerate;
    if (is_connective(op)) return Tactic::branch;
    if (op == Op::equal && demand.truth) {
        const auto computed = [&](Term side) { return has_arithmetic(side) && !is_ground(side, search.bindings); };
        return std::ranges::any_of(demand.formula.args(), computed) ? Tactic::enumerate : Tactic::join;
    }
    if (is_comparison(op) || has_arithmetic(demand.formula)) return Tactic::enumerate;
    if (op == Op::knows && demand.truth && mode_ == Mode::closed) {
        // An agent knows more than is stated, but only what is true.
        const Term content = demand.formula[2];
        const bool joins = !content.has(Op::standard_id) && tactic(search, {content, true}) == Tactic::join;
        return joins ? Tactic::join_content : Tactic::enumerate;
    }
    return demand.truth || mode_ != Mode::closed ? Tactic::join : Tactic::enumerate;
}

// Binds some variable of a demand that no literal of the model can be matched with.
bool Matcher::guess(Search& search, Demand demand, const Next& next) {
    const Term formula = demand.formula;
    if (mode_ != Mode::closed && !is_comparison(formula.op()) && !formula.is(Op::equal)) return true;
    const Term variable = free_variables(formula, search.bindings).front();
    // An equation can bound the number of things, so nothing may be left out of it.
    const bool any_sort = formula.is(Op::equal) && std::ranges::contains(formula.args(), variable);
    const bool computes = is_comparison(formula.op()) || has_arithmetic(formula);
    approximate_ = approximate_ || (computes && encoding_.sorts().sort_of(variable) == encoding_.sorts().amount());
    return enumerate(search, variable, any_sort ? model_.universe() : model_.universe(variable), next);
}

bool Matcher::branch(Search& search, Demand demand, const Demands& rest) {
    const Term formula = demand.formula;
    for (std::size_t i = 0; i < formula.size(); ++i) {
        Demands demands = rest;
        if (formula.is(Op::iff)) {
            demands.push_back({formula[0], i == 0});
            demands.push_back({formula[1], (i == 0) == demand.truth});
        } else {
            demands.push_back({formula[i], part_truth(formula, i, demand.truth)});
        }
        if (!meet(search, std::move(demands))) return false;
    }
    return true;
}

bool Matcher::join(Search& search, Demand demand, const Next& next) {
    const Term atom = demand.formula;
    const auto known = std::ranges::find_if(atom.args(), [&](Term arg) { return is_ground(arg, search.bindings); });
    const Term argument = known == atom.args().end() || is_opaque(atom.op()) ? Term() : ground(search, *known);
    if (atom.is(Op::equal) && demand.truth) {
        const auto both_match = [&](Term value) {
            return match(search, atom[0], value, [&] { return match(search, atom[1], value, next); });
        };
        return argument ? both_match(argument) : std::ranges::all_of(model_.universe(), both_match);
    }
    return std::ranges::all_of(model_.atoms_like(atom, demand.truth, argument),
                               [&](Term candidate) { return match_args(search, atom, candidate, 0, next); });
}

// Matches up to the model's equations.
bool Matcher::match(Search& search, Term pattern, Term term, const Next& next) {
    if (!allowance_.spend()) return false;
    if (is_ground(pattern, search.bindings)) return ground(search, pattern) != model_.normal(term) || next();
    if (pattern.is(Op::variable)) return term.has(Op::variable) || bind(search, pattern, term, next);
    const auto match_root = [&](Term form) { return match_args(search, pattern, form, 0, next); };
    return match_root(term) && std::ranges::all_of(model_.aliases(term), match_root);
}

bool Matcher::match_args(Search& search, Term pattern, Term term, std::size_t from, const Next& next) {
    if (pattern.op() != term.op() || pattern.head() != term.head() || pattern.size() != term.size()) return true;
    if (from + 1 == pattern.size()) return match(search, pattern[from], term[from], next);
    const auto rest = [&] { return match_args(search, pattern, term, from + 1, next); };
    return match(search, pattern[from], term[from], std::cref(rest));
}

bool Matcher::enumerate(Search& search, Term variable, std::span<const Term> values, const Next& next) {
    enumerated_.insert(encoding_.sorts().sort_of(variable));
    for (const Term value : values) {
        if (!bind(search, variable, value, next)) return false;
        if (encoding_.generation(value) + (search.additive ? search.total : 0) > limit_) break;
    }
    return true;
}

bool Matcher::bind(Search& search, Term variable, Term value, const Next& next) {
    const Generation generation = encoding_.generation(value);
    if (generation + (search.additive ? search.total : 0) > limit_) {
        postponed_ = true;
        return true;
    }
    search.bindings.bind(variable, value);
    search.total += generation;
    const bool more = next();
    search.total -= generation;
    search.bindings.truncate(search.bindings.size() - 1);
    return more;
}

bool Matcher::holds(const Search& search, Demand demand) {
    const auto [formula, truth] = demand;
    allowance_.spend(2 + 2 * formula.size());
    if (is_quantifier(formula.op())) return quantifier_holds(substitute(terms_, formula, search.bindings), truth);
    if (!is_connective(formula.op())) return atom_holds(ground(search, formula), truth, search.nested);
    if (formula.is(Op::iff)) {
        const bool left = holds(search, {formula[0], true});
        if (left && holds(search, {formula[1], truth})) return true;
        // Only an atom that is undecided can pass for both true and false.
        const bool decided = mode_ == Mode::closed && !formula[0].has(Op::number) && !formula[0].has(Op::value);
        return (decided ? !left : holds(search, {formula[0], false})) && holds(search, {formula[1], !truth});
    }
    const bool all = is_conjunctive(formula.op(), truth);
    for (std::size_t i = 0; i < formula.size(); ++i) {
        if (holds(search, {formula[i], part_truth(formula, i, truth)}) != all) return !all;
    }
    return all;
}

bool Matcher::atom_holds(Term atom, bool truth, bool nested) {
    const bool plain = atom.is(Op::symbol) && !has_arithmetic(atom) &&
                       !encoding_.query().theory.domain().closed_predicates.contains(atom.head());
    if (!plain) atom = encoding_.simplified(atom);
    if (atom.is(Op::truth) || atom.is(Op::falsity)) return atom.is(Op::truth) == truth;
    if (model_.relies_on(atom, truth)) return true;
    if (mode_ == Mode::certain || model_.relies_on(atom, !truth)) return false;
    const auto is_seen = [&](Term arg) { return encoding_.has_seen(arg); };
    if (mode_ == Mode::prompted) return std::ranges::all_of(atom.args(), is_seen);
    if (plain || (atom.is(Op::equal) && !has_arithmetic(atom) && !atom[0].is(Op::number) && !atom[1].is(Op::number))) {
        return !truth;
    }
    // Undecided arithmetic may go either way, so the instance is made and the solver chooses.
    approximate_ = approximate_ || nested;
    return true;
}

bool Matcher::quantifier_holds(Term quantifier, bool truth) {
    if (model_.relies_on(quantifier, truth)) return true;
    if (mode_ == Mode::certain || model_.relies_on(quantifier, !truth)) return false;
    if (mode_ == Mode::prompted) return true;
    if (const auto known = quantifier_truths_.find({quantifier, truth}); known != quantifier_truths_.end()) {
        return known->second;
    }
    const bool existential = quantifier.is(Op::exists);
    const Visit stop = [](std::span<const Term> /*values*/, Generation /*generation*/) { return false; };
    Search search{quantifier, stop, false, true, 0};
    const bool found = !meet(search, {{quantifier.body(), existential}});
    return quantifier_truths_[{quantifier, truth}] = (found == existential) == truth;
}

Term Matcher::ground(const Search& search, Term term) {
    return model_.normal(substitute(terms_, term, search.bindings));
}

}  // namespace hence::deduction
