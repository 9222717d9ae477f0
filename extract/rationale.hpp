// Why a plan has each of its steps and orderings. It makes terms in the theorem's arena, so one thread at a time may
// use the two.
#pragma once

#include "extract/links.hpp"
#include "extract/plan.hpp"
#include "logic/explanation.hpp"

namespace hence {

class Rationale {
public:
    // One for each stage of the theorem's plan. The arguments must outlive them.
    static std::vector<Rationale> of(const Theorem& theorem, const Theory& theory, const Plan& plan);

    // The condition that the step serves, and so on up to the goal; then its other uses.
    Explanation why_step(StepId step) const;
    // The links and threats that put one of the two steps before the other, or that there are none.
    Explanation why_order(StepId first, StepId second) const;
    // Each step with its main use and what it waits for.
    Explanation why_plan() const;

    const Plan& plan() const { return plan_; }
    LineRange lines() const { return lines_; }
    std::optional<StepId> owner(LineId line) const { return owners_[index(line) - lines_.first]; }
    // The first is the one that leads most directly to the goal.
    const std::vector<CausalLink>& uses(StepId step) const { return uses_[index(step)]; }
    // "gives F to step 4, ACTION"
    std::string describe(const CausalLink& link) const;
    // For one of the plan's orderings.
    Remark describe(Ordering ordering) const;

private:
    Rationale(const Theorem& theorem, const Theory& theory, const Plan& plan, StageId stage, LineRange lines);
    void put_main_uses_first();
    std::string name(StepId step) const;
    std::string effect(const CausalLink& link) const;
    std::optional<Remark> threat(Ordering ordering, bool (*may_clash)(Term, Term)) const;
    std::vector<Axiom> writes(StepId step) const;

    const Theorem& theorem_;
    const Theory& theory_;
    const Plan& plan_;
    LineRange lines_;
    std::vector<std::optional<StepId>> owners_;
    std::vector<std::vector<CausalLink>> uses_;
    std::vector<TermList> held_until_, held_from_;  // for each step, the fluents whose persistence it ends or starts
};

}  // namespace hence
