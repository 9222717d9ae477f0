#include "extract/outline.hpp"

#include "logic/print.hpp"

namespace hence {
namespace {

bool only_moves(Rule rule) {
    constexpr std::array rules{Rule::forall_elim, Rule::recall,  Rule::ordering, Rule::lasting, Rule::completion,
                               Rule::persistence, Rule::persist, Rule::precedes, Rule::retain};
    return std::ranges::contains(rules, rule);
}

// Whether the line takes a part of the premise, or says it again in simpler terms.
bool restates(const Line& line, LineId premise) {
    return line.rule == Rule::and_elim || line.rule == Rule::knows_elim ||
           (line.rule == Rule::evaluate && line.formula.is(Op::equal) && premise == line.premises.back());
}

Position source_of(const Line& line, const Theory& theory) {
    if (line.rule == Rule::occurrence) return source_of_action(line.formula, theory);
    if (line.rule == Rule::conclude || line.rule == Rule::branch) return theory.goal()->where;
    const bool is_stated = line.rule == Rule::axiom || line.rule == Rule::narrated;
    return is_stated ? theory.find_axiom(line.formula).value_or(Position()) : Position();
}

}  // namespace

Outline::Outline(const Proof& proof, const Theory& theory) : proof_(proof) {
    std::vector<bool> is_used_as_it_is(proof.lines.size());
    for (const Line& line : proof.lines) {
        for (const LineId premise : line.premises) {
            if (!restates(line, premise)) is_used_as_it_is[index(premise)] = true;
        }
    }
    Entry entry;
    for (const Line& line : proof.lines) {
        entry.subproofs = entry.subproofs + (opens_subproof(line.rule) ? 1 : 0) - (closes_subproof(line.rule) ? 1 : 0);
        entry.steps = line.rule == Rule::lemma ? 1 : entry.steps + (line.rule == Rule::occurrence ? 1 : 0);
        if (line.rule == Rule::lemma) entry.stage = static_cast<StageId>(index(entry.stage) + 1);
        entry.assumes = opens_subproof(line.rule) || line.rule == Rule::occurrence || line.rule == Rule::lemma;
        const bool is_law = is_connective(line.formula.op()) && line.formula.has(Op::occurs) &&
                            (line.rule == Rule::axiom || line.rule == Rule::evaluate);
        const bool is_halfway =
            (line.rule == Rule::implies_elim || line.rule == Rule::and_elim) && !is_used_as_it_is[entries_.size()];
        entry.bookkeeping = only_moves(line.rule) || is_law || is_halfway;
        entry.source = source_of(line, theory);
        entries_.push_back(entry);
    }
}

Outline::Grounds Outline::grounds(LineId line) const {
    Grounds grounds;
    Set<LineId> seen;
    for (std::vector<LineId> waiting{line}; !waiting.empty();) {
        const Line& next = proof_[waiting.back()];
        waiting.pop_back();
        for (const LineId premise : next.premises) {
            if (!seen.insert(premise).second) continue;
            const Entry& entry = (*this)[premise];
            (entry.bookkeeping ? waiting : grounds.lines).push_back(premise);
            if (entry.bookkeeping && entry.source.source) grounds.law = entry.source;
        }
    }
    std::ranges::sort(grounds.lines);
    return grounds;
}

std::vector<bool> Outline::slice(LineId line) const {
    std::vector<bool> kept(entries_.size());
    kept[index(line)] = true;
    for (std::size_t i = index(line); i > 0; --i) {
        if (!kept[i]) continue;
        for (const LineId premise : proof_.lines[i].premises) kept[index(premise)] = true;
    }
    return kept;
}

std::vector<LineRange> lines_of_stages(const Proof& proof) {
    std::vector<LineRange> stages(1);
    for (const Line& line : proof.lines) {
        if (line.rule == Rule::lemma) stages.push_back({stages.back().end, stages.back().end});
        ++stages.back().end;
    }
    return stages;
}

std::string statement(const Line& line, std::size_t width) {
    if (line.rule != Rule::fix) return print_wrapped(line.formula, width);
    std::string text = "arbitrary";
    for (const Term name : line.terms) text.append(" ").append(print(name));
    return text;
}

Position source_of_action(Term occurs, const Theory& theory) {
    const Action& action = *theory.domain().action_named(occurs[2].head());
    for (const Requirement& requirement : action.requirements) {
        if (requirement.phase == Phase::start && may_equal(requirement.occurs[2], occurs[2])) return requirement.where;
    }
    for (const Law& law : action.laws) {
        if (may_equal(law.occurs[2], occurs[2])) return law.axiom.where;
    }
    return {};
}

std::string short_source(Position where) {
    const std::string whole = where.to_string();
    return whole.substr(whole.find_last_of("/\\") + 1);
}

}  // namespace hence
