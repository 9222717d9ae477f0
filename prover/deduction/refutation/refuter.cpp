#include "prover/deduction/refutation/refuter.hpp"

#include <algorithm>
#include <array>

#include "prover/deduction/refutation/transcript.hpp"
#include "prover/kernel/evidence.hpp"

namespace hence::deduction {
namespace {

constexpr std::uint64_t solver_call_cost = 1000;
constexpr Generation patience = 3;

bool is_numeric_side(Term side) { return !side.is(Op::symbol) && !side.is(Op::truth) && !side.is(Op::falsity); }

// Whether only arithmetic can tell what follows from the atom.
bool needs_arithmetic(Term atom) {
    return is_comparison(atom.op()) ||
           (atom.is(Op::equal) && (is_arithmetic(atom[0].op()) || is_arithmetic(atom[1].op())));
}

}  // namespace

Refuter::Refuter(Query& query, Scribe& scribe, std::span<const LineId> lines, Generation last_generation)
    : query_(query), scribe_(scribe), encoding_(query), last_generation_(last_generation) {
    for (const LineId line : lines) encoding_.assume(line, scribe.formula(line));
}

Refuter::Result Refuter::run(const Allowance& allowance) {
    for (;;) {
        const Solver::Result result = encoding_.solver().solve(allowance);
        if (result == Solver::Result::refuted) return Result::refuted;
        if (result == Solver::Result::unfinished) return Result::unfinished;
        Model model(encoding_);
        exact_ = !model.hides_constructors();
        if (add_rewrites(model) || add_witnesses(model, allowance) || add_knowledge(model) || add_arithmetic(model) ||
            add_instances(model, allowance))
            continue;
        return exact_ && !allowance.exhausted() ? Result::saturated : Result::unfinished;
    }
}

Refuter::Examples Refuter::examples(Term existential, const Allowance& allowance) {
    Examples found;
    if (encoding_.solver().solve(allowance) != Solver::Result::satisfied) return found;
    encoding_.sorts().observe(existential);
    Model model(encoding_);
    Matcher matcher(encoding_, model, allowance, Matcher::Mode::closed, unbounded);
    matcher.instances(existential, true, [&](std::span<const Term> values, Generation /*generation*/) {
        found.values.emplace_back(values.begin(), values.end());
        return true;
    });
    found.exhaustive = !matcher.guessed();
    return found;
}

std::vector<LineId> Refuter::write_settled(std::span<const Term> atoms) {
    std::vector<ClauseId> facts;
    for (const Term atom : atoms) {
        const std::optional<Literal> literal = encoding_.find(atom);
        if (const auto fact = literal ? encoding_.solver().fact_about(*literal) : std::nullopt) facts.push_back(*fact);
    }
    return transcribe(encoding_, scribe_, facts);
}

LineId Refuter::write() { return transcribe(encoding_, scribe_, std::array{encoding_.solver().refutation()}).front(); }

bool Refuter::add_witnesses(Model& model, const Allowance& allowance) {
    bool added = false;
    for (const Literal literal : model.existentials()) {
        if (!witnessed_.insert(literal).second) continue;
        const Term quantifier = encoding_.subject(literal);
        if (encoding_.generation(quantifier) >= last_generation_) {
            reuse_witnesses(literal, model, allowance);
            added = true;
            continue;
        }
        const TermList names = scribe_.new_names(quantifier);
        const Term body = instance(query_.terms, quantifier, names);
        Inference inference = quantifier.is(Op::exists) ? Inference{Rule::exists_elim, {quantifier}, body}
                                                        : Inference{Rule::forall_intro, {body}, quantifier};
        inference.terms.assign(names.begin(), names.end());
        added = encoding_.add(literal, std::move(inference), encoding_.generation(quantifier)) || added;
    }
    return added;
}

// Guesses that a witness is among the terms that there are.
void Refuter::reuse_witnesses(Literal existential, Model& model, const Allowance& allowance) {
    const Term quantifier = encoding_.subject(existential);
    TermList options;
    Matcher(encoding_, model, allowance, Matcher::Mode::closed, unbounded)
        .all_instances(quantifier, [&](std::span<const Term> values, Generation /*generation*/) {
            const Term body = instance(query_.terms, quantifier, values);
            options.push_back(is_positive(existential) ? body : query_.terms.negation(body));
            return true;
        });
    const Term guess = query_.terms.disjunction(options);
    encoding_.add(existential, {Rule::suppose, {encoding_.formula(existential)}, guess},
                  encoding_.generation(quantifier));
}

// Carries each literal to its normal form. The equations are among the literals, so this completes them too.
bool Refuter::add_rewrites(const Model& model) {
    bool added = false;
    for (Literal literal : model.atoms()) {
        while (const Model::Rewrite* rewrite = model.rewrite_in(literal)) {
            const Term before = encoding_.formula(literal);
            const Term after = replace(query_.terms, before, rewrite->from, rewrite->to);
            const Inference swap{Rule::equal_elim, {encoding_.subject(rewrite->equation), before}, after};
            if (!encoding_.add(literal, swap, encoding_.generation(encoding_.subject(literal)))) break;
            added = true;
            literal = encoding_.literal(after);
        }
    }
    return added;
}

bool Refuter::add_arithmetic(const Model& model) {
    std::vector<Term> core;
    bool needed = false;
    for (const Literal literal : model.atoms()) {
        const Term atom = encoding_.subject(literal);
        if (model.rewrite_in(literal) != nullptr) continue;
        needed = needed || needs_arithmetic(atom);
        if (is_comparison(atom.op()) || (atom.is(Op::equal) && std::ranges::all_of(atom.args(), is_numeric_side))) {
            core.push_back(encoding_.formula(literal));
        }
    }
    const auto contradictory = [&](std::span<const Term> formulas) {
        query_.budget.spend(solver_call_cost + 50 * formulas.size());
        return query_.arithmetic.entails(formulas, query_.terms.boolean(false));
    };
    if (!needed || !contradictory(core)) return false;
    for (std::size_t i = core.size(); i-- > 0;) {
        std::swap(core[i], core.back());
        if (contradictory(std::span(core).first(core.size() - 1))) core.pop_back();
    }
    const Inference conflict{Rule::arithmetic, {core.begin(), core.end()}, query_.terms.boolean(false)};
    return encoding_.add(encoding_.literal(core.front()), conflict, 0);
}

// An agent knows what follows by evaluation from the things that it knows.
bool Refuter::add_knowledge(const Model& model) {
    bool added = false;
    for (const Literal doubt : model.atoms()) {
        const Term doubted = encoding_.subject(doubt);
        if (!doubted.is(Op::knows) || is_positive(doubt)) continue;
        Inference inference{Rule::knows_that, {}, doubted};
        for (const Literal literal : model.atoms()) {
            const Term known = encoding_.subject(literal);
            if (!is_positive(literal) || !known.is(Op::knows) || known[0] != doubted[0] || known[1] != doubted[1])
                continue;
            inference.premises.push_back(known);
        }
        // Evaluation reads each premise under those before it, so the plain ones go first.
        auto& premises = inference.premises;
        std::stable_partition(premises.begin(), premises.end(),
                              [](Term known) { return !is_connective(known[2].op()); });
        Evidence evidence(encoding_.evaluator(), query_.terms);
        for (const Term known : premises) evidence.add(known[2]);
        if (evidence.contradictory() || !encoding_.evaluator().simplify(doubted[2], evidence).is(Op::truth)) continue;
        added = encoding_.add(doubt, std::move(inference), encoding_.generation(doubted)) || added;
    }
    return added;
}

// Instances that contradict the model outright come first. Later generations wait until the earlier ones are in order.
bool Refuter::add_instances(Model& model, const Allowance& allowance) {
    const auto add_each = [&](const auto& find) {
        bool added = false;
        for (const Literal universal : model.universals()) {
            find(encoding_.subject(universal), !is_positive(universal), [&](auto values, Generation generation) {
                added = add_instance(universal, values, generation) || added;
                return true;
            });
        }
        return added;
    };
    Matcher certain(encoding_, model, allowance, Matcher::Mode::certain, unbounded);
    if (add_each(std::bind_front(&Matcher::instances, &certain))) return true;

    for (; allowance.spend(); ++limit_) {
        Matcher prompted(encoding_, model, allowance, Matcher::Mode::prompted, 2 * limit_ + 1);
        if (add_each(std::bind_front(&Matcher::instances, &prompted))) return true;
        Matcher closed(encoding_, model, allowance, Matcher::Mode::closed, limit_);
        if (add_each(std::bind_front(&Matcher::instances, &closed))) return true;
        const auto widen = [&](Term quantifier, bool /*truth*/, const Matcher::Visit& visit) {
            if (closed.builds_enumerated(quantifier)) {
                closed.all_instances(quantifier, visit);
            } else if (limit_ >= patience && (quantifier.body().has(Op::forall) || quantifier.body().has(Op::exists))) {
                // An inner quantifier can seem to hold for ever, each time thanks to a newer term.
                Matcher(encoding_, model, allowance, Matcher::Mode::closed, limit_ / patience - 1)
                    .all_instances(quantifier, visit);
            }
        };
        if (add_each(widen)) return true;
        if (closed.postponed()) continue;
        exact_ = exact_ && !closed.approximate();
        break;
    }
    return false;
}

bool Refuter::add_instance(Literal universal, std::span<const Term> values, Generation generation) {
    const Term quantifier = encoding_.subject(universal);
    const Term body = instance(query_.terms, quantifier, values);
    query_.budget.spend(16);
    Inference inference = quantifier.is(Op::forall) ? Inference{Rule::forall_elim, {quantifier}, body}
                                                    : Inference{Rule::exists_intro, {body}, quantifier};
    inference.terms.assign(values.begin(), values.end());
    return encoding_.add(universal, std::move(inference), generation);
}

}  // namespace hence::deduction
