#include <fmt/core.h>

#include "tests/oracle/model.hpp"

namespace oracle {
namespace {

constexpr std::array family_names{"flag", "mark", "friendly", "holder", "count", "cash", "armed"};

std::string text_of(const Expr& expr, const std::string& time);

std::string fluent_text(const Expr& fluent, const std::string& time) {
    return fmt::format("({} {})", family_names.at(fluent.value), text_of(fluent.args[0], time));
}

std::string text_of(const Expr& expr, const std::string& time) {
    switch (expr.kind) {
        case Kind::object: return object_names.at(expr.value);
        case Kind::number: return std::to_string(expr.value);
        case Kind::truth: return expr.value != 0 ? "true" : "false";
        case Kind::parameter: return "?x";
        case Kind::each: return "?y";
        case Kind::fluent:
            return static_cast<Family>(expr.value) == Family::friendly
                       ? fluent_text(expr, time)
                       : fmt::format("(value {} {})", time, fluent_text(expr, time));
        default: break;
    }
    constexpr std::array words{"+", "=", ">=", "not", "and", "or"};
    std::string text = fmt::format("({}", words.at(static_cast<int>(expr.kind) - static_cast<int>(Kind::sum)));
    for (const Expr& arg : expr.args) text += " " + text_of(arg, time);
    return text + ")";
}

std::string initial_text(const Model& model, Family family, int object) {
    const std::vector<int>& values = model.initial[slot(family, object)];
    const Expr fluent{Expr::Kind::fluent, static_cast<int>(family), {{Expr::Kind::object, object}}};
    const std::string subject = text_of(fluent, "t-now");
    const bool is_numeric = family == Family::count || family == Family::cash;
    if (values.size() > 1 && model.is_closed) return fmt::format("(unknown {}) ", fluent_text(fluent, "t-now"));
    if (values.size() > 1)
        return is_numeric ? fmt::format("(<= {} {}) (<= {} {}) ", values.front(), subject, subject, values.back()) : "";
    if (is_numeric) return fmt::format("(= {} {}) ", subject, values[0]);
    if (family == Family::holder)
        return model.is_closed ? "" : fmt::format("(= {} {}) ", subject, object_names.at(values[0]));
    if (values[0] == 0 && model.is_closed) return "";
    if (family == Family::friendly) return values[0] != 0 ? subject + " " : fmt::format("(not {}) ", subject);
    return fmt::format("(= {} {}) ", subject, values[0] != 0);
}

std::string action_text(const Action& action, std::size_t number) {
    const std::string start = "(start ?i)";
    const std::string occurs =
        fmt::format("(occurs agent-self ?i (act{}{}))", number, action.has_parameter ? " ?x" : "");
    std::string text;
    if (action.precondition)
        text += fmt::format("(precondition {} (and {}{}))\n", occurs, action.takes_only_named ? "(named ?x) " : "",
                            text_of(*action.precondition, start));
    if (action.cost != 1) text += fmt::format("(cost {} {})\n", occurs, action.cost);
    if (action.duration > 0) text += fmt::format("(-> {} (= (duration ?i) {}))\n", occurs, action.duration);
    for (const Law& law : action.laws) {
        std::string effects;
        const auto assigning = [&](const Assignment& effect) {
            return fmt::format(" (= (value (finish ?i) {}) {})", fluent_text(effect.fluent, start),
                               text_of(effect.value, start));
        };
        for (const Assignment& effect : law.effects) {
            const bool is_uncertain = law.otherwise && effects.empty();
            effects += is_uncertain ? fmt::format(" (or{}{})", assigning(effect), assigning(*law.otherwise))
                                    : assigning(effect);
        }
        if (law.observes) {
            effects += fmt::format(" (knows-whether agent-self (finish ?i) (= {} true))",
                                   text_of(*law.observes, "(finish ?i)"));
        }
        if (law.senses) {
            effects += fmt::format(" (knows agent-self (finish ?i) (and (= {} $v) (standard-id $v)))",
                                   text_of(*law.senses, "(finish ?i)"));
        }
        const std::string condition = text_of(law.condition, start);
        const bool has_each = (condition + effects).contains("?y");
        text +=
            fmt::format("(-> (and {}{} {})\n    (and{}))\n", has_each ? "(named ?y) " : "", condition, occurs, effects);
    }
    return text;
}

}  // namespace

std::string to_tal(const Model& model) {
    std::string text = model.is_closed ? "(closed flag mark friendly)\n" : "";
    text += "(sort named agent-self ann bob)\n";
    for (int family = 0; family < stored_families; ++family) {
        for (int object = 0; object < objects - 1; ++object)
            text += initial_text(model, static_cast<Family>(family), object);
        text += "\n";
    }
    if (model.armed) {
        const std::string body = text_of(*model.armed, "?t");
        text += model.armed_by_definition ? fmt::format("(define (armed ?a) {})\n", body)
                                          : fmt::format("(-> {} (holds ?t (armed agent-self)))\n", body);
    }
    if (model.premise) text += text_of(*model.premise, "t-now") + "\n";
    if (model.forbidden) text += fmt::format("(not {})\n", text_of(*model.forbidden, "?t"));
    if (model.dated)
        text += fmt::format("(= (value {} (flag {})) {})\n", model.dated->time, object_names.at(model.dated->flag),
                            model.dated->value != 0);
    for (std::size_t i = 0; i < model.actions.size(); ++i) text += action_text(model.actions[i], i);
    const std::string goal = text_of(model.goal, "?t");
    return text + (model.deadline ? fmt::format("(goal (and {} (<= (clock ?t) {})))\n", goal, *model.deadline)
                                  : fmt::format("(goal {})\n", goal));
}

}  // namespace oracle
