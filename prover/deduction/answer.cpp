#include "prover/deduction/answer.hpp"

#include <new>

#include "logic/state_rules.hpp"
#include "prover/deduction/chronicle.hpp"
#include "prover/deduction/derive.hpp"
#include "prover/deduction/refutation/refuter.hpp"

namespace hence {
namespace deduction {
namespace {

// Most questions are settled one way or the other at once, so both ways get a little work before either gets much.
constexpr std::uint64_t quick_work = 1'000'000;
constexpr std::uint64_t affirming_work = 50'000'000;
constexpr std::uint64_t denying_work = 5'000'000;
constexpr std::uint64_t listing_work = 10'000'000;

bool is_name(Term value) {
    if (!value) return false;
    const bool is_time = is_time_point(value.op()) || value.is(Op::interval);
    return value.is_identifier() || (is_time && std::ranges::all_of(value.args(), is_name));
}

class Inquiry {
public:
    Inquiry(Query& query, Term stated)
        : query_(query),
          terms_(query.terms),
          stated_(stated),
          variables_(free_variables(stated)),
          times_(time_variables(stated)),
          question_(terms_.quantified(Op::exists, variables_, stated)),
          chronicle_(query, question_),
          reasoner_(chronicle_.reasoner()),
          scribe_(terms_, reasoner_.writer.proof) {
        for_each_part(stated, Op::knows, [&](Term knows) { times_.push_back(knows[1]); });
    }

    Reply run() {
        const bool by_evaluation = suits_evaluation();
        if (by_evaluation && evaluate() && !found_.empty()) return affirm();
        if (by_evaluation && found_.empty() && !asks_open_value_) {
            if (const auto line = reasoner_.establish(terms_.negation(question_))) return conclude(*line);
        }
        hypotheses_ = chronicle_.hypotheses();
        if (!variables_.empty() && (found_.empty() || !chronicle_.only_facts())) list_answers();
        if (!found_.empty()) return affirm();
        if (asks_open_value_) return reply(Reply::Verdict::unknown, "the theory does not say what the value is");
        const std::optional<LineId> line = by_evaluation ? reasoner_.establish(question_) : std::nullopt;
        return line ? conclude(*line) : deduce();
    }

private:
    struct Instance {
        TermList values;
        LineId line;
    };

    // Evaluation tries every name for a rule's variables, which is worth it only where time comes into the question.
    bool suits_evaluation() const {
        bool by_rules = false;
        bool timeless = true;
        for_each_atom(stated_, [&](Term atom, bool /*positive*/, bool /*negative*/) {
            by_rules = by_rules || (atom.is(Op::symbol) && reasoner_.chaining.concludes(atom.head()));
            timeless = timeless && atom.op() < Op::before && !atom.has(Op::value) && !atom.has(Op::clock);
        });
        const auto is_timed = [](const HornRule& rule) { return rule.head.is(Op::symbol) && rule.body.has(Op::value); };
        return !by_rules || !timeless || std::ranges::any_of(query_.theory.domain().rules, is_timed);
    }

    // Collects the answers that evaluation finds, and says whether there can be no others.
    bool evaluate() {
        std::vector<TermList> candidates;
        bool exhaustive = true;
        const narration::Writer::Draft scratch(reasoner_.writer);
        for_each_part(stated_, Op::value, [&](Term value) {
            const Term simple = variables_.empty() || value.has(Op::variable) ? Term() : reasoner_.simplify_term(value);
            if (simple && simple.is(Op::value)) reasoner_.background.solve_for(simple);
        });
        reasoner_.evaluator.instances(variables_, stated_, reasoner_, {}, [&](const Bindings& bindings, Term met) {
            TermList values;
            for (const Term variable : variables_) values.push_back(bindings[variable]);
            const bool named = std::ranges::all_of(values, is_name);
            const auto is_open = [](Term value) { return value && !is_name(value); };
            asks_open_value_ = asks_open_value_ || (met.is(Op::truth) && std::ranges::any_of(values, is_open));
            exhaustive = exhaustive && named && met.is(Op::truth);
            if (named && met.is(Op::truth)) candidates.push_back(std::move(values));
            return true;
        });
        for (const TermList& values : in_order(std::move(candidates))) {
            if (!is_new(values)) continue;
            if (const auto line = reasoner_.establish(instance_for(values))) accept(values, *line);
        }
        return exhaustive;
    }

