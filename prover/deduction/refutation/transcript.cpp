#include "prover/deduction/refutation/transcript.hpp"

#include <algorithm>

namespace hence::deduction {
namespace {

bool names_witnesses(const Inference& inference) {
    return inference.rule == Rule::exists_elim || inference.rule == Rule::forall_intro;
}

class Transcript {
public:
    Transcript(Encoding& encoding, Scribe& scribe)
        : encoding_(encoding),
          solver_(encoding.solver()),
          scribe_(scribe),
          terms_(scribe.terms()),
          lines_(encoding.literal_count()) {}

    std::vector<LineId> write(std::span<const ClauseId> results) {
        const std::vector<bool> needed = support(results);
        for (std::size_t i = 0; i < needed.size(); ++i) {
            if (needed[i]) write_clause(static_cast<ClauseId>(i));
        }
        std::vector<LineId> lines;
        for (const ClauseId result : results) {
            const Clause& clause = solver_[result];
            lines.push_back(clause.literals.empty() ? contradict(clause.conflict)
                                                    : line_for(encoding_.formula(clause.literals[0])));
        }
        return lines;
    }

private:
    // The clauses that the results rest on, and those that name a witness which these speak of.
    std::vector<bool> support(std::span<const ClauseId> results) const {
        std::vector<bool> needed(results.empty() ? 0 : index(std::ranges::max(results)) + 1);
        for (const ClauseId result : results) needed[index(result)] = true;
        Set<Term> mentioned;
        for (std::size_t i = needed.size(); i-- > 0;) {
            const Clause& clause = solver_[static_cast<ClauseId>(i)];
            if (clause.origin == Clause::Origin::given) {
                const Inference& inference = encoding_.inference(static_cast<ClauseId>(i));
                const auto is_mentioned = [&](Term name) { return mentioned.contains(name); };
                if (names_witnesses(inference) && std::ranges::any_of(inference.terms, is_mentioned)) needed[i] = true;
                if (!needed[i]) continue;
                for (const Term term : inference.terms) collect_parameters(term, mentioned);
                for (const Literal literal : clause.literals) collect_parameters(encoding_.subject(literal), mentioned);
            } else if (needed[i]) {
                const auto need = [&](ClauseId reason) {
                    needed[index(reason)] = true;
                    for (const Literal literal : solver_[reason].literals) {
                        const std::optional<ClauseId> fact = solver_.fact_about(literal);
                        if (fact && index(*fact) < i) needed[index(*fact)] = true;
                    }
                };
                for (const Clause::Step& step : clause.steps) need(step.reason);
                if (clause.origin == Clause::Origin::lemma) need(clause.conflict);
            }
        }
        return needed;
    }

    void write_clause(ClauseId id) {
        const Clause& clause = solver_[id];
        encoding_.query().budget.spend(16 * (1 + clause.steps.size()));
        if (clause.origin == Clause::Origin::fact) {
            follow(clause);
        } else if (clause.origin == Clause::Origin::lemma) {
            if (!clause.literals.empty()) write_lemma(id);
        } else if (const Inference& inference = encoding_.inference(id); names_witnesses(inference)) {
            write_witness(id, inference);
        }
    }

    void follow(const Clause& clause) {
        for (const auto [implied, reason] : clause.steps) lines_[index(implied)] = propagate(reason, implied);
    }

    // Proves that the lemma's literals are not all false.
    void write_lemma(ClauseId id) {
        const Clause& clause = solver_[id];
        TermList supposed;
        for (const Literal literal : clause.literals) supposed.push_back(encoding_.formula(~literal));
        const LineId supposition = scribe_.suppose(terms_.conjunction(supposed));
        for (std::size_t i = 0; i < supposed.size(); ++i) {
            lines_[index(~clause.literals[i])] =
                supposed.size() == 1 ? supposition : scribe_.add(Rule::and_elim, supposed[i], {supposition});
        }
        follow(clause);
        const LineId line = scribe_.retract(supposition, contradict(clause.conflict));
        for (const Literal literal : clause.literals) lines_[index(~literal)].reset();
        for (const Clause::Step& step : clause.steps) lines_[index(step.implied)].reset();
        const Term falsity = terms_.boolean(false);
        lemmas_[id] = supposed.size() == 1
                          ? Inference{Rule::axiom, {}, scribe_.formula(line), {}, line}
                          : Inference{Rule::not_elim, {supposed.begin(), supposed.end()}, falsity, {}, line};
    }

    // Names the witnesses at once if they are known to exist. Otherwise it names things that are witnesses if any are.
    void write_witness(ClauseId id, const Inference& inference) {
        const std::span<const Term> names = inference.terms;
        const Term premise = inference.premises[0];
        const bool existential = inference.rule == Rule::exists_elim;
        if (existential && lines_[index(encoding_.literal(premise))]) {
            const LineId line = scribe_.add(Rule::exists_elim, inference.conclusion, {line_for(premise)}, names);
            lemmas_[id] = {Rule::axiom, inference.premises, inference.conclusion, {}, line};
            return;
        }
        const LineId choice = write_choice(existential ? premise : inference.conclusion);
        const LineId line =
            scribe_.add(Rule::exists_elim, terms_.implies(premise, inference.conclusion), {choice}, names);
        lemmas_[id] = {Rule::exists_elim, inference.premises, inference.conclusion, {}, line};
    }

