// The names of a PDDL task, and the terms that stand for them.
//
// PDDL keeps types, predicates, functions and objects apart, where TAL has one set of names. Objects and actions
// always keep theirs, since plans show them. Anything else that would clash gets a suffix, as in `block-type`.
#pragma once

#include "logic/pddl/syntax.hpp"
#include "logic/tal/vocabulary.hpp"
#include "logic/theory.hpp"

namespace hence::pddl {

// One entry of `a b - type c`. The type is null where none is given.
struct Typed {
    const SExpr* item;
    const SExpr* type;
};
std::vector<Typed> typed_list(std::span<const SExpr> forms);

// How a predicate's atoms come to hold.
enum class Nature : std::uint8_t { fixed, fluent, derived };

struct Symbol {
    Term name;
    std::size_t arity = 0;
    Nature nature = Nature::fluent;
};

class Signature {
public:
    Signature(Theory& theory, Warnings& warnings);

    // Declarations come in this order.
    void declare_types(const SExpr& section);
    void declare_objects(const SExpr& section);
    // For a problem that declares none: takes them from their use. False if that adds nothing.
    bool adopt_objects(const SExpr& formula);
    Term declare_action(const SExpr& name, bool has_parameters);
    void set_nature(const SExpr& predicate, Nature nature);
    void declare_predicates(const SExpr& section);
    void declare_functions(const SExpr& section);
    // Gives each declared type its table.
    void close_types();

    Term object(const SExpr& word) const;
    bool is_object(const SExpr& word) const;

    // The closed predicate for a type, for `(either ...)`, or for `object` if null.
    Term type(const SExpr* form);
    // In the order of their ids.
    std::span<const Term> members(Term type) const { return members_.at(type); }

    // The symbol at the head of `form`, once its arguments have been counted. A function may be a bare word.
    // Where the domain declares no predicates, each is declared by its first use.
    Symbol predicate(const SExpr& form);
    Symbol function(const SExpr& form);
    bool is_function(const SExpr& word) const;
    // From here on, the first use of an undeclared predicate is likely to be a slip, and gets a warning.
    void expect_no_new_predicates() { settled_ = true; }

    // A name for a predicate or fluent that nothing else has.
    Term claim(std::string_view word, std::string_view suffix, bool is_table, bool bracketed = false);

    void describe(Vocabulary& vocabulary) const;

private:
    struct Type {
        Term word;
        std::vector<std::size_t> children;
        std::vector<Term> objects;  // those declared with this very type
    };

    std::size_t add_type(std::string_view word);
    std::vector<std::size_t> alternatives(const SExpr* form) const;
    std::size_t count_parameters(const SExpr& declaration) const;
    Term table(const std::vector<std::size_t>& types);
    void add_object(const SExpr& word, std::span<const std::size_t> types);
    Symbol add_predicate(const SExpr& name, std::size_t arity);

    Theory& theory_;
    Terms& terms_;
    Warnings& warnings_;

    std::vector<Type> types_;
    Map<Term, std::size_t> type_index_;
    Map<std::vector<std::size_t>, Term> tables_;
    Map<Term, std::vector<Term>> members_;
    Map<Term, Term> objects_;
    Map<Term, Position> declared_at_, actions_;
    Map<std::string, Nature> natures_;
    Map<Term, Symbol> predicates_, functions_;
    Set<Term> claimed_;
    bool predicates_declared_ = false;
    bool settled_ = false;
};

}  // namespace hence::pddl
