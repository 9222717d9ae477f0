#include "prover/guide/open/values.hpp"

namespace hence::guide::open {

std::size_t nesting(Term value) {
    if (!has_unknown(value)) return 0;
    std::size_t deepest = 0;
    for (const Term part : value.args()) deepest = std::max(deepest, nesting(part));
    return deepest + (value.is(Op::value) || value.is(Op::fresh) ? 1 : 0);
}

Linear::Linear(Term minuend, Term subtrahend) : Linear(minuend) { add(subtrahend, -1); }

void Linear::add(Term value, const Rational& factor) {
    if (factor == 0) return;
    if (value.is(Op::number)) {
        constant += factor * value.number();
    } else if (value.is(Op::add) || value.is(Op::subtract)) {
        add(value[0], factor);
        add(value[1], value.is(Op::add) ? factor : -factor);
    } else if (value.is(Op::multiply) && value[0].is(Op::number)) {
        add(value[1], factor * value[0].number());
    } else if (value.is(Op::multiply) && value[1].is(Op::number)) {
        add(value[0], factor * value[1].number());
    } else if (value.is(Op::divide) && value[1].is(Op::number) && value[1].number() != 0) {
        add(value[0], factor / value[1].number());
    } else {
        const auto place = std::ranges::find_if(parts, [&](const auto& part) { return !(part.first < value); });
        if (place == parts.end() || place->first != value) {
            parts.emplace(place, value, factor);
        } else if (place->second += factor; place->second == 0) {
            parts.erase(place);
        }
    }
}

Term Linear::term(Terms& terms) const {
    Term sum = constant != 0 || parts.empty() ? terms.number(constant) : Term();
    for (const auto& [part, factor] : parts) {
        const bool subtracts = sum && factor < 0;
        const Rational size = subtracts ? -factor : factor;
        const Term multiple = size == 1 ? part : terms.make(Op::multiply, {terms.number(size), part});
        sum = sum ? terms.make(subtracts ? Op::subtract : Op::add, {sum, multiple}) : multiple;
    }
    return sum;
}

Inequality inequality_of(Term comparison, bool positive) {
    const bool reversed = (comparison.is(Op::greater) || comparison.is(Op::at_least)) == positive;
    const bool strict = (comparison.is(Op::less) || comparison.is(Op::greater)) == positive;
    return {strict ? Op::less : Op::at_most, comparison[reversed ? 1 : 0], comparison[reversed ? 0 : 1]};
}

void Range::add(const Range& other, const Rational& factor) {
    const auto shift = [&](std::optional<Rational>& end, const std::optional<Rational>& by) {
        end = end && by ? std::optional(*end + factor * *by) : std::nullopt;
    };
    shift(least, factor > 0 ? other.least : other.most);
    shift(most, factor > 0 ? other.most : other.least);
}

Values::Values(Terms& terms) : terms_(terms), label_(terms.name("unknown")) {
    forgotten = terms.named(Op::open, label_);
    anything = terms.named(Op::open, terms.name("anything"));
    spare = terms.name("something-else");
    arbitrary = terms.name("any other thing");
}

Term Values::numerals(const std::optional<Rational>& least) const {
    const Term bound = least ? terms_.number(*least) : terms_.boolean(false);
    return terms_.named(Op::open, label_, std::span(&bound, 1));
}

Range Values::range(Term value) {
    if (value.is(Op::number)) return {value.number(), value.number()};
    return value[0].is(Op::number) ? Range{value[0].number(), {}} : Range{};
}

Term Values::calculate(Op op, Term left, Term right) const {
    if (left.is(Op::number) && right.is(Op::number)) return fold(terms_, op, left, right);
    if (left == forgotten || right == forgotten) {
        const Term other = left == forgotten ? right : left;
        return other.is(Op::number) && op <= Op::subtract ? forgotten : anything;
    }
    if (!has_summary(left) && !has_summary(right)) return Linear(terms_.make(op, {left, right})).term(terms_);
    const auto is_numeral = [](Term value) { return value.is(Op::number) || is_numerals(value); };
    if (!is_numeral(left) || !is_numeral(right)) return anything;
    if (op != Op::add && op != Op::subtract) return numerals({});
    Range result = range(left);
    result.add(range(right), op == Op::add ? 1 : -1);
    return numerals(result.least);
}

}  // namespace hence::guide::open
