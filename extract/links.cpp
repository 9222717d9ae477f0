#include "extract/links.hpp"

#include <algorithm>
#include <ranges>

namespace hence {
namespace {

using Kind = CausalLink::Kind;

Kind kind_of_effect(Term effect) {
    if (!effect.is(Op::equal) || !effect[0].is(Op::value)) return Kind::gives;
    const Term value = effect[1];
    const bool builds = (value.is(Op::add) || value.is(Op::subtract)) && value[0].is(Op::value);
    if (!builds || value[0][1] != effect[0][1]) return Kind::gives;
    const bool is_negative = value[1].is(Op::number) && value[1].number() < 0;
    return value.is(Op::add) != is_negative ? Kind::raises : Kind::lowers;
}

class LinkReader {
public:
    LinkReader(const Theorem& theorem, const Theory& theory, StageId stage, LineRange lines)
        : proof_(theorem.proof()),
          steps_(theorem.stages()[index(stage)].occurrences),
          terms_(*theorem.terms()),
          theory_(theory),
          lines_(lines),
          origins_(lines.end - lines.first),
          owners_(origins_.size()) {
        for (const Occurrence& step : steps_) step_ids_.emplace(step.interval, static_cast<StepId>(step_ids_.size()));
    }

    CausalLinks read() && {
        for (std::size_t i = lines_.first; i < lines_.end; ++i) read_line(static_cast<LineId>(i));
        CausalLinks result{{}, std::move(owners_)};
        // An increment that is only built on serves whatever reads the total.
        for (Provision& provision : provisions_ | std::views::reverse) {
            if (provision.users.empty() && provision.next) provision.users = provisions_[*provision.next].users;
        }
        for (Provision& provision : provisions_) {
            for (const std::optional<StepId> user : provision.users) {
                provision.link.to = user;
                if (user != provision.link.from) result.links.push_back(provision.link);
            }
        }
        return result;
    }

private:
    // An effect, as one line states it.
    struct Provision {
        CausalLink link;
        SmallVector<std::optional<StepId>, 2> users = {};
        std::optional<std::size_t> next = {};  // the increment that builds on this one
    };

    std::size_t place(LineId line) const { return index(line) - lines_.first; }

    std::optional<StepId> step_in(Term term) const {
        std::optional<StepId> step;
        for_each_part(term, Op::occurrence, [&](Term interval) {
            if (!step && step_ids_.contains(interval)) step = step_ids_.at(interval);
        });
        return step;
    }

    void read_line(LineId id) {
        const Line& line = proof_[id];
        switch (line.rule) {
            case Rule::ordering:
            case Rule::lasting: owners_[place(id)] = step_in(line.formula[line.formula.is(Op::before) ? 1 : 0]); break;
            case Rule::occurrence: read_occurrence(id); break;
            case Rule::completion: read_event(id, step_in(line.formula)); break;
            case Rule::narrated: latest_.reset(); break;
            case Rule::maintain: read_event(id, latest_); break;
            case Rule::branch:
            case Rule::conclude: use_premises(id, std::nullopt); break;
            default:
                if (!read_law(id) && !read_restatement(id)) inherit(id);
        }
    }

    void read_event(LineId id, std::optional<StepId> step) {
        owners_[place(id)] = latest_ = step;
        if (step) use_premises(id, step);
    }

    // That an argument has been learned is a condition which no line need state.
    void read_occurrence(LineId id) {
        const Term occurs = proof_[id].formula;
        const StepId step = step_ids_.at(occurs[1]);
        read_event(id, step);
        provide(id, {step, {}, Kind::gives, occurs, source_of_action(occurs, theory_)});
        for_each_part(occurs[2], Op::fresh, [&](Term fresh) {
            const StepId teacher = *step_in(fresh);
            const Term known = terms_.make(Op::knows, {theory_.planner, terms_.make(Op::finish, {fresh[0]}),
                                                       terms_.make(Op::standard_id, {fresh})});
            const Position law = source_of_action(proof_[steps_[index(teacher)].line].formula, theory_);
            provisions_.push_back({{teacher, {}, Kind::gives, known, law}, {step}});
        });
    }

