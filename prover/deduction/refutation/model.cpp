#include "prover/deduction/refutation/model.hpp"

#include <algorithm>
#include <compare>

namespace hence::deduction {
namespace {

// How many nodes are not constructors, and how many there are in all.
std::pair<std::size_t, std::size_t> weight(Term term) {
    const bool constructor = term.is(Op::symbol) || term.is_identifier();
    std::pair<std::size_t, std::size_t> total{constructor ? 0 : 1, 1};
    for (const Term arg : term.args()) {
        const auto [unknown, all] = weight(arg);
        total = {total.first + unknown, total.second + all};
    }
    return total;
}

// A Knuth-Bendix order in which identifiers come first, so that rewriting ends and ends in a value where it can.
std::strong_ordering compare_terms(Term a, Term b) {
    const auto key = [](Term term) {
        const std::uint32_t name = term.head() ? term.head().id() : term.size() == 0 ? term.id() : 0;
        return std::tuple(weight(term), term.op(), name, term.size());
    };
    if (const auto order = key(a) <=> key(b); std::is_neq(order)) return order;
    const auto [left, right] = std::ranges::mismatch(a.args(), b.args());
    return left == a.args().end() ? std::strong_ordering::equal : compare_terms(*left, *right);
}

template <class Key>
std::span<const Term> entries(const Map<Key, std::vector<Term>>& map, const Key& key) {
    const auto entry = map.find(key);
    return entry == map.end() ? std::span<const Term>() : entry->second;
}

}  // namespace

Model::Model(Encoding& encoding)
    : encoding_(encoding), terms_(encoding.query().terms), relied_(encoding.literal_count()) {
    justify();
}

bool Model::relies_on(Term subject, bool truth) const {
    const std::optional<Literal> literal = encoding_.find(subject);
    return literal && index(*literal) < relied_.size() && relied_[index(truth ? *literal : ~*literal)];
}

void Model::justify() {
    std::vector<Literal> queue;
    const auto rely = [&](Literal literal) {
        if (relied_[index(literal)]) return;
        relied_[index(literal)] = true;
        queue.push_back(literal);
    };
    for (const Literal assumption : encoding_.assumptions()) rely(assumption);
    for (std::size_t next = 0; next < queue.size();) {
        const Literal literal = queue[next++];
        encoding_.query().budget.spend(2 + encoding_.obligations(literal).size());
        classify(literal);
        for (const ClauseId clause : encoding_.obligations(literal)) rely(justification(clause));
    }
}

// The true literal that commits the model to least: one relied on already, or else an atom's being false.
Literal Model::justification(ClauseId clause) const {
    const auto burden = [&](Literal literal) {
        if (!encoding_.solver().is_true(literal)) return 4;
        if (relied_[index(literal)]) return 0;
        if (is_connective(encoding_.subject(literal).op())) return 3;
        return is_positive(literal) ? 2 : 1;
    };
    return std::ranges::min(encoding_.solver()[clause].literals, {}, burden);
}

void Model::classify(Literal literal) {
    const Term subject = encoding_.subject(literal);
    if (is_quantifier(subject.op())) {
        (subject.is(Op::forall) == is_positive(literal) ? universals_ : existentials_).push_back(literal);
    } else if (!is_connective(subject.op())) {
        // An atom that simplifies is represented by what it simplifies to.
        const Term simple = encoding_.simplified(subject);
        if (simple != subject && !(subject.is(Op::symbol) && simple.is(Op::truth))) return;
        atoms_.push_back(literal);
        if (subject.is(Op::equal) && is_positive(literal)) orient(literal);
    }
}

void Model::orient(Literal equation) {
    Term from = encoding_.subject(equation)[0];
    Term to = encoding_.subject(equation)[1];
    if (std::is_lt(compare_terms(from, to))) std::swap(from, to);
    hides_constructors_ = hides_constructors_ || from.is(Op::symbol);
    rewrites_.try_emplace(from, Rewrite{from, to, equation});
}

Term Model::normal(Term term) {
    if (rewrites_.empty() || term.is_identifier() || is_opaque(term.op())) return term;
    if (const auto known = normal_.find(term); known != normal_.end()) return known->second;
    TermList args;
    for (const Term arg : term.args()) args.push_back(normal(arg));
    Term result = args.empty() ? term : terms_.with_args(term, args);
    if (const auto rewrite = rewrites_.find(result); rewrite != rewrites_.end()) result = normal(rewrite->second.to);
    normal_.emplace(term, result);
    return result;
}

const Model::Rewrite* Model::rewrite_in(Term term, Literal except) const {
    if (rewrites_.empty() || term.is_identifier() || is_opaque(term.op())) return nullptr;
    for (const Term arg : term.args()) {
        if (const Rewrite* inner = rewrite_in(arg, except)) return inner;
    }
    const auto rewrite = rewrites_.find(term);
    return rewrite == rewrites_.end() || rewrite->second.equation == except ? nullptr : &rewrite->second;
}

std::span<const Term> Model::aliases(Term normal_form) {
    index_terms();
    return entries(aliases_, normal_form);
}

std::span<const Term> Model::atoms_like(Term pattern, bool truth, Term argument) {
    index_terms();
    const Term name = predicate(pattern);
    return entries(index_, std::tuple(name, truth, argument ? argument : name));
}

std::span<const Term> Model::universe() {
    index_terms();
    return universe_;
}

std::span<const Term> Model::universe(Term variable) {
    index_terms();
    const std::span<const Term> sorted = entries(by_sort_, encoding_.sorts().sort_of(variable));
    return sorted.empty() ? std::span(&stand_in_, 1) : sorted;
}

Term Model::predicate(Term atom) const { return atom.is(Op::symbol) ? atom.head() : terms_.boolean(true); }

void Model::index_terms() {
    if (std::exchange(indexed_, true)) return;
    stand_in_ = terms_.name("anything");
    Set<Term> seen;
    for (const Literal literal : atoms_) {
        const Term atom = encoding_.subject(literal);
        encoding_.query().budget.spend(4 + 4 * atom.size());
        if (rewrite_in(literal) != nullptr) continue;
        collect(atom, true, seen);
        const Term name = predicate(atom);
        index_[{name, is_positive(literal), name}].push_back(atom);
        for (const Term arg : atom.args()) {
            std::vector<Term>& bucket = index_[{name, is_positive(literal), arg}];
            if (bucket.empty() || bucket.back() != atom) bucket.push_back(atom);
        }
    }
    for (const Literal literal : universals_) collect(encoding_.subject(literal), true, seen);
    if (universe_.empty()) universe_.push_back(stand_in_);
    std::ranges::sort(universe_, {}, [&](Term term) { return std::pair(encoding_.generation(term), term.id()); });
    for (const Term term : universe_) by_sort_[encoding_.sorts().sort_of(term)].push_back(term);
}

void Model::collect(Term term, bool is_formula, Set<Term>& seen) {
    if (!is_formula && !seen.insert(term).second) return;
    const std::span<const Term> args = is_quantifier(term.op()) ? term.args().last(1) : term.args();
    for (const Term& arg : args) {
        collect(arg, is_connective(term.op()) || (term.is(Op::knows) && &arg == &args.back()), seen);
    }
    for (std::size_t i = 0; i < term.size(); ++i) {
        if (!is_time_place(term, i) || !term[i].is(Op::number)) continue;
        std::vector<Term>& times = by_sort_[encoding_.sorts().time()];
        if (!std::ranges::contains(times, term[i])) times.push_back(term[i]);
    }
    if (is_formula || term.has(Op::variable)) return;
    if (const Term normal_form = normal(term); normal_form == term) {
        universe_.push_back(term);
    } else if (rewrites_.contains(term)) {
        aliases_[normal_form].push_back(term);
    }
}

}  // namespace hence::deduction
