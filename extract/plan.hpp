// The plan that a theorem assumes. This is the only way to get one.
#pragma once

#include <memory>
#include <vector>

#include "prover/kernel/theorem.hpp"

namespace hence {

class Plan {
public:
    explicit Plan(const Theorem& theorem);

    // A plan that branches is a graph of stages, and is itself the first. All else here is about one stage.
    std::size_t stage_count() const { return 1 + later_.size(); }
    const Plan& stage(StageId id) const { return id == StageId{} ? *this : later_[index(id) - 1]; }
    // Where to go on after the steps; none if the goal then holds.
    const std::vector<Branch>& branches() const { return assumed_.branches; }
    // What a later stage takes to be known as it begins; null for the first.
    Term hypothesis() const { return assumed_.hypothesis; }

    // In an order that can be executed. A step's number, as users see it, is its place from 1.
    const std::vector<Occurrence>& steps() const { return assumed_.occurrences; }
    // None follows from the others.
    const std::vector<Ordering>& orderings() const { return assumed_.orderings; }
    const std::vector<Persistence>& persistence() const { return assumed_.persistence; }
    const std::vector<Term>& distinctness() const { return assumed_.distinctness; }
    // From here on, at worst.
    const Rational& cost() const { return assumed_.cost; }
    Term planner() const { return assumed_.planner; }
    // Every time point, in the order of `steps`.
    const std::vector<Term>& points() const { return assumed_.points; }
    // The clock at t-now and when the goal holds, in a timed plan.
    const std::optional<Rational>& begin() const { return assumed_.begin; }
    const std::optional<Rational>& end() const { return assumed_.end; }

    // The number of the step that a time point belongs to. It is 0 for t-now and for narrated events, and one more
    // than the last step's for t-end.
    std::size_t step_at(Term point) const;

private:
    Plan(std::shared_ptr<const Terms> terms, Assumptions assumed);

    std::shared_ptr<const Terms> terms_;
    Assumptions assumed_;
    std::vector<Plan> later_;
};

}  // namespace hence
