#include "prover/narration/writer.hpp"

namespace hence::narration {
namespace {

bool moves_the_story(Rule rule) {
    return (rule >= Rule::ordering && rule <= Rule::maintain) || rule == Rule::conclude || rule == Rule::lemma ||
           rule == Rule::branch;
}

}  // namespace

Writer::Draft::~Draft() {
    writer_.cited_.resize(citations_);
    writer_.witnesses_.resize(witnesses_);
}

LineId Writer::Draft::write(Term formula, Rule rule, std::optional<LineId> last) {
    Line line{formula, rule};
    const auto first = writer_.cited_.begin() + static_cast<std::ptrdiff_t>(citations_);
    std::sort(first, writer_.cited_.end());
    for (auto cited = first; cited != writer_.cited_.end() && *cited != forgotten; ++cited) {
        if (*cited != last && (line.premises.empty() || line.premises.back() != *cited))
            line.premises.push_back(*cited);
    }
    if (last) line.premises.push_back(*last);
    // A witness that nothing cited is about was tried in vain, unless it makes a question true by its form alone.
    const bool keeps_all = writer_.proof.claim == Proof::Claim::answer && formula.has(Op::variable);
    for (const Term witness : std::span(writer_.witnesses_).subspan(witnesses_)) {
        const auto is_about_it = [&](LineId premise) { return contains(writer_.formula(premise), witness[0]); };
        if (!std::ranges::contains(line.terms, witness) &&
            (keeps_all || std::ranges::any_of(line.premises, is_about_it)))
            line.terms.push_back(witness);
    }
    const bool repeats =
        rule == Rule::evaluate && line.premises.size() == 1 && writer_.formula(line.premises[0]) == formula;
    return repeats ? line.premises[0] : writer_.proof.add(std::move(line));
}

LineId Writer::write(Term formula, Rule rule, std::initializer_list<LineId> premises, std::span<const Term> terms) {
    // Lines are slow to move, so they are built in place, with room for a short plan from the start.
    constexpr std::size_t usual_lines = 256;
    if (proof.lines.size() == proof.lines.capacity() && !proof.lines.empty()) proof.lines.reserve(usual_lines);
    Line& line = proof.lines.emplace_back();
    line.formula = formula;
    line.rule = rule;
    for (const LineId premise : premises) line.premises.push_back(premise);
    for (const Term term : terms) line.terms.push_back(term);
    return static_cast<LineId>(proof.lines.size() - 1);
}

LineId Writer::once(Term formula, Rule rule, std::initializer_list<LineId> premises) {
    const auto [entry, is_new] = written_.try_emplace(formula);
    if (is_new) entry->second = write(formula, rule, premises);
    return entry->second;
}

LineId Writer::part_of(LineId line, Term part) {
    return formula(line) == part ? line : write(part, Rule::and_elim, {line});
}

void Writer::forget(std::size_t from, std::size_t to) {
    for (; from < to; ++from) cited_[from] = forgotten;
}

Proof Writer::pruned() const {
    std::vector<bool> needed(proof.lines.size());
    Set<Term> names;
    const auto note_name = [&](Term name) { names.insert(name); };
    for (std::size_t i = proof.lines.size(); i-- > 0;) {
        const Line& line = proof.lines[i];
        const auto is_used = [&](Term name) { return names.contains(name); };
        needed[i] = needed[i] || moves_the_story(line.rule) ||
                    (line.rule == Rule::exists_elim && std::ranges::any_of(line.terms, is_used));
        if (!needed[i]) continue;
        for (const LineId premise : line.premises) needed[index(premise)] = true;
        for_each_part(line.formula, Op::parameter, note_name);
        for (const Term term : line.terms) for_each_part(term, Op::parameter, note_name);
    }
    Proof kept{proof.claim};
    kept.lines.reserve(std::ranges::count(needed, true));
    std::vector<LineId> renumbered(proof.lines.size());
    for (std::size_t i = 0; i < proof.lines.size(); ++i) {
        if (!needed[i]) continue;
        const Line& line = proof.lines[i];
        renumbered[i] = static_cast<LineId>(kept.lines.size());
        Line& copy = kept.lines.emplace_back();
        copy.formula = line.formula;
        copy.rule = line.rule;
        for (const LineId premise : line.premises) copy.premises.push_back(renumbered[index(premise)]);
        for (const Term term : line.terms) copy.terms.push_back(term);
    }
    return kept;
}

}  // namespace hence::narration
