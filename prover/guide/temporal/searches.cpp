#include "prover/guide/temporal/searches.hpp"

#include <algorithm>

#include "prover/guide/temporal/trail.hpp"

namespace hence::guide::temporal {
namespace {

Rivalry rivalry_for_any(const Repertoire& repertoire) {
    const bool has_limits = repertoire.analysis.has_time_limits();
    if (repertoire.splitting == Splitting::complete && (has_limits || repertoire.task.concurrent))
        return Rivalry::any_time;
    return has_limits ? Rivalry::sooner : Rivalry::roomier;
}

class Greedy {
public:
    Greedy(Course& course, const Style& style, Statistics& statistics)
        : course_(course),
          trail_(course, rivalry_for_any(course.repertoire)),
          forecast_(course, style.taste),
          style_(style),
          statistics_(statistics) {}

    Attempt run(std::uint64_t work) {
        Budget& budget = course_.repertoire.analysis.budget;
        const std::uint64_t began = budget.spent();
        std::optional<Branch> branch = Branch::root;
        for (bool has_made_room = false; budget.spent() - began < work;) {
            if (branch) {
                if (const std::optional<Merit> merit = course_.conclude())
                    return {Solution{course_.sequence(), *merit}, true};
                const std::uint32_t record = nearest_;
                const bool leaps = expand(*branch) && (has_made_room || (style_.leaps && nearest_ < record));
                branch = leaps ? leap(*branch) : std::nullopt;
                has_made_room = false;
                continue;
            }
            if (all_.empty()) return {std::nullopt, true, trail_.is_exact()};
            const bool takes_preferred = !preferred_.empty() && credit_ >= 0;
            credit_ += takes_preferred ? -1 : 1;
            const auto [from, decision] = (takes_preferred ? preferred_ : all_).pop_oldest();
            branch = trail_.extend(from, decision);
            // The forecast cannot see that a shift is over, and would put off ending it and starting the next.
            has_made_room = takes_preferred && course_.obstacle;
            if (has_made_room) branch = trail_.extend(from, {*course_.obstacle});
        }
        return {};
    }

private:
    using Entry = std::pair<Branch, Decision>;
    static constexpr int boost = 1000;
    static constexpr std::uint32_t stale = 1U << 30;

    // Whether some fact holds that has not held this near the goal before.
    bool is_novel(std::uint32_t distance) {
        bool found = false;
        course_.repertoire.space.for_each_fact(course_.state(), [&](Fact fact) {
            found |= distance < nearest_with_[index(fact)];
            nearest_with_[index(fact)] = std::min(nearest_with_[index(fact)], distance);
        });
        return found;
    }

    // Makes the relaxed plan's moves in order of time, but none that takes away what a later one only reads.
    std::optional<Branch> leap(Branch from) {
        const Repertoire& repertoire = course_.repertoire;
        Path pending = forecast_.moves();
        std::ranges::stable_sort(pending, {}, [&](OperatorId move) { return forecast_.use_of(move)->time; });
        const auto spoils = [&](const Operator& event, const Operator& other) {
            return std::ranges::any_of(event.change.deletes, [&](Fact fact) {
                return std::ranges::count(other.precondition.required, fact) >
                       std::ranges::count(other.change.deletes, fact);
            });
        };
        const auto is_due = [&](OperatorId move) {
            repertoire.analysis.budget.spend();
            const Operator& event = repertoire.task[move];
            if (shuts_window(move) || !repertoire.space.holds(course_.state(), event.precondition)) return false;
            repertoire.analysis.budget.spend(pending.size() / 2);
            return std::ranges::none_of(pending,
                                        [&](OperatorId other) { return spoils(event, repertoire.task[other]); });
        };
        std::optional<Branch> reached;
        for (auto move = pending.begin(); (move = std::ranges::find_if(pending, is_due)) != pending.end();
             pending.erase(move)) {
            if (const std::optional<Branch> next = trail_.pass(reached.value_or(from), {*move})) reached = next;
        }
        return reached && trail_.is_new() ? reached : std::nullopt;
    }

    bool shuts_window(OperatorId move) const {
        return course_.repertoire[move].kind == Move::Kind::finish ||
               course_.repertoire[move].kind == Move::Kind::narrated;
    }

