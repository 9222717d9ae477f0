#include "extract/reasons.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"

namespace hence {
namespace {

bool takes_apart(Rule rule) {
    return rule == Rule::forall_elim || rule == Rule::and_elim || rule == Rule::implies_elim || rule == Rule::iff_elim;
}

// What is said of a rule that is worth a mention, or nothing.
std::string_view manner(Rule rule) {
    switch (rule) {
        case Rule::persist: return "nothing changes it in between";
        case Rule::explanation: return "something made that change";
        case Rule::closed: return "not stated, in a closed world";
        case Rule::unfold: return "by its definition";
        case Rule::unfounded: return "no definition gives it";
        case Rule::arithmetic: return "by arithmetic";
        case Rule::knows_elim: return "what is known is true";
        case Rule::recall: return "what is known stays known";
        case Rule::reductio:
        case Rule::not_intro: return "the opposite leads to a contradiction";
        default: return {};
    }
}

Position source_of(const Theory& theory, Term axiom) {
    for (const Constraint& constraint : theory.domain().constraints) {
        if (constraint.axiom.formula == axiom) return constraint.axiom.where;
    }
    return theory.find_axiom(axiom).value_or(Position());
}

// The lines that `last` rests on, in order, and for each whether it stands outside all subproofs.
std::vector<std::pair<LineId, bool>> ancestry(const Proof& proof, LineId last) {
    std::vector<bool> used(index(last) + 1);
    used.back() = true;
    for (std::size_t i = used.size(); i-- > 0;) {
        // An event's premises show what it does to everything, and not why it happened.
        if (!used[i] || proof.lines[i].rule == Rule::narrated) continue;
        for (const LineId premise : proof.lines[i].premises) used[index(premise)] = true;
    }
    std::vector<std::pair<LineId, bool>> lines;
    std::size_t depth = 0;
    for (std::size_t i = 0; i < used.size(); ++i) {
        const Rule rule = proof.lines[i].rule;
        depth = depth + (opens_subproof(rule) ? 1 : 0) - (closes_subproof(rule) ? 1 : 0);
        if (used[i]) lines.emplace_back(static_cast<LineId>(i), depth == 0);
    }
    return lines;
}

}  // namespace

std::vector<Reason> reasons_for(const Theorem& theorem, const Theory& theory, LineId last) {
    const Proof& proof = theorem.proof();
    std::vector<Reason> reasons;
    Set<Term> said, applied;
    const auto say = [&](Term formula, std::string_view how, Position where = {}) {
        if (said.insert(formula).second) reasons.push_back({formula, how, where});
    };
    Map<LineId, LineId> roots;  // the axiom or event that each line is a part of
    for (const auto& [id, outermost] : ancestry(proof, last)) {
        const Line& line = proof[id];
        const auto root = takes_apart(line.rule) ? roots.find(line.premises[0]) : roots.end();
        const Term atom = line.formula.is(Op::negation) ? line.formula[0] : line.formula;
        if (line.rule == Rule::axiom || line.rule == Rule::narrated) {
            roots.emplace(id, id);
            say(line.formula, line.rule == Rule::axiom ? "stated" : "narrated", source_of(theory, line.formula));
        } else if (root != roots.end()) {
            const Line& origin = proof[root->second];
            roots.emplace(id, LineId(root->second));
            if (!outermost || is_connective(atom.op())) continue;
            applied.insert(origin.formula);
            const bool by_rule = origin.rule == Rule::axiom;
            say(line.formula, by_rule ? "by the rule" : "narrated",
                source_of(theory, by_rule ? origin.formula : line.formula));
        } else if (outermost && !manner(line.rule).empty()) {
            say(line.formula, manner(line.rule));
        }
    }
    say(proof[last].formula, "follows");
    std::erase_if(reasons, [&](const Reason& reason) { return applied.contains(reason.formula); });
    return reasons;
}

std::string render_reasons(const std::vector<Reason>& reasons, std::string_view margin) {
    std::string text;
    for (const auto& [formula, how, where] : reasons) {
        text += fmt::format("{}{}  ; {}{}{}\n", margin, print_formula(formula), how, where.source ? " at " : "",
                            where.to_string());
    }
    return text;
}

}  // namespace hence
