// Looks for a contradiction among closed formulas. It finds a propositional model, and adds the instances, witnesses
// and facts of equality and arithmetic that the model goes against, until there is no model or nothing to add.
#pragma once

#include "prover/deduction/refutation/matcher.hpp"
#include "prover/deduction/scribe.hpp"

namespace hence::deduction {

class Refuter {
public:
    enum class Result : std::uint8_t { refuted, saturated, unfinished };

    static constexpr Generation unbounded = UINT32_MAX;

    // With a last generation of witnesses it looks only for a small model, and a refutation means that there is none.
    Refuter(Query& query, Scribe& scribe, std::span<const LineId> lines, Generation last_generation = unbounded);

    // If unfinished, it can be run again and goes on where it was.
    Result run(const Allowance& allowance);

    // The values for which the body is true in a model of what has been added so far.
    struct Examples {
        std::vector<TermList> values;
        bool exhaustive = false;
    };
    Examples examples(Term existential, const Allowance& allowance);

    // Proves or disproves those of the atoms that have turned out to be the same in every model.
    std::vector<LineId> write_settled(std::span<const Term> atoms);

    // After a refutation: writes it out, and gives the line that says `false`.
    LineId write();

private:
    bool add_witnesses(Model& model, const Allowance& allowance);
    void reuse_witnesses(Literal existential, Model& model, const Allowance& allowance);
    bool add_rewrites(const Model& model);
    bool add_arithmetic(const Model& model);
    bool add_knowledge(const Model& model);
    bool add_instances(Model& model, const Allowance& allowance);
    bool add_instance(Literal universal, std::span<const Term> values, Generation generation);

    Query& query_;
    Scribe& scribe_;
    Encoding encoding_;
    Generation last_generation_;
    Set<Literal> witnessed_;
    Generation limit_ = 0;
    bool exact_ = true;  // whether the last model is known to satisfy all that it relies on
};

}  // namespace hence::deduction
