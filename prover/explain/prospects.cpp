#include "prover/explain/prospects.hpp"

#include <utility>

namespace hence::explain {
namespace {

bool is_about_one_state(Term formula) {
    bool is_so = !formula.has(Op::clock) && !formula.has(Op::before) && !formula.has(Op::occurs);
    for_each_part(formula, Op::value, [&](Term value) { is_so = is_so && value[0].is(Op::end); });
    return is_so;
}

}  // namespace

std::size_t Prospects::place_of(Term condition) {
    query_.budget.spend();
    const Term key = achievers_.conditions.canonical(condition);
    const auto [entry, is_new] = places_.try_emplace(key, needs_.size());
    if (is_new) needs_.push_back({key});
    return entry->second;
}

void Prospects::explore(std::span<const Way> roots, std::uint64_t work) {
    const auto note_parts = [&](std::span<const Way> ways) {
        for (const Way& way : ways) {
            for (std::size_t i = 0; !way.unmet && i < way.parts.size(); ++i) place_of(way.parts[i]);
        }
    };
    note_parts(roots);
    const std::uint64_t began = query_.budget.spent();
    for (std::size_t next = 0; next < needs_.size() && query_.budget.spent() - began < work; ++next) {
        Need& need = needs_[next];
        if (!may_hold_already(need.condition)) need.ways = achievers_.ways_to(need.condition);
        if (need.ways) note_parts(*need.ways);
    }
    propagate();
}

bool Prospects::may_hold_already(Term condition) {
    if (!is_about_one_state(condition)) return true;
    const Term truth = situation_.truth(condition);
    if (truth.is(Op::truth) || truth.is(Op::falsity)) return truth.is(Op::truth);
    const std::vector<Change> changes = changes_for(condition);
    const auto may_be_inferred = [&](const Change& change) {
        return achievers_.conditions.is_reasoned_about(change.fluent.head());
    };
    if (std::ranges::any_of(changes, may_be_inferred)) return true;
    if (!condition.has(Op::variable)) return is_connective(condition.op()) && !condition.is(Op::negation);
    // Evaluation tries only some values of the variables.
    const Theory& theory = query_.theory;
    if (changes.size() != 1 || changes[0].kind != Change::Kind::set || !situation_.is_initial()) return true;
    if (!changes[0].value.is(Op::truth) && theory.domain().closed_fluents.contains(changes[0].fluent.head()))
        return true;
    query_.budget.spend(theory.initial_values().size() / 4);
    return std::ranges::any_of(theory.initial_values(), [&](const InitialValue& initial) {
        return may_equal(initial.fluent, changes[0].fluent) && may_equal(initial.value, changes[0].value);
    });
}

// A need is possible if its ways are not known, or if all the parts of one of them are.
void Prospects::propagate() {
    struct Tally {
        std::size_t need, missing;
    };
    std::vector<Tally> tallies;
    std::vector<std::vector<std::size_t>> watchers(needs_.size());
    std::vector<std::size_t> possible;
    for (std::size_t i = 0; i < needs_.size(); ++i) {
        if (!needs_[i].ways) {
            possible.push_back(i);
            continue;
        }
        for (const Way& way : *needs_[i].ways) {
            if (way.unmet) continue;
            if (way.parts.empty()) possible.push_back(i);
            for (const Term part : way.parts) watchers[place_of(part)].push_back(tallies.size());
            tallies.push_back({i, way.parts.size()});
        }
    }
    while (!possible.empty()) {
        const std::size_t next = possible.back();
        possible.pop_back();
        if (std::exchange(needs_[next].is_possible, true)) continue;
        for (const std::size_t watcher : watchers[next]) {
            if (--tallies[watcher].missing == 0) possible.push_back(tallies[watcher].need);
        }
    }
}

bool Prospects::is_blocked(Term condition) {
    const Need& need = needs_[place_of(condition)];
    return need.ways && !need.is_possible;
}

bool Prospects::is_blocked(const Way& way) {
    return way.unmet || std::ranges::any_of(way.parts, [&](Term part) { return is_blocked(part); });
}

std::vector<Term> Prospects::blocked_parts(const Way& way) {
    std::vector<Term> parts;
    if (way.unmet) return parts;
    std::ranges::copy_if(way.parts, std::back_inserter(parts), [&](Term part) { return is_blocked(part); });
    std::stable_partition(parts.begin(), parts.end(), [&](Term part) { return is_dead_end(part); });
    return parts;
}

bool Prospects::is_dead_end(Term condition) {
    const std::vector<Way>* ways = ways_to(condition);
    return ways && std::ranges::all_of(*ways, [](const Way& way) { return bool(way.unmet); });
}

const std::vector<Way>* Prospects::ways_to(Term condition) {
    const Need& need = needs_[place_of(condition)];
    return need.ways ? &*need.ways : nullptr;
}

}  // namespace hence::explain
