#include "prover/guide/temporal/sketches.hpp"

#include <algorithm>
#include <deque>

#include "logic/bindings.hpp"
#include "prover/guide/temporal/timetable.hpp"

namespace hence::guide::temporal {
namespace {

// A sequence of events. Its facts are known, and its quantities are terms over its unknown times.
struct Sketch {
    struct Step {
        const Operator* start;
        Term time, length;  // a plain action has no length
    };
    struct Running {
        std::uint32_t durative;
        Term finish, length;
    };

    StateBuffer facts;
    std::vector<Term> values;  // null where undefined; the clock's is the time of the last event
    Calendar::Progress progress;
    Turn turn = Turn::narrated;
    std::vector<Step> steps = {};
    std::vector<Running> running = {};
    std::vector<Term> demands = {};
};

class Sketcher {
public:
    Sketcher(Repertoire& repertoire, const Rational& grain, Query& query)
        : task_(repertoire.analysis.task),
          calendar_(repertoire.analysis.calendar),
          space_(repertoire.space),
          grain_(grain),
          query_(query),
          terms_(query.terms) {}

    std::optional<Advice> run() {
        Sketch& root =
            queue_.emplace_back(Sketch{space_.pack(task_.initial), {}, Calendar::Progress(calendar_.thread_count())});
        for (const QuantityInfo& quantity : task_.quantities)
            root.values.push_back(quantity.initial ? terms_.number(*quantity.initial) : Term());
        root.values[index(task_.time)] = terms_.number(task_.now);
        std::optional<Advice> best;
        for (; !queue_.empty(); queue_.pop_front()) {
            const Sketch& sketch = queue_.front();
            if (best && sketch.steps.size() > best->steps.size()) continue;
            if (std::optional<Advice> advice = conclude(sketch, best ? best->end : std::nullopt))
                best = std::move(advice);
            if (best || checks_ >= max_checks) continue;
            for (std::size_t i = 0; i < sketch.running.size(); ++i) keep(finish(sketch, i));
            keep(narrate(sketch));
            if (!task_.concurrent && !sketch.running.empty()) continue;
            for (const Operator& plain : task_.operators) keep(act(sketch, plain));
            for (std::uint32_t i = 0; i < task_.duratives.size(); ++i) keep(start(sketch, i));
        }
        return best;
    }

private:
    static constexpr std::size_t max_checks = 3000;
    static constexpr std::size_t max_alike = 12;  // sketches that differ only in their unknowns

    Term unknown() { return terms_.named(Op::parameter, terms_.name("time"), std::array{terms_.number(++unknowns_)}); }
    Term clock(const Sketch& sketch) const { return sketch.values[index(task_.time)]; }

    Term term(const std::vector<Term>& values, Expression expression) {
        const ExpressionNode& node = task_[expression];
        if (node.op == Op::number) return terms_.number(node.number);
        if (node.op == Op::value) return values[index(node.quantity)];
        const Term left = term(values, node.left), right = term(values, node.right);
        return left && right ? fold(terms_, node.op, left, right) : Term();
    }

    // False if it plainly cannot be so.
    bool demand(Sketch& sketch, Op relation, Term left, Term right) {
        if (!left || !right) return false;
        if (left.is(Op::number) && right.is(Op::number)) return compare(relation, left.number(), right.number());
        sketch.demands.push_back(terms_.make(relation, {left, right}));
        return true;
    }

    bool has_facts(const Sketch& sketch, const Condition& condition) const {
        query_.budget.spend();
        return space_.holds(sketch.facts.data(), Condition{condition.required, condition.forbidden});
    }

    bool demand(Sketch& sketch, const Condition& condition) {
        return has_facts(sketch, condition) && std::ranges::all_of(condition.comparisons, [&](const Comparison& part) {
                   return demand(sketch, part.relation, term(sketch.values, part.left),
                                 term(sketch.values, part.right));
               });
    }

    bool in_order(Sketch& sketch, Term first, Turn first_turn, Term second, Turn second_turn) {
        const bool are_steps = first_turn != Turn::narrated || second_turn != Turn::narrated;
        if (task_.separation > 0 && are_steps && second_turn != Turn::goal && first != terms_.number(task_.now)) {
            return demand(sketch, Op::at_most, fold(terms_, Op::add, first, terms_.number(task_.separation)), second);
        }
        const bool may_coincide = first_turn < second_turn || (first_turn == second_turn && first_turn != Turn::finish);
        return demand(sketch, may_coincide ? Op::at_most : Op::less, first, second);
    }

