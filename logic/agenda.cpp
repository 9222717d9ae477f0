#include "logic/agenda.hpp"

#include <algorithm>

namespace hence {

Agenda::Agenda(const Theory& theory, Terms& terms, Span span) : terms_(terms) {
    std::size_t rank = 0;
    for (const auto& [axiom, period] : theory.narrative()) {
        const auto enter = [&, &axiom = axiom, &period = period](Term time, Phase phase) {
            Entry entry{{time.number(), axiom.formula, phase, axiom.where}, period, rank++};
            const Rational late = theory.now - time.number();
            // What finishes just at t-now is part of the initial state. What starts then is yet to come.
            const bool is_past = late > 0 || (late == 0 && phase == Phase::finish);
            if (span != Span::whole && is_past && period > 0) {
                const Rational rounds = phase == Phase::start ? -(-late / period).floor() : (late / period).floor() + 1;
                repeat(std::move(entry), (span == Span::future ? rounds : rounds - 1) * period);
            } else if (span == Span::whole || is_past == (span == Span::latest_past)) {
                push(std::move(entry));
            }
        };
        if (axiom.formula.is(Op::occurs)) {
            enter(axiom.formula[1][0], Phase::start);
            enter(axiom.formula[1][1], Phase::finish);
        } else {
            enter(axiom.formula[0][0], Phase::finish);
        }
    }
}

void Agenda::pop() {
    const Entry done = waiting_.front();
    drop();
    if (done.period > 0) repeat(done, done.period);
}

void Agenda::drop() {
    std::ranges::pop_heap(waiting_, later);
    waiting_.pop_back();
}

bool Agenda::later(const Entry& a, const Entry& b) {
    if (a.happening.time != b.happening.time) return a.happening.time > b.happening.time;
    // Dated values come first and together, then finishes, then starts, with those of one interval together.
    const auto turn = [](const Entry& entry) {
        const Term formula = entry.happening.formula;
        const Rational length = formula.is(Op::occurs) ? formula[1][1].number() - formula[1][0].number() : 0;
        return std::tuple(length > 0, entry.happening.phase == Phase::start, length, entry.rank);
    };
    return turn(a) > turn(b);
}

void Agenda::push(Entry entry) {
    waiting_.push_back(std::move(entry));
    std::ranges::push_heap(waiting_, later);
}

void Agenda::repeat(Entry entry, const Rational& delay) {
    const auto moved = [&](Term time) { return terms_.number(time.number() + delay); };
    Term& formula = entry.happening.formula;
    if (formula.is(Op::occurs)) {
        const Term interval = terms_.make(Op::interval, {moved(formula[1][0]), moved(formula[1][1])});
        formula = terms_.make(Op::occurs, {formula[0], interval, formula[2]});
    } else {
        formula = terms_.equal(terms_.value(moved(formula[0][0]), formula[0][1]), formula[1]);
    }
    entry.happening.time += delay;
    push(std::move(entry));
}

}  // namespace hence
