#include "prover/guide/temporal/advisor.hpp"

#include <array>

#include "prover/guide/economy/advisor.hpp"
#include "prover/guide/search/search.hpp"
#include "prover/guide/temporal/sketches.hpp"
#include "prover/guide/temporal/tidying.hpp"

namespace hence::guide::temporal {
namespace {

// A set of moves with a course through them.
struct Arena {
    Arena(const Analysis& analysis, Splitting splitting) : repertoire(analysis, splitting), course(repertoire) {}

    Repertoire repertoire;
    Course course;
};

class Advisor {
public:
    Advisor(const ClockedTask& task, Query& query, Statistics& statistics)
        : query_(query),
          statistics_(statistics),
          analysis_(task, query.budget),
          sparing_(analysis_, Splitting::sparing) {}

    Guidance run(const Options& options) {
        const std::uint64_t began = query_.budget.spent();
        if (std::optional<Guidance> settled = find_first()) {
            return options.optimal && settled->kind == Guidance::Kind::found ? unproved() : std::move(*settled);
        }
        first_work_ = query_.budget.spent() - began;
        if (options.search != Search::greedy || options.optimal) improve();
        if (options.optimal && !prove_best()) return unproved();
        Guidance guidance{Guidance::Kind::found};
        best_course_->follow(best_->sequence);
        best_course_->conclude(&guidance.advice, &query_.terms);
        return guidance;
    }

private:
    Arena& complete() {
        if (sparing_.repertoire.splitting == Splitting::complete) return sparing_;
        return complete_ ? *complete_ : complete_.emplace(analysis_, Splitting::complete);
    }

    bool keep(std::optional<Solution> solution, Course& course, std::string_view strategy) {
        if (!solution) return false;
        drop_needless_moves(*solution, course);
        if (best_ && solution->merit >= best_->merit) return false;
        best_ = std::move(solution);
        best_course_ = &course;
        statistics_.strategy = strategy;
        return true;
    }

    Attempt search_without_time(std::uint64_t work) {
        const SearchResult result = find_plan(sparing_.repertoire.task, {}, query_.budget, statistics_, work);
        Attempt attempt{.is_over = result.kind != Guidance::Kind::undecided};
        Sequence sequence;
        for (const OperatorId move : result.path) sequence.push_back({move});
        if (result.kind != Guidance::Kind::found || !sparing_.course.follow(sequence)) return attempt;
        if (const std::optional<Merit> merit = sparing_.course.conclude()) attempt.solution = {sequence, *merit};
        return attempt;
    }

    // No one search wins everywhere, so they take turns, with ever more work. Nothing if `best_` now holds a plan.
    std::optional<Guidance> find_first() {
        Attempt sparing;
        Attempt sequential{.is_over = !sparing_.repertoire.is_sequential()};
        Attempt split{.is_over = !analysis_.task.concurrent};
        bool may_need_delays = !analysis_.earliest_is_best || !analysis_.task.rates.empty();
        std::uint64_t work = 200'000 + (sequential.is_over ? 1000 : 100) * sparing_.repertoire.relaxation.move_count();
        for (std::uint32_t round = 0; !sparing.is_over || !sequential.is_over || !split.is_over; ++round, work *= 3) {
            if (!sparing.is_over) sparing = find_any(sparing_.course, style(round), work, statistics_);
            if (keep(sparing.solution, sparing_.course, "forecast")) return std::nullopt;
            if (!sequential.is_over) sequential = search_without_time(4 * work);
            if (keep(sequential.solution, sparing_.course, "sequence")) return std::nullopt;
            if (round == 0 && !has_relaxed_plan()) return impossible();
            if (!split.is_over && (sparing.is_over || round > 1)) {
                split = find_any(complete().course, style(round), work, statistics_);
                if (keep(split.solution, complete().course, "starts and finishes")) return std::nullopt;
            }
            if (sparing.is_certain || split.is_certain) return impossible();
            const bool is_stuck = round == 2 || (sparing.is_over && split.is_over);
            if (is_stuck && std::exchange(may_need_delays, false)) {
                if (std::optional<Advice> advice = search_with_unknown_times())
                    return Guidance{Guidance::Kind::found, std::move(*advice)};
            }
        }
        return undecided();
    }

