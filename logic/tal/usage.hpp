// How a theory uses its names, which decides whether it can be written with declarations.
#pragma once

#include <map>
#include <set>

#include "logic/theory.hpp"

namespace hence {

// Whether an atom with this name would be read as something else: inside a formula or an effect, or at the top of a
// file.
bool is_formula_word(std::string_view name);
bool is_statement_word(std::string_view name);

class Usage {
public:
    explicit Usage(const Theory& theory);

    // Whether every fluent has one arity and a name that nothing else has, so that `value` can be left out.
    bool declarable() const;

    std::map<Term, std::size_t> fluents;  // with their arities
    std::set<Term> predicates;

private:
    void note_formula(Term formula);
    void note_term(Term term);
    void note_fluent(Term fluent);

    Set<Term> constants_;
    bool regular_ = true;
};

}  // namespace hence
