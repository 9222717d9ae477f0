#include "prover/guide/temporal/searches.hpp"

#include <algorithm>

#include "prover/guide/temporal/trail.hpp"

namespace hence::guide::temporal {
namespace {

Rivalry rivalry_for_any(const Repertoire& repertoire) {
    const bool has_limits = repertoire.analysis.has_time_limits();
    if (repertoire.splitting == Splitting::complete && (has_limits || repertoire.task.concurrent))
        return Rivalry::any_time;
    return has_limits ? Rivalry::sooner : Rivalry::none;
}

class Greedy {
public:
    Greedy(Course& course, Forecast::Taste taste, Statistics& statistics)
        : course_(course),
          trail_(course, rivalry_for_any(course.repertoire)),
          forecast_(course, taste),
          statistics_(statistics) {}

    Attempt run(std::uint64_t work) {
        Budget& budget = course_.repertoire.analysis.budget;
        const std::uint64_t began = budget.spent();
        for (std::optional<Branch> branch = Branch::root; budget.spent() - began < work;) {
            if (branch) {
                if (const std::optional<Merit> merit = course_.conclude())
                    return {Solution{course_.sequence(), *merit}, true};
                expand(*branch);
            }
            if (all_.empty()) return {std::nullopt, true, trail_.is_exact()};
            const bool takes_preferred = !preferred_.empty() && credit_ >= 0;
            credit_ += takes_preferred ? -1 : 1;
            const auto [from, choice] = (takes_preferred ? preferred_ : all_).pop_oldest();
            branch = trail_.extend(from, choice);
        }
        return {};
    }

private:
    using Entry = std::pair<Branch, Decision>;
    static constexpr int boost = 1000;

    void expand(Branch branch) {
        ++statistics_.expanded;
        if (!forecast_.update()) return;
        const std::uint32_t distance = forecast_.distance();
        if (distance < nearest_) credit_ += boost;
        nearest_ = std::min(nearest_, distance);
        course_.offer(offered_);
        statistics_.generated += offered_.size();
        ranked_.clear();
        for (const Decision choice : offered_) {
            all_.push(distance, {branch, choice});
            const std::optional<double> use = forecast_.use_of(choice.move);
            if (!use) continue;
            // To finish a step or to let an event pass may shut a window, so what can be done first goes first.
            const Move::Kind kind = course_.repertoire[choice.move].kind;
            ranked_.push_back({{kind == Move::Kind::finish || kind == Move::Kind::narrated, *use}, choice});
        }
        std::ranges::stable_sort(ranked_, {}, [](const auto& entry) { return entry.first; });
        for (const auto& [rank, choice] : ranked_) preferred_.push(distance, {branch, choice});
    }

    Course& course_;
    Trail trail_;
    Forecast forecast_;
    Statistics& statistics_;
    OpenList<std::uint32_t, Entry> all_, preferred_;
    std::int64_t credit_ = 0;  // how many more turns the preferred moves have
    std::uint32_t nearest_ = UINT32_MAX;
    Sequence offered_;
    std::vector<std::pair<std::pair<bool, double>, Decision>> ranked_;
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
        Sequence offered;
        while (!open_.empty() && is_promising(open_.least())) {
            if (analysis_.budget.spent() - began >= work || (work == unlimited && !trail_.is_exact()))
                return {std::move(best_)};
            const Branch branch = open_.pop_newest();
            trail_.go_to(branch);
            course_.offer(offered);
            ++statistics_.expanded;
            statistics_.generated += offered.size();
            for (const Decision choice : offered) {
                if (const std::optional<Branch> next = trail_.extend(branch, choice)) visit(*next);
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

Attempt find_any(Course& course, Forecast::Taste taste, std::uint64_t work, Statistics& statistics) {
    return Greedy(course, taste, statistics).run(work);
}

Attempt find_best(Course& course, const Merit* bar, std::uint64_t work, Statistics& statistics) {
    return Cheapest(course, bar, statistics).run(work);
}

}  // namespace hence::guide::temporal