    // What is certain is true in every model, so one model gives all the candidates.
    void list_answers() {
        const Allowance allowance(query_.budget, listing_work);
        Refuter refuter(query_, scribe_, hypotheses_);
        complete_ = refuter.run(allowance.part(listing_work / 2)) == Refuter::Result::saturated;
        auto [candidates, exhaustive] = refuter.examples(question_, allowance);
        complete_ = complete_ && exhaustive;
        std::erase_if(candidates,
                      [&](const TermList& values) { return !std::ranges::all_of(values, is_name) || !is_new(values); });

        // What the model was forced into need not be found again for each candidate.
        std::vector<Term> atoms;
        for (const TermList& values : candidates) {
            for_each_atom(instance_for(values),
                          [&](Term atom, bool /*positive*/, bool /*negative*/) { atoms.push_back(atom); });
        }
        std::ranges::copy(refuter.write_settled(atoms), std::back_inserter(hypotheses_));
        for (const TermList& values : in_order(std::move(candidates))) {
            if (!is_new(values)) continue;
            const Derivation derivation = attempt(instance_for(values), std::min(quick_work, allowance.left()));
            if (derivation.line) accept(values, *derivation.line);
            complete_ = complete_ && (derivation.line || derivation.saturated);
        }
        complete_ = complete_ && !allowance.exhausted();
    }

    Reply deduce() {
        const Term denial = terms_.negation(question_);
        Derivation yes = attempt(question_, quick_work);
        Derivation no = yes.line ? Derivation() : attempt(denial, quick_work);
        if (!yes.line && !no.line && !yes.saturated) yes = attempt(question_, affirming_work);
        if (!yes.line && !no.line && !no.saturated) no = attempt(denial, denying_work);
        if (no.line) return conclude(*no.line);
        if (!yes.line) return unproved(yes, no);
        const Line& last = scribe_.proof()[*yes.line];
        if (variables_.empty() || last.rule != Rule::exists_intro || !std::ranges::all_of(last.terms, is_name)) {
            return conclude(*yes.line);
        }
        accept({last.terms.begin(), last.terms.end()}, last.premises[0]);
        return affirm();
    }

    Reply unproved(const Derivation& yes, const Derivation& no) {
        if (!yes.saturated) return reply(Reply::Verdict::gave_up, "no proof was found, but there may be one");
        if (!chronicle_.obstacle().empty()) {
            return reply(Reply::Verdict::gave_up, "the narrated events cannot be followed: " + chronicle_.obstacle());
        }
        Bindings present;
        for (const Term variable : variables_) {
            if (std::ranges::contains(times_, variable)) present.bind(variable, terms_.now());
        }
        const narration::Writer::Draft scratch(reasoner_.writer);
        if (present.size() > 0 && reasoner_.simplify(stated_, present).is(Op::falsity)) {
            return reply(Reply::Verdict::unknown, "it is false at t-now, and is not known to hold at any other time");
        }
        return reply(Reply::Verdict::unknown, no.saturated ? "neither it nor its negation follows from the theory"
                                                           : "it does not follow from the theory");
    }

    Derivation attempt(Term formula, std::uint64_t work) {
        return derive(query_, scribe_.proof(), hypotheses_, formula, work);
    }

    Term instance_for(const TermList& values) {
        return variables_.empty() ? stated_ : instance(terms_, question_, values);
    }

