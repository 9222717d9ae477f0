#include "extract/rationale.hpp"

#include <fmt/core.h>

#include <queue>

#include "extract/outline.hpp"
#include "logic/print.hpp"

namespace hence {
namespace {

std::size_t step_number(StepId step) { return index(step) + 1; }

// To use up or to hand back is seldom what a step is for, so a chain of any other links is the shorter.
std::uint64_t length_of(const CausalLink& link) {
    return link.kind == CausalLink::Kind::gives || link.kind == CausalLink::Kind::raises ? 1 : 1U << 20;
}

}  // namespace

std::vector<Rationale> Rationale::of(const Theorem& theorem, const Theory& theory, const Plan& plan) {
    std::vector<Rationale> stages;
    for (const LineRange lines : lines_of_stages(theorem.proof()))
        stages.push_back({theorem, theory, plan, static_cast<StageId>(stages.size()), lines});
    return stages;
}

Rationale::Rationale(const Theorem& theorem, const Theory& theory, const Plan& plan, StageId stage, LineRange lines)
    : theorem_(theorem),
      theory_(theory),
      plan_(plan.stage(stage)),
      lines_(lines),
      uses_(plan_.steps().size()),
      held_until_(uses_.size() + 2),
      held_from_(uses_.size() + 2) {
    CausalLinks read = causal_links(theorem, theory, stage, lines);
    owners_ = std::move(read.owners);
    Set<std::tuple<StepId, std::size_t, Term>> seen;
    for (const CausalLink& link : read.links) {
        const Term subject = link.kind == CausalLink::Kind::gives ? link.fact : link.fact[0][1];
        if (seen.emplace(link.from, link.to ? index(*link.to) : uses_.size(), subject).second)
            uses_[index(link.from)].push_back(link);
    }
    put_main_uses_first();
    for (const Persistence& held : plan_.persistence()) {
        held_until_[plan_.step_at(held.to)].push_back(held.fluent);
        held_from_[plan_.step_at(held.from)].push_back(held.fluent);
    }
}

// Dijkstra's algorithm, backwards from the goal.
void Rationale::put_main_uses_first() {
    constexpr std::uint64_t far = std::uint64_t{1} << 60;
    const std::size_t goal = uses_.size();
    const auto target = [&](const CausalLink& link) { return link.to ? index(*link.to) : goal; };
    std::vector<std::vector<const CausalLink*>> into(goal + 1);
    for (const std::vector<CausalLink>& uses : uses_) {
        for (const CausalLink& link : uses) into[target(link)].push_back(&link);
    }
    std::vector<std::uint64_t> distances(goal + 1, far);
    using Entry = std::pair<std::uint64_t, std::size_t>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> waiting;
    for (waiting.emplace(0, goal); !waiting.empty();) {
        const auto [distance, step] = waiting.top();
        waiting.pop();
        if (distances[step] != far) continue;
        distances[step] = distance;
        for (const CausalLink* link : into[step]) waiting.emplace(distance + length_of(*link), index(link->from));
    }
    for (std::vector<CausalLink>& uses : uses_) {
        std::ranges::stable_sort(uses, {},
                                 [&](const CausalLink& link) { return distances[target(link)] + length_of(link); });
    }
}

std::string Rationale::name(StepId step) const {
    return fmt::format("step {}, {}", step_number(step), print(plan_.steps()[index(step)].action));
}

std::string Rationale::effect(const CausalLink& link) const {
    const auto of_quantity = [&](std::string_view verb) {
        return fmt::format("{} {}, which is read by", verb, print(link.fact[0][1]));
    };
    switch (link.kind) {
        case CausalLink::Kind::raises: return of_quantity("adds to");
        case CausalLink::Kind::lowers: return of_quantity("takes from");
        case CausalLink::Kind::returns: return of_quantity("changes and restores");
        default: return fmt::format("gives {} to", print_timeless(link.fact, plan_.planner()));
    }
}

std::string Rationale::describe(const CausalLink& link) const {
    if (link.to) return fmt::format("{} {}", effect(link), name(*link.to));
    return effect(link) + (plan_.branches().empty() ? " the goal" : " the stages that follow");
}

Explanation Rationale::why_step(StepId step) const {
    const Term occurs = theorem_.proof()[plan_.steps()[index(step)].line].formula;
    Explanation chain{{name(step), source_of_action(occurs, theory_).to_string()}};
    if (uses(step).empty()) chain.push_back({"has no effect that the proof uses", {}, 1});
    Set<StepId> seen;
    for (std::optional<StepId> at = step; at && !uses(*at).empty() && seen.insert(*at).second; at = uses(*at)[0].to)
        chain.push_back({(at == step ? "" : "which ") + describe(uses(*at)[0]), uses(*at)[0].law.to_string(), 1});
    for (std::size_t i = 1; i < uses(step).size(); ++i) {
        chain.push_back({fmt::format("step {} also {}", step_number(step), describe(uses(step)[i])),
                         uses(step)[i].law.to_string()});
    }
    return chain;
}

// The fluents that the step's laws set, whatever their conditions.
std::vector<Axiom> Rationale::writes(StepId step) const {
    const Term occurs = theorem_.proof()[plan_.steps()[index(step)].line].formula;
    std::vector<Axiom> fluents;
    for (const Law& law : theory_.domain().action_named(occurs[2].head())->laws) {
        Bindings bindings;
        if (!match(law.occurs, occurs, bindings)) continue;
        const auto note = [&](const Effect& effect) {
            if (effect.kind == Effect::Kind::assign || effect.kind == Effect::Kind::occlude)
                fluents.push_back({substitute(*theorem_.terms(), effect.fluent, bindings), law.axiom.where});
        };
        for (const Effect& effect : law.effects) {
            note(effect);
            std::ranges::for_each(effect.outcomes, note);
        }
    }
    return fluents;
}

std::optional<Remark> Rationale::threat(Ordering ordering, bool (*may_clash)(Term, Term)) const {
    const std::size_t first = step_number(ordering.before), second = step_number(ordering.after);
    const std::vector<Axiom> earlier = writes(ordering.before), later = writes(ordering.after);
    TermList set_earlier;
    for (const Axiom& write : earlier) set_earlier.push_back(write.formula);
    const auto clash = [&](const TermList& fluents, const std::vector<Axiom>& written, std::string_view wording) {
        for (const Term fluent : fluents) {
            for (const Axiom& write : written) {
                if (!may_clash(fluent, write.formula)) continue;
                return std::optional(
                    Remark{fmt::format(fmt::runtime(wording), print(fluent), first, second), write.where.to_string()});
            }
        }
        return std::optional<Remark>();
    };
    if (auto found = clash(held_until_[first], later, "step {2} may change {0}, which step {1} relies on"))
        return found;
    if (auto found =
            clash(held_from_[second], earlier, "step {1} may change {0}, which must stay as step {2} leaves it"))
        return found;
    return clash(set_earlier, later, "steps {1} and {2} may both change {0}");
}

Remark Rationale::describe(Ordering ordering) const {
    const std::size_t first = step_number(ordering.before), second = step_number(ordering.after);
    for (const CausalLink& link : uses(ordering.before)) {
        if (link.to == ordering.after)
            return {fmt::format("step {} {} step {}", first, effect(link), second), link.law.to_string()};
    }
    if (const auto sure = threat(ordering, [](Term a, Term b) { return a == b; })) return *sure;
    if (const auto possible = threat(ordering, may_equal)) return *possible;
    return {fmt::format("the proof relies on step {} being over when step {} starts", first, second)};
}

Explanation Rationale::why_order(StepId first, StepId second) const {
    if (second < first) std::swap(first, second);
    // The orderings are sorted by their earlier steps, so one pass finds a path to every later step.
    Map<StepId, Ordering> ways;
    for (const Ordering ordering : plan_.orderings()) {
        if (ordering.before == first || ways.contains(ordering.before)) ways.emplace(ordering.after, ordering);
    }
    if (!ways.contains(second)) {
        return {{fmt::format("{}, and {}, {}", name(first), name(second),
                             plan_.end() ? "are ordered only by their clock times" : "may come in either order")}};
    }
    Explanation chain;
    const auto is_direct = [&](const CausalLink& link) { return link.to == second; };
    if (std::ranges::any_of(uses(first), is_direct)) ways[second] = {first, second};
    for (StepId at = second; at != first; at = ways[at].before) {
        chain.push_back(describe(ways[at]));
        chain.back().depth = 1;
    }
    chain.push_back({fmt::format("{}, comes before {}, because", name(first), name(second))});
    std::ranges::reverse(chain);
    return chain;
}

Explanation Rationale::why_plan() const {
    std::vector<std::vector<Ordering>> waits(uses_.size());
    for (const Ordering ordering : plan_.orderings()) waits[index(ordering.after)].push_back(ordering);
    Explanation all;
    for (std::size_t i = 0; i < uses_.size(); ++i) {
        all.push_back({name(static_cast<StepId>(i))});
        if (!uses_[i].empty()) all.push_back({describe(uses_[i][0]), uses_[i][0].law.to_string(), 1});
        for (const Ordering ordering : waits[i]) {
            const Remark cause = describe(ordering);
            all.push_back(
                {fmt::format("follows step {}: {}", step_number(ordering.before), cause.text), cause.source, 1});
        }
    }
    return all;
}

}  // namespace hence
