#include <fmt/core.h>

#include "extract/chart.hpp"
#include "extract/pictures.hpp"
#include "extract/tracks.hpp"
#include "extract/typography.hpp"
#include "logic/explanation.hpp"
#include "logic/print.hpp"

namespace hence {
namespace {

constexpr std::string_view chart_style =
#include "chart.css.embedded"
    ;

constexpr std::size_t most_tracks = 10, farthest_arch = 6, widest_label = 30;
constexpr double margin = 14, heading_height = 34, track_height = 26, curve_height = 46;

double width_of(std::string_view text) { return static_cast<double>(columns(text)) * letter_width; }

std::string text_at(double x, double y, std::string_view style, std::string_view text) {
    if (text.empty()) return "";
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" class="{}">{}</text>)", x, y, style, escaped(text));
}

std::string label_of(const Track& track) {
    const Term fluent = track.stretches[0].fluent;
    return track.is_shared && fluent.size() > 0 ? fmt::format("({} …)", fluent.name()) : print(fluent);
}

// On a shared track it says which fluent is meant, and that alone if the fluent is true.
std::string caption_of(const Track& track, const Stretch& stretch) {
    const Term value = stretch.last_value;
    if (!track.is_shared || stretch.fluent.size() == 0) return value ? print(value) : "";
    std::string text = value && value.is(Op::falsity) ? "not" : "";
    for (const Term argument : stretch.fluent.args()) text.append(text.empty() ? "" : " ").append(print(argument));
    return !value || value.is(Op::truth) || value.is(Op::falsity) ? text : fmt::format("{} = {}", text, print(value));
}

class SvgWriter {
public:
    explicit SvgWriter(const Theorem& theorem)
        : plan_(theorem), tracks_(tracks_of(theorem)), arrivals_(tracks_.size()) {
        double widest = 0;
        for (std::size_t i = 0; i < tracks_.size(); ++i) {
            const Plan& stage = plan_.stage(static_cast<StageId>(i));
            charts_.push_back(stage.end() ? chart_by_clock(stage, theorem.proof()) : chart_in_order(stage));
            // Branches would have to cross the tracks.
            if (tracks_.size() > 1) tracks_[i].clear();
            omitted_.push_back(condense(tracks_[i], most_tracks));
            for (const Track& track : tracks_[i]) widest = std::max(widest, width_of(label_of(track)));
            for (const Chart::Label& lane : charts_[i].lanes) widest = std::max(widest, width_of(lane.text));
        }
        gutter_ =
            margin + std::clamp(widest, (tracks_.size() > 1 ? 10 : 15) * letter_width, widest_label * letter_width) + 8;
    }

    std::string write() && {
        for (std::size_t i = 0; i < charts_.size(); ++i) draw_stage(i);
        const double width = right_ + margin, height = y_ + margin;
        return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" width="{0:.0f}" height="{1:.0f}" )"
                           R"(viewBox="0 0 {0:.0f} {1:.0f}"><title>The timeline of the plan</title>)"
                           "\n<style>\n{2}</style>\n"
                           R"(<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" )"
                           R"(markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>)"
                           R"(<rect class="paper" width="{0:.0f}" height="{1:.0f}" rx="8"/>)"
                           "\n{3}{4}"
                           R"(<g class="gutter"><rect class="paper" width="{5:.0f}" height="{1:.0f}" rx="8"/>)"
                           "\n{6}</g></svg>\n",
                           width, height, chart_style, below_, body_, gutter_, labels_);
    }