    // (exists (?x) (-> (exists (?x) A) A)), or (exists (?x) (-> A (forall (?x) A))).
    LineId write_choice(Term quantifier) {
        const bool existential = quantifier.is(Op::exists);
        const Term body = quantifier.body();
        const Term choice =
            terms_.quantified(Op::exists, quantifier.bound(),
                              existential ? terms_.implies(quantifier, body) : terms_.implies(body, quantifier));
        const LineId denial = scribe_.suppose(terms_.negation(choice));
        const auto against_denial = [&](LineId reason, std::span<const Term> values) {
            const LineId implication = scribe_.weaken(reason, instance(terms_, choice, values));
            return scribe_.clash(scribe_.add(Rule::exists_intro, choice, {implication}, values), denial);
        };

        const TermList names = scribe_.new_names(quantifier);
        const Term named = instance(terms_, quantifier, names);
        LineId settled{};
        if (existential) {
            const LineId some = scribe_.suppose(quantifier);
            const LineId witness = scribe_.add(Rule::exists_elim, named, {some}, names);
            settled = scribe_.retract(some, against_denial(witness, names));
        } else {
            const LineId fix = scribe_.add(Rule::fix, terms_.boolean(true), {}, names);
            const LineId exception = scribe_.suppose(terms_.negation(named));
            const LineId each = scribe_.add(Rule::reductio, named, {exception, against_denial(exception, names)});
            settled = scribe_.add(Rule::forall_intro, quantifier, {fix, each});
        }
        const TermList anything(names.size(), terms_.name("anything"));
        return scribe_.retract(denial, against_denial(settled, anything));
    }

    const Inference& inference_of(ClauseId id) const {
        const auto lemma = lemmas_.find(id);
        return lemma == lemmas_.end() ? encoding_.inference(id) : lemma->second;
    }

    // The clause's one literal that is not false: directly if it is what the inference concludes.
    LineId propagate(ClauseId id, Literal implied) {
        const Inference& inference = inference_of(id);
        const auto denies = [&](Term premise) { return encoding_.literal(premise) == ~implied; };
        if (std::ranges::none_of(inference.premises, denies)) return apply(inference);
        const LineId supposition = scribe_.suppose(encoding_.formula(~implied));
        lines_[index(~implied)] = supposition;
        const LineId absurdity = contradict(id);
        lines_[index(~implied)].reset();
        return scribe_.retract(supposition, absurdity);
    }

    // `false`, from a clause whose literals are all false.
    LineId contradict(ClauseId id) {
        const Inference& inference = inference_of(id);
        const LineId conclusion = apply(inference);
        if (inference.conclusion.is(Op::falsity)) return conclusion;
        return scribe_.clash(conclusion, lines_[index(~encoding_.literal(inference.conclusion))].value());
    }

    LineId line_for(Term formula) {
        return scribe_.restate(lines_[index(encoding_.literal(formula))].value(), formula);
    }

    LineId apply(const Inference& inference) {
        if (inference.rule == Rule::axiom) return inference.line;
        const Term conclusion = inference.conclusion;
        SmallVector<LineId> premises;
        for (const Term premise : inference.premises) premises.push_back(line_for(premise));
        switch (inference.rule) {
            case Rule::exists_elim: return scribe_.add(Rule::implies_elim, conclusion, {inference.line, premises[0]});
            case Rule::implies_intro: return scribe_.weaken(premises[0], conclusion);
            case Rule::not_elim: {
                const Term all = terms_.conjunction(inference.premises);
                return scribe_.clash(scribe_.add(Rule::and_intro, all, premises), inference.line);
            }
            case Rule::iff_intro: {
                const bool both_true = inference.premises[0] == conclusion[0];
                const LineId forth =
                    scribe_.weaken(premises[both_true ? 1 : 0], terms_.implies(conclusion[0], conclusion[1]));
                const LineId back =
                    scribe_.weaken(premises[both_true ? 0 : 1], terms_.implies(conclusion[1], conclusion[0]));
                return scribe_.add(Rule::iff_intro, conclusion, {forth, back});
            }
            case Rule::or_elim:
                for (std::size_t i = 1; i < premises.size(); ++i) {
                    const LineId supposition = scribe_.suppose(inference.premises[0][i - 1]);
                    premises[i] = scribe_.discharge(supposition, scribe_.clash(supposition, premises[i]));
                }
                break;
            default: break;
        }
        return scribe_.add(inference.rule, conclusion, premises, inference.terms);
    }

    Encoding& encoding_;
    const Solver& solver_;
    Scribe& scribe_;
    Terms& terms_;
    std::vector<std::optional<LineId>> lines_;  // for each literal that holds at this place in the proof
    // How to use a clause that has been proved as `line`: as it stands (axiom), as an implication (exists_elim), or
    // as the denial of its premises' conjunction (not_elim).
    Map<ClauseId, Inference> lemmas_;
};

}  // namespace

std::vector<LineId> transcribe(Encoding& encoding, Scribe& scribe, std::span<const ClauseId> results) {
    return Transcript(encoding, scribe).write(results);
}

}  // namespace hence::deduction
