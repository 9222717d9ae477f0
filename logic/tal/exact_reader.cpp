#include <fmt/core.h>

#include "logic/print.hpp"
#include "logic/tal/formula_reader.hpp"
#include "logic/tal/shapes.hpp"

namespace hence {
namespace {

class ExactReader {
public:
    explicit ExactReader(Terms& terms) : terms_(terms) {}

    Term read(const SExpr& form, bool is_fluent = false) {
        if (!form.is_list()) return word(form);
        if (form.size() == 0) form.reject("a term");
        const std::string_view head = form[0].word("a name");
        const std::optional<Op> op = is_fluent && !form[0].is("value") ? std::nullopt : operator_named(fold_case(head));
        if (op && shape_of(*op).arity != Shape::any) {
            form.list_of(shape_of(*op).arity + 1, fmt::format("({} {})", head, shape_of(*op).arguments));
        }
        if (op && is_quantifier(*op)) return quantifier(form, *op);
        TermList args;
        for (const SExpr& item : form.from(1)) args.push_back(read(item, names_own_symbol(op, args.size())));
        if (op) return terms_.make(*op, args);
        if (head[0] == '$' && args.size() == 1) return terms_.named(Op::fresh, terms_.name(head.substr(1)), args);
        return terms_.apply(terms_.name(head), args);
    }

private:
    // A fluent or an action may share its name with a built-in.
    static bool names_own_symbol(std::optional<Op> op, std::size_t place) {
        return op == Op::occurs ? place == 2 : (op == Op::value || op == Op::occlude) && place == 1;
    }

    Term quantifier(const SExpr& form, Op op) {
        TermList variables;
        for (const SExpr& item : form[1].list("a list of variables").items) {
            if (!item.text.starts_with('?')) item.reject("a variable");
            variables.push_back(terms_.variable(item.text.substr(1)));
        }
        bound_.append_range(variables);
        const Term body = read(form[2]);
        bound_.resize(bound_.size() - variables.size());
        return terms_.quantified(op, variables, body);
    }

    Term word(const SExpr& form) {
        const std::string_view name = form.text.substr(1);
        switch (form.text[0]) {
            case '?':
                return terms_.named(std::ranges::contains(bound_, terms_.variable(name)) ? Op::variable : Op::open,
                                    terms_.name(name));
            case '@': return terms_.named(Op::parameter, terms_.name(name));
            case '$': return run_time_value(name);
            default: break;
        }
        if (const std::optional<Rational> number = read_number(form)) return terms_.number(*number);
        const std::optional<Op> op = operator_named(fold_case(form.text));
        return op && shape_of(*op).arity == 0 ? terms_.make(*op, {}) : terms_.name(form.text);
    }

    Term run_time_value(std::string_view name) {
        const std::size_t dash = name.find_last_not_of("0123456789");
        constexpr std::size_t most_digits = 9;
        const std::size_t digits = name.size() - dash - 1;
        if (dash == std::string_view::npos || name[dash] != '-' || digits == 0 || digits > most_digits) {
            return terms_.named(Op::fresh, terms_.name(name));
        }
        const Term interval = terms_.occurrence(std::stoul(std::string(name.substr(dash + 1))));
        if (name.substr(0, dash) == "i") return interval;
        return terms_.named(Op::fresh, terms_.name(name.substr(0, dash)), {&interval, 1});
    }

    Terms& terms_;
    TermList bound_;
};

}  // namespace

Term read_exact(Terms& terms, const SExpr& form) { return ExactReader(terms).read(form); }

}  // namespace hence
