#include "agent/course.hpp"

#include <map>

namespace hence::agent {

Phrase Course::named(Phrasebook& book, const Phrase& phrase) const {
    if (!phrase.has(Op::fresh)) return phrase;
    if (const auto found = learned_.find(phrase); found != learned_.end()) return found->second;
    SmallVector<Phrase> args;
    for (const Phrase& arg : phrase.args()) args.push_back(named(book, arg));
    return book.make(phrase.op(), args, phrase.head());
}

Phrase Course::learn(Phrasebook& book, const Phrase& fresh, const Phrase& value) {
    learned_.emplace(fresh, value);
    for (const Watch& watch : lemma->to_be_named) {
        if (watch.subject.mentions(fresh))
            named_.push_back({named(book, watch.subject), watch.expected, watch.from, watch.to});
    }
    for (const Phrase& assumed : lemma->distinctness) {
        if (assumed.mentions(fresh) && named(book, assumed[0][0]) == named(book, assumed[0][1])) return assumed;
    }
    return {};
}

bool Course::is_upset_by(const Phrase& subject, const Phrase& value, std::uint32_t finished) const {
    const auto objects = [&](const Watch& watch) {
        return watch.subject == subject && watch.from <= begun && watch.to > finished &&
               (!value || value != watch.expected);
    };
    return std::ranges::any_of(lemma->watches_on(subject), objects) || std::ranges::any_of(named_, objects);
}

std::vector<Phrase> Course::watched(std::uint32_t finished) const {
    std::vector<Phrase> subjects;
    Set<Phrase> seen;
    for (const std::vector<Watch>* watches : {&lemma->watches, &named_}) {
        for (const Watch& watch : *watches) {
            if (watch.to > finished && seen.insert(watch.subject).second) subjects.push_back(watch.subject);
        }
    }
    return subjects;
}

Draft Course::rest(Phrasebook& book, std::uint32_t skipped) const {
    Draft draft{{lemma->plan.steps.begin() + skipped, lemma->plan.steps.end()}, lemma->plan.end};
    for (Step& step : draft.steps) {
        step.actor = named(book, step.actor);
        step.action = named(book, step.action);
    }
    return draft;
}

Rational expected_finish(const Undertaking& undertaking, const Rational& now) {
    return std::max(undertaking.finish().value_or(now), now + instant);
}

Draft retimed(Draft draft, const Rational& now, std::span<const Undertaking> under_way, bool eager) {
    std::multimap<Rational, Rational> finishes;  // as planned, and as they will be
    Rational earliest = now, last = now;
    for (const Undertaking& undertaking : under_way) {
        if (!undertaking.deed.duration) continue;
        finishes.emplace(undertaking.planned_finish(), expected_finish(undertaking, now));
        last = std::max(last, expected_finish(undertaking, now));
    }
    for (Step& step : draft.steps) {
        if (!step.start) continue;
        for (; !finishes.empty() && finishes.begin()->first <= *step.start; finishes.erase(finishes.begin()))
            earliest = std::max(earliest, finishes.begin()->second);
        if (!eager) earliest = std::max(earliest, *step.start);
        const Rational length = step.duration.value_or(0);
        finishes.emplace(*step.start + length, earliest + length);
        step.start = earliest;
        last = std::max(last, earliest + length);
    }
    if (draft.end) draft.end = eager ? last : std::max(last, *draft.end);
    return draft;
}

}  // namespace hence::agent