    std::vector<TermList> in_order(std::vector<TermList> candidates) const {
        if (times_.empty()) return candidates;
        const auto column = std::ranges::find(variables_, times_.front()) - variables_.begin();
        if (column == std::ssize(variables_)) return candidates;
        std::ranges::stable_sort(
            candidates, {}, [&](const TermList& values) { return reasoner_.story.timeline().find(values[column]); });
        return candidates;
    }

    // What an answer says apart from when.
    Term gist(const TermList& values) {
        TermList kept;
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (!std::ranges::contains(times_, variables_[i])) kept.push_back(values[i]);
        }
        return terms_.make(Op::conjunction, kept);
    }

    bool is_new(const TermList& values) { return !gists_.contains(gist(values)); }

    void accept(const TermList& values, LineId line) {
        gists_.insert(gist(values));
        found_.push_back({values, line});
    }

    // One proof vouches for all the answers, since it joins them before it takes the first as its example.
    Reply affirm() {
        LineId example = found_.front().line;
        if (variables_.empty()) return conclude(example);
        std::vector<LineId> lines;
        std::vector<Term> formulas;
        for (const Instance& each : found_) {
            lines.push_back(each.line);
            formulas.push_back(scribe_.formula(each.line));
        }
        if (found_.size() > 1) {
            const LineId all = scribe_.add(Rule::and_intro, terms_.conjunction(formulas), lines);
            example = scribe_.add(Rule::and_elim, formulas.front(), {all});
        }
        Reply result = conclude(scribe_.add(Rule::exists_intro, question_, {example}, found_.front().values));

        // Pruning has moved the lines.
        const Proof& proof = result.theorem->proof();
        example = proof[proof.lines.back().premises[0]].premises[0];
        for (std::size_t i = 0; i < found_.size(); ++i) {
            const LineId line = found_.size() == 1 ? example : proof[proof[example].premises[0]].premises[i];
            result.answers.push_back({{found_[i].values.begin(), found_[i].values.end()}, line});
        }
        return result;
    }

    Reply conclude(LineId line) {
        const Term formula = scribe_.formula(line);
        scribe_.add(Rule::conclude, formula, {line});
        Reply result = reply(formula == question_ ? Reply::Verdict::yes : Reply::Verdict::no);
        result.theorem = check(query_, reasoner_.writer.pruned());
        result.complete = complete_ || formula != question_;
        return result;
    }

    Reply reply(Reply::Verdict verdict, std::string reason = {}) const {
        return {.verdict = verdict, .variables = {variables_.begin(), variables_.end()}, .reason = std::move(reason)};
    }

    Query& query_;
    Terms& terms_;
    Term stated_;
    TermList variables_, times_;
    Term question_;
    Chronicle chronicle_;
    narration::Reasoner& reasoner_;
    Scribe scribe_;
    std::vector<LineId> hypotheses_;
    std::vector<Instance> found_;
    Set<Term> gists_;
    // Every fluent has some value, so to be told that there is one answers nothing.
    bool asks_open_value_ = false;
    bool complete_ = true;
};

}  // namespace
}  // namespace deduction

Reply ask(Query& query) {
    const Goal* goal = query.theory.goal();
    if (goal == nullptr) throw InputError({}, "there is no question; state one with (goal FORMULA)");
    try {
        narration::require_consistent_facts(query);
        const std::size_t undecided = query.arithmetic.undecided();
        Reply reply = deduction::Inquiry(query, goal->question).run();
        if (query.arithmetic.undecided() == undecided) return reply;
        if (!reply.theorem) return {.reason = Arithmetic::too_hard};
        reply.complete = reply.complete && reply.variables.empty();
        return reply;
    } catch (const narration::Contradiction& contradiction) {
        throw contradiction.complaint();
    } catch (const LimitReached& limit) {
        return {.reason = limit.what()};
    } catch (const std::bad_alloc&) {
        return {.reason = "the memory limit was reached"};
    }
}

}  // namespace hence
