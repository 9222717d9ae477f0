// Fills in page/page.html. The script builds the proof and the sources from the data that this writes.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "extract/pictures.hpp"
#include "extract/rationale.hpp"
#include "extract/typography.hpp"
#include "logic/print.hpp"

namespace hence {
namespace {

constexpr std::string_view page_markup =
#include "page.html.embedded"
    ;
constexpr std::string_view page_style =
#include "page.css.embedded"
    ;
constexpr std::string_view page_script =
#include "page.js.embedded"
    ;
constexpr std::string_view proof_script =
#include "proof.js.embedded"
    ;

// A `<` could end the script element that holds the data.
std::string script_safe(const nlohmann::json& json) {
    std::string text;
    for (const char byte : json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
        text += byte == '<' ? "\\u003c" : std::string_view(&byte, 1);
    return text;
}

class PageData {
public:
    PageData(const Theorem& theorem, const Theory& theory, const Plan& plan)
        : proof_(theorem.proof()), outline_(proof_, theory) {
        for (const auto& source : theory.sources()) {
            files_.emplace(source.get(), files_.size());
            sources_.push_back({{"name", source->name()}, {"text", source->text()}});
        }
        const std::vector<Rationale> stages = Rationale::of(theorem, theory, plan);
        for (std::size_t i = 0; i < stages.size(); ++i) {
            stage_name_ = stages.size() > 1 ? fmt::format("stage {}", i + 1) : "";
            add_lines(stages[i]);
            add_steps(stages[i]);
        }
    }

    std::string text() const {
        return fmt::format(R"({{"sources":{},"sections":{},"steps":{},"lines":[{}]}})", script_safe(sources_),
                           script_safe(sections_), script_safe(steps_), lines_);
    }

private:
    nlohmann::json place(Position where) const {
        const auto file = files_.find(where.source);
        return file == files_.end() ? nlohmann::json() : nlohmann::json{file->second, where.line()};
    }

    void add_section(std::size_t first, const std::string& kind, const std::string& title) {
        sections_.push_back(
            {{"first", first}, {"kind", stage_name_.empty() ? kind : stage_name_ + ", " + kind}, {"title", title}});
    }

    // A section begins where the story comes to a time point. A long one is split, so that the page can draw it lazily.
    void begin_section_if_due(const Rationale& stage, LineId id) {
        constexpr std::size_t longest_section = 120;
        const Line& line = proof_[id];
        const std::size_t first = index(id);
        Term point;
        if (line.rule == Rule::ordering) point = line.formula.is(Op::before) ? line.formula[1] : line.formula[0][0];
        if (point && point.is(Op::end)) {
            add_section(first, stage.plan().branches().empty() ? "goal" : "cases", "");
        } else if (const std::optional<StepId> owner = stage.owner(id); point && owner) {
            add_section(first, fmt::format("{}step {}", point.is(Op::start) ? "" : "end of ", index(*owner) + 1),
                        print(stage.plan().steps()[index(*owner)].action));
        } else if (first == stage.lines().first) {
            add_section(first, "given", "");
        } else if (first - sections_.back()["first"].get<std::size_t>() > longest_section &&
                   outline_[id].subproofs == 0) {
            add_section(first, "continued", "");
        }
    }

    void add_lines(const Rationale& stage) {
        constexpr std::size_t width = 72;
        for (std::size_t i = stage.lines().first; i < stage.lines().end; ++i) {
            const auto id = static_cast<LineId>(i);
            begin_section_if_due(stage, id);
            const Line& line = proof_[id];
            const std::optional<StepId> owner = stage.owner(id);
            const Outline::Entry& entry = outline_[id];
            nlohmann::json premises = nlohmann::json::array();
            for (const LineId premise : line.premises) premises.push_back(index(premise));
            if (!lines_.empty()) lines_ += ',';
            // In the order in which proof.js names them.
            lines_ += script_safe({statement(line, width), rule_name(line.rule), std::move(premises), entry.steps,
                                   entry.subproofs, entry.assumes, entry.bookkeeping, place(entry.source),
                                   owner ? nlohmann::json(steps_.size() + index(*owner)) : nlohmann::json()});
        }
    }

    void add_steps(const Rationale& stage) {
        const std::size_t first = steps_.size();
        for (const Occurrence& step : stage.plan().steps()) {
            const std::size_t number = steps_.size() - first;
            nlohmann::json uses = nlohmann::json::array();
            for (const CausalLink& link : stage.uses(static_cast<StepId>(number))) {
                uses.push_back({{"text", stage.describe(link)},
                                {"step", link.to ? nlohmann::json(first + index(*link.to)) : nlohmann::json()}});
            }
            std::string name = fmt::format("{}{}step {}", stage_name_, stage_name_.empty() ? "" : ", ", number + 1);
            if (step.start) name += fmt::format(", at {}", step.start->to_string());
            if (step.duration) name += fmt::format(" for {}", step.duration->to_string());
            steps_.push_back({{"name", name},
                              {"action", print(step.action)},
                              {"line", index(step.line)},
                              {"uses", std::move(uses)},
                              {"waits", nlohmann::json::array()}});
        }
        for (const Ordering ordering : stage.plan().orderings()) {
            steps_[first + index(ordering.after)]["waits"].push_back(
                {{"text", stage.describe(ordering).text}, {"step", first + index(ordering.before)}});
        }
    }

    const Proof& proof_;
    const Outline outline_;
    Map<const Source*, std::size_t> files_;
    std::string stage_name_;
    nlohmann::json sources_ = nlohmann::json::array(), sections_ = sources_, steps_ = sources_;
    std::string lines_;  // kept as text, since there may be millions
};

std::string summary_of(const Theorem& theorem, const Plan& plan) {
    std::size_t steps = 0;
    for (const Assumptions& stage : theorem.stages()) steps += stage.occurrences.size();
    std::string text = fmt::format("{} step{}", steps, steps == 1 ? "" : "s");
    if (plan.stage_count() > 1) text += fmt::format(" in {} stages", plan.stage_count());
    if (plan.end()) text += fmt::format(" · makespan {}", (*plan.end() - *plan.begin()).to_string());
    return fmt::format("{} · cost {} · {} lines checked", text, plan.cost().to_string(), theorem.proof().lines.size());
}

}  // namespace

std::string render_html(const Theorem& theorem, const Theory& theory) {
    const Plan plan(theorem);
    const std::string goal = clipped(print_timeless(theory.goal()->formula, theory.planner), 400);
    return fmt::format(
        fmt::runtime(page_markup), fmt::arg("goal", escaped(goal)), fmt::arg("summary", summary_of(theorem, plan)),
        fmt::arg("style", page_style), fmt::arg("proof_script", proof_script), fmt::arg("page_script", page_script),
        fmt::arg("timeline", render_svg(theorem)), fmt::arg("data", PageData(theorem, theory, plan).text()));
}

}  // namespace hence
