// Writes a proof line by line, keeping track of what the line being worked out will have to cite.
#pragma once

#include <vector>

#include "prover/kernel/proof.hpp"
#include "prover/kernel/query.hpp"

namespace hence::narration {

// A line, and what it says that some term equals.
struct Found {
    Term value;
    LineId line{};

    explicit operator bool() const { return bool(value); }
};

class Writer {
public:
    // Gathers the citations and witnesses of one line. Drafts nest, and one that ends leaves no trace in the outer.
    class Draft {
    public:
        explicit Draft(Writer& writer)
            : writer_(writer), citations_(writer.cited_.size()), witnesses_(writer.witnesses_.size()) {}
        ~Draft();
        Draft(const Draft&) = delete;
        Draft& operator=(const Draft&) = delete;

        // `last` is cited after the rest, so that the kernel reads it in their light.
        LineId write(Term formula, Rule rule, std::optional<LineId> last = {});

    private:
        Writer& writer_;
        std::size_t citations_, witnesses_;
    };

    Writer(Terms& terms, Proof::Claim claim) : proof{claim}, terms_(terms) {}

    LineId write(Term formula, Rule rule, std::initializer_list<LineId> premises = {},
                 std::span<const Term> terms = {});
    // Each of these writes a formula only once.
    LineId axiom(Term formula) { return once(formula, Rule::axiom); }
    LineId once(Term formula, Rule rule, std::initializer_list<LineId> premises = {});
    // The line itself if it states `part`, or else the part taken from its conjunction.
    LineId part_of(LineId line, Term part);
    Term formula(LineId line) const { return proof[line].formula; }

    void cite(LineId line) { cited_.push_back(line); }
    void offer_witness(Term variable, Term value) { witnesses_.push_back(terms_.apply(variable.head(), {value})); }
    std::size_t mark() const { return cited_.size(); }
    void forget(std::size_t from, std::size_t to);

    // The proof without the lines that its story and its conclusion turned out not to need.
    Proof pruned() const;

    Proof proof;

private:
    static constexpr LineId forgotten{~std::uint32_t{0}};

    Terms& terms_;
    std::vector<LineId> cited_;
    std::vector<Term> witnesses_;
    Map<Term, LineId> written_;
};

}  // namespace hence::narration