    // Moves the clock on to the next event, which comes before all that is still due.
    bool arrive(Sketch& sketch, Term time, Turn turn) {
        bool fits = in_order(sketch, clock(sketch), sketch.turn, time, turn);
        for (const Sketch::Running& other : sketch.running)
            fits = fits && in_order(sketch, time, turn, other.finish, Turn::finish);
        if (const auto date = calendar_.next_of_all(sketch.progress))
            fits = fits && in_order(sketch, time, turn, terms_.number(date->time), Turn::narrated);
        const Term elapsed = fold(terms_, Op::subtract, time, clock(sketch));
        for (const auto& [quantity, slope, bound] : task_.rates) {
            Term& value = sketch.values[index(quantity)];
            if (!value) continue;
            const Term moved = fold(terms_, Op::add, value, fold(terms_, Op::multiply, terms_.number(slope), elapsed));
            const Op inward = slope > 0 ? Op::minimum : Op::maximum, outward = slope > 0 ? Op::maximum : Op::minimum;
            value = bound ? fold(terms_, outward, value, fold(terms_, inward, moved, terms_.number(*bound))) : moved;
        }
        sketch.values[index(task_.time)] = time;
        sketch.turn = turn;
        return fits;
    }

    // A conditional effect that hangs on unknowns is made not to fire.
    bool happen(Sketch& sketch, const Operator& event) {
        if (!demand(sketch, event.precondition)) return false;
        SmallVector<const Change*> fired{&event.change};
        for (const ConditionalChange& effect : event.conditional) {
            const std::size_t known = sketch.demands.size();
            const bool may_fire = demand(sketch, effect.condition);
            const Term trigger = terms_.conjunction(std::span(sketch.demands).subspan(known));
            sketch.demands.resize(known);
            if (may_fire && trigger.is(Op::truth)) fired.push_back(&effect.change);
            if (may_fire && !trigger.is(Op::truth)) sketch.demands.push_back(terms_.negation(trigger));
        }
        const std::vector<Term> before = sketch.values;
        for (const Change* change : fired) {
            const StateBuffer facts = sketch.facts;
            space_.apply({.change = {change->adds, change->deletes}}, facts.data(), sketch.facts.data());
            for (const auto& [kind, quantity, expression] : change->updates) {
                const Term amount = term(before, expression);
                Term& value = sketch.values[index(quantity)];
                if (!amount || (kind == Update::Kind::increase && !value)) return false;
                value = kind == Update::Kind::assign ? amount : fold(terms_, Op::add, value, amount);
            }
        }
        return std::ranges::all_of(sketch.running, [&](const auto& other) {
            return demand(sketch, task_.duratives[other.durative].throughout);
        });
    }

    std::optional<Sketch> act(const Sketch& from, const Operator& plain) {
        if (!has_facts(from, plain.precondition)) return std::nullopt;
        Sketch next = from;
        next.steps.push_back({&plain, unknown()});
        return arrive(next, next.steps.back().time, Turn::start) && happen(next, plain) ? std::optional(std::move(next))
                                                                                        : std::nullopt;
    }

    std::optional<Sketch> start(const Sketch& from, std::uint32_t durative) {
        const Durative& action = task_.duratives[durative];
        if (!has_facts(from, action.start.precondition)) return std::nullopt;
        Sketch next = from;
        const Rational* fixed = fixed_duration(task_, action);
        const Term time = unknown(), length = fixed ? terms_.number(*fixed) : unknown();
        bool fits = arrive(next, time, Turn::start) && demand(next, Op::less, terms_.number(0), length);
        for (const Expression least : action.at_least)
            fits = fits && demand(next, Op::at_most, term(next.values, least), length);
        for (const Expression most : action.at_most)
            fits = fits && demand(next, Op::at_most, length, term(next.values, most));
        next.values[index(task_.length)] = length;
        next.steps.push_back({&action.start, time, length});
        next.running.push_back({durative, fold(terms_, Op::add, time, length), length});
        return fits && happen(next, action.start) ? std::optional(std::move(next)) : std::nullopt;
    }

