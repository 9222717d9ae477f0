#include <fmt/core.h>

#include <algorithm>

#include "extract/pictures.hpp"
#include "extract/plan.hpp"
#include "extract/tracks.hpp"
#include "logic/explanation.hpp"
#include "logic/print.hpp"

namespace hence {
namespace {

// An occurrence or a persistence interval, between two rows of time points.
struct Bar {
    std::size_t first, last;
    std::string label;
    std::optional<std::size_t> column = {};
};

// Gives each bar the leftmost column that is free, and returns how many there are. A long plan may hold thousands of
// fluents at once, so some bars get none.
std::size_t assign_columns(std::vector<Bar>& bars) {
    constexpr std::size_t most_columns = 24;
    std::vector<std::size_t> taken_until;
    for (Bar& bar : bars) {
        auto free = std::ranges::find_if(taken_until, [&](std::size_t last) { return last < bar.first; });
        if (free == taken_until.end() && taken_until.size() == most_columns) continue;
        if (free == taken_until.end()) free = taken_until.emplace(free);
        *free = bar.last;
        bar.column = free - taken_until.begin();
    }
    return taken_until.size();
}

std::vector<Bar> bars_of(const Plan& plan, const std::vector<Track>& tracks, const Map<Term, std::size_t>& rows) {
    std::vector<Bar> bars;
    std::vector<std::size_t> finishes(plan.steps().size());
    for (const Term point : plan.points()) {
        if (point.is(Op::finish) && plan.step_at(point) > 0) finishes[plan.step_at(point) - 1] = rows.at(point);
    }
    for (const Term point : plan.points()) {
        if (!point.is(Op::start) || plan.step_at(point) == 0) continue;
        const Occurrence& step = plan.steps()[plan.step_at(point) - 1];
        std::string label =
            fmt::format("(occurs {} {} {})", print(step.agent), print(step.interval), print(step.action));
        if (step.start) label += fmt::format(" at {}", step.start->to_string());
        if (step.duration) label += fmt::format(" for {}", step.duration->to_string());
        bars.push_back({rows.at(point), finishes[plan.step_at(point) - 1], label});
    }
    for (const Track& track : tracks) {
        for (const Stretch& stretch : track.stretches) {
            std::string label = fmt::format("(not (occlude {}))", print(stretch.fluent));
            if (stretch.first_value) label += fmt::format(" = {}", print(stretch.first_value));
            bars.push_back({stretch.first, stretch.last, label});
        }
    }
    std::ranges::stable_sort(bars, {}, &Bar::first);
    return bars;
}

// The label with an arrow to its bar, or for a bar that is not drawn, with where it ends.
std::string label_row(const std::string& lanes, const Bar& bar, const Plan& plan) {
    if (!bar.column) return fmt::format("{} {} until {}\n", lanes, bar.label, print(plan.points()[bar.last]));
    std::string row = lanes + " ";
    const auto tip = row.begin() + static_cast<std::ptrdiff_t>(2 * *bar.column + 1);
    std::replace(tip, row.end(), ' ', '-');
    *tip = '<';
    return row + bar.label + "\n";
}

std::string stage_timeline(const Plan& plan, const std::vector<Track>& tracks) {
    Map<Term, std::size_t> rows;
    for (const Term point : plan.points()) rows.emplace(point, rows.size());
    std::vector<Bar> bars = bars_of(plan, tracks, rows);
    const std::size_t width = 2 * assign_columns(bars) + 2;

    std::string text, lanes(width, ' ');
    std::vector<std::vector<std::size_t>> ending(rows.size());
    auto next = bars.begin();
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const auto first = next;
        for (; next != bars.end() && next->first == row; ++next) {
            if (!next->column) continue;
            lanes[2 * *next->column] = 'o';
            ending[next->last].push_back(*next->column);
        }
        for (const std::size_t column : ending[row]) lanes[2 * column] = 'o';
        if (first != next || !ending[row].empty()) text += fmt::format("{} {}\n", lanes, print(plan.points()[row]));
        std::ranges::replace(lanes, 'o', '|');
        for (const std::size_t column : ending[row]) lanes[2 * column] = ' ';
        for (auto bar = first; bar != next; ++bar) text += label_row(lanes, *bar, plan);
    }
    for (const auto& [test, stage] : plan.branches()) {
        if (!test.is(Op::truth)) text += fmt::format("if {}, ", print_timeless(test, plan.planner()));
        text += fmt::format("go to stage {}\n", index(stage) + 1);
    }
    return text;
}

}  // namespace

std::string render_timeline(const Theorem& theorem) {
    const Plan plan(theorem);
    const std::vector<std::vector<Track>> tracks = tracks_of(theorem);
    std::string text;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        if (tracks.size() > 1) text += fmt::format("{}stage {}\n", i == 0 ? "" : "\n", i + 1);
        text += stage_timeline(plan.stage(static_cast<StageId>(i)), tracks[i]);
    }
    return text;
}

}  // namespace hence
