#include "prover/deduction/refutation/solver.hpp"

#include <algorithm>

namespace hence::deduction {

Literal Solver::add_variable() {
    const auto variable = static_cast<std::uint32_t>(variables_.size());
    const auto literal = static_cast<Literal>(2 * variable);
    variables_.push_back({.phase = ~literal});
    true_.resize(true_.size() + 2);
    watches_.resize(watches_.size() + 2);
    move_to_front(variable);
    cursor_ = variable;
    return literal;
}

ClauseId Solver::add(SmallVector<Literal, 3> literals) {
    backtrack(0);
    sort_unique(literals);
    const auto open_end = std::partition(literals.begin(), literals.end(), [&](Literal l) { return !is_true(~l); });
    const auto open = open_end - literals.begin();
    const ClauseId id = store({std::move(literals)});
    if (open > 1) {
        watch(id);
    } else if (open == 1) {
        if (const Literal only = (*this)[id].literals[0]; !is_true(only)) assign(only, id);
    } else if (!refutation_) {
        refutation_ = store({.origin = Clause::Origin::lemma, .conflict = id});
    }
    return id;
}

Solver::Result Solver::solve(const Allowance& allowance) {
    std::size_t restart_after = 100;
    std::size_t conflicts = 0;
    while (!refutation_) {
        if (!allowance.spend()) return Result::unfinished;
        const std::optional<ClauseId> conflict = propagate(allowance);
        if (!conflict) {
            if (!decide()) return Result::satisfied;
        } else if (decisions_.empty()) {
            refutation_ = store({.origin = Clause::Origin::lemma, .conflict = *conflict});
        } else {
            learn(analyse(*conflict));
            if (++conflicts < restart_after) continue;
            conflicts = 0;
            restart_after += restart_after / 8;
            backtrack(0);
        }
    }
    return Result::refuted;
}

ClauseId Solver::store(Clause clause) {
    // A given clause also stands for the inference, the formulas and the variables that came with it.
    constexpr std::size_t overhead = 512;
    memory_.grow(overhead + clause.steps.size() * sizeof(Clause::Step));
    clauses_.push_back(std::move(clause));
    return static_cast<ClauseId>(clauses_.size() - 1);
}

void Solver::watch(ClauseId id) {
    const auto& literals = (*this)[id].literals;
    watches_[index(literals[0])].push_back({id, literals[1]});
    watches_[index(literals[1])].push_back({id, literals[0]});
}

void Solver::assign(Literal literal, ClauseId reason) {
    Variable& variable = variables_[variable_of(literal)];
    variable.phase = literal;
    variable.level = static_cast<std::uint32_t>(decisions_.size());
    variable.reason = reason;
    if (decisions_.empty()) variable.fact = store({{literal}, Clause::Origin::fact, {{literal, reason}}});
    true_[index(literal)] = 1;
    trail_.push_back(literal);
}

std::optional<ClauseId> Solver::propagate(const Allowance& allowance) {
    std::optional<ClauseId> conflict;
    while (!conflict && propagated_ < trail_.size()) {
        const Literal falsified = ~trail_[propagated_++];
        std::vector<Watch>& watches = watches_[index(falsified)];
        allowance.spend(1 + watches.size() / 4);
        std::size_t kept = 0;
        for (Watch watch : watches) {
            if (!conflict && !is_true(watch.blocker) && find_new_watch(watch, falsified)) continue;
            watches[kept++] = watch;
            if (conflict || is_true(watch.blocker)) continue;
            if (is_true(~watch.blocker)) {
                conflict = watch.clause;
            } else {
                assign(watch.blocker, watch.clause);
            }
        }
        watches.resize(kept);
    }
    return conflict;
}

// Makes the clause's other watched literal the blocker. Unless that is true, looks for one to watch that is not false.
bool Solver::find_new_watch(Watch& watch, Literal falsified) {
    auto& literals = clauses_[index(watch.clause)].literals;
    if (literals[0] == falsified) std::swap(literals[0], literals[1]);
    watch.blocker = literals[0];
    if (is_true(watch.blocker)) return false;
    const auto found = std::find_if(literals.begin() + 2, literals.end(), [&](Literal l) { return !is_true(~l); });
    if (found == literals.end()) return false;
    std::swap(literals[1], *found);
    watches_[index(literals[1])].push_back(watch);
    return true;
}

// Resolves back along the trail until one literal of the last level is left, which comes first in the lemma.
Clause Solver::analyse(ClauseId conflict) {
    Clause lemma{{Literal{}}, Clause::Origin::lemma, {}, conflict};
    std::vector<std::uint32_t> involved;
    std::size_t unresolved = 0;
    auto last = trail_.rbegin();
    for (ClauseId reason = conflict;; ++last) {
        for (const Literal literal : (*this)[reason].literals) {
            Variable& variable = variables_[variable_of(literal)];
            if (variable.seen || variable.level == 0) continue;
            variable.seen = true;
            involved.push_back(static_cast<std::uint32_t>(variable_of(literal)));
            if (variable.level == decisions_.size()) {
                ++unresolved;
            } else {
                lemma.literals.push_back(literal);
            }
        }
        while (!variables_[variable_of(*last)].seen) ++last;
        if (--unresolved == 0) break;
        reason = variables_[variable_of(*last)].reason;
        lemma.steps.push_back({*last, reason});
    }
    lemma.literals[0] = ~*last;
    std::ranges::reverse(lemma.steps);

    std::ranges::sort(involved, {}, [&](std::uint32_t variable) { return variables_[variable].stamp; });
    for (const std::uint32_t variable : involved) {
        variables_[variable].seen = false;
        move_to_front(variable);
    }
    return lemma;
}

void Solver::learn(Clause lemma) {
    const auto level = [&](Literal literal) { return variables_[variable_of(literal)].level; };
    auto& literals = lemma.literals;
    const Literal asserted = literals[0];
    const bool unit = literals.size() == 1;
    if (!unit) {
        const auto lower = [&](Literal a, Literal b) { return level(a) < level(b); };
        std::swap(literals[1], *std::max_element(literals.begin() + 1, literals.end(), lower));
    }
    backtrack(unit ? 0 : level(literals[1]));
    const ClauseId id = store(std::move(lemma));
    if (!unit) watch(id);
    assign(asserted, id);
}

void Solver::backtrack(std::size_t level) {
    if (decisions_.size() <= level) return;
    for (; trail_.size() > decisions_[level]; trail_.pop_back()) {
        true_[index(trail_.back())] = 0;
        const auto variable = static_cast<std::uint32_t>(variable_of(trail_.back()));
        if (cursor_ == none || variables_[variable].stamp > variables_[cursor_].stamp) cursor_ = variable;
    }
    decisions_.resize(level);
    propagated_ = trail_.size();
}

void Solver::move_to_front(std::uint32_t variable) {
    Variable& moved = variables_[variable];
    moved.stamp = ++stamps_;
    if (variable == front_) return;
    if (variable == cursor_) cursor_ = moved.older;
    if (moved.older != none) variables_[moved.older].newer = moved.newer;
    if (moved.newer != none) variables_[moved.newer].older = moved.older;
    moved.older = front_;
    moved.newer = none;
    if (front_ != none) variables_[front_].newer = variable;
    front_ = variable;
}

bool Solver::decide() {
    while (cursor_ != none && is_true(variables_[cursor_].phase)) cursor_ = variables_[cursor_].older;
    if (cursor_ == none) return false;
    decisions_.push_back(trail_.size());
    assign(variables_[cursor_].phase, ClauseId{});
    return true;
}

}  // namespace hence::deduction