private:
    // Where a branch leaves an earlier stage.
    struct Arrival {
        double x, y;
        std::string condition;  // empty if the stage has no other branch
    };

    void draw_stage(std::size_t number) {
        const Plan& stage = plan_.stage(static_cast<StageId>(number));
        const Chart& chart = charts_[number];
        x_ = gutter_ + 18;
        const double ruler = y_ + 20;
        y_ += number == 0 ? heading_height : heading_height - 8;
        const double axis = draw_arrivals(arrivals_[number], chart);
        if (charts_.size() > 1) label(axis + 4, "name", fmt::format("stage {}", number + 1));
        for (const Chart::Label& lane : chart.lanes) label(y_ + lane.place + 14, "name", lane.text);
        if (!stage.end()) draw_orderings(stage, chart, axis);
        draw_steps(stage, chart);
        note_branches(stage, x_ + (chart.boxes.empty() ? chart.width : chart.boxes.back().x + chart.boxes.back().width),
                      axis);
        y_ += chart.height + 6;
        for (const Track& track : tracks_[number]) {
            if (track.is_curve()) {
                draw_curve(track, chart);
            } else {
                draw_track(track, chart);
            }
        }
        for (const Chart::Label& tick : chart.ticks) {
            below_ += fmt::format(R"(<path class="grid" d="M{:.1f} {:.1f}V{:.1f}"/>)", x_ + tick.place, ruler + 5, y_);
            below_ += text_at(x_ + tick.place, ruler, "tick", tick.text) + "\n";
        }
        if (omitted_[number] > 0) {
            y_ += text_height + 2;
            label(y_, "note", fmt::format("{} more bars", omitted_[number]));
        }
        for (const Term formula : stage.distinctness()) draw_note("assuming " + print_formula(formula));
        right_ = std::max(right_, x_ + chart.width + 24);
    }

    // Moves right and down to make room for them, and gives the height at which they meet the stage. A choice drops
    // at once and has a row for its condition; a stage's only branch stays level until it is clear of its fellows.
    double draw_arrivals(const std::vector<Arrival>& arrivals, const Chart& chart) {
        const auto choices = std::ranges::count_if(arrivals, [](const Arrival& a) { return !a.condition.empty(); });
        for (const Arrival& arrival : arrivals) x_ = std::max(x_, arrival.x + 24 + width_of(arrival.condition));
        double level = y_ + std::min(chart.height, 28.0) / 2;
        const double stacked = static_cast<double>(std::max<std::ptrdiff_t>(choices - 1, 0)) * (text_height + 4);
        const double axis = level + stacked, entry = x_ + (chart.boxes.empty() ? chart.width : chart.boxes[0].x);
        y_ += stacked;
        for (const auto& [x, y, condition] : arrivals) {
            const bool is_choice = !condition.empty();
            below_ += fmt::format(R"(<path class="branch" d="M{:.1f} {:.1f}H{:.1f}q6 0 6 6V{:.1f}q0 6 6 6)", x, y,
                                  is_choice ? x + 6 : x_ - 6, (is_choice ? level : axis) - 6);
            below_ += fmt::format("H{:.1f}V{:.1f}H{:.1f}\"/>\n", x_ + 8, axis, entry);
            body_ += text_at(x + 22, level - 6, "case", condition);
            if (is_choice) level += text_height + 4;
        }
        return axis;
    }

    void note_branches(const Plan& stage, double x, double y) {
        constexpr std::size_t widest = 50;
        for (const auto& [test, next] : stage.branches()) {
            const std::string condition = test.is(Op::truth) ? "" : "if " + print_timeless(test, stage.planner());
            arrivals_[index(next)].push_back({x, y, clipped(condition, widest)});
        }
    }

    void draw_note(const std::string& text) {
        y_ += text_height + 4;
        body_ += text_at(x_, y_, "note", text);
        right_ = std::max(right_, x_ + width_of(text));
    }

    void label(double y, std::string_view style, std::string_view text) {
        const auto room = static_cast<std::size_t>((gutter_ - margin) / letter_width);
        labels_ += text_at(margin, y, style, clipped(text, room)) + "\n";
    }

    // An ordering that skips steps arches over them.
    void draw_orderings(const Plan& stage, const Chart& chart, double axis) {
        for (const auto [before, after] : stage.orderings()) {
            const Chart::Box &first = chart.boxes[index(before)], &second = chart.boxes[index(after)];
            const double from = x_ + first.x + first.width, to = x_ + second.x;
            const double top = y_ - std::min(12.0 + 3 * static_cast<double>(index(after) - index(before)), 34.0);
            const std::string path =
                index(after) == index(before) + 1
                    ? fmt::format("M{:.1f} {:.1f}H{:.1f}", from, axis, to)
                    : fmt::format("M{0:.1f} {1:.1f}C{2:.1f} {3:.1f} {4:.1f} {3:.1f} {5:.1f} {1:.1f}", from - 12, y_,
                                  from + 4, top, to - 4, to + 12);
            below_ += fmt::format(R"(<path class="order{}" data-ends="{} {}" d="{}"/>)"
                                  "\n",
                                  index(after) - index(before) > farthest_arch ? " far" : "", steps_ + index(before),
                                  steps_ + index(after), path);
        }
    }

    void draw_steps(const Plan& stage, const Chart& chart) {
        for (std::size_t i = 0; i < chart.boxes.size(); ++i) {
            const Chart::Box& box = chart.boxes[i];
            body_ += fmt::format(R"(<g class="step" data-step="{}"><title>{}. {}</title>)"
                                 R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" rx="4"/>)",
                                 steps_++, i + 1, escaped(print(stage.steps()[i].action)), x_ + box.x, y_ + box.y,
                                 box.width, box.height);
            const double x = x_ + box.x + (stage.end() ? 4 : 8);
            double y = y_ + box.y + (stage.end() ? 14 : 18);
            body_ += text_at(x, y, stage.end() ? "argument" : "name", box.title);
            for (const std::string& row : box.arguments) body_ += text_at(x, y += text_height, "argument", row);
            for (const std::string& row : box.learned) body_ += text_at(x, y += text_height, "learned", row);
            body_ += "</g>\n";
        }
    }

    void open_stretch(const Stretch& stretch, std::string_view style) {
        body_ += fmt::format(R"(<g class="{}" data-line="{}"><title>{} {}</title>)", style, index(stretch.line),
                             escaped(print(stretch.fluent)),
                             stretch.last_value ? "is " + escaped(print(stretch.last_value)) : "does not change");
    }

    // A value is written above its stretch, and may run on to where the next one starts.
    void draw_track(const Track& track, const Chart& chart) {
        y_ += track_height;
        label(y_, "fluent", label_of(track));
        below_ +=
            fmt::format(R"(<path class="grid rail" d="M{:.1f} {:.1f}H{:.1f}"/>)", gutter_, y_ - 3.5, x_ + chart.width);
        for (std::size_t i = 0; i < track.stretches.size(); ++i) {
            const Stretch& stretch = track.stretches[i];
            const double from = x_ + chart.points.at(stretch.from), to = x_ + chart.points.at(stretch.to);
            const Term value = stretch.last_value;
            open_stretch(stretch, value && value.has(Op::fresh) ? "held run-time" : "held");
            body_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="5" rx="2.5"/>)", from, y_ - 6,
                                 std::max(to - from, 2.0));
            const bool is_last = i + 1 == track.stretches.size();
            const double room =
                is_last ? widest_label * letter_width : x_ + chart.points.at(track.stretches[i + 1].from) - from - 4;
            const std::string text =
                clipped(caption_of(track, stretch), static_cast<std::size_t>(std::max(room, 0.0) / letter_width));
            body_ += text_at(from, y_ - 10, "value", text) + "</g>\n";
            right_ = std::max(right_, from + width_of(text));
        }
    }

    void draw_curve(const Track& track, const Chart& chart) {
        Rational least, most;
        for (const Stretch& stretch : track.stretches) {
            least = std::min({least, stretch.first_value.number(), stretch.last_value.number()});
            most = std::max({most, stretch.first_value.number(), stretch.last_value.number()});
        }
        y_ += curve_height;
        label(y_ - 20, "fluent", label_of(track));
        label(y_ - 5, "note", fmt::format("{:.6g} to {:.6g}", least.to_double(), most.to_double()));
        const auto level = [&](Term value) {
            return y_ - 2 - ((value.number() - least) / (most - least)).to_double() * (curve_height - 12);
        };
        for (const Stretch& stretch : track.stretches) {
            const double from = x_ + chart.points.at(stretch.from), to = x_ + chart.points.at(stretch.to);
            if (to == from) continue;
            open_stretch(stretch, "curve");
            body_ += fmt::format(R"(<path class="area" d="M{0:.1f} {4:.1f}V{1:.1f}L{2:.1f} {3:.1f}V{4:.1f}z"/>)"
                                 R"(<path class="level" d="M{0:.1f} {1:.1f}L{2:.1f} {3:.1f}"/></g>)"
                                 "\n",
                                 from, level(stretch.first_value), to, level(stretch.last_value), y_ - 2);
        }
    }

    const Plan plan_;
    std::vector<std::vector<Track>> tracks_;
    std::vector<std::vector<Arrival>> arrivals_;
    std::vector<Chart> charts_;
    std::vector<std::size_t> omitted_;
    double gutter_ = 0, right_ = 0;
    double x_ = 0, y_ = 0;   // the left of the stage being drawn, and the bottom of what has been drawn
    std::size_t steps_ = 0;  // drawn so far, in all stages
    std::string below_, body_, labels_;
};

}  // namespace

std::string render_svg(const Theorem& theorem) { return SvgWriter(theorem).write(); }

}  // namespace hence
