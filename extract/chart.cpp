#include "extract/chart.hpp"

#include <fmt/core.h>

#include <cmath>

#include "extract/typography.hpp"
#include "logic/print.hpp"

namespace hence {
namespace {

constexpr double box_padding = 8;

std::vector<std::string> argument_rows(const Occurrence& step, Term planner) {
    constexpr std::size_t widest = 26, usual = 16, most_rows = 4;
    std::vector<std::string> rows;
    for (const Term argument : step.action.args()) {
        const std::string word = print(argument);
        const bool joins = !rows.empty() && (columns(rows.back()) + columns(word) < usual || rows.size() == most_rows);
        if (!joins) rows.emplace_back();
        rows.back() = clipped(rows.back() + (joins ? " " : "") + word, widest);
    }
    if (step.agent != planner) rows.push_back(clipped("by " + print(step.agent), widest));
    return rows;
}

Chart::Box worded_box(const Occurrence& step, std::size_t number, Term planner) {
    Chart::Box box{.title = clipped(fmt::format("{} {}", number, step.action.name()), 32)};
    box.arguments = argument_rows(step, planner);
    for (const Term value : step.learns) box.learned.push_back(clipped("learns " + print(value), 32));
    std::size_t letters = columns(box.title);
    for (const auto* rows : {&box.arguments, &box.learned}) {
        for (const std::string& row : *rows) letters = std::max(letters, columns(row));
    }
    box.width = std::ceil(static_cast<double>(letters) * letter_width) + 2 * box_padding;
    box.height = static_cast<double>(1 + box.arguments.size() + box.learned.size()) * text_height + 12;
    return box;
}

// 1, 2 or 5 times a power of ten.
double round_step(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least) return factor * power;
    }
    return 10 * power;
}

// Wide enough for the shortest step to show its number, within reason.
double clock_width(const Plan& stage, double span) {
    double shortest = span;
    for (const Occurrence& step : stage.steps()) {
        if (step.duration) shortest = std::min(shortest, step.duration->to_double());
    }
    const double label = static_cast<double>(std::to_string(stage.steps().size()).size()) * letter_width + box_padding;
    return std::clamp(std::ceil(label * span / shortest), 900.0,
                      900.0 + 40 * static_cast<double>(stage.steps().size()));
}

// The step's number and arguments, or as much of them as is of use in that width.
std::string fitted_title(const std::string& number, Term action, double width) {
    const auto room = static_cast<std::size_t>(std::max(width - 6, 0.0) / letter_width);
    if (room < number.size()) return "";
    if (room <= number.size() + 3) return number;
    std::string title = number;
    for (const Term argument : action.args()) title.append(" ").append(print(argument));
    return clipped(title, room);
}

// Gives each action a group of rows, and each step the first of them that is free.
void stack_by_action(Chart& chart, const Plan& stage) {
    constexpr double pitch = 22, gap = 6;
    Map<Term, std::size_t> lanes;
    std::vector<std::vector<std::size_t>> steps_by_lane;
    for (std::size_t i = 0; i < stage.steps().size(); ++i) {
        const auto [lane, is_new] = lanes.try_emplace(stage.steps()[i].action.head(), lanes.size());
        if (is_new) steps_by_lane.emplace_back();
        steps_by_lane[lane->second].push_back(i);
    }
    for (const std::vector<std::size_t>& steps : steps_by_lane) {
        chart.lanes.push_back({chart.height, std::string(stage.steps()[steps[0]].action.name())});
        std::vector<double> taken_until;
        for (const std::size_t step : steps) {
            Chart::Box& box = chart.boxes[step];
            auto row = std::ranges::find_if(taken_until, [&](double x) { return x <= box.x + 0.5; });
            if (row == taken_until.end()) row = taken_until.insert(row, 0);
            *row = box.x + box.width;
            box.y = chart.height + static_cast<double>(row - taken_until.begin()) * pitch;
            box.height = pitch - 2;
        }
        chart.height += static_cast<double>(taken_until.size()) * pitch + gap;
    }
}

}  // namespace

Chart chart_in_order(const Plan& stage) {
    constexpr double gap = 26;
    Chart chart{.height = text_height};
    for (const Occurrence& step : stage.steps()) {
        chart.boxes.push_back(worded_box(step, chart.boxes.size() + 1, stage.planner()));
        chart.height = std::max(chart.height, chart.boxes.back().height);
    }
    for (const Term point : stage.points()) {
        const std::size_t step = point.is(Op::end) ? 0 : stage.step_at(point);
        if (step > 0 && point.is(Op::finish)) {
            chart.width += chart.boxes[step - 1].width;
        } else if (point != stage.points().front() && !(stage.hypothesis() && point.is(Op::finish))) {
            chart.width += gap;
        }
        if (step > 0 && point.is(Op::start)) chart.boxes[step - 1].x = chart.width;
        chart.points.emplace(point, chart.width);
        const bool is_named = point.is(Op::now) ? !stage.hypothesis() : point.is(Op::end) && stage.branches().empty();
        if (is_named) chart.ticks.push_back({chart.width, point.is(Op::now) ? "now" : "goal"});
    }
    for (Chart::Box& box : chart.boxes) box.height = chart.height;
    return chart;
}

Chart chart_by_clock(const Plan& stage, const Proof& proof) {
    const double begin = stage.begin()->to_double(), span = std::max(stage.end()->to_double() - begin, 1e-6);
    Chart chart{.width = clock_width(stage, span)};
    const auto place = [&](double clock) { return (clock - begin) / span * chart.width; };
    Map<Term, double> clocks;
    for (const Line& line : proof.lines) {
        if (line.rule == Rule::ordering) clocks.emplace(line.formula[0][0], line.formula[1].number().to_double());
    }
    // The point just after an event shares the clock time of the one before it.
    double clock = begin;
    for (const Term point : stage.points()) {
        if (point.is(Op::number)) clock = point.number().to_double();
        if (clocks.contains(point)) clock = clocks[point];
        chart.points.emplace(point, place(clock));
    }
    const double tick = round_step(span / chart.width * 90);
    for (auto n = static_cast<std::int64_t>(std::ceil(begin / tick)); static_cast<double>(n) * tick <= begin + span;
         ++n) {
        const double time = static_cast<double>(n) * tick;
        chart.ticks.push_back({place(time), fmt::format("{:.10g}", time)});
    }
    for (const Occurrence& step : stage.steps()) {
        const std::string number = std::to_string(chart.boxes.size() + 1);
        const double x = place(step.start->to_double());
        const double width = step.duration ? std::max(step.duration->to_double() / span * chart.width, 3.0)
                                           : static_cast<double>(number.size()) * letter_width + box_padding;
        chart.boxes.push_back({.x = x, .width = width, .title = fitted_title(number, step.action, width)});
    }
    stack_by_action(chart, stage);
    return chart;
}

}  // namespace hence
