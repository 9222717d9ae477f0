#include "prover/deduction/scribe.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace hence::deduction {
namespace {

std::size_t negations(Term formula) { return formula.is(Op::negation) ? 1 + negations(formula[0]) : 0; }

// Which of the lines from `first` on are cited by `last`, or give a name to something that it speaks of.
std::vector<bool> support(const Proof& proof, std::size_t first, LineId last) {
    std::vector<bool> needed(proof.lines.size());
    needed[index(last)] = true;
    Set<Term> mentioned;
    for (std::size_t i = proof.lines.size(); i-- > first;) {
        const Line& line = proof.lines[i];
        const auto is_mentioned = [&](Term name) { return mentioned.contains(name); };
        if (line.rule == Rule::exists_elim && std::ranges::any_of(line.terms, is_mentioned)) {
            needed[i] = true;
        }
        if (!needed[i]) continue;
        for (const LineId premise : line.premises) needed[index(premise)] = true;
        collect_parameters(line.formula, mentioned);
        for (const Term term : line.terms) collect_parameters(term, mentioned);
    }
    return needed;
}

}  // namespace

void collect_parameters(Term term, Set<Term>& seen) {
    if (!term.has(Op::parameter) || !seen.insert(term).second) return;
    for (const Term arg : term.args()) collect_parameters(arg, seen);
}

Term instance(Terms& terms, Term quantifier, std::span<const Term> values) {
    Bindings bindings;
    for (std::size_t i = 0; i < values.size(); ++i) bindings.bind(quantifier[i], values[i]);
    return substitute(terms, quantifier.body(), bindings);
}

LineId Scribe::add(Rule rule, Term formula, std::span<const LineId> premises, std::span<const Term> terms) {
    return proof_.add({formula, rule, {premises.begin(), premises.end()}, {terms.begin(), terms.end()}});
}

LineId Scribe::discharge(LineId supposition, LineId conclusion) {
    const Term implication = terms_.implies(formula(supposition), formula(conclusion));
    return add(Rule::implies_intro, implication, {supposition, conclusion});
}

LineId Scribe::retract(LineId supposition, LineId absurdity) {
    const Term supposed = formula(supposition);
    if (negations(supposed) % 2 == 1) return add(Rule::reductio, supposed[0], {supposition, absurdity});
    return add(Rule::not_intro, terms_.negation(supposed), {supposition, absurdity});
}

LineId Scribe::clash(LineId one, LineId other) {
    if (negations(formula(one)) > negations(formula(other))) std::swap(one, other);
    return add(Rule::not_elim, terms_.boolean(false), {one, restate(other, terms_.negation(formula(one)))});
}

LineId Scribe::restate(LineId line, Term wanted) {
    while (formula(line) != wanted) {
        const Term stated = formula(line);
        const bool strip = negations(stated) > negations(wanted);
        const Term opposite = strip ? stated[0] : terms_.negation(stated);
        const LineId supposition = suppose(opposite);
        const LineId absurdity = clash(line, supposition);
        line = strip ? add(Rule::reductio, opposite[0], {supposition, absurdity})
                     : add(Rule::not_intro, terms_.negation(opposite), {supposition, absurdity});
    }
    return line;
}

LineId Scribe::weaken(LineId line, Term implication) {
    const LineId antecedent = suppose(implication[0]);
    if (formula(line) == implication[1]) return discharge(antecedent, line);
    return discharge(antecedent, add(Rule::false_elim, implication[1], {clash(antecedent, line)}));
}

TermList Scribe::new_names(Term quantifier) {
    TermList names;
    for (const Term variable : quantifier.bound()) {
        std::size_t& suffix = last_suffix_[variable.head()];
        std::string text;
        do {
            text = std::string(variable.name()) + '_' + std::to_string(++suffix);
        } while (terms_.find_name(text));
        names.push_back(terms_.named(Op::parameter, terms_.name(text)));
    }
    return names;
}

LineId Scribe::keep_only(LineId last) {
    const std::vector<bool> needed = support(proof_, first_, last);
    std::vector<LineId> moved(proof_.lines.size() - first_);
    const auto new_place = [&](LineId line) { return index(line) < first_ ? line : moved[index(line) - first_]; };
    std::size_t kept = first_;
    for (std::size_t i = first_; i < needed.size(); ++i) {
        if (!needed[i]) continue;
        for (LineId& premise : proof_.lines[i].premises) premise = new_place(premise);
        moved[i - first_] = static_cast<LineId>(kept);
        std::swap(proof_.lines[kept++], proof_.lines[i]);
    }
    erase_from(kept);
    return new_place(last);
}

}  // namespace hence::deduction
