#include "prover/kernel/story.hpp"

#include <fmt/core.h>

#include <utility>

#include "logic/print.hpp"

namespace hence {

Story::Story(Query& query, Evaluator& evaluator, Proof::Claim claim)
    : query_(query),
      terms_(query.terms),
      evaluator_(evaluator),
      claim_(claim),
      agenda_(query.theory, query.terms, claim == Proof::Claim::answer ? Agenda::Span::whole : Agenda::Span::future),
      invariants_(query) {
    // With a past to tell, t-now is arrived at like any other moment.
    if (const Happening* next = agenda_.next(); claim == Proof::Claim::plan || !next || next->time > query.theory.now) {
        timeline_.open({}, query.theory.now);
        timeline_.close(terms_.now());
    }
}

void Story::resume() {
    require(claim_ == Proof::Claim::plan && !query_.theory.timed(), "only a plan without clock times may branch");
    origin_ = stage_origin(terms_);
    timeline_.open({}, std::nullopt);
    timeline_.close(origin_);
}

Term Story::narrated_point() {
    const Happening* next = agenda_.next();
    if (!next || !next->formula.is(Op::occurs)) return {};
    return terms_.make(tested_at(next->phase), {next->formula[1]});
}

void Story::arrive(Term point, const std::optional<Rational>& clock) {
    require(query_.theory.domain().unsupported.empty(), "the theory has an axiom that planning cannot account for");
    require(in_doubt().empty(), "a constraint or a throughout-condition is still in doubt");
    require(clock || !query_.theory.timed(), "the theory is timed, so each point needs its clock time");
    require(!timeline_.find(terms_.end()), "nothing comes after t-end");
    const bool is_narrated = point == narrated_point();
    if (clock) {
        require(query_.theory.timed(), "the theory has no clock");
        require(point.is(Op::now) ? *clock == query_.theory.now
                                  : *clock <= query_.theory.now || timeline_.find(terms_.now()),
                "t-now is out of place");
        require(!point.is(Op::number) || point.number() == *clock, "a numeral is its own clock time");
        advance_clock(*clock, is_narrated);
    }
    if (point.is_identifier() || point.is(Op::end) || point.is(Op::now)) {
        require(!point.is(Op::end) || under_way_.empty(), "a step is still under way");
        timeline_.open({}, clock);
        return timeline_.close(point);
    }
    const bool starts =
        point.is(Op::start) && point[0] == terms_.occurrence(steps_.size() + 1) && claim_ == Proof::Claim::plan;
    require(starts || is_narrated || (point.is(Op::finishing) && under_way_.contains(point[0])),
            "that point cannot come next");
    timeline_.open(point, clock);
}

void Story::advance_clock(const Rational& clock, bool for_narrated) {
    require(timeline_.size() == 0 || timeline_[timeline_.size() - 1].clock <= clock, "the clock cannot run backwards");
    const Happening* next = agenda_.next();
    require(for_narrated ? next->time == clock : !next || next->time > clock, "a narrated event comes first");
}

void Story::set_duration(Term interval, const Rational& duration) {
    arrived_at(Op::start, interval);
    require(interval.is(Op::occurrence) && !next_duration_,
            "only the step about to start can be given a duration, and once");
    require(duration > 0, "an occurrence takes time");
    next_duration_ = duration;
}

Event& Story::arrived_at(Op op, Term interval) {
    Event* event = timeline_.opened();
    require(event && event->before == terms_.make(op, {interval}), "the story is not at that point");
    return *event;
}

bool Story::is_nameable(Term term, bool may_be_open) const {
    if (term.is_identifier() || learned_.contains(term) || (may_be_open && term.is(Op::open))) return true;
    return term.is(Op::symbol) &&
           std::ranges::all_of(term.args(), [&](Term arg) { return is_nameable(arg, may_be_open); });
}

void Story::occur(Term occurs, Given& given, LineId line) {
    const Term agent = occurs[0], interval = occurs[1], action = occurs[2];
    Event& event = arrived_at(Op::start, interval);
    require(interval.is(Op::occurrence), "a narrated occurrence is not a step");
    require(action.is(Op::symbol) && is_nameable(action, true) && is_nameable(agent, false),
            "an argument is not a standard identifier");
    const auto may_overlap = [&](const auto& other) { return !may_equal(steps_[index(other.second)].agent, agent); };
    require(query_.theory.domain().concurrent || std::ranges::all_of(under_way_, may_overlap),
            "the agent is busy with another step");
    if (agent != query_.theory.planner) {
        const Term commitment = terms_.holds(event.before, terms_.apply(terms_.name("committed"), {agent, action}));
        require(evaluator_.simplify(commitment, given).is(Op::truth), "its agent has not committed to it");
    }
    EventReader events = reader(given);
    events.require_conditions(occurs, Phase::start);
    const bool durative = query_.theory.domain().action_named(action.head())->durative;
    require(durative == next_duration_.has_value(), durative ? "it needs a duration" : "it has no duration");
    event.step = static_cast<StepId>(steps_.size());
    steps_.push_back(
        {agent, interval, action, line, events.cost(occurs), event.clock, std::exchange(next_duration_, {})});
    events.fire(event, occurs, durative ? Phase::start : Phase::finish);
    if (durative) {
        under_way_.emplace(interval, *event.step);
        invariants_.begin(interval, events.throughout_conditions(occurs));
    }
    happen(event, terms_.make(durative ? Op::started : Op::finish, {interval}), given);
}

void Story::complete(Term interval, Given& given) {
    Event& event = arrived_at(Op::finishing, interval);
    require(under_way_.contains(interval), "that step is not under way");
    event.step = under_way_[interval];
    under_way_.erase(interval);
    const Occurrence& step = steps_[index(*event.step)];
    require(event.clock == *step.start + *step.duration, "it does not finish when its duration is over");
    const Term occurs = terms_.make(Op::occurs, {step.agent, interval, step.action});
    reader(given).require_conditions(occurs, Phase::finish);
    reader(given).fire(event, occurs, Phase::finish);
    invariants_.end(interval);
    happen(event, terms_.make(Op::finish, {interval}), given);
}

Term Story::narrate(Given& given) {
    require(agenda_.next() != nullptr, "nothing more is narrated");
    const Happening first = *agenda_.next();
    const Term point = narrated_point();
    if (!point) {
        require(query_.theory.domain().unsupported.empty() && in_doubt().empty(), "the story cannot go on from here");
        require(first.time <= query_.theory.now || timeline_.find(terms_.now()), "t-now comes first");
        timeline_.open({}, first.time);
    }
    Event& event = point ? arrived_at(point.op(), point[0]) : *timeline_.opened();
    TermList told;
    for (; agenda_.next() && agenda_.next()->time == first.time && narrated_point() == point; agenda_.pop()) {
        const Term formula = told.emplace_back(agenda_.next()->formula);
        if (point) {
            reader(given).fire(event, formula, first.phase);
        } else {
            event.writes.push_back({formula[0][1], formula[1]});
        }
    }
    happen(event,
           !point ? first.formula[0][0] : terms_.make(point.is(Op::start) ? Op::started : Op::finish, {point[0]}),
           given);
    return terms_.conjunction(told);
}

void Story::happen(Event& event, Term after, Given& given) {
    reader(given).require_consistent(event);
    timeline_.close(after);
    if (after.is(Op::finish)) learn(event);
    invariants_.review(event);
}

void Story::learn(Event& event) {
    for (const Firing& firing : event.firings) {
        for (const Effect& effect : firing.law->effects) {
            if (!firing.certain || !effect.agent || !effect.value.is(Op::fresh)) continue;
            const Term fresh = substitute(terms_, effect.value, firing.bindings);
            if (effect.kind == Effect::Kind::sense) {
                const Term sensed = substitute(terms_, effect.fluent, firing.bindings);
                require(!sensed.has(Op::variable), "it would give many fluents one run-time value");
                if (sensed.is(Op::symbol)) meanings_.try_emplace(fresh, sensed_meaning(sensed));
            }
            const bool reveals = effect.kind == Effect::Kind::identify &&
                                 substitute(terms_, effect.agent, firing.bindings) == query_.theory.planner;
            if (reveals && learned_.try_emplace(fresh, timeline_.size() - 1).second && event.step) {
                steps_[index(*event.step)].learns.push_back(fresh);
            }
        }
    }
}

// A term that stands for the fluent's present value and for no earlier one: the value itself, where that is plain.
Term Story::sensed_meaning(Term fluent) const {
    std::optional<WriteId> last;
    for (const History& history : timeline_.histories(fluent)) {
        const WriteId latest = history.writes.back();
        if (timeline_[latest].fluent == fluent || history.fluent == fluent) last = latest;
    }
    if (!last) {
        const Term initial = query_.theory.initial_value(fluent);
        return initial ? initial : terms_.value(terms_.now(), fluent);
    }
    const Write& write = timeline_[*last];
    const Event& event = timeline_[last->event];
    if (!write.effect) return write.value;
    const Firing& firing = event.firings[write.firing];
    const bool is_plain = firing.certain && write.effect->kind == Effect::Kind::assign;
    return is_plain ? meaning(substitute(terms_, write.value, firing.bindings)) : terms_.value(event.after, fluent);
}

Term Story::meaning(Term term) const {
    const auto found = meanings_.find(term);
    return found == meanings_.end() ? term : found->second;
}

std::optional<std::uint32_t> Story::learned_at(Term fresh) const {
    const auto found = learned_.find(fresh);
    return found == learned_.end() ? std::nullopt : std::optional(found->second);
}

void Story::maintain(Term formula, Given& given) {
    invariants_.settle(formula);
    const Term truth = evaluator_.simplify(formula, given);
    if (truth.is(Op::truth)) return;
    throw Rejected(fmt::format("{} must hold, but {}", print_formula(formula),
                               truth.is(Op::falsity) ? "is false" : "is not known to"));
}

bool Story::may_assume_distinct(Term fresh, Term other) const {
    // A later stage does not have the history that would tell what a value is known to be.
    return !origin_ && learned_.contains(fresh) && is_nameable(other, false) && meaning(fresh) != meaning(other);
}

void Story::assume_persistence(Term fluent, Term from, Term to, Given& given) {
    const Theory& theory = query_.theory;
    require(fluent.is(Op::symbol) && !theory.domain().derived.contains(fluent.head()),
            "only a primitive fluent persists");
    const Place first = timeline_.place(from), last = timeline_.place(to);
    require(first <= last, "the interval runs backwards");
    if (const std::optional<Place> now = timeline_.find(terms_.now()); now && first < *now && *now <= last) {
        const bool is_dated =
            !fluent.is_identifier() || theory.initial_value(fluent) || std::ranges::contains(theory.unknowns(), fluent);
        require(!is_dated, "a fact about t-now may change the fluent");
    }
    require(!origin_ || !from.is(Op::now) || !theory.domain().may_write(fluent),
            "an earlier stage may have changed it");
    EventReader events = reader(given);
    for (const History& history : timeline_.histories(fluent)) {
        for (const WriteId id : history.between(first.next_event(), last.next_event())) {
            query_.budget.spend();
            if (!events.leaves_alone(timeline_[id.event], timeline_[id], fluent)) {
                throw Rejected(fmt::format("{} may change at {}", print(fluent), print(timeline_[id.event].after)));
            }
        }
    }
}

Term Story::carried(Term fluent, Term value, Term from, Term to) const {
    const Rate* rate = query_.theory.domain().rate_of(fluent);
    if (!rate) return value;
    Bindings bindings;
    const Place first = timeline_.place(from), last = timeline_.place(to);
    require(match(rate->fluent, fluent, bindings) && first <= last,
            "a quantity with a rate is carried forward, and by its own name");
    const Rational elapsed = *timeline_[last.event].clock - *timeline_[first.event].clock;
    const Term moved = fold(terms_, Op::add, value, terms_.number(rate->slope * elapsed));
    if (!rate->bound) return moved;
    // A value that is already past the bound stays where it is.
    const bool rises = rate->slope > 0;
    const Term stopped = fold(terms_, rises ? Op::minimum : Op::maximum, moved, terms_.number(*rate->bound));
    return fold(terms_, rises ? Op::maximum : Op::minimum, value, stopped);
}

Term Story::frame(Term fluent, Term after) const {
    const Domain& domain = query_.theory.domain();
    require(fluent.is(Op::symbol) && fluent.is_identifier() && !domain.derived.contains(fluent.head()),
            "only a primitive fluent persists");
    const Event& event = timeline_[timeline_.place(after).event];
    require(event.step && event.after == after, "no step has its effects at that point");
    TermList cases{terms_.equal(terms_.value(after, fluent), terms_.value(event.before, fluent))};
    for (const Write& write : event.writes) {
        if (!may_equal(write.fluent, fluent)) continue;
        const Firing& firing = event.firings[write.firing];
        Term cause = substitute(terms_, firing.law->condition, firing.bindings);
        if (write.fluent != fluent) cause = terms_.make(Op::conjunction, {terms_.equal(write.fluent, fluent), cause});
        cases.push_back(for_some(terms_, cause));
    }
    return terms_.make(Op::disjunction, cases);
}

Rational Story::finish_stage() const {
    require(timeline_.find(terms_.end()).has_value() && in_doubt().empty(), "the story has not reached t-end");
    Rational total;
    for (const Occurrence& step : steps_) total += step.cost;
    return query_.theory.metric ? Rational() : total;
}

Rational Story::conclude(Given& given) {
    Rational total = finish_stage();
    if (!query_.theory.metric) return total;
    const Term cost = evaluator_.simplify_term(query_.theory.metric, given);
    require(cost.is(Op::number), "the value of the metric is not known");
    return cost.number();
}

}  // namespace hence
