// Guesses how far the goal is, in one of the worlds that the agent thinks possible. It is the length of a relaxed
// plan in which an uncertain condition must both hold in that world and have been found out.
#pragma once

#include <optional>

#include "prover/guide/contingent/model.hpp"
#include "prover/guide/search/relaxed_plan.hpp"

namespace hence::guide::contingent {

class Estimator {
public:
    explicit Estimator(Model& model);

    // Null if the goal cannot be reached in that world, and so no plan covers the belief.
    std::optional<std::uint32_t> distance(const Belief& belief, const Assignment& world);

    // One of the worlds in `among`, in which the goal seems as near as in any.
    Assignment hopeful_world(const Belief& belief, Diagram among);

private:
    // What a fact of the relaxed task says of its variable. The first two are in the order of `Diagrams::possible`.
    enum class Aspect : std::uint8_t { fails, holds, known, in_doubt };
    static constexpr std::size_t aspects = 4;
    static Fact fact(Variable variable, Aspect aspect) { return static_cast<Fact>(aspects * variable + index(aspect)); }
    static Fact fact(Literal literal) {
        return fact(literal.variable, literal.positive ? Aspect::holds : Aspect::fails);
    }

    Task relax();
    void add_operator(const Move& move, Task& task);
    void require(Literal literal, bool must_be_known, std::vector<Fact>& facts) const;
    Fact disjunction(Diagram formula, bool must_be_known, Task& task);
    Condition condition(Diagram formula, bool must_be_known, Task& task);
    std::optional<std::uint32_t> plan(const Belief& belief, const Assignment* world, bool all_known);

    Model& model_;
    std::vector<Fact> hints_;  // by cluster: something has been found out about it
    Map<std::pair<Diagram, bool>, Fact> disjunctions_;
    Task task_;
    StateSpace space_;
    Relaxation relaxation_;
    RelaxedPlanner planner_;
    std::vector<Relaxation::Proposition> goal_;
    Map<Diagram, Assignment> possible_;
    std::vector<Fact> facts_;
};

}  // namespace hence::guide::contingent
