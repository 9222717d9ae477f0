// Takes in what the theory says. What follows from that is in verdicts.cpp.
#include "prover/guide/open/premises.hpp"

#include "logic/state_rules.hpp"

namespace hence::guide::open {
namespace {

Verdict opposite(Verdict verdict) { return is_definite(verdict) ? verdict_of(verdict == Verdict::no) : verdict; }

// The fluents and the atoms.
TermList subjects_of(Term formula) {
    TermList subjects;
    for_each_part(formula, Op::value, [&](Term value) { subjects.push_back(value[1]); });
    for_each_atom(formula, [&](Term atom, bool, bool) {
        if (atom.is(Op::symbol)) subjects.push_back(atom);
    });
    return subjects;
}

bool may_contradict_itself(Term formula) {
    const TermList subjects = subjects_of(formula);
    return Set<Term>(subjects.begin(), subjects.end()).size() < subjects.size();
}

}  // namespace

Premises::Premises(Query& query, const Values& values, const Guesses& guesses, std::span<const Term> findings)
    : query_(query), terms_(query.terms), values_(values), guesses_(guesses) {
    index_rules();
    std::vector<Term> stated(findings.begin(), findings.end());
    for (const Axiom& axiom : query.theory.ground()) stated.push_back(axiom.formula);
    // Equations come first, so that the other premises are about what is still unknown.
    const auto rank = [](Term formula) { return formula.is(Op::equal) ? 0 : formula.is(Op::disjunction) ? 2 : 1; };
    std::ranges::stable_sort(stated, {}, rank);
    for (const Term formula : stated) assume(formula, true);
    neglected_ = {};
}

// Any other general axiom is left aside.
void Premises::index_rules() {
    const Domain& domain = query_.theory.domain();
    Set<Term> used;
    for (const HornRule& rule : domain.rules) {
        const Term atom = rule.head.is(Op::negation) ? rule.head[0] : rule.head;
        const bool is_derivation = atom.is(Op::symbol) || atom.is(Op::knows) || !time_variables(atom).empty();
        if (is_derivation || atom.has(Op::value)) used.insert(rule.axiom.formula);
        for_each_atom(rule.body, [&](Term read, bool positive, bool negative) {
            if (read.is(Op::symbol) && positive) in_bodies_.emplace(read.head(), true);
            if (read.is(Op::symbol) && negative) in_bodies_.emplace(read.head(), false);
        });
        if (is_derivation) continue;
        for_each_part(atom, Op::value, [&](Term value) { rules_[value[1].head()].push_back(&rule); });
    }
    for (const Axiom& axiom : domain.general) {
        if (!used.contains(axiom.formula)) leave_aside(axiom.formula);
    }
}

Term Premises::initial_value(Term fluent) {
    if (const Term stated = query_.theory.initial_value(fluent)) return stated;
    if (!rules_.empty()) apply_rules(fluent);
    const Term unknown = terms_.value(terms_.now(), fluent);
    if (const auto found = equations_.find(unknown); found != equations_.end()) return at_now(found->second);
    note_undecided(fluent.head());
    const auto guess = guesses_.find(unknown);
    return guess == guesses_.end() ? unknown : guess->second;
}

Term Premises::at_now(Term term, const Bindings& bindings) {
    query_.budget.spend();
    if (term.is_identifier()) return term;
    if (term.is(Op::variable)) return bindings[term] ? bindings[term] : term;
    TermList args;
    for (const Term arg : term.args()) args.push_back(at_now(arg, bindings));
    if (term.is(Op::value) && args[0].is(Op::now)) return initial_value(args[1]);
    if (is_arithmetic(term.op())) return values_.calculate(term.op(), args[0], args[1]);
    return terms_.with_args(term, args);
}

// For a formula with no connective but negation, whose terms are values.
Verdict Premises::decide(Term formula) {
    switch (formula.op()) {
        case Op::truth: return Verdict::yes;
        case Op::falsity: return Verdict::no;
        case Op::negation: return opposite(decide(formula[0]));
        case Op::symbol: return holds(formula);
        case Op::equal: return equal(formula[0], formula[1]);
        case Op::less:
        case Op::at_most:
        case Op::greater:
        case Op::at_least: {
            const auto [relation, left, right] = inequality_of(formula, true);
            return compare(relation, left, right);
        }
        case Op::conjunction: {
            Verdict all = Verdict::yes;
            for (const Term part : formula.args()) {
                const Verdict verdict = decide(part);
                if (verdict != Verdict::yes && all != Verdict::no) all = verdict;
            }
            return all;
        }
        default: return Verdict::unknown;
    }
}

void Premises::assume(Term formula, bool positive) {
    if (formula.is(Op::negation)) return assume(formula[0], !positive);
    if (formula.is(positive ? Op::conjunction : Op::disjunction)) {
        for (const Term part : formula.args()) assume(part, positive);
    } else if (is_connective(formula.op())) {
        assume_cases(at_now(formula), positive);
    } else {
        // What the agent knows at first is so. What others know is no part of this task.
        if (formula.is(Op::knows) && positive) return assume(formula[2], true);
        assume_literal(at_now(formula), positive);
    }
}

// A disjunction is used only if all of its parts but one fail, or if one of them is guessed.
void Premises::assume_cases(Term formula, bool positive) {
    SmallVector<std::pair<Term, bool>> undecided;
    if (formula.is(Op::disjunction) || formula.is(Op::conjunction) || (formula.is(Op::implies) && positive)) {
        for (std::size_t i = 0; i < formula.size(); ++i) {
            const bool sign = positive != (formula.is(Op::implies) && i == 0);
            const Verdict verdict = decide(formula[i]);
            if (verdict == verdict_of(sign)) return;
            if (verdict == Verdict::unknown) undecided.emplace_back(formula[i], sign);
        }
    }
    if (undecided.size() == 1) return assume(undecided[0].first, undecided[0].second);
    const auto guess = guesses_.find(formula);
    if (guess != guesses_.end() && positive && decide(guess->second) == Verdict::unknown) {
        return assume(guess->second, true);
    }
    leave_aside(formula);
    formulas_.push_back(positive ? formula : terms_.negation(formula));
    for_each_part(formula, Op::value, [&](Term unknown) { mentioned_.push_back(unknown[1]); });
    for_each_atom(formula, [&](Term atom, bool, bool) {
        if (!is_comparison(atom.op()) && !(atom.is(Op::equal) && atom[1].is(Op::number))) return;
        for_each_part(atom, Op::value, [&](Term unknown) { entangled_.insert(unknown); });
    });
}

void Premises::assume_literal(Term atom, bool positive) {
    for_each_part(atom, Op::value, [&](Term unknown) { mentioned_.push_back(unknown[1]); });
    if (atom.is(Op::equal) && atom[1] < atom[0]) atom = terms_.equal(atom[1], atom[0]);
    if (atom.is(Op::equal) && atom[0].is(Op::truth) && !positive) {
        return assume_literal(terms_.equal(terms_.boolean(false), atom[1]), true);
    }
    if (atom.is(Op::equal) && positive) {
        for (const std::size_t side : {1, 0}) {
            if (!atom[side].is(Op::value) || contains(atom[1 - side], atom[side])) continue;
            equations_.emplace(atom[side], atom[1 - side]);
            return;
        }
    }
    verdicts_[atom] = verdict_of(positive);
    formulas_.push_back(positive ? atom : terms_.negation(atom));
    if (atom.is(Op::symbol) && positive) leave_aside(atoms_.emplace_back(atom));
    if (!is_comparison(atom.op()) && !(atom.is(Op::equal) && positive)) return;
    if (assume_bound(atom, positive)) return;
    for_each_part(atom, Op::value, [&](Term unknown) { entangled_.insert(unknown); });
}

// Notes the bound that a comparison puts on a single unknown, if any. True if that bound is all that it says.
bool Premises::assume_bound(Term atom, bool positive) {
    const auto [relation, left, right] = inequality_of(atom, positive);
    const Linear excess(left, right);  // at most zero
    if (excess.parts.size() != 1) return false;
    const auto& [unknown, factor] = excess.parts[0];
    const Rational bound = -excess.constant / factor;
    std::optional<Rational>& end = factor > 0 ? bounds_[unknown].most : bounds_[unknown].least;
    if (!end || (factor > 0 ? bound < *end : bound > *end)) end = bound;
    return relation == Op::at_most && !atom.is(Op::equal) && unknown.is(Op::value);
}

void Premises::apply_rules(Term fluent) {
    const auto found = rules_.find(fluent.head());
    if (found == rules_.end() || !ruled_.insert(fluent).second) return;
    for (const HornRule* rule : found->second) {
        for_each_part(rule->head, Op::value, [&](Term value) {
            Bindings bindings;
            if (!match(value[1], fluent, bindings) || !meets(conjuncts(rule->body), bindings)) return;
            if (!free_variables(rule->head, bindings).empty()) return leave_aside(rule->axiom.formula);
            assume(substitute(terms_, rule->head, bindings), true);
        });
    }
}

// Looks for stated facts and values that meet the conditions.
bool Premises::meets(std::span<const Term> body, Bindings& bindings) {
    if (body.empty()) return true;
    const Term condition = body[0];
    const std::size_t bound = bindings.size();
    const auto fits = [&](Term pattern, Term stated) {
        query_.budget.spend();
        return match(pattern, stated, bindings);
    };
    const auto goes_on = [&](bool fitted) {
        if (fitted && meets(body.subspan(1), bindings)) return true;
        bindings.truncate(bound);
        return false;
    };
    const auto is_ruled = [&](const HornRule& rule) { return rule.head.head() == condition.head(); };
    if (condition.is(Op::symbol) && std::ranges::any_of(query_.theory.domain().rules, is_ruled)) {
        const Term atom = at_now(condition, bindings);
        if (!atom.has(Op::variable)) return goes_on(by_deduction(atom, true) == Verdict::yes);
        neglected_ = condition;
    }
    if (free_variables(condition, bindings).empty()) {
        const Verdict verdict = decide(at_now(condition, bindings));
        const bool is_literal = !is_connective((condition.is(Op::negation) ? condition[0] : condition).op());
        if (!is_definite(verdict) && !is_literal) neglected_ = condition;
        return goes_on(verdict == Verdict::yes);
    }
    if (condition.is(Op::symbol)) {
        return std::ranges::any_of(query_.theory.facts_of(condition.head()),
                                   [&](Term fact) { return goes_on(fits(condition, fact)); });
    }
    if (condition.is(Op::equal) && condition[0].is(Op::value) && !condition[1].has(Op::value)) {
        return std::ranges::any_of(query_.theory.initial_values(), [&](const InitialValue& stated) {
            return goes_on(fits(condition[0][1], stated.fluent) && fits(condition[1], stated.value));
        });
    }
    neglected_ = condition;
    return false;
}

void Premises::leave_aside(Term formula) {
    for (const Term subject : subjects_of(formula)) aside_.emplace(subject.head(), formula);
}

TermList Premises::neglected_cases() {
    const Term axiom = neglected_;
    if (!axiom || !axiom.is(Op::disjunction) || !std::ranges::contains(formulas_, axiom)) return {};
    const TermList own = subjects_of(axiom);
    const auto overlaps = [&](Term other) {
        return other != axiom && std::ranges::any_of(subjects_of(other), [&](Term subject) {
                   return std::ranges::any_of(own, [&](Term mine) { return may_equal(mine, subject); });
               });
    };
    if (std::ranges::any_of(formulas_, overlaps)) return {};
    if (std::ranges::any_of(query_.theory.domain().general, overlaps, &Axiom::formula)) return {};
    TermList cases;
    for (const Term part : axiom.args()) {
        if (decide(part) == Verdict::unknown && !may_contradict_itself(part)) cases.push_back(part);
    }
    neglected_ = axiom;
    return cases;
}

void Premises::note_undecided(Term name) {
    if (const auto found = aside_.find(name); found != aside_.end()) neglected_ = found->second;
}

}  // namespace hence::guide::open
