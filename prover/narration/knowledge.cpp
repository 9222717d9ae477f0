#include "prover/narration/knowledge.hpp"

#include <ranges>

#include "prover/narration/reasoner.hpp"

namespace hence::narration {

void Knowledge::note_event() {
    const std::uint32_t last = reasoner_.story.timeline().size() - 1;
    const Event& event = reasoner_.story.timeline()[last];
    for (std::uint32_t i = 0; i < event.firings.size() && event.after.is(Op::finish); ++i) {
        const Firing& firing = event.firings[i];
        for (const Effect& effect : firing.law->effects) {
            if (!firing.certain || effect.kind == Effect::Kind::assign || effect.kind == Effect::Kind::occlude)
                continue;
            const Term formula = substitute(reasoner_.terms, effect.formula, firing.bindings);
            if (!is_ground(formula)) {
                if (effect.kind == Effect::Kind::observe && formula[0][0] == reasoner_.theory.planner)
                    surveys_.push_back({&firing, formula});
                continue;
            }
            const LineId line = reasoner_.writer.part_of(reasoner_.inertia.consequent(last, i), formula);
            if (formula.is(Op::knows)) {
                note(line);
            } else if (effect.kind == Effect::Kind::choose) {
                reasoner_.background.learn(line);
            } else if (formula[0][0] == reasoner_.theory.planner) {
                observations_.push_back(line);
            } else {
                reasoner_.attitudes.note(line);
            }
        }
    }
}

void Knowledge::note(LineId line) {
    Writer& writer = reasoner_.writer;
    const Term knows = writer.formula(line), content = knows[2];
    reasoner_.attitudes.note(line);
    earliest_.try_emplace({knows[0], content}, line);
    reasoner_.remember(knows, {reasoner_.terms.boolean(true), line});
    const bool is_reliable =
        knows[0] == reasoner_.theory.planner || knows[1].is(Op::now) || writer.proof.claim == Proof::Claim::answer;
    if (!is_reliable || (content.has(Op::standard_id) && !content.is(Op::knows))) return;
    const LineId truth = writer.write(content, Rule::knows_elim, {line});
    if (content.is(Op::equal) && content[0].is(Op::value) && content[1].is(Op::fresh)) return sense(truth);
    reasoner_.background.learn(truth);
}

// The run-time variable becomes the value's name from here on, and is tied to whatever was known of it before.
void Knowledge::sense(LineId equation) {
    Writer& writer = reasoner_.writer;
    Terms& terms = reasoner_.terms;
    const Term stated = writer.formula(equation), fresh = stated[1];
    Writer::Draft draft(writer);
    const Term value = terms.value(stated[0][0], reasoner_.simplify_term(stated[0][1]));
    const Term simple = terms.equal(value, fresh);
    if (simple != stated) equation = draft.write(simple, Rule::evaluate, equation);

    Writer::Draft link(writer);
    const Term earlier =
        value[1].is(Op::symbol) && reasoner_.inertia.is_untouched(value[1]) ? value : reasoner_.simplify_term(value);
    if (earlier != value) {
        const bool is_nameless =
            earlier.is(Op::value) || (earlier.is(Op::fresh) && !reasoner_.story.learned_at(earlier));
        Term tie = is_nameless ? terms.equal(earlier, fresh) : terms.equal(fresh, earlier);
        // An equation would rewrite the new name to the sum, which is none.
        if (is_arithmetic(earlier.op())) {
            tie = terms.make(Op::conjunction,
                             {terms.make(Op::at_most, {fresh, earlier}), terms.make(Op::at_least, {fresh, earlier})});
        }
        reasoner_.background.learn(link.write(tie, Rule::evaluate, equation));
    } else if (reasoner_.background.mentions(value)) {
        reasoner_.background.learn(equation);
    }
    reasoner_.remember(value, {fresh, equation});
    reasoner_.inertia.note_anchor(value);
    sensed_[value[1]].push_back(simple);
}

Found Knowledge::recall(Term knows) {
    const auto found = earliest_.find({knows[0], knows[2]});
    if (found == earliest_.end()) return {};
    const Timeline& timeline = reasoner_.story.timeline();
    const std::optional<Place> learned = timeline.find(reasoner_.writer.formula(found->second)[1]),
                               needed = timeline.find(knows[1]);
    if (!learned || !needed || *needed < *learned) return {};
    return reasoner_.remember(
        knows, {reasoner_.terms.boolean(true), reasoner_.writer.write(knows, Rule::recall, {found->second})});
}

void Knowledge::instantiate_surveys(Term test) {
    for (const auto& [firing, formula] : surveys_) {
        Bindings bindings = firing->bindings;
        if (!match(formula[0][2], test, bindings)) continue;
        const LineId effects = reasoner_.apply(firing->law->axiom.formula, bindings);
        observations_.push_back(reasoner_.writer.part_of(effects, substitute(reasoner_.terms, formula, bindings)));
    }
}

Term Knowledge::as_observed(Term test, SmallVector<LineId>& lines) {
    const Writer::Draft scratch(reasoner_.writer);
    instantiate_surveys(test);
    for (const auto& line : observations_ | std::views::reverse) {
        const Term observed = reasoner_.writer.formula(line)[0][2];
        if (observed != test && reasoner_.simplify(observed) != reasoner_.simplify(test)) continue;
        if (!std::ranges::contains(lines, line)) lines.push_back(line);
        return observed;
    }
    TermList parts(test.args().begin(), test.args().end());
    for (Term& part : parts) part = is_connective(test.op()) ? as_observed(part, lines) : named(part);
    const auto is_nameable = [&](Term part) { return reasoner_.story.is_nameable(part, false); };
    require(is_connective(test.op()) || (!test.is(Op::symbol) && std::ranges::all_of(parts, is_nameable)),
            "a test is about something that has not been observed");
    return reasoner_.terms.with_args(test, parts);
}

Term Knowledge::named(Term term) {
    if (!term.has(Op::value)) return term;
    const Writer::Draft scratch(reasoner_.writer);
    TermList args;
    for (const Term arg : term.args()) args.push_back(named(arg));
    term = reasoner_.terms.with_args(term, args);
    if (term.is(Op::symbol)) return term;
    const Term simple = reasoner_.simplify_term(term);
    if (!term.is(Op::value) || reasoner_.story.is_nameable(simple, false)) return simple;
    // A value that nothing else is known of was never tied to its run-time variable, but is the one sensed next.
    const Timeline& timeline = reasoner_.story.timeline();
    for (const Term equation : sensed_[reasoner_.simplify_term(term[1])]) {
        if (timeline.find(term[0]) <= timeline.find(equation[0][0])) return equation[1];
    }
    return simple;
}

}  // namespace hence::narration