    bool expand(Branch branch) {
        ++statistics_.expanded;
        if (!forecast_.update()) return false;
        const std::uint32_t distance = forecast_.distance();
        if (distance < nearest_) credit_ += boost;
        nearest_ = std::min(nearest_, distance);
        const std::uint32_t key = distance + (style_.curious && !is_novel(distance) ? stale : 0);
        course_.offer(offered_);
        statistics_.generated += offered_.size();
        ranked_.clear();
        for (const Decision decision : offered_) {
            all_.push(key, {branch, decision});
            const std::optional<Forecast::Use>& use = forecast_.use_of(decision.move);
            if (!use) continue;
            // To finish a step or to let an event pass may shut a window, so what can be done first goes first.
            ranked_.push_back({{shuts_window(decision.move), *use}, decision});
        }
        std::ranges::stable_sort(ranked_, {}, [](const auto& entry) { return entry.first; });
        for (const auto& [rank, decision] : ranked_) preferred_.push(key, {branch, decision});
        return true;
    }

    Course& course_;
    Trail trail_;
    Forecast forecast_;
    const Style style_;
    Statistics& statistics_;
    OpenList<std::uint32_t, Entry> all_, preferred_;
    std::int64_t credit_ = 0;  // how many more turns the preferred moves have
    std::uint32_t nearest_ = UINT32_MAX;
    std::vector<std::uint32_t> nearest_with_ =
        std::vector(course_.repertoire.task.facts.size(), UINT32_MAX);  // by fact
    Sequence offered_;
    std::vector<std::pair<std::pair<bool, Forecast::Use>, Decision>> ranked_;
};

// Branch and bound, cheapest first, on the cost so far and the soonest that the goal could hold.
class Cheapest {
public:
    Cheapest(Course& course, const Merit* bar, Statistics& statistics)
        : course_(course),
          analysis_(course.repertoire.analysis),
          trail_(course, Rivalry::any_gain),
          forecast_(course, Forecast::soonest),
          statistics_(statistics) {
        if (bar) bar_ = *bar;
    }

    Attempt run(std::uint64_t work) {
        const std::uint64_t began = analysis_.budget.spent();
        visit(Branch::root);
        // The first bound holds whatever the search may leave out.
        if (open_.empty())
            return {std::move(best_), true, course_.repertoire.splitting == Splitting::complete && !best_};
        Sequence offered;
        while (!open_.empty() && is_promising(open_.least())) {
            if (analysis_.budget.spent() - began >= work || (work == unlimited && !trail_.is_exact()))
                return {std::move(best_)};
            const Branch branch = open_.pop_newest();
            trail_.go_to(branch);
            course_.offer(offered);
            ++statistics_.expanded;
            statistics_.generated += offered.size();
            for (const Decision decision : offered) {
                if (const std::optional<Branch> next = trail_.extend(branch, decision)) visit(*next);
            }
        }
        return {std::move(best_), true, trail_.is_exact()};
    }

private:
    using Bound = std::pair<double, double>;  // on the cost and on the end

    bool is_promising(const Bound& bound) const {
        if (!bar_) return true;
        // Sums of durations in floating point are off in their last digits.
        const auto margin = [](double least, const Rational& bar) {
            const double gap = bar.to_double() - least;
            return std::abs(gap) <= 1e-12 * std::abs(least) ? 0 : gap;
        };
        return Bound{margin(bound.first, bar_->cost), margin(bound.second, bar_->end)} > Bound{0, 0};
    }

    void visit(Branch branch) {
        if (const std::optional<Merit> merit = course_.conclude(); merit && (!bar_ || *merit < *bar_)) {
            best_ = {course_.sequence(), *merit};
            bar_ = merit;
        }
        const Merit so_far = course_.merit();
        if ((bar_ && so_far >= *bar_) || !forecast_.update()) return;
        const double ahead =
            (forecast_.end() - course_.end().to_double()) / course_.timetable().ticks_per_unit().to_double();
        const Bound bound{so_far.cost.to_double() + analysis_.cost_of_time.to_double() * ahead,
                          so_far.end.to_double() + ahead};
        if (is_promising(bound)) open_.push(bound, branch);
    }

    Course& course_;
    const Analysis& analysis_;
    Trail trail_;
    Forecast forecast_;
    Statistics& statistics_;
    OpenList<Bound, Branch> open_;
    std::optional<Merit> bar_;
    std::optional<Solution> best_;
};

}  // namespace

Attempt find_any(Course& course, const Style& style, std::uint64_t work, Statistics& statistics) {
    return Greedy(course, style, statistics).run(work);
}

Attempt find_best(Course& course, const Merit* bar, std::uint64_t work, Statistics& statistics) {
    return Cheapest(course, bar, statistics).run(work);
}

}  // namespace hence::guide::temporal
