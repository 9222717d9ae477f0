// Reads TAL texts into a theory. docs/language.md describes the forms.
#pragma once

#include <vector>

#include "logic/load.hpp"
#include "logic/tal/formula_reader.hpp"
#include "logic/tal/vocabulary.hpp"

namespace hence {

class TalReader {
public:
    static constexpr std::size_t max_includes = 1000;

    // The vocabulary may already hold declarations, as when more is told to a loaded theory.
    TalReader(Theory& theory, Vocabulary& vocabulary, const LoadOptions& options)
        : theory_(theory),
          terms_(theory.terms()),
          vocabulary_(vocabulary),
          formulas_(terms_, &vocabulary),
          options_(options) {}

    // Takes in a text and whatever it includes.
    void add(const Source& source, bool from_library = false);
    void add(std::vector<SExpr> forms, bool from_library);

    // Reads all that was added, declarations first, so that their order does not matter.
    void read();

    // One formula, which replaces the theory's goal.
    void read_goal(const Source& source);

private:
    struct Form {
        SExpr text;
        bool from_library;
    };

    void include(const SExpr& form, bool from_library);
    void declare_sort(const SExpr& form);
    void declare_fluent(const SExpr& form);
    void declare(const Form& form);
    void note_predicates(const SExpr& form);
    void close(const SExpr& form);
    bool read_setting(const SExpr& form);
    void read_initial(const SExpr& form);
    bool is_dated(const SExpr& form) const;
    void read_statement(const SExpr& form);
    void read_dated(const SExpr& form, const Rational& period);
    void define(const SExpr& form);
    void declare_rate(const SExpr& form);
    void declare_requirement(const SExpr& form);
    void set_goal(const std::vector<const SExpr*>& forms, Position where);
    Rational number(const SExpr& form);

    Theory& theory_;
    Terms& terms_;
    Vocabulary& vocabulary_;
    FormulaReader formulas_;
    const LoadOptions& options_;
    std::vector<Form> forms_;
    std::vector<Axiom> quantified_;  // about t-now; they wait until all the facts are in
    std::vector<std::string> included_;
    std::vector<const SExpr*> goal_forms_;
    Position goal_where_;
};

}  // namespace hence
