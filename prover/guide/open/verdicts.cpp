// The part of Premises that decides statements about values.
#include "prover/deduction/axioms.hpp"
#include "prover/deduction/derive.hpp"
#include "prover/guide/open/premises.hpp"

namespace hence::guide::open {
namespace {

// Whether all numbers in the range are below zero, or at most zero.
Verdict below_zero(Op relation, const Range& range) {
    if (range.most && (relation == Op::less ? *range.most < 0 : *range.most <= 0)) return Verdict::yes;
    if (range.least && (relation == Op::less ? *range.least >= 0 : *range.least > 0)) return Verdict::no;
    return Verdict::unknown;
}

bool is_numeric(Term value) { return !value.is(Op::symbol) && !value.is(Op::truth) && !value.is(Op::falsity); }

}  // namespace

Verdict Premises::equal(Term left, Term right) {
    if (left == right) return has_summary(left) ? Verdict::depends : Verdict::yes;
    if (!may_equal(left, right)) return Verdict::no;
    if (left.is(Op::symbol) && right.is(Op::symbol)) {
        Verdict all = Verdict::yes;
        for (std::size_t i = 0; i < left.size() && all != Verdict::no; ++i) {
            const Verdict part = equal(left[i], right[i]);
            if (part == Verdict::no || (part != Verdict::yes && all != Verdict::unknown)) all = part;
        }
        return all;
    }
    if (has_summary(left) || has_summary(right)) return compare_summaries(Op::equal, left, right);
    if (right < left) std::swap(left, right);
    if (formulas_.empty() && !is_arithmetic(left.op()) && !is_arithmetic(right.op())) return Verdict::unknown;
    const Term statement = terms_.equal(left, right);
    if (const auto found = verdicts_.find(statement); found != verdicts_.end()) return found->second;
    if (!is_numeric(left) || !is_numeric(right)) return Verdict::unknown;
    const Linear difference(left, right);
    const Range apart = range(difference);
    if (apart.least == Rational() && apart.most == Rational()) return Verdict::yes;
    if ((apart.least && *apart.least > 0) || (apart.most && *apart.most < 0)) return Verdict::no;
    return by_arithmetic(statement, difference);
}

Verdict Premises::compare(Op relation, Term left, Term right) {
    if (relation == Op::equal) return equal(left, right);
    if (!is_numeric(left) || !is_numeric(right)) return Verdict::unknown;
    if (has_summary(left) || has_summary(right)) return compare_summaries(relation, left, right);
    const Linear difference(left, right);
    const Verdict verdict = below_zero(relation, range(difference));
    return verdict == Verdict::unknown ? by_arithmetic(terms_.make(relation, {left, right}), difference) : verdict;
}

Verdict Premises::compare_summaries(Op relation, Term left, Term right) const {
    const auto is_vague = [&](Term value) { return has_summary(value) && !Values::is_numerals(value); };
    if (left == values_.anything || right == values_.anything) return Verdict::depends;
    if (is_vague(left) || is_vague(right)) {
        return is_vague(left) && is_vague(right) ? Verdict::depends : Verdict::unknown;
    }
    if (!is_numeric(left) || !is_numeric(right)) return Verdict::no;
    const bool left_is_summary = Values::is_numerals(left);
    const Term other = left_is_summary ? right : left;
    Range apart = Values::is_numerals(other) ? Values::range(other) : range(Linear(other));
    // No numeral, however large, is provably above an unknown that has no upper bound.
    const bool unbounded = left_is_summary ? !apart.least : !apart.most;
    const bool is_hidden = std::ranges::any_of(absorbed_, [&](Term unknown) { return contains(other, unknown); });
    if (has_unknown(other) && unbounded && !is_hidden && only_bounded(Linear(other))) return Verdict::unknown;
    Range difference{Rational(), Rational()};
    difference.add(apart, left_is_summary ? -1 : 1);
    difference.add(Values::range(left_is_summary ? left : right), left_is_summary ? 1 : -1);
    const bool differ = below_zero(Op::less, difference) == Verdict::yes ||  //
                        below_zero(Op::at_most, difference) == Verdict::no;
    if (relation == Op::equal) return differ ? Verdict::no : Verdict::depends;
    const Verdict verdict = below_zero(relation, difference);
    return verdict == Verdict::unknown ? Verdict::depends : verdict;
}

Verdict Premises::by_arithmetic(Term statement, const Linear& difference) {
    if (only_bounded(difference)) return Verdict::unknown;
    const auto [entry, is_new] = verdicts_.try_emplace(statement, Verdict::unknown);
    if (!is_new) return entry->second;
    query_.budget.spend(2000);
    if (query_.arithmetic.entails(formulas_, statement)) return entry->second = Verdict::yes;
    if (query_.arithmetic.entails(formulas_, terms_.negation(statement))) entry->second = Verdict::no;
    return entry->second;
}

Verdict Premises::by_deduction(Term atom, bool hoped) {
    constexpr std::uint64_t work = 50'000;
    const Term claim = hoped ? atom : terms_.negation(atom);
    const auto [entry, is_new] = deduced_.try_emplace(claim, Verdict::unknown);
    if (!is_new) return entry->second;
    Proof scratch;
    const std::vector<LineId> axioms = deduction::cite_axioms(query_, scratch, claim);
    const deduction::Derivation derivation = deduction::derive(query_, scratch, axioms, claim, work);
    if (derivation.line) entry->second = verdict_of(hoped);
    if (!derivation.line) note_undecided(atom.head());
    if (!derivation.line && !derivation.saturated) neglected_ = claim;
    return entry->second;
}

Verdict Premises::holds(Term atom, std::optional<bool> hoped) {
    if (query_.theory.is_fact(atom)) return Verdict::yes;
    if (const auto found = verdicts_.find(atom); found != verdicts_.end()) return found->second;
    const std::span<const Term> facts = query_.theory.facts_of(atom.head());
    const bool closed = query_.theory.domain().closed_predicates.contains(atom.head());
    if (atom.is_identifier()) {
        if (closed) return Verdict::no;
    } else {
        query_.budget.spend(facts.size());
        const auto may_be = [&](Term fact) { return equal(fact, atom) == Verdict::depends; };
        if (std::ranges::any_of(facts, may_be)) return Verdict::depends;
        if (closed && std::ranges::all_of(facts, [&](Term fact) { return equal(fact, atom) == Verdict::no; })) {
            return Verdict::no;
        }
    }
    if (const auto guess = guesses_.find(atom); guess != guesses_.end()) {
        note_undecided(atom.head());
        return verdict_of(guess->second.is(Op::truth));
    }
    // A rule that needs an atom may show, read backwards, that the atom fails.
    const bool may_follow = hoped && (aside_.contains(atom.head()) || in_bodies_.contains({atom.head(), !*hoped}));
    if (may_follow && atom.is_identifier()) return by_deduction(atom, *hoped);
    note_undecided(atom.head());
    return Verdict::unknown;
}

Range Premises::range(const Linear& sum) const {
    Range total{sum.constant, sum.constant};
    for (const auto& [part, factor] : sum.parts) {
        const auto found = bounds_.find(part);
        total.add(found == bounds_.end() ? Range{} : found->second, factor);
    }
    return total;
}

Term Premises::blurred(Term value) {
    if (!has_unknown(value) || has_summary(value) || !is_numeric(value)) return value;
    const Linear sum(value);
    if (!std::ranges::all_of(sum.parts, [&](const auto& part) { return bounds_.contains(part.first); })) return value;
    for (const auto& [unknown, factor] : sum.parts) absorbed_.insert(unknown);
    return values_.numerals(range(sum).least);
}

bool Premises::only_bounded(const Linear& sum) const {
    return std::ranges::none_of(sum.parts, [&](const auto& part) {
        return entangled_.contains(part.first) || (is_arithmetic(part.first.op()) && !formulas_.empty());
    });
}

}  // namespace hence::guide::open
