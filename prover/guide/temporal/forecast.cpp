#include "prover/guide/temporal/forecast.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

namespace hence::guide::temporal {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr Relaxation::Move given_already = UINT32_MAX;

// From 0 to 1, and the same on every platform.
double scatter(std::uint32_t seed, std::size_t item) {
    std::uint64_t bits = (std::uint64_t{seed} << 32 | item) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 31) * 0xD6E8FEB86659FD93;
    return static_cast<double>(bits >> 48) / 65536;
}

}  // namespace

Forecast::Forecast(const Course& course, Taste taste)
    : course_(course),
      repertoire_(course.repertoire),
      relaxation_(repertoire_.relaxation),
      needed_by_(relaxation_.invert(relaxation_.needs)),
      goal_(relaxation_.propositions(repertoire_.task.goal)),
      thrift_(taste.thrift),
      is_admissible_(taste.thrift == 0),
      labels_(relaxation_.proposition_count()),
      wanted_(labels_.size()),
      uses_(repertoire_.task.operators.size()),
      dues_(labels_.size()) {
    for (Link link = 0; link < relaxation_.move_count(); ++link) {
        fresh_tallies_.push_back({0, 0, static_cast<std::uint32_t>(relaxation_.needs[link].size())});
    }
    price_moves(taste);
    limit_starts();
    const Analysis& analysis = repertoire_.analysis;
    if (!analysis.has_drift && !analysis.uses_duration) return;
    relaxation_.for_each_comparison([&](const Comparison& comparison, Proposition proposition) {
        Footprint read;
        const bool drifts = analysis.footprints.add_reads(comparison.left, read);
        if (analysis.footprints.add_reads(comparison.right, read) || drifts || read.uses_duration)
            hoped_.push_back(proposition);
    });
}

double Forecast::ticks(const Rational& clock) const {
    return ((clock - repertoire_.task.now) * course_.timetable().ticks_per_unit()).to_double();
}

void Forecast::price_moves(Taste taste) {
    const Analysis& analysis = repertoire_.analysis;
    const double scale = course_.timetable().ticks_per_unit().to_double();
    double total = 0;
    prices_.resize(relaxation_.move_count(), {.latest = never});
    for (Link link = 0; link < prices_.size() && !relaxation_.is_free(link); ++link) {
        const OperatorId id = relaxation_.owner(link);
        const Move& move = repertoire_[id];
        Price& price = prices_[link];
        price.effort = 1 + (taste.seed == 0 ? 0 : scatter(taste.seed, index(id)));
        if (move.kind != Move::Kind::whole && move.kind != Move::Kind::start) continue;
        price.late = static_cast<Proposition>(move.running);
        for (const Expression least : analysis.task.duratives[move.source].at_least) {
            if (is_admissible_ && analysis.task[least].op != Op::number) continue;
            price.length =
                std::max(price.length, repertoire_.space.value(course_.state(), least).value_or(0).to_double() * scale);
        }
        total += price.length;
    }
    haste_ =
        total > 0 ? taste.haste * static_cast<double>(analysis.task.duratives.size()) / total : taste.haste / scale;
}

// By fact. One that no action adds is gone for good once the last narrated event to touch it has deleted it.
std::vector<double> Forecast::closing_times() const {
    const Analysis& analysis = repertoire_.analysis;
    std::vector<double> closes(repertoire_.task.facts.size(), never);
    std::vector<double> opens(closes.size(), -1);
    for (std::uint32_t i = 0; i < uses_.size(); ++i) {
        const Move& move = repertoire_[OperatorId{i}];
        const TimedEvent* event = move.kind == Move::Kind::narrated ? &analysis.task.events[move.source] : nullptr;
        const double last_chance = event && event->period == 0 ? ticks(event->time) : never;
        for_each_change(repertoire_.task[OperatorId{i}], [&](const Change& change) {
            for (const Fact fact : change.adds) opens[index(fact)] = std::max(opens[index(fact)], last_chance);
        });
    }
    for (const TimedEvent& event : analysis.task.events) {
        for (const ConditionalChange& effect : event.changes) {
            for (const Fact fact : effect.change.deletes) {
                double& closing = closes[index(fact)];
                if (effect.condition.empty() && ticks(event.time) > opens[index(fact)])
                    closing = std::min(closing, ticks(event.time));
            }
        }
    }
    return closes;
}

void Forecast::limit_starts() {
    const Analysis& analysis = repertoire_.analysis;
    if (analysis.task.events.empty()) return;
    const std::vector<double> closes = closing_times();
    for (std::uint32_t i = 0; i < uses_.size(); ++i) {
        const Move& move = repertoire_[OperatorId{i}];
        const auto limit = [&](const Condition& condition, double before) {
            for (const Fact fact : condition.required)
                prices_[i].latest = std::min(prices_[i].latest, closes[index(fact)] - before);
        };
        limit(repertoire_.task[OperatorId{i}].precondition, 0);
        if (move.kind != Move::Kind::whole) continue;
        limit(analysis.task.duratives[move.source].throughout, prices_[i].length);
        limit(analysis.task.duratives[move.source].finish.precondition, prices_[i].length);
    }
}

