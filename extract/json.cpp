#include "extract/json.hpp"

#include <nlohmann/json.hpp>

#include "extract/text.hpp"
#include "logic/print.hpp"

namespace hence {
namespace {

using Json = nlohmann::ordered_json;

Json to_number(const Rational& number) {
    const std::optional<std::int64_t> whole = number.to_integer();
    return whole ? Json(*whole) : Json(number.to_double());
}

Json to_strings(const std::vector<Term>& terms) {
    Json list = Json::array();
    for (const Term term : terms) list.push_back(print(term));
    return list;
}

Json step_json(const Occurrence& step, std::size_t number) {
    Json json{{"id", number},
              {"agent", print(step.agent)},
              {"action", print(step.action)},
              {"learns", to_strings(step.learns)}};
    if (step.start) json["start"] = to_number(*step.start);
    if (step.start) json["duration"] = to_number(step.duration.value_or(0));
    return json;
}

Json explanation_json(const Explanation& explanation) {
    Json list = Json::array();
    for (const Remark& remark : explanation) {
        Json& entry = list.emplace_back(Json{{"depth", remark.depth}, {"text", remark.text}});
        if (!remark.source.empty()) entry["source"] = remark.source;
    }
    return list;
}

// One line for each item of a list, which keeps a long plan readable.
std::string lay_out(const Json& object) {
    std::string text;
    for (const auto& [key, value] : object.items()) {
        text.append(text.empty() ? "{\n  \"" : ",\n  \"").append(key).append("\": ");
        if (!value.is_array() || value.empty() || !value[0].is_object()) {
            text += value.dump(-1, ' ', false, Json::error_handler_t::replace);
            continue;
        }
        for (const Json& item : value)
            text.append(&item == &value[0] ? "[\n    " : ",\n    ")
                .append(item.dump(-1, ' ', false, Json::error_handler_t::replace));
        text += "\n  ]";
    }
    return text + "\n}\n";
}

void add_stage(const Plan& plan, Json& json) {
    Json steps = Json::array(), orderings = Json::array(), persistence = Json::array();
    for (const Occurrence& step : plan.steps()) steps.push_back(step_json(step, steps.size() + 1));
    for (const Ordering ordering : plan.orderings())
        orderings.push_back({index(ordering.before) + 1, index(ordering.after) + 1});
    for (const Persistence& held : plan.persistence()) {
        Json& entry = persistence.emplace_back();
        entry["fluent"] = print(held.fluent);
        entry["from"] = plan.step_at(held.from);
        entry["to"] = plan.step_at(held.to);
    }
    json["cost"] = to_number(plan.cost());
    if (plan.end()) json["makespan"] = to_number(*plan.end() - *plan.begin());
    json["steps"] = std::move(steps);
    json["orderings"] = std::move(orderings);
    json["persistence"] = std::move(persistence);
    json["assumes"] = to_strings(plan.distinctness());
    for (const Branch& branch : plan.branches())
        json["branches"].push_back({{"if", describe_test(branch.test)}, {"stage", index(branch.next) + 1}});
}

}  // namespace

std::string render_json(const Plan& plan) {
    Json json{{"version", json_format_version}, {"status", "proved"}};
    add_stage(plan, json);
    for (std::size_t i = 1; i < plan.stage_count(); ++i) {
        const Plan& stage = plan.stage(static_cast<StageId>(i));
        Json entry{{"id", i + 1}, {"needs", describe_test(stage.hypothesis())}};
        add_stage(stage, entry);
        json["stages"].push_back(std::move(entry));
    }
    return lay_out(json);
}

std::string render_json_failure(std::string_view status, std::string_view reason, const Explanation& why) {
    Json json{{"version", json_format_version}, {"status", status}, {"reason", reason}};
    if (!why.empty()) json["why"] = explanation_json(why);
    return lay_out(json);
}

std::string render_json_explanation(const Explanation& why) {
    return lay_out({{"version", json_format_version}, {"status", "proved"}, {"why", explanation_json(why)}});
}

}  // namespace hence
