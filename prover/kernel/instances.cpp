#include "prover/kernel/evaluation.hpp"

namespace hence {

void Evaluator::instances(std::span<const Term> variables, Term condition, Given& given, const Bindings& bindings,
                          const Visit& visit) {
    Evaluation(*this, given, bindings).instances(variables, condition, visit);
}

std::span<const Term> Evaluator::rows(Term pattern) {
    const std::span<const Term> table = query_.theory.facts_of(pattern.head());
    std::span<const Term> fewest = table;
    for (std::size_t place = 0; place < pattern.size(); ++place) {
        if (!pattern[place].is_identifier()) continue;
        if (indexed_.emplace(pattern.head(), place).second) {
            for (const Term row : table) {
                if (place < row.size()) rows_[{pattern.head(), place, row[place]}].push_back(row);
            }
        }
        const auto found = rows_.find({pattern.head(), place, pattern[place]});
        if (found == rows_.end()) return {};
        if (found->second.size() < fewest.size()) fewest = found->second;
    }
    return fewest;
}

bool Evaluation::instances(std::span<const Term> variables, Term condition, const Evaluator::Visit& visit) {
    TermList unbound, clues;
    for (const Term variable : variables) {
        if (!bindings_[variable]) unbound.push_back(variable);
    }
    if (unbound.empty()) {
        const Term met = formula(condition);
        return met.is(Op::falsity) || visit(bindings_, met);
    }
    gather_clues(condition, unbound, clues);
    const std::size_t before = bindings_.size();
    const auto descend = [&] {
        const bool goes_on = instances(unbound, condition, visit);
        bindings_.truncate(before);
        return goes_on;
    };
    for (const Term clue : clues) {
        if (clue.is(Op::equal) && solve_equation(clue, unbound)) return descend();
    }
    Term pattern;
    std::span<const Term> table;
    for (const Term clue : clues) {
        if (!clue.is(Op::symbol) || !is_closed(clue)) continue;
        const Term simple = with_simple_args(clue);
        const auto names_one = [&](Term arg) { return std::ranges::contains(unbound, arg); };
        if (std::ranges::none_of(simple.args(), names_one)) continue;
        if (const auto rows = evaluator_.rows(simple); !pattern || rows.size() < table.size()) {
            pattern = simple;
            table = rows;
        }
    }
    if (!pattern) return guess(unbound, condition, clues, visit);
    return std::ranges::all_of(
        table, [&](Term row) { return !may_equal(pattern, row) || !bind_parts(pattern, row, unbound) || descend(); });
}

// The atoms and equations that must hold if the condition does, and that mention some of the variables.
void Evaluation::gather_clues(Term condition, std::span<const Term> variables, TermList& clues) const {
    if (std::ranges::none_of(variables, [&](Term variable) { return contains(condition, variable); })) return;
    const auto hides = [&](Term variable) { return std::ranges::contains(variables, variable) || bindings_[variable]; };
    if (condition.is(Op::conjunction)) {
        for (const Term part : condition.args()) gather_clues(part, variables, clues);
    } else if (condition.is(Op::knows) ||
               (condition.is(Op::exists) && std::ranges::none_of(condition.bound(), hides))) {
        gather_clues(condition.args().back(), variables, clues);
    } else if (condition.is(Op::equal) || condition.is(Op::symbol)) {
        clues.push_back(condition);
    }
}

// Says whether the equation gave some variable its only possible value.
bool Evaluation::solve_equation(Term clue, std::span<const Term> unbound) {
    for (const std::size_t side : {0, 1}) {
        const Term pattern = clue[side], other = clue[1 - side];
        if (!pattern.is(Op::variable) && !pattern.is(Op::symbol)) continue;
        if (is_ground(pattern, bindings_) || !is_ground(other, bindings_)) continue;
        if (bind_parts(pattern, term(other), unbound)) return true;
    }
    return false;
}

// Binds each variable that stands, under constructors, where the value has a part. Says whether it bound any.
bool Evaluation::bind_parts(Term pattern, Term value, std::span<const Term> unbound) {
    const std::size_t before = bindings_.size();
    if (std::ranges::contains(unbound, pattern) && !bindings_[pattern]) {
        bindings_.bind(pattern, value);
    } else if (pattern.is(Op::symbol) && value.is(Op::symbol) && pattern.head() == value.head() &&
               pattern.size() == value.size()) {
        for (std::size_t i = 0; i < pattern.size(); ++i) bind_parts(pattern[i], value[i], unbound);
    }
    return bindings_.size() > before;
}

// Nothing confines the variables. Tries what stated facts and the witnesses suggest, and then the general case.
bool Evaluation::guess(std::span<const Term> unbound, Term condition, const TermList& clues,
                       const Evaluator::Visit& visit) {
    const std::size_t before = bindings_.size();
    Term variable;
    TermList values;
    for (const Term candidate : unbound) {
        variable = candidate;
        values = given_.witnesses(variable, condition, bindings_);
        for (const Term clue : clues) {
            if (!clue.is(Op::symbol) || !contains(clue, variable)) continue;
            const Term pattern = with_simple_args(clue);
            for (const Term row : evaluator_.rows(pattern)) {
                if (may_equal(pattern, row) && bind_parts(pattern, row, {&variable, 1}))
                    values.push_back(bindings_[variable]);
                bindings_.truncate(before);
            }
        }
        if (!values.empty()) break;
    }
    sort_unique(values);
    for (const Term value : values) {
        bindings_.bind(variable, value);
        const bool goes_on = instances(unbound, condition, visit);
        bindings_.truncate(before);
        if (!goes_on) return false;
    }
    const Term met = formula(condition);
    return met.is(Op::falsity) || visit(bindings_, met);
}

}  // namespace hence
