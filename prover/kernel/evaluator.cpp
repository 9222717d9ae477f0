#include "prover/kernel/evaluator.hpp"

#include "prover/kernel/evaluation.hpp"

namespace hence {

// Joins simplified parts with `and` or `or`, and stops at one that settles the matter.
class Evaluation::Junction {
public:
    Junction(Evaluation& evaluation, bool all)
        : evaluation_(evaluation), all_(all), first_(evaluation.given_.mark()), latest_(first_) {}

    bool settled() const { return settled_; }

    void add(Term part) {
        if (part.is(all_ ? Op::falsity : Op::truth)) {
            settled_ = true;
            evaluation_.given_.forget(first_, latest_);
        } else if (!part.is(all_ ? Op::truth : Op::falsity)) {
            undecided_.push_back(part);
        }
        latest_ = evaluation_.given_.mark();
    }

    Term result() const {
        Terms& terms = evaluation_.terms_;
        if (settled_) return terms.boolean(!all_);
        return all_ ? terms.conjunction(undecided_) : terms.disjunction(undecided_);
    }

private:
    Evaluation& evaluation_;
    bool all_;
    bool settled_ = false;
    std::size_t first_, latest_;
    TermList undecided_;
};

Term Evaluator::simplify(Term formula, Given& given, const Bindings& bindings) {
    return Evaluation(*this, given, bindings).formula(formula);
}

Term Evaluator::simplify_term(Term term, Given& given, const Bindings& bindings) {
    return Evaluation(*this, given, bindings).term(term);
}

Term Evaluation::formula(Term formula) {
    query_.budget.spend();
    if (is_connective(formula.op())) {
        if (bindings_.size() == 0 && given_.is_stated(formula)) return terms_.boolean(true);
        const Term result = is_quantifier(formula.op()) ? quantifier(formula) : connective(formula);
        return is_connective(result.op()) ? decided(result) : result;
    }
    switch (formula.op()) {
        case Op::truth:
        case Op::falsity: return formula;
        case Op::symbol: return atom(with_simple_args(formula));
        case Op::knows: return knowledge(term(formula[0]), term(formula[1]), formula[2]);
        // These are about terms as written, so equals are not swapped in them.
        case Op::occurs:
        case Op::standard_id: return decided(substitute(terms_, formula, bindings_));
        default: break;
    }
    if (!formula.is(Op::equal) && !is_comparison(formula.op())) return decided(with_simple_args(formula));
    const Term left = term(formula[0]), right = term(formula[1]);
    return formula.is(Op::equal) ? equation(left, right) : comparison(formula.op(), left, right);
}

Term Evaluation::connective(Term formula) {
    if (formula.is(Op::negation)) return negation(this->formula(formula[0]));
    if (formula.is(Op::iff)) {
        const Term left = this->formula(formula[0]), right = this->formula(formula[1]);
        if (left == right) return terms_.boolean(true);
        if (left.is(Op::truth) || left.is(Op::falsity)) return left.is(Op::truth) ? right : negation(right);
        if (right.is(Op::truth) || right.is(Op::falsity)) return right.is(Op::truth) ? left : negation(left);
        return terms_.make(Op::iff, {left, right});
    }
    Junction junction(*this, formula.is(Op::conjunction));
    for (std::size_t i = 0; i < formula.size() && !junction.settled(); ++i) {
        const Term part = this->formula(formula[i]);
        junction.add(formula.is(Op::implies) && i == 0 ? negation(part) : part);
    }
    return junction.result();
}

Term Evaluation::quantifier(Term formula) {
    const bool all = formula.is(Op::forall);
    const Term body = formula.body();
    const bool guarded = body.is(Op::implies) || body.is(Op::negation);
    const Term condition = !all ? body : guarded ? body[0] : terms_.boolean(true);
    const Term claim = !guarded ? body : body.is(Op::implies) ? body[1] : terms_.boolean(false);

    const std::size_t outside = bindings_.size();
    for (const Term variable : formula.bound()) bindings_.bind(variable, {});
    Junction junction(*this, all);
    bool expanded = true;
    instances(formula.bound(), condition, [&](const Bindings& bindings, Term met) {
        if (all) {
            Junction implication(*this, false);
            implication.add(this->formula(claim));
            implication.add(negation(met));
            met = implication.result();
        }
        const auto is_left_in = [&](Term variable) { return !bindings[variable] && contains(met, variable); };
        expanded = expanded && std::ranges::none_of(formula.bound(), is_left_in);
        junction.add(met);
        return !junction.settled();
    });
    bindings_.truncate(outside);
    return expanded || junction.settled() ? junction.result() : substitute(terms_, formula, bindings_);
}

Term Evaluation::atom(Term atom) {
    if (atom.is_identifier() && is_closed(atom)) return terms_.boolean(query_.theory.is_fact(atom));
    return decided(atom);
}

Term Evaluation::equation(Term left, Term right) {
    if (left == right || !may_equal(left, right)) return terms_.boolean(left == right);
    if (!is_constructed(left) || !is_constructed(right)) return decided(terms_.equal(left, right));
    Junction junction(*this, true);
    for (std::size_t i = 0; i < left.size() && !junction.settled(); ++i) junction.add(equation(left[i], right[i]));
    return junction.result();
}

Term Evaluation::comparison(Op op, Term left, Term right) {
    if (left == right) return terms_.boolean(op == Op::at_most || op == Op::at_least);
    if (!left.is(Op::number) || !right.is(Op::number)) return decided(terms_.make(op, {left, right}));
    return terms_.boolean((left.number() < right.number()) == (op == Op::less || op == Op::at_most));
}

// What is false is not known. What is true is known to the planning agent, if it can name the run-time values in it.
Term Evaluation::knowledge(Term agent, Term time, Term content) {
    if (content.is(Op::standard_id)) return naming(agent, time, substitute(terms_, content[0], bindings_));
    Junction junction(*this, true);
    if (content.is(Op::conjunction)) {
        for (const Term part : content.args()) {
            if (!junction.settled()) junction.add(knowledge(agent, time, part));
        }
        return junction.result();
    }
    const Term truth = content.has(Op::standard_id) && !content.is(Op::knows) ? content : formula(content);
    if (truth.is(Op::falsity)) return truth;
    const Term written = substitute(terms_, content, bindings_);
    if (truth.is(Op::truth) && (content.is(Op::truth) || (agent == query_.theory.planner && given_.known_at(time)))) {
        bool nameable = true;
        for_each_part(written, Op::fresh,
                      [&](Term fresh) { nameable = nameable && naming(agent, time, fresh).is(Op::truth); });
        if (nameable) return truth;
    }
    return decided(terms_.make(Op::knows, {agent, time, written}));
}

Term Evaluation::naming(Term agent, Term time, Term named) {
    if (named.is_identifier() || named.is(Op::open)) return terms_.boolean(true);
    if (!is_constructed(named))
        return decided(terms_.make(Op::knows, {agent, time, terms_.make(Op::standard_id, {named})}));
    Junction junction(*this, true);
    for (const Term part : named.args()) junction.add(naming(agent, time, part));
    return junction.result();
}

Term Evaluation::term(Term term) {
    if (term.is_identifier()) return term;
    query_.budget.spend();
    if (is_arithmetic(term.op())) {
        const Term left = this->term(term[0]);
        return fold(terms_, term.op(), left, this->term(term[1]));
    }
    switch (term.op()) {
        case Op::variable: return bindings_[term] ? this->term(bindings_[term]) : term;
        case Op::clock: return clock(this->term(term[0]));
        case Op::fresh: return looked_up(substitute(terms_, term, bindings_));
        case Op::duration: {
            const Term interval = this->term(term[0]);
            if (!interval.is(Op::interval)) return looked_up(terms_.make(Op::duration, {interval}));
            return fold(terms_, Op::subtract, interval[1], interval[0]);
        }
        case Op::value:
        case Op::parameter: return looked_up(with_simple_args(term));
        default: return with_simple_args(term);
    }
}

Term Evaluation::clock(Term point) {
    switch (point.op()) {
        case Op::number: return point;
        case Op::now: return terms_.number(query_.theory.now);
        case Op::started: return clock(terms_.make(Op::start, {point[0]}));
        case Op::finishing:
        case Op::finish: {
            const Term start = clock(terms_.make(Op::start, {point[0]}));
            return fold(terms_, Op::add, start, term(terms_.make(Op::duration, {point[0]})));
        }
        default:
            return point.is(Op::start) && point[0].is(Op::interval) ? point[0][0]
                                                                    : looked_up(terms_.make(Op::clock, {point}));
    }
}

Term Evaluation::with_simple_args(Term term) {
    if (term.is_identifier()) return term;
    TermList args;
    for (const Term arg : term.args()) args.push_back(this->term(arg));
    return std::ranges::equal(args, term.args()) ? term : terms_.with_args(term, args);
}

Term Evaluation::negation(Term formula) {
    if (formula.is(Op::truth) || formula.is(Op::falsity)) return terms_.boolean(formula.is(Op::falsity));
    return formula.is(Op::negation) ? formula[0] : terms_.negation(formula);
}

Term Evaluation::looked_up(Term term) {
    const Term equal = term.has(Op::variable) ? Term() : given_.lookup(term);
    return equal ? this->term(equal) : term;
}

Term Evaluation::decided(Term formula) {
    const Term truth = given_.lookup(formula);
    return truth ? truth : formula;
}

}  // namespace hence
