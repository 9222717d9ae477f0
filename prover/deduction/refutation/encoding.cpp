#include "prover/deduction/refutation/encoding.hpp"

#include "prover/deduction/unaided.hpp"

namespace hence::deduction {

Encoding::Encoding(Query& query)
    : query_(query), terms_(query.terms), evaluator_(query), solver_(query.budget), sorts_(query.terms) {}

void Encoding::assume(LineId line, Term formula) {
    current_.reset();
    const Literal assumed = literal(formula);
    assumptions_.push_back(assumed);
    Inference inference{.rule = Rule::axiom, .conclusion = formula, .line = line};
    const ClauseId clause = solver_.add(clause_of(inference));
    inferences_.emplace(clause, std::move(inference));
    expand(assumed);
}

bool Encoding::add(Literal trigger, Inference inference, Generation generation) {
    TermList parts(inference.premises.begin(), inference.premises.end());
    parts.push_back(inference.conclusion);
    if (!added_.emplace(trigger, terms_.conjunction(parts)).second) return false;
    current_ = generation;
    oblige(trigger, std::move(inference));
    return true;
}

Literal Encoding::literal(Term formula) {
    if (formula.is(Op::negation)) return ~literal(formula[0]);
    const auto [entry, is_new] = literals_.try_emplace(formula);
    if (!is_new) return entry->second;
    entry->second = solver_.add_variable();
    subjects_.push_back(formula);
    expanded_.resize(expanded_.size() + 2);
    obligations_.resize(obligations_.size() + 2);
    if (is_quantifier(formula.op()) || !is_connective(formula.op())) {
        sorts_.observe(formula);
        generations_.emplace(formula, current_.value_or(0));
        for (const Term arg : formula.args()) date(arg);
    }
    return entry->second;
}

std::optional<Literal> Encoding::find(Term formula) const {
    const auto entry = literals_.find(formula);
    return entry == literals_.end() ? std::nullopt : std::optional(entry->second);
}

Term Encoding::formula(Literal literal) const {
    return is_positive(literal) ? subject(literal) : terms_.negation(subject(literal));
}

Term Encoding::simplified(Term atom) {
    const auto [entry, is_new] = simplified_.try_emplace(atom);
    if (!is_new) return entry->second;
    const Term simple = simplify_unaided(evaluator_, atom);
    // The rules of knowledge take what is known as it is written.
    return entry->second = atom.is(Op::knows) && !is_constructed(simple) ? atom : simple;
}

Generation Encoding::generation(Term term) const {
    const auto entry = generations_.find(term);
    return entry == generations_.end() ? 0 : entry->second;
}

// A term that an inference brings in is one generation later than the inference. Only a formula's parts are dated that
// are terms, since each closed instance of the others is dated when it is encoded.
void Encoding::date(Term term) {
    if (!is_connective(term.op()) && !generations_.emplace(term, current_ ? *current_ + 1 : 0).second) return;
    for (const Term arg : term.args()) date(arg);
}

SmallVector<Literal, 3> Encoding::clause_of(const Inference& inference) {
    SmallVector<Literal, 3> clause;
    for (const Term premise : inference.premises) clause.push_back(~literal(premise));
    if (!inference.conclusion.is(Op::falsity)) clause.push_back(literal(inference.conclusion));
    return clause;
}

void Encoding::oblige(Literal trigger, Inference inference) {
    query_.budget.spend(16 + 4 * inference.premises.size());
    const SmallVector<Literal, 3> literals = clause_of(inference);
    const ClauseId clause = solver_.add(literals);
    inferences_.emplace(clause, std::move(inference));
    obligations_[index(trigger)].push_back(clause);
    for (const Literal other : literals) {
        if (other != ~trigger) expand(other);
    }
}

// Says what must hold if the literal does. Its opposite is expanded only if some clause calls for that.
void Encoding::expand(Literal literal) {
    if (expanded_[index(literal)]) return;
    expanded_[index(literal)] = true;
    const Term formula = subject(literal);
    if (!is_connective(formula.op())) {
        expand_atom(literal, formula);
    } else if (is_positive(literal)) {
        expand_true(literal, formula);
    } else {
        expand_false(literal, formula);
    }
}

void Encoding::expand_true(Literal literal, Term formula) {
    switch (formula.op()) {
        case Op::conjunction:
            for (const Term part : formula.args()) oblige(literal, {Rule::and_elim, {formula}, part});
            break;
        case Op::disjunction: {
            Inference cases{Rule::or_elim, {formula}, terms_.boolean(false)};
            for (const Term part : formula.args()) cases.premises.push_back(terms_.negation(part));
            oblige(literal, std::move(cases));
            break;
        }
        case Op::implies: oblige(literal, {Rule::implies_elim, {formula, formula[0]}, formula[1]}); break;
        case Op::iff:
            oblige(literal, {Rule::iff_elim, {formula, formula[0]}, formula[1]});
            oblige(literal, {Rule::iff_elim, {formula, formula[1]}, formula[0]});
            break;
        default: break;
    }
}

void Encoding::expand_false(Literal literal, Term formula) {
    switch (formula.op()) {
        case Op::conjunction:
            oblige(literal, {Rule::and_intro, {formula.args().begin(), formula.args().end()}, formula});
            break;
        case Op::disjunction:
            for (const Term part : formula.args()) oblige(literal, {Rule::or_intro, {part}, formula});
            break;
        case Op::implies:
            oblige(literal, {Rule::implies_intro, {terms_.negation(formula[0])}, formula});
            oblige(literal, {Rule::implies_intro, {formula[1]}, formula});
            break;
        case Op::iff:
            oblige(literal, {Rule::iff_intro, {formula[0], formula[1]}, formula});
            oblige(literal, {Rule::iff_intro, {terms_.negation(formula[0]), terms_.negation(formula[1])}, formula});
            break;
        default: break;
    }
}

void Encoding::expand_atom(Literal literal, Term atom) {
    const Term simple = simplified(atom);
    if (simple.is(Op::knows)) {
        if (is_positive(literal) && !atom.has(Op::standard_id)) oblige(literal, {Rule::knows_elim, {atom}, atom[2]});
    } else if (simple.is(Op::truth)) {
        if (!is_positive(literal)) oblige(literal, {Rule::evaluate, {}, atom});
    } else if (simple.is(Op::falsity)) {
        if (is_positive(literal)) oblige(literal, {Rule::evaluate, {atom}, simple});
    } else if (is_connective(simple.op())) {
        // As premises, its parts would rewrite each other.
        oblige(literal, {Rule::evaluate, {}, terms_.make(Op::iff, {atom, simple})});
    } else if (simple != atom) {
        const bool forward = is_positive(literal);
        oblige(literal, {Rule::evaluate, {forward ? atom : simple}, forward ? simple : atom});
    }
}

}  // namespace hence::deduction
