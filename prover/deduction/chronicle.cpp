#include "prover/deduction/chronicle.hpp"

#include "logic/state_rules.hpp"
#include "prover/deduction/derive.hpp"
#include "prover/kernel/explanation.hpp"

namespace hence::deduction {
namespace {

constexpr std::uint64_t consistency_work = 100'000;

// Whether the axiom is a rule that concludes an atom of which the question does not speak.
bool leads_elsewhere(Terms& terms, Term axiom, Term question) {
    const std::optional<HornRule> rule = as_horn_rule(terms, {axiom});
    if (!rule || !rule->head.is(Op::symbol) || !std::ranges::all_of(conjuncts(rule->body), is_constructed))
        return false;
    bool asked = false;
    for_each_part(question, Op::symbol, [&](Term part) { asked = asked || part.head() == rule->head.head(); });
    return !asked;
}

}  // namespace

Chronicle::Chronicle(Query& query, Term question) : query_(query), terms_(query.terms), question_(question) {
    if (!tell(false) && !tell(true)) narrator_.emplace(query, Proof::Claim::answer);
}

bool Chronicle::tell(bool thorough) {
    narrator_.emplace(query_, Proof::Claim::answer, thorough);
    obstacle_.clear();
    try {
        if (query_.theory.timed()) narrator_->wait_until(horizon());
        if (question_.has(Op::end)) narrator_->end();
    } catch (const Rejected& fault) {
        obstacle_ = fault.what();
    }
    return obstacle_.empty();
}

// A question that leaves its time open reaches to the last event that is stated, but not into its repeats.
Rational Chronicle::horizon() const {
    Rational last = query_.theory.now;
    bool is_open = question_.has(Op::occurs) || question_.has(Op::end);
    const auto reach = [&](Term time) {
        if (time.is(Op::number)) last = std::max(last, time.number());
        is_open = is_open || (!time.is(Op::number) && !time.is(Op::now));
    };
    for_each_part(question_, Op::value, [&](Term value) { reach(value[0]); });
    for_each_part(question_, Op::knows, [&](Term knows) { reach(knows[1]); });
    if (!is_open) return last;
    for (const Narrated& narrated : query_.theory.narrative()) {
        const Term formula = narrated.axiom.formula;
        reach(formula.is(Op::occurs) ? formula[1][1] : formula[0][0]);
    }
    return last;
}

std::vector<LineId> Chronicle::hypotheses() {
    Proof& proof = reasoner().writer.proof;
    const Timeline& timeline = reasoner().story.timeline();
    std::vector<LineId> more = other_axioms();
    explain_changes(more);
    const Relevance relevance(query_, proof, question_, more);
    only_facts_ = std::ranges::all_of(
        relevance.chosen(), [&](LineId line) { return leads_elsewhere(terms_, proof[line].formula, question_); });
    std::vector<LineId> lines = relevance.with_facts();

    std::vector<Term> points{terms_.now()}, fluents;
    const auto mention = [&](Term value) {
        points.push_back(value[0]);
        if (value[1].is(Op::symbol) && !value[1].has(Op::variable)) fluents.push_back(value[1]);
    };
    for_each_part(question_, Op::value, mention);
    const bool at_any_time = std::ranges::any_of(points, [](Term point) { return point.has(Op::variable); });
    for (const LineId line : lines) for_each_part(proof[line].formula, Op::value, mention);
    for (std::uint32_t event = 0; event < timeline.size(); ++event) {
        if (at_any_time) points.push_back(timeline[event].after);
        for (const Write& write : timeline[event].writes) {
            if (write.fluent.is_identifier() && relevance.covers(write.fluent.head())) fluents.push_back(write.fluent);
        }
    }
    sort_unique(fluents);
    sort_unique(points);
    std::erase_if(points, [&](Term point) { return !timeline.find(point); });
    std::ranges::sort(points, {}, [&](Term point) { return timeline.place(point); });
    for (const Term fluent : fluents) trace(fluent, points, lines);
    return lines;
}

// What may be cited besides the ground and general axioms.
std::vector<LineId> Chronicle::other_axioms() {
    const Domain& domain = query_.theory.domain();
    std::vector<LineId> lines;
    const auto cite = [&](const Axiom& axiom) { lines.push_back(reasoner().writer.axiom(axiom.formula)); };
    std::ranges::for_each(domain.constraints, cite, &Constraint::axiom);
    std::ranges::for_each(domain.unsupported, cite);
    if (reasoner().story.timeline().size() > 1)
        std::ranges::copy(reasoner().background.lines(), std::back_inserter(lines));
    if (obstacle_.empty() && domain.unsupported.empty() && !question_.has(Op::occurs)) return lines;
    std::ranges::for_each(query_.theory.narrative(), cite, &Narrated::axiom);
    if (obstacle_.empty() && domain.unsupported.empty() && !question_.has(Op::implies)) return lines;
    for (const Action& action : domain.actions) std::ranges::for_each(action.laws, cite, &Law::axiom);
    return lines;
}

// Looks at each value that is stated for the past or for t-now, and at what the fluent's value was just before.
void Chronicle::explain_changes(std::vector<LineId>& lines) {
    const Timeline& timeline = reasoner().story.timeline();
    for (std::uint32_t event = 1; event < timeline.size() && timeline[event].clock <= query_.theory.now; ++event) {
        for (const Write& write : timeline[event].writes) {
            if (!write.effect) explain(write.fluent, event, lines);
        }
        if (!timeline[event].after.is(Op::now)) continue;
        for (const InitialValue& initial : query_.theory.initial_values()) explain(initial.fluent, event, lines);
    }
}

void Chronicle::explain(Term fluent, std::uint32_t event, std::vector<LineId>& lines) {
    const Timeline& timeline = reasoner().story.timeline();
    narration::Writer& writer = reasoner().writer;
    // The last value that is known comes from a write. Those after it may or may not have happened.
    std::optional<LineId> earlier;
    for (const History& history : timeline.histories(fluent)) {
        const std::span<const WriteId> writes = history.between(0, event);
        for (auto write = writes.rbegin(); write != writes.rend() && !earlier; ++write) {
            earlier = stated_line(terms_.value(timeline[write->event].after, fluent));
        }
    }
    const std::optional<LineId> later =
        earlier ? stated_line(terms_.value(timeline[event].after, fluent)) : std::nullopt;
    if (!later || writer.formula(*earlier)[1] == writer.formula(*later)[1]) return;
    Term cause;
    try {
        cause = explain_change(query_, timeline, writer.formula(*earlier), writer.formula(*later));
    } catch (const Rejected&) {
        return;
    }
    // A change that no action could have made was simply not made by one. Assuming so would prove anything.
    Proof scratch{Proof::Claim::answer};
    const Term denial = terms_.negation(cause);
    if (reasoner().establish(denial) ||
        derive(query_, scratch, cite_axioms(query_, scratch, cause), denial, consistency_work).line) {
        return;
    }
    lines.push_back(writer.write(cause, Rule::explanation, {*earlier, *later}));
}

// A line that gives the value as an identifier.
std::optional<LineId> Chronicle::stated_line(Term value) {
    const narration::Writer::Draft scratch(reasoner().writer);
    const Term result = reasoner().simplify_term(value);
    return result.is_identifier() ? reasoner().establish(terms_.equal(value, result)) : std::nullopt;
}

// What is known of one fluent at each point, and where a value is open, that it is the same as at the point before.
void Chronicle::trace(Term fluent, std::span<const Term> points, std::vector<LineId>& lines) {
    const bool persists = !query_.theory.domain().derived.contains(fluent.head());
    bool was_open = false;
    for (std::size_t i = 0; i < points.size(); ++i) {
        query_.budget.spend(8);
        const Term value = terms_.value(points[i], fluent);
        const narration::Found found = reasoner().answer(value);
        if (found) lines.push_back(found.line);
        if (i > 0 && persists && (was_open || !found)) {
            try {
                lines.push_back(reasoner().inertia.carry(value, points[i - 1]).line);
            } catch (const Rejected&) {
                query_.budget.spend(100);  // something between may have changed it
            }
        }
        was_open = !found || !found.value.is_identifier();
    }
}

}  // namespace hence::deduction
