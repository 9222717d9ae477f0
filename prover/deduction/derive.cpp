#include "prover/deduction/derive.hpp"

#include "prover/deduction/chaining.hpp"
#include "prover/deduction/refutation/refuter.hpp"

namespace hence::deduction {
namespace {

// A direct proof only reads better than a refutation, so little is spent on finding one.
constexpr std::uint64_t chaining_work = 20'000;
constexpr std::uint64_t brief_work = 300'000;
constexpr Generation deepest_model = 4;

// Whether one of the lines from `first` on says `false` without resting on any of their suppositions.
bool contradicts_outright(const Proof& proof, std::size_t first) {
    constexpr std::size_t none = SIZE_MAX;
    std::vector<std::size_t> outermost;  // for each line, the first open supposition that it rests on
    for (const Line& line : std::span(proof.lines).subspan(first)) {
        std::size_t supposition = line.rule == Rule::suppose ? first + outermost.size() : none;
        for (const LineId premise : line.premises) {
            if (index(premise) >= first) supposition = std::min(supposition, outermost[index(premise) - first]);
        }
        if (closes_subproof(line.rule) && supposition == index(line.premises[0])) supposition = none;
        if (supposition == none && line.formula.is(Op::falsity)) return true;
        outermost.push_back(supposition);
    }
    return false;
}

// Takes the goal apart by the introduction rules. Each is invertible, so a part that does not follow settles it.
class Introducer {
public:
    Introducer(Query& query, Proof& proof, std::uint64_t work)
        : query_(query), terms_(query.terms), scribe_(query.terms, proof), allowance_(query.budget, work) {}

    Derivation derive(std::span<const LineId> hypotheses, Term goal) {
        const std::size_t size = scribe_.proof().lines.size();
        for (const LineId line : hypotheses) admit(line);
        if (const std::optional<LineId> line = prove(goal, true)) {
            const LineId kept = scribe_.keep_only(*line);
            const Proof& proof = scribe_.proof();
            if (proof.claim == Proof::Claim::answer || !contradicts_outright(proof, size)) return {kept};
        }
        scribe_.erase_from(size);
        return {{}, saturated_};
    }

private:
    // Adds a line to those that may be used, taken apart by the eliminations that involve no choice.
    void admit(LineId line) {
        const Term formula = scribe_.formula(line);
        query_.budget.spend();
        if (formula.is(Op::conjunction)) {
            for (const Term part : formula.args()) admit(scribe_.add(Rule::and_elim, part, {line}));
        } else if (formula.is(Op::exists)) {
            const TermList names = scribe_.new_names(formula);
            admit(scribe_.add(Rule::exists_elim, instance(terms_, formula, names), {line}, names));
        } else {
            available_.push_back(line);
        }
    }

    // Only the outermost equivalence is split in two, since a chain of them would double the proof at each link.
    std::optional<LineId> prove(Term goal, bool may_split) {
        if (!allowance_.spend(1 + available_.size() / 8)) return {};
        const auto stated = std::ranges::find(available_, goal, [&](LineId line) { return scribe_.formula(line); });
        if (stated != available_.end()) return *stated;
        switch (goal.op()) {
            case Op::conjunction: return prove_each(Rule::and_intro, goal, goal.args(), may_split);
            case Op::forall: return prove_for_all(goal, may_split);
            case Op::implies: {
                const LineId supposition = scribe_.suppose(goal[0]);
                const auto consequent = supposing(supposition, [&] { return prove(goal[1], may_split); });
                return consequent ? std::optional(scribe_.discharge(supposition, *consequent)) : std::nullopt;
            }
            case Op::iff: {
                if (!may_split) break;
                const std::array ways{terms_.implies(goal[0], goal[1]), terms_.implies(goal[1], goal[0])};
                return prove_each(Rule::iff_intro, goal, ways, false);
            }
            default: break;
        }
        const Allowance share = allowance_.part(std::min(chaining_work, allowance_.left() / 4));
        if (const auto line = chain_back(query_, scribe_, available_, goal, share)) return line;
        return goal.is(Op::falsity) ? refute() : prove_indirectly(goal);
    }

    std::optional<LineId> prove_each(Rule rule, Term goal, std::span<const Term> parts, bool may_split) {
        SmallVector<LineId> premises;
        for (const Term part : parts) {
            const std::optional<LineId> line = prove(part, may_split);
            if (!line) return {};
            premises.push_back(*line);
        }
        return scribe_.add(rule, goal, premises);
    }

    std::optional<LineId> prove_for_all(Term goal, bool may_split) {
        const TermList names = scribe_.new_names(goal);
        const LineId fix = scribe_.add(Rule::fix, terms_.boolean(true), {}, names);
        const std::optional<LineId> each = prove(instance(terms_, goal, names), may_split);
        return each ? std::optional(scribe_.add(Rule::forall_intro, goal, {fix, *each})) : std::nullopt;
    }

    std::optional<LineId> prove_indirectly(Term goal) {
        const bool negative = goal.is(Op::negation);
        const LineId supposition = scribe_.suppose(negative ? goal[0] : terms_.negation(goal));
        const std::optional<LineId> absurdity = supposing(supposition, [&] { return refute(); });
        if (!absurdity) return {};
        return scribe_.add(negative ? Rule::not_intro : Rule::reductio, goal, {supposition, *absurdity});
    }

    template <class Prove>
    std::optional<LineId> supposing(LineId supposition, const Prove& prove_inside) {
        const std::size_t outside = available_.size();
        admit(supposition);
        const std::optional<LineId> line = prove_inside();
        available_.resize(outside);
        return line;
    }

    std::optional<LineId> refute() {
        Refuter refuter(query_, scribe_, available_);
        // Where witnesses call for witnesses without end, only a finite model can show that there is no proof.
        const auto brief = [&] { return allowance_.part(std::min(brief_work, allowance_.left() / 8)); };
        Refuter::Result result = refuter.run(brief());
        for (Generation last = 1; result == Refuter::Result::unfinished && last <= deepest_model; ++last) {
            const Refuter::Result small = Refuter(query_, scribe_, available_, last).run(brief());
            if (small == Refuter::Result::saturated) result = small;
            if (small != Refuter::Result::refuted) break;
        }
        if (result == Refuter::Result::unfinished) result = refuter.run(allowance_);
        saturated_ = result == Refuter::Result::saturated;
        return result == Refuter::Result::refuted ? std::optional(refuter.write()) : std::nullopt;
    }

    Query& query_;
    Terms& terms_;
    Scribe scribe_;
    Allowance allowance_;
    std::vector<LineId> available_;
    bool saturated_ = false;
};

}  // namespace

Derivation derive(Query& query, Proof& proof, std::span<const LineId> hypotheses, Term goal, std::uint64_t work) {
    return Introducer(query, proof, work).derive(hypotheses, goal);
}

}  // namespace hence::deduction