    bool has_relaxed_plan() {
        complete().course.back_to(0);
        return Forecast(complete().course, Forecast::soonest).update();
    }

    std::optional<Advice> search_with_unknown_times() {
        statistics_.strategy = "unknown times";
        const Rational grain = sparing_.course.timetable().instant() * 1000;
        return solve_for_times(sparing_.repertoire, grain, query_);
    }

    Guidance undecided() {
        return {.reason =
                    complete().course.was_too_brief()
                        ? "no plan was found without an action whose duration is 0, and a durative step must take time"
                        : "no plan was found, but not every timing could be tried"};
    }

    static Guidance unproved() {
        return {Guidance::Kind::undecided, {}, "a plan was found, but it cannot be shown to be the cheapest"};
    }

    Guidance impossible() const {
        std::string reason = unreachable("");
        if (analysis_.has_time_limits() || analysis_.deadline)
            reason += analysis_.deadline ? " by time " + analysis_.deadline->to_string() : " in time";
        return {Guidance::Kind::impossible, {}, std::move(reason)};
    }

    // The periods differ, so that each round has a mix of its own.
    Style style(std::uint32_t round) const {
        constexpr std::array haste{3.0, 1.0, 0.25, 8.0, 3.0};
        const bool is_strict = analysis_.has_time_limits() && round % 4 == 1;
        return {.taste = is_strict ? Forecast::soonest : Forecast::Taste{haste.at(round % haste.size()), 1, round},
                .curious = round % 2 == 1,
                .leaps = round % 3 != 1};
    }

    // Which vehicle or worker does what decides the makespan, and each taste shares the work out differently.
    void improve() {
        constexpr std::size_t few_moves = 400, short_plan = 24;
        constexpr std::uint32_t retries = 24;
        Budget& budget = query_.budget;
        const std::uint64_t stop = budget.spent() + 300'000 + std::min<std::uint64_t>(2 * first_work_, 1'500'000);
        if (analysis_.cost_only_rises && sparing_.repertoire.task.operators.size() <= few_moves &&
            best_->sequence.size() <= short_plan) {
            const std::uint64_t work = analysis_.task.concurrent ? 60'000 : 1'000'000;
            const Attempt best = find_best(sparing_.course, &best_->merit, work, statistics_);
            keep(best.solution, sparing_.course, "cheapest first");
            if (best.is_over) return;
        }
        for (std::uint32_t round = 1; round <= retries && budget.spent() < stop; ++round) {
            const std::uint64_t work = std::min(stop - budget.spent(), 10'000 + 3 * first_work_);
            keep(find_any(sparing_.course, style(round), work, statistics_).solution, sparing_.course, "forecast");
        }
    }

    bool prove_best() {
        if (!analysis_.cost_only_rises) return false;
        const Attempt best = find_best(complete().course, &best_->merit, unlimited, statistics_);
        keep(best.solution, complete().course, "cheapest first");
        return best.is_certain;
    }

    Query& query_;
    Statistics& statistics_;
    const Analysis analysis_;
    Arena sparing_;
    std::optional<Arena> complete_;
    std::optional<Solution> best_;
    Course* best_course_ = nullptr;
    std::uint64_t first_work_ = 0;
};

}  // namespace

Guidance advise(const Task& task, Query& query, const Options& options, Statistics& statistics) {
    const ClockedTask clocked(task);
    if (std::optional<Guidance> guidance = economy::advise(clocked, query, options, statistics))
        return std::move(*guidance);
    return Advisor(clocked, query, statistics).run(options);
}

}  // namespace hence::guide::temporal
