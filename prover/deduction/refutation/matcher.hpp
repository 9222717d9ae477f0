// Finds values for variables under which a formula is true, or false, in a model. It joins over the model's atoms
// where it can, and tries each term of a variable's sort where it must.
#pragma once

#include <functional>

#include "prover/deduction/refutation/model.hpp"

namespace hence::deduction {

class Matcher {
public:
    enum class Mode : std::uint8_t {
        certain,   // only the literals that the model relies on count
        prompted,  // those bind the variables, and any other atom may go either way if its terms are not new
        closed,    // any other atom is false
    };
    // Returns false to end the search.
    using Visit = std::function<bool(std::span<const Term> values, Generation generation)>;

    Matcher(Encoding& encoding, Model& model, const Allowance& allowance, Mode mode, Generation limit)
        : encoding_(encoding),
          terms_(encoding.query().terms),
          model_(model),
          allowance_(allowance),
          mode_(mode),
          limit_(limit) {}

    // Visits the values, up to the limit on generations, for which a closed quantifier's body has this truth.
    void instances(Term quantifier, bool truth, const Visit& visit);
    // The same whatever the truth of the body.
    void all_instances(Term quantifier, const Visit& visit);
    // Whether the formula builds terms of a sort whose terms had to be tried one by one. The model says nothing of
    // those new terms until some instance mentions them.
    bool builds_enumerated(Term term, bool is_formula = true);

    // Whether some variable took each term in turn, and so might have had values that no literal mentions.
    bool guessed() const { return !enumerated_.empty(); }
    // Whether the limit hid some values.
    bool postponed() const { return postponed_; }
    // Whether arithmetic was judged by less than it entails, so that an instance may have been missed.
    bool approximate() const { return approximate_; }

private:
    struct Demand {
        Term formula;
        bool truth;
    };
    using Demands = SmallVector<Demand, 8>;
    using Next = std::function<bool()>;
    struct Search;
    enum class Tactic : std::uint8_t { test, split, join, join_content, branch, enumerate };

    // Like a Visit, each of these returns false to end the search.
    bool meet(Search& search, Demands demands);
    bool guess(Search& search, Demand demand, const Next& next);
    bool branch(Search& search, Demand demand, const Demands& rest);
    bool join(Search& search, Demand demand, const Next& next);
    bool match(Search& search, Term pattern, Term term, const Next& next);
    bool match_args(Search& search, Term pattern, Term term, std::size_t from, const Next& next);
    bool enumerate(Search& search, Term variable, std::span<const Term> values, const Next& next);
    bool bind(Search& search, Term variable, Term value, const Next& next);

    Tactic tactic(const Search& search, Demand demand) const;
    bool holds(const Search& search, Demand demand);
    bool atom_holds(Term atom, bool truth, bool nested);
    bool quantifier_holds(Term quantifier, bool truth);
    Term ground(const Search& search, Term term);

    Encoding& encoding_;
    Terms& terms_;
    Model& model_;
    const Allowance& allowance_;
    Mode mode_;
    Generation limit_;
    bool postponed_ = false;
    bool approximate_ = false;
    Set<SortId> enumerated_;
    Map<std::pair<Term, bool>, bool> quantifier_truths_;
};

}  // namespace hence::deduction
