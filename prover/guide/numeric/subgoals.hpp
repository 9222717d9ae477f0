// The task as needs, and ways of meeting them, for heuristics to read. A need is a fact's being true or false, or an
// inequality. An inequality is met by repeating any operator that moves it the right way, and where that depends on the
// state, making it so is a need in turn. Numbers here are approximate: they steer the search and decide nothing.
#pragma once

#include <span>
#include <vector>

#include "logic/budget.hpp"
#include "prover/guide/lists.hpp"
#include "prover/guide/task.hpp"

namespace hence::guide::numeric {

enum class Need : std::uint32_t { none = UINT32_MAX };
enum class Way : std::uint32_t { none = UINT32_MAX };

// The value of each quantity, or NaN.
using Values = std::span<const double>;

// What a way does for an inequality each time it is taken.
struct Shift {
    enum class Kind : std::uint8_t {
        fixed,     // adds `amount` to its margin
        by_rate,   // adds the margin of the way's last need
        outright,  // meets it
        measured,  // whatever trying it shows
    };
    Need need;
    Kind kind;
    double amount = 0;
};

class Subgoals {
public:
    static constexpr OperatorId by_rule = static_cast<OperatorId>(UINT32_MAX);

    Subgoals(const Task& task, Budget& budget);

    // The needs are the facts, then those in `denied`, then the inequalities.
    std::size_t need_count() const { return first_inequality + inequalities_.size(); }
    bool is_inequality(Need need) const { return index(need) >= first_inequality; }

    // How far the inequality is from failing: it holds exactly if this is not negative.
    double margin(Need inequality, Values values) const;
    // The same, give or take rounding, once the operator has been applied.
    double margin_after(Need inequality, OperatorId id, Values values) const;

    // For each quantity: 1 if no inequality minds there being more of it, -1 likewise for less, and otherwise 0.
    std::vector<int> preferences() const;

    std::vector<Fact> denied;
    std::size_t first_inequality = 0;
    std::vector<Need> goal;

    // For each way.
    std::vector<OperatorId> operator_of;
    Lists<Need> needs, meets;
    Lists<Shift> gains;

    Lists<Way> needed_by, met_by;  // for each need
    Lists<Shift> shifts;           // for each operator: its unconditional effects on inequalities, losses too

private:
    friend class SubgoalBuilder;

    struct Weighted {
        Quantity quantity;
        double weight;
    };
    struct Inequality {
        double constant = 0;
        bool strict = false;
        bool linear = true;
        Expression lesser = {}, greater = {};  // if not linear
    };

    double evaluate(Expression expression, Values values) const;

    const Task& task_;
    std::vector<Inequality> inequalities_;
    Lists<Weighted> weights_;
    mutable std::vector<double> trial_;
};

}  // namespace hence::guide::numeric