    bool read_law(LineId id) {
        const Line& line = proof_[id];
        if (line.rule != Rule::implies_elim) return false;
        const Line &instance = proof_[line.premises[0]], &antecedent = proof_[line.premises[1]];
        const Term occurs = conjuncts(antecedent.formula).empty() ? Term() : conjuncts(antecedent.formula).back();
        const std::optional<StepId> step = occurs && occurs.is(Op::occurs) ? step_in(occurs[1]) : std::nullopt;
        if (!step || instance.rule != Rule::forall_elim) return false;
        owners_[place(line.premises[0])] = owners_[place(line.premises[1])] = step;
        use_premises(id, step);
        const Position law = theory_.find_axiom(proof_[instance.premises[0]].formula).value_or(Position());
        provide(id, {*step, {}, kind_of_effect(line.formula), line.formula, law});
        return true;
    }

    // A part of an effect, what it makes known, or the same with its value worked out.
    bool read_restatement(LineId id) {
        const Line& line = proof_[id];
        if (line.premises.empty()) return false;
        const auto found = stated_.find(line.premises.back());
        if (found == stated_.end()) return false;
        const Provision& effect = provisions_[found->second];
        CausalLink link = effect.link;
        const bool works_out = line.rule == Rule::evaluate && line.formula.is(Op::equal) && link.fact.is(Op::equal) &&
                               line.formula[0].is(Op::value) && link.fact[0].is(Op::value) &&
                               line.formula[0][0] == link.fact[0][0] &&
                               line.formula[0][1].head() == link.fact[0][1].head();
        if (!works_out && line.rule != Rule::and_elim && line.rule != Rule::knows_elim) return false;
        if (!works_out) link.kind = is_loan(line.formula, link.fact) ? Kind::returns : kind_of_effect(line.formula);
        link.fact = line.formula;
        for (const LineId premise : std::span(line.premises).first(line.premises.size() - 1)) {
            for (const std::size_t origin : origins_[place(premise)]) build_on(provisions_[origin], link);
        }
        provide(id, link);
        return true;
    }

    static bool is_loan(Term effect, Term all_effects) {
        const Kind kind = kind_of_effect(effect);
        const TermList others = conjuncts(all_effects);
        return kind != Kind::gives && std::ranges::any_of(others, [&](Term other) {
                   const Kind opposite = kind == Kind::raises ? Kind::lowers : Kind::raises;
                   return kind_of_effect(other) == opposite && other[0][1] == effect[0][1] &&
                          other[1][1] == effect[1][1];
               });
    }

    void build_on(Provision& earlier, const CausalLink& later) {
        const bool accumulates = later.kind != Kind::gives && earlier.link.kind != Kind::gives &&
                                 earlier.link.fact[0][1] == later.fact[0][1];
        if (accumulates) {
            earlier.next = provisions_.size();
        } else {
            earlier.users.emplace_back(later.from);
        }
    }

    void provide(LineId id, const CausalLink& link) {
        owners_[place(id)] = link.from;
        origins_[place(id)] = {provisions_.size()};
        stated_.emplace(id, provisions_.size());
        provisions_.push_back({link});
    }

    void inherit(LineId id) {
        auto& origins = origins_[place(id)];
        for (const LineId premise : proof_[id].premises) origins.append_range(origins_[place(premise)]);
        sort_unique(origins);
    }

    void use_premises(LineId id, std::optional<StepId> user) {
        for (const LineId premise : proof_[id].premises) {
            for (const std::size_t origin : origins_[place(premise)]) {
                if (user != provisions_[origin].link.from) provisions_[origin].users.push_back(user);
            }
        }
    }

    const Proof& proof_;
    const std::vector<Occurrence>& steps_;
    Terms& terms_;
    const Theory& theory_;
    LineRange lines_;
    Map<Term, StepId> step_ids_;
    std::vector<Provision> provisions_;
    Map<LineId, std::size_t> stated_;
    std::vector<SmallVector<std::size_t, 1>> origins_;  // for each line, the nearest provisions that it rests on
    std::vector<std::optional<StepId>> owners_;
    std::optional<StepId> latest_;  // the step of the last event
};

}  // namespace

CausalLinks causal_links(const Theorem& theorem, const Theory& theory, StageId stage, LineRange lines) {
    return LinkReader(theorem, theory, stage, lines).read();
}

}  // namespace hence
