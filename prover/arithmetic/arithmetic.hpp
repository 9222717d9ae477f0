// Decides arithmetic that has unknowns in it, with Z3. The solver is started on first need and kept warm.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "logic/rational.hpp"
#include "logic/term.hpp"

namespace hence {

// Formulas are read as Boolean combinations of comparisons over the reals. Any other term is an unknown number and
// any other formula an unknown truth value. Each call is bounded by a fixed amount of work, so it answers the same on
// every run. One thread at a time may use an instance.
class Arithmetic {
public:
    Arithmetic();
    ~Arithmetic();

    // Pays the cost of starting Z3 now.
    void warm_up();

    // Both are false when Z3 cannot tell.
    bool entails(std::span<const Term> premises, Term conclusion);
    bool satisfiable(std::span<const Term> formulas);

    // How many calls Z3 could not decide. A search that met one cannot claim to have tried everything.
    std::size_t undecided() const;
    static constexpr const char* too_hard = "Z3 could not decide some of the arithmetic";

    // Values of `unknowns` that make the formulas true.
    std::optional<std::vector<Rational>> solve(std::span<const Term> formulas, std::span<const Term> unknowns);

private:
    class Solver;
    Solver& solver();
    std::unique_ptr<Solver> solver_;
};

}  // namespace hence