    std::optional<Sketch> finish(Sketch sketch, std::size_t which) {
        const Sketch::Running done = sketch.running[which];
        sketch.running.erase(sketch.running.begin() + static_cast<std::ptrdiff_t>(which));
        sketch.values[index(task_.length)] = done.length;
        const bool fits =
            arrive(sketch, done.finish, Turn::finish) && happen(sketch, task_.duratives[done.durative].finish);
        return fits ? std::optional(std::move(sketch)) : std::nullopt;
    }

    std::optional<Sketch> narrate(Sketch sketch) {
        const std::optional<Calendar::Date> date = calendar_.next_of_all(sketch.progress);
        if (!date) return std::nullopt;
        sketch.progress[calendar_.thread_of(date->event)] = date;
        const bool fits = arrive(sketch, terms_.number(date->time), Turn::narrated) &&
                          happen(sketch, {.conditional = task_.events[date->event].changes});
        return fits ? std::optional(std::move(sketch)) : std::nullopt;
    }

    void count_check(const Sketch& sketch) {
        ++checks_;
        query_.budget.spend(200 * (5 + sketch.demands.size()));
    }

    void keep(std::optional<Sketch> sketch) {
        if (!sketch) return;
        std::vector<Word> likeness = sketch->facts;
        for (const Term value : sketch->values) likeness.push_back(value && value.is(Op::number) ? value.id() : 0);
        for (const Sketch::Running& other : sketch->running) likeness.push_back(other.durative);
        for (const auto& date : sketch->progress) likeness.push_back(date ? terms_.number(date->time).id() : 0);
        std::size_t& alike = alike_[likeness];
        if (alike == max_alike || checks_ >= max_checks) return;
        count_check(*sketch);
        if (!query_.arithmetic.satisfiable(sketch->demands)) return;
        ++alike;
        queue_.push_back(std::move(*sketch));
    }

    std::optional<Advice> conclude(const Sketch& from, const std::optional<Rational>& to_beat) {
        if (!from.running.empty() || !has_facts(from, task_.goal)) return std::nullopt;
        Sketch sketch = from;
        std::vector<Term> sought{unknown()};
        if (!arrive(sketch, sought[0], Turn::goal) || !demand(sketch, task_.goal)) return std::nullopt;
        if (to_beat) demand(sketch, Op::less, sought[0], terms_.number(*to_beat));
        for (const Sketch::Step& step : sketch.steps)
            sought.insert(sought.end(), {step.time, step.length ? step.length : step.time});
        count_check(sketch);
        std::optional<std::vector<Rational>> times = query_.arithmetic.solve(sketch.demands, sought);
        if (!times) return std::nullopt;
        // Z3 settles for any solution, so the soonest end is found by bisection.
        for (Rational too_soon = task_.now - grain_; times->front() - too_soon > grain_;) {
            const Rational tried =
                too_soon + std::max<Rational>(((times->front() - too_soon) / grain_ / 2).floor(), 1) * grain_;
            demand(sketch, Op::at_most, sought[0], terms_.number(tried));
            count_check(sketch);
            auto sooner = query_.arithmetic.solve(sketch.demands, sought);
            sketch.demands.pop_back();
            if (sooner) times = std::move(sooner);
            if (times->front() > tried) too_soon = tried;
        }
        Advice advice{.end = times->front()};
        for (std::size_t i = 0; i < sketch.steps.size(); ++i) {
            AdvisedStep& step = advice.steps.emplace_back(step_of(*sketch.steps[i].start, terms_));
            step.start = (*times)[2 * i + 1];
            if (sketch.steps[i].length) step.duration = (*times)[2 * i + 2];
        }
        return advice;
    }

    const ClockedTask& task_;
    const Calendar& calendar_;
    StateSpace& space_;
    const Rational grain_;
    Query& query_;
    Terms& terms_;
    std::deque<Sketch> queue_;
    Map<std::vector<Word>, std::size_t> alike_;
    std::int64_t unknowns_ = 0;
    std::size_t checks_ = 0;
};

}  // namespace

std::optional<Advice> solve_for_times(Repertoire& repertoire, const Rational& grain, Query& query) {
    const auto compares = [](const DerivedRule& rule) { return !rule.body.comparisons.empty(); };
    if (std::ranges::any_of(repertoire.task.rules, compares)) return std::nullopt;
    return Sketcher(repertoire, grain, query).run();
}

}  // namespace hence::guide::temporal
