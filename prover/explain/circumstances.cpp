#include "prover/explain/circumstances.hpp"

#include <fmt/core.h>

#include "logic/print.hpp"

namespace hence::explain {
namespace {

constexpr std::size_t most_fluents = 4;

bool has_other_agents(const Theory& theory) {
    return std::ranges::any_of(theory.domain().actions, [&](const Action& action) {
        return std::ranges::any_of(action.laws, [&](const Law& law) { return law.occurs[0] != theory.planner; });
    });
}

// The change that no action makes, as "raises it", or nothing if some action may.
std::string lacking(Achievers& achievers, const Change& change, const Theory& theory) {
    const auto senses = [&](const Action& action) {
        return std::ranges::any_of(action.laws, [&](const Law& law) {
            return std::ranges::any_of(law.effects, [&](const Effect& effect) {
                return effect.kind == Effect::Kind::sense && may_equal(effect.fluent, change.fluent);
            });
        });
    };
    if (change.kind == Change::Kind::reveal)
        return std::ranges::any_of(theory.domain().actions, senses) ? "" : "reveals it";
    if (achievers.can_make(change)) return "";
    switch (change.kind) {
        case Change::Kind::set: return fmt::format("makes it {}", print(change.value));
        case Change::Kind::raise: return "raises it";
        case Change::Kind::lower: return "lowers it";
        default: return "changes it";
    }
}

Remark state_of(Query& query, Situation& situation, Term fluent) {
    const Theory& theory = query.theory;
    const Term read = query.terms.value(query.terms.end(), fluent), value = situation.value(read);
    const bool is_known = !value.has(Op::value);
    Remark remark{fmt::format("{} is {}", print(fluent), is_known ? print(value) : "not known")};
    if (const std::optional<Situation::Cause> cause = situation.cause(fluent)) {
        if (!cause->action) return remark;
        const std::string action = print(cause->action);
        remark.text += is_known && !cause->condition ? " after " + action : ": " + action + " may change it";
        if (cause->condition)
            remark.text +=
                fmt::format(" if {}, which is not ruled out", print_timeless(cause->condition, theory.planner));
        remark.source = cause->law.to_string();
    } else if (const InitialValue* stated = theory.stated_value(fluent)) {
        remark.source = stated->where.to_string();
    } else if (!is_known) {
        std::vector<std::string> bounds;
        for (const Axiom& axiom : theory.ground()) {
            if (!contains(axiom.formula, query.terms.value(query.terms.now(), fluent))) continue;
            bounds.push_back(print_timeless(axiom.formula, theory.planner));
            if (remark.source.empty()) remark.source = axiom.where.to_string();
        }
        if (!bounds.empty()) remark.text += fmt::format(" beyond {}", enumeration(bounds));
    }
    return remark;
}

}  // namespace

Explanation circumstances(Query& query, Achievers& achievers, Situation& situation, Term condition) {
    const Theory& theory = query.theory;
    Explanation remarks;
    if (condition.is(Op::symbol) && achievers.conditions.is_listed(condition.head()) && !condition.has(Op::value))
        remarks.push_back({"no fact says so, and no action can make it so"});
    if (condition.has(Op::clock)) {
        const Term clock = situation.value(query.terms.make(Op::clock, {query.terms.end()}));
        remarks.push_back({fmt::format("the clock is at {}", print(clock))});
    }
    const std::string nothing =
        has_other_agents(theory) ? fmt::format("no action of {}", print(theory.planner)) : "no action";
    for (const Change& change : changes_for(condition)) {
        if (change.fluent.has(Op::value) || remarks.size() == most_fluents) continue;
        const std::string lack = lacking(achievers, change, theory);
        if (!change.fluent.has(Op::variable)) {
            remarks.push_back(state_of(query, situation, change.fluent));
            if (!lack.empty()) remarks.back().text += fmt::format(", and {} {}", nothing, lack);
        } else if (!lack.empty()) {
            remarks.push_back({fmt::format("whichever {} is meant, {} {}", print(change.fluent), nothing, lack)});
        }
    }
    for (Remark& remark : remarks) remark.text.insert(0, &remark == &remarks[0] ? "but " : "while ");
    return remarks;
}

}  // namespace hence::explain
