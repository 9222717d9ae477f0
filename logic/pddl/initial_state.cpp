#include "logic/pddl/initial_state.hpp"

#include <fmt/format.h>

namespace hence::pddl {
namespace {

// A `oneof` takes a clause for each pair of its parts.
constexpr std::size_t max_alternatives = 1000;

// Atoms hold no lists, which tells these from predicates with the same names.
bool is_compound(const SExpr& form, std::string_view word) {
    return form.size() > 1 && form.items.back().is_list() && form[0].is(word);
}

class InitialStateReader {
public:
    InitialStateReader(Scope& scope, Theory& theory, Warnings& warnings)
        : scope_(scope), theory_(theory), terms_(scope.terms), warnings_(warnings) {}

    void read(const SExpr& form) {
        if (form.starts_with("and")) {
            warn(warnings_, form.where, ":init lists its facts without 'and'; reading it as such a list");
            for (const SExpr& part : form.from(1)) read(part);
        } else if (is_compound(form, "unknown")) {
            theory_.add_unknown(scope_.primitive_atom(form.list_of(2, "(unknown ATOM)")[1]));
        } else if (is_compound(form, "or")) {
            theory_.add(scope_.condition(form, terms_.now()), form.where);
        } else if (is_compound(form, "oneof")) {
            read_alternatives(form);
        } else if (is_compound(form, "at")) {
            read_timed(form);
        } else if (is_compound(form, "probabilistic")) {
            refuse(form.where, "probabilistic initial states");
        } else if (!is_identity(form)) {
            read_fact(form);
        }
    }

    void check_denials() const {
        for (const Axiom& denial : denials_) {
            if (const auto stated = theory_.find_axiom(denial.formula)) {
                throw InputError(denial.where, fmt::format("this contradicts the fact at {}", stated->to_string()));
            }
        }
    }

private:
    // Some generators list (= a a) for each object.
    bool is_identity(const SExpr& form) const {
        return form.size() == 3 && form[0].text == "=" && !form[1].is_list() && form[1].text == form[2].text;
    }

    // The fluent or atom of a literal or of (= FUNCTION NUMBER), and its value.
    std::pair<Term, Term> setting(const SExpr& form) {
        if (form.starts_with("not")) {
            return {scope_.primitive_atom(form.list_of(2, "(not ATOM)")[1]), terms_.boolean(false)};
        }
        if (!form.starts_with("=")) return {scope_.primitive_atom(form), terms_.boolean(true)};
        const Term fluent = scope_.function(form.list_of(3, "(= FUNCTION NUMBER)")[1]);
        return {fluent, terms_.number(number(form[2]))};
    }

    static Rational number(const SExpr& form) {
        const std::optional<Rational> value = Rational::parse(form.word("a number"));
        if (!value) form.reject("a number");
        return *value;
    }

    void read_fact(const SExpr& form) {
        const auto [atom, value] = setting(form);
        if (!theory_.domain().closed_predicates.contains(atom.head())) {
            theory_.add_initial(atom, value, form.where);
        } else if (value.is(Op::truth)) {
            theory_.add(atom, form.where);
        } else {
            denials_.push_back({atom, form.where});
        }
    }

    void read_timed(const SExpr& form) {
        const Rational time = number(form.list_of(3, "(at TIME LITERAL)")[1]);
        if (time < Rational()) form[1].reject("a time that is not negative");
        const auto [fluent, value] = setting(form[2]);
        theory_.add(terms_.equal(terms_.value(terms_.number(time), fluent), value), form.where);
    }

    void read_alternatives(const SExpr& form) {
        if (form.size() - 1 > max_alternatives) {
            refuse(form.where, fmt::format("'oneof' lists of over {} alternatives", max_alternatives));
        }
        TermList parts, denied;
        for (const SExpr& item : form.from(1)) {
            const Term part = scope_.condition(item, terms_.now());
            if (std::ranges::contains(parts, part)) continue;
            parts.push_back(part);
            denied.push_back(part.is(Op::negation) ? part[0] : terms_.negation(part));
        }
        theory_.add(terms_.disjunction(parts), form.where);
        for (std::size_t i = 0; i < denied.size(); ++i) {
            for (std::size_t j = i + 1; j < denied.size(); ++j) {
                theory_.add(terms_.make(Op::disjunction, {denied[i], denied[j]}), form.where);
            }
        }
    }

    Scope& scope_;
    Theory& theory_;
    Terms& terms_;
    Warnings& warnings_;
    std::vector<Axiom> denials_;
};

}  // namespace

void mark_fluents(const SExpr& form, Signature& signature) {
    if (form.size() == 0) return;
    if (is_compound(form, "when")) return mark_fluents(form.items.back(), signature);
    if (std::ranges::none_of(form.items, &SExpr::is_list)) return signature.set_nature(form[0], Nature::fluent);
    // The parts of a numeric effect are functions, whose names a predicate may share.
    if (form.size() == 3 && form[1].is_list() && !form[0].is("and") && !form[0].is("or") && !form[0].is("oneof") &&
        !form[0].is("forall")) {
        return;
    }
    for (const SExpr& part : form.from(1)) mark_fluents(part, signature);
}

void mark_initial_fluents(const SExpr& section, Signature& signature) {
    for (const SExpr& form : section.items) {
        if (form.size() == 0 || !form.items.back().is_list() || form[0].is("not")) continue;
        if (form[0].is("and")) {
            mark_initial_fluents(form, signature);
        } else {
            mark_fluents(form, signature);
        }
    }
}

void read_initial_state(const SExpr& section, Scope& scope, Theory& theory, Warnings& warnings) {
    InitialStateReader reader(scope, theory, warnings);
    for (const SExpr& form : section.from(1)) reader.read(form);
    reader.check_denials();
}

}  // namespace hence::pddl
