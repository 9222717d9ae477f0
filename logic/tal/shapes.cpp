#include "logic/tal/shapes.hpp"

#include "logic/budget.hpp"

namespace hence {

Shape shape_of(Op op) {
    switch (op) {
        case Op::truth:
        case Op::falsity:
        case Op::now:
        case Op::end: return {0, ""};
        case Op::start:
        case Op::started:
        case Op::finishing:
        case Op::finish:
        case Op::duration: return {1, "INTERVAL"};
        case Op::clock: return {1, "TIME"};
        case Op::interval:
        case Op::before: return {2, "TIME TIME"};
        case Op::value: return {2, "TIME FLUENT"};
        case Op::occurs: return {3, "AGENT INTERVAL ACTION"};
        case Op::occlude: return {2, "INTERVAL FLUENT"};
        case Op::not_overlap: return {2, "INTERVAL INTERVAL"};
        case Op::knows: return {3, "AGENT TIME FORMULA"};
        case Op::standard_id: return {1, "TERM"};
        case Op::negation: return {1, "FORMULA"};
        case Op::conjunction:
        case Op::disjunction: return {Shape::any, "FORMULA..."};
        case Op::implies:
        case Op::iff: return {2, "FORMULA FORMULA"};
        case Op::forall:
        case Op::exists: return {2, "(?VARIABLE...) FORMULA"};
        default: return {2, "TERM TERM"};
    }
}

std::optional<Rational> read_number(const SExpr& form) {
    try {
        return Rational::parse(form.text);
    } catch (const LimitReached& limit) {
        throw InputError(form.where, limit.what());
    }
}

Term knows_value(Terms& terms, Term agent, Term time, Term term, Term answer) {
    return terms.make(Op::conjunction, {terms.make(Op::knows, {agent, time, terms.equal(term, answer)}),
                                        terms.make(Op::knows, {agent, time, terms.make(Op::standard_id, {answer})})});
}

Term knows_whether(Terms& terms, Term agent, Term time, Term formula) {
    return terms.make(Op::disjunction, {terms.make(Op::knows, {agent, time, formula}),
                                        terms.make(Op::knows, {agent, time, terms.negation(formula)})});
}

}  // namespace hence
