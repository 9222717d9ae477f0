#include "prover/narration/inertia.hpp"

#include "prover/narration/reasoner.hpp"

namespace hence::narration {

Found Inertia::value_of(Term value) {
    const Term time = value[0], fluent = value[1];
    if (time.is(Op::now)) {
        if (const Found found = initial_value(value)) return found;
    }
    const std::optional<Place> place = reasoner_.story.timeline().find(time);
    if (!place || !fluent.is(Op::symbol)) return {};
    // Trying again each time would double the work with each step whose effects are in doubt.
    const std::pair question(value, reasoner_.background.is_learning());
    if (in_doubt_.contains(question)) return {};
    const Term from = origin(fluent, *place);
    if (!from) return {};
    if (from != time) return carry(value, from);
    const Found found = written_value(value, place->event);
    if (!found && reasoner_.theory.domain().definitions.empty()) in_doubt_.insert(question);
    return found;
}

Found Inertia::initial_value(Term value) {
    const Term initial = reasoner_.theory.initial_value(value[1]);
    if (!initial) {
        if (asked_.insert(value[1]).second) reasoner_.chaining.learn_bounds(value);
        return {};
    }
    const Rule rule = reasoner_.theory.stated_value(value[1]) ? Rule::axiom : Rule::closed;
    return reasoner_.remember(value, {initial, reasoner_.writer.write(reasoner_.terms.equal(value, initial), rule)});
}

// The point that the value at `place` comes from, or null if the story has none.
Term Inertia::origin(Term fluent, Place place) {
    const Timeline& timeline = reasoner_.story.timeline();
    std::optional<Place> latest;
    const auto consider = [&](std::optional<Place> candidate) {
        if (candidate && *candidate <= place && latest < candidate) latest = candidate;
    };
    const Theory& theory = reasoner_.theory;
    const std::optional<Place> now = timeline.find(reasoner_.terms.now());
    const bool is_stated_now =
        !fluent.is_identifier() || theory.initial_value(fluent) || std::ranges::contains(theory.unknowns(), fluent);
    if (now && (now->event == 0 || is_stated_now)) consider(now);
    if (const Term resumed = reasoner_.story.origin(); resumed && theory.domain().may_write(fluent))
        consider(timeline.find(resumed));
    if (const auto anchors = anchors_.find(fluent); anchors != anchors_.end())
        std::ranges::for_each(anchors->second, consider);

    const Writer::Draft scratch(reasoner_.writer);
    EventReader events(reasoner_.query, reasoner_.evaluator, reasoner_);
    for (const History& history : timeline.histories(fluent)) {
        const std::span<const WriteId> writes = history.between(latest ? latest->next_event() : 0, place.next_event());
        for (std::size_t i = writes.size(); i-- > 0;) {
            const WriteId id = writes[i];
            // The common case needs no evaluation.
            const bool surely_sets = timeline[id].fluent == fluent &&
                                     (!timeline[id].effect || timeline[id.event].firings[timeline[id].firing].certain);
            if (!surely_sets && events.leaves_alone(timeline[id.event], timeline[id], fluent)) continue;
            consider(Place{id.event, true});
            break;
        }
    }
    if (!latest) consider(now);
    return !latest ? Term() : latest->after ? timeline[latest->event].after : timeline[latest->event].before;
}

LineId Inertia::persistence(Term fluent, Term from, Term to) {
    Terms& terms = reasoner_.terms;
    Writer::Draft draft(reasoner_.writer);
    reasoner_.story.assume_persistence(fluent, from, to, reasoner_);
    return draft.write(terms.negation(terms.make(Op::occlude, {terms.make(Op::interval, {from, to}), fluent})),
                       Rule::persistence);
}

Found Inertia::carry(Term value, Term from) {
    Terms& terms = reasoner_.terms;
    Writer& writer = reasoner_.writer;
    const Term fluent = value[1], source = terms.value(from, fluent);
    std::optional<LineId> known;
    Term carried = source;
    if (const Found found = reasoner_.answer(source)) {
        // The kernel carries a value only from a line that has it on the right.
        const Term stated = terms.equal(source, found.value);
        known = writer.formula(found.line) == stated ? found.line : writer.write(stated, Rule::evaluate, {found.line});
        carried = found.value;
    }
    const LineId kept = persistence(fluent, from, value[0]);
    carried = reasoner_.story.carried(fluent, carried, from, value[0]);
    const Term result = terms.equal(value, carried);
    return reasoner_.remember(value, {carried, known ? writer.write(result, Rule::persist, {kept, *known})
                                                     : writer.write(result, Rule::persist, {kept})});
}

Found Inertia::written_value(Term value, std::uint32_t event) {
    const Event& happened = reasoner_.story.timeline()[event];
    if (value[0] != happened.after) return {};
    Writer& writer = reasoner_.writer;
    for (const Write& write : happened.writes) {
        Bindings bindings;
        if (!match(write.fluent, value[1], bindings)) continue;
        if (!write.effect) {
            return reasoner_.remember(value, {write.value, writer.part_of(event_lines_.at(event),
                                                                          reasoner_.terms.equal(value, write.value))});
        }
        const Firing& firing = happened.firings[write.firing];
        if (write.effect->kind != Effect::Kind::assign) continue;
        bindings = firing.bindings;
        std::optional<LineId> effects;
        if (firing.certain && is_ground(write.effect->formula, bindings)) {
            effects = consequent(event, write.firing);
        } else if (match(firing.law->occurs, firing.occurs, bindings) && match(write.fluent, value[1], bindings) &&
                   reasoner_.satisfy(firing.law->locals, firing.law->condition, bindings) &&
                   is_ground(write.effect->formula, bindings)) {
            effects = reasoner_.apply(firing.law->axiom.formula, bindings);
        }
        if (effects)
            return assigned(value,
                            writer.part_of(*effects, substitute(reasoner_.terms, write.effect->formula, bindings)));
    }
    return {};
}

// Works out both sides of an effect.
Found Inertia::assigned(Term value, LineId effect) {
    Writer::Draft draft(reasoner_.writer);
    const Term stated = reasoner_.writer.formula(effect);
    reasoner_.simplify_term(stated[0][1]);
    const Term result = reasoner_.simplify_term(stated[1]), simple = reasoner_.terms.equal(value, result);
    return reasoner_.remember(value, {result, simple == stated ? effect : draft.write(simple, Rule::evaluate, effect)});
}

LineId Inertia::consequent(std::uint32_t event, std::uint32_t firing) {
    if (const auto found = consequents_.find({event, firing}); found != consequents_.end()) return found->second;
    const Firing& fired = reasoner_.story.timeline()[event].firings[firing];
    const LineId line = reasoner_.apply(fired.law->axiom.formula, fired.bindings);
    consequents_.emplace(std::pair(event, firing), line);
    return line;
}

// Most effects are proved only when something reads them. These are the ones that cannot wait.
void Inertia::note_event(LineId line) {
    const std::uint32_t last = reasoner_.story.timeline().size() - 1;
    const Event& event = reasoner_.story.timeline()[last];
    if (!event.step) event_lines_.emplace(last, line);
    for (std::uint32_t i = 0; i < event.firings.size(); ++i) {
        // What is learned later must not creep into the proof of what was known now.
        if (event.firings[i].certain && event.firings[i].law->condition.has(Op::knows)) consequent(last, i);
    }
    const Writer::Draft scratch(reasoner_.writer);
    for (const Write& write : event.writes) {
        // Left for later, a chain of increments would recurse as deep as the plan is long.
        if (write.value && write.value.has(Op::value) && write.fluent.is_identifier())
            reasoner_.lookup(reasoner_.terms.value(event.after, write.fluent));
    }
}

void Inertia::note_anchor(Term value) {
    reconsider();
    if (const std::optional<Place> place = reasoner_.story.timeline().find(value[0]))
        anchors_[value[1]].push_back(*place);
}

bool Inertia::is_untouched(Term fluent) const {
    if (fluent.is_identifier() || asked_.contains(fluent) || anchors_.contains(fluent)) return false;
    const Timeline& timeline = reasoner_.story.timeline();
    for (const History& history : timeline.histories(fluent)) {
        const auto sets_it = [&](WriteId id) {
            return timeline[id].fluent == fluent || timeline[id].fluent.has(Op::variable);
        };
        if (!history.fluent && std::ranges::any_of(history.writes, sets_it)) return false;
    }
    return !reasoner_.chaining.concludes(fluent.head());
}

}  // namespace hence::narration
