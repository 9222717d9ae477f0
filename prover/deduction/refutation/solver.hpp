// A propositional solver that learns from conflicts, and remembers how it came by each clause that it learned.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "logic/containers.hpp"
#include "prover/deduction/allowance.hpp"

namespace hence::deduction {

// Twice its variable's number, and one more if it is negated.
enum class Literal : std::uint32_t {};
enum class ClauseId : std::uint32_t {};

constexpr Literal operator~(Literal literal) { return static_cast<Literal>(index(literal) ^ 1U); }
constexpr std::size_t variable_of(Literal literal) { return index(literal) / 2; }
constexpr bool is_positive(Literal literal) { return index(literal) % 2 == 0; }

struct Clause {
    enum class Origin : std::uint8_t {
        given,
        fact,   // its one literal is what its one step implies
        lemma,  // with all its literals false, the steps make `conflict` false
    };
    struct Step {
        Literal implied;
        ClauseId reason;
    };

    SmallVector<Literal, 3> literals;
    Origin origin = Origin::given;
    std::vector<Step> steps;  // they take for granted the facts that came earlier
    ClauseId conflict{};
};

class Solver {
public:
    enum class Result : std::uint8_t { satisfied, refuted, unfinished };

    explicit Solver(Budget& budget) : memory_(budget) {}

    Literal add_variable();
    // Undoes the last solution.
    ClauseId add(SmallVector<Literal, 3> literals);
    Result solve(const Allowance& allowance);

    bool is_true(Literal literal) const { return true_[index(literal)] != 0; }
    const Clause& operator[](ClauseId id) const { return clauses_[index(id)]; }
    // The fact that settles a literal's variable for good, if there is one.
    std::optional<ClauseId> fact_about(Literal literal) const { return variables_[variable_of(literal)].fact; }
    // The empty lemma, once the clauses are refuted.
    ClauseId refutation() const { return *refutation_; }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    // Variables are decided in the order of a list, whose front has those that took part in the latest conflicts.
    struct Variable {
        Literal phase;
        std::uint32_t level = 0;
        ClauseId reason{};
        std::optional<ClauseId> fact;
        std::uint32_t older = none, newer = none;
        std::uint64_t stamp = 0;
        bool seen = false;
    };
    struct Watch {
        ClauseId clause;
        Literal blocker;  // if this is true, the clause need not be looked at
    };

    ClauseId store(Clause clause);
    void watch(ClauseId id);
    void assign(Literal literal, ClauseId reason);
    std::optional<ClauseId> propagate(const Allowance& allowance);
    bool find_new_watch(Watch& watch, Literal falsified);
    Clause analyse(ClauseId conflict);
    void learn(Clause lemma);
    void backtrack(std::size_t level);
    void move_to_front(std::uint32_t variable);
    bool decide();

    HeldMemory memory_;
    std::vector<Clause> clauses_;
    std::vector<Variable> variables_;
    std::vector<std::uint8_t> true_;
    std::vector<std::vector<Watch>> watches_;
    std::vector<Literal> trail_;
    std::vector<std::size_t> decisions_;  // where each level begins in the trail
    std::size_t propagated_ = 0;
    std::uint32_t front_ = none;
    std::uint32_t cursor_ = none;  // every variable in front of it has a value
    std::uint64_t stamps_ = 0;
    std::optional<ClauseId> refutation_;
};

}  // namespace hence::deduction
