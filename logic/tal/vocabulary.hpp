// What a TAL theory declares. Declarations are optional; once a fluent is declared, an undeclared name is an error.
#pragma once

#include <functional>
#include <vector>

#include "logic/bindings.hpp"
#include "logic/sexpr.hpp"

namespace hence {

class Vocabulary {
public:
    // A null sort admits anything.
    struct Signature {
        Term name;
        TermList argument_sorts;
        Term value_sort;
    };

    void add_sort(Term name) { sorts_.try_emplace(name); }
    void add_member(Term sort, Term member) {
        if (memberships_.emplace(sort, member).second) sorts_[sort].push_back(member);
    }
    void add_fluent(const Signature& signature) { fluents_.try_emplace(signature.name, signature); }
    void add_predicate(Term name) { predicates_.insert(name); }
    void add_action(Term name) { actions_.insert(name); }
    void make_strict() { strict_ = true; }
    // For objects that join a sort after the theory is loaded.
    void admit_also(std::function<bool(Term member, Term sort)> admits) { admits_ = std::move(admits); }

    bool is_sort(Term name) const { return sorts_.contains(name); }
    std::span<const Term> members(Term sort) const { return sorts_.at(sort); }
    bool is_fluent(Term name) const { return fluents_.contains(name); }
    const Signature& signature(Term fluent_name) const { return fluents_.at(fluent_name); }

    // Each throws InputError at `form`, with a suggestion where one is close.
    void check_sort(Term name, const SExpr& form) const;
    void check_fluent(Term fluent, const SExpr& form) const;
    void check_value(Term fluent, Term value, const SExpr& form) const;
    void check_atom(Term atom, const SExpr& form) const;
    void check_constructor(Term term, const SExpr& form) const;

private:
    void check_member(Term term, Term sort, const SExpr& form) const;
    std::vector<std::string_view> fluent_names() const;

    Map<Term, std::vector<Term>> sorts_;
    Set<std::pair<Term, Term>> memberships_;
    Map<Term, Signature> fluents_;
    Set<Term> predicates_, actions_;
    std::function<bool(Term, Term)> admits_;
    bool strict_ = false;
};

}  // namespace hence