bool Forecast::update() {
    for (const OperatorId id : chosen_) uses_[index(id)].reset();
    chosen_.clear();
    seed();
    if (!explore()) return false;
    extract();
    const std::optional<Rational>& deadline = repertoire_.analysis.deadline;
    return !is_admissible_ || !deadline || end_ * (1 - 1e-12) <= ticks(*deadline);
}

void Forecast::offer(Proposition proposition, double time, double effort, Link supporter) {
    const double rank = haste_ * time + thrift_ * effort;
    Label& label = labels_[proposition];
    // What holds already is never worth bringing about again, however soon that could be done.
    if (rank >= label.rank || (label.supporter == given_already && label.rank != never)) return;
    label = {rank, time, effort, supporter};
    heap_.emplace_back(-rank, proposition);
    std::ranges::push_heap(heap_);
}

void Forecast::seed() {
    const Analysis& analysis = repertoire_.analysis;
    const Timetable& timetable = course_.timetable();
    std::ranges::fill(labels_, Label{never, 0, 0, given_already});
    tallies_ = fresh_tallies_;
    heap_.clear();
    const auto written = [&](Variable variable) {
        return timetable.ticks(timetable.latest({variable, Access::Mode::read})).to_double();
    };
    const double free = written(analysis.footprints.attention());
    for (const auto& [place, used] : course_.running()) {
        const Fact running = repertoire_[course_[place].decision.move].running;
        offer(static_cast<Proposition>(running), timetable.ticks(course_[place].finish).to_double(), 0, given_already);
    }

    relaxation_.for_each_true(course_.state(), [&](Proposition proposition) {
        const bool is_stamped = proposition < analysis.task.facts.size();
        const double since = is_stamped ? written(analysis.footprints.of(static_cast<Fact>(proposition))) : 0;
        offer(proposition, std::max(since, free), 0, given_already);
    });
    for (const Proposition proposition : hoped_) offer(proposition, free, 0, given_already);
    if (analysis.task.events.empty()) return;
    for (Link link = 0; link < prices_.size() && !relaxation_.is_free(link); ++link) {
        const Move& move = repertoire_[relaxation_.owner(link)];
        if (move.kind != Move::Kind::narrated) continue;
        const std::optional<Calendar::Date> date = analysis.calendar.next(move.source, course_.progress());
        tallies_[link].time = date ? ticks(date->time) : never;
    }
}

bool Forecast::explore() {
    std::ranges::fill(wanted_, 0);
    for (const Proposition proposition : goal_) wanted_[proposition] = 1;
    settled_.clear();
    std::size_t open_goals = goal_.size();
    std::size_t work = tallies_.size() / 2;
    end_ = course_.end().to_double();
    while (open_goals > 0 && !heap_.empty()) {
        std::ranges::pop_heap(heap_);
        const auto [negated_rank, proposition] = heap_.back();
        heap_.pop_back();
        const Label label = labels_[proposition];
        if (-negated_rank != label.rank) continue;
        settled_.push_back(proposition);
        open_goals -= wanted_[proposition];
        if (wanted_[proposition] != 0) end_ = std::max(end_, label.time);
        work += 24 + needed_by_[proposition].size();
        for (const Link link : needed_by_[proposition]) {
            Tally& tally = tallies_[link];
            tally.time = std::max(tally.time, label.time);
            tally.effort += label.effort;
            if (--tally.missing != 0) continue;
            const Price& price = prices_[link];
            // Only the soonest times show that a move is too late. Otherwise it is merely a last resort.
            const bool is_late = tally.time > price.latest;
            if (is_late && is_admissible_) continue;
            const double effort = std::min(tally.effort, 1e9) + price.effort * (is_late ? 1000 : 1);
            work += 4;
            for (const Proposition given : relaxation_.gives[link]) {
                offer(given, tally.time + (price.late == UINT32_MAX || price.late == given ? price.length : 0), effort,
                      link);
            }
        }
    }
    repertoire_.analysis.budget.spend(4 + work / 12);
    return open_goals == 0;
}

void Forecast::extract() {
    const Calendar& calendar = repertoire_.analysis.calendar;
    const auto choose = [&](OperatorId id, const Use& use) {
        if (!uses_[index(id)]) chosen_.push_back(id);
        uses_[index(id)] = std::min(use, uses_[index(id)].value_or(use));
    };
    std::ranges::fill(dues_, never);
    late_moves_ = 0;
    for (const auto& proposition : settled_ | std::views::reverse) {
        const Link link = labels_[proposition].supporter;
        if (wanted_[proposition] == 0 || link == given_already) continue;
        const Use use{std::min(prices_[link].latest, dues_[proposition] - prices_[link].length), tallies_[link].time};
        for (const Proposition needed : relaxation_.needs[link]) {
            wanted_[needed] = 1;
            dues_[needed] = std::min(dues_[needed], use.due);
        }
        if (relaxation_.is_free(link)) continue;
        const OperatorId id = relaxation_.owner(link);
        choose(id, use);
        if (use.time > prices_[link].latest) ++late_moves_;
        if (repertoire_[id].kind != Move::Kind::narrated) continue;
        const auto first = calendar.next_in_thread(calendar.thread_of(repertoire_[id].source), course_.progress());
        if (first) choose(repertoire_.narrating(first->event), use);
    }
}

}  // namespace hence::guide::temporal
