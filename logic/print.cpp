#include "logic/print.hpp"

#include <array>

#include "logic/rational.hpp"

namespace hence {
namespace {

// In the order of Op.
constexpr auto keywords =
    std::to_array<std::string_view>({"",        "",          "true",    "false",       "",      "",
                                     "",        "",          "",        "t-now",       "t-end", "start",
                                     "started", "finishing", "finish",  "interval",    "clock", "duration",
                                     "value",   "+",         "-",       "*",           "/",     "min",
                                     "max",     "=",         "<",       "<=",          ">",     ">=",
                                     "before",  "occurs",    "occlude", "not-overlap", "knows", "standard-id",
                                     "not",     "and",       "or",      "->",          "<->",   "forall",
                                     "exists"});
static_assert(keywords.size() == static_cast<std::size_t>(Op::exists) + 1);

bool takes_formula(Term term, std::size_t place) {
    return is_connective(term.op()) || (term.is(Op::knows) && place == 2);
}

class Printer {
public:
    explicit Printer(bool exact = false) : exact_(exact) {}

    std::string flat(Term term, bool formula) && {
        write(term, formula);
        return std::move(text_);
    }

    std::string wrapped(Term formula, std::size_t width, std::size_t indent) && {
        width_ = width;
        write_wrapped(formula, true, indent);
        return std::move(text_);
    }

private:
    void write(Term term, bool formula) {
        switch (term.op()) {
            case Op::number: text_ += term.number().to_string(); return;
            case Op::variable:
            case Op::open: text_.append("?").append(term.name()); return;
            case Op::parameter: text_.append("@").append(term.name()); return;
            case Op::occurrence: text_.append("$i-").append(print(term[0])); return;
            case Op::fresh: write_fresh(term); return;
            default: break;
        }
        const bool bare = term.is(Op::symbol) ? !formula && !term.bracketed() : !is_connective(term.op());
        if (term.size() == 0 && bare) {
            text_ += word(term);
            return;
        }
        for (std::size_t i = write_opening(term); i < term.size(); ++i) {
            text_ += ' ';
            write(term[i], takes_formula(term, i));
        }
        text_ += ')';
    }

    static std::string_view word(Term term) { return term.is(Op::symbol) ? term.name() : keyword(term.op()); }

    // Returns how many arguments it has written.
    std::size_t write_opening(Term term) {
        text_.append("(").append(word(term));
        if (!is_quantifier(term.op())) return 0;
        text_ += " (";
        for (const Term variable : term.bound()) text_.append("?").append(variable.name()).append(" ");
        text_.back() = ')';
        return term.bound().size();
    }

    void write_fresh(Term term) {
        const bool numbered = term.size() == 1 && term[0].is(Op::occurrence);
        const bool explicit_interval = term.size() == 1 && !numbered && (exact_ || !term[0].is(Op::variable));
        text_.append(explicit_interval ? "($" : "$").append(term.name());
        if (numbered) text_.append("-").append(print(term[0][0]));
        if (explicit_interval) {
            text_ += ' ';
            write(term[0], false);
            text_ += ')';
        }
    }

    void write_wrapped(Term term, bool formula, std::size_t column) {
        const std::size_t mark = text_.size();
        write(term, formula);
        if (column + text_.size() - mark <= width_ || term.size() == 0 || term.is(Op::fresh) ||
            term.is(Op::occurrence)) {
            return;
        }
        text_.resize(mark);
        const std::size_t first = write_opening(term);
        // Arguments line up after a short word. A long one would push them too far to the right.
        const bool hangs = text_.size() - mark > 5;
        const std::size_t inner = column + (hangs ? 2 : text_.size() - mark + 1);
        for (std::size_t i = first; i < term.size(); ++i) {
            const bool stays = i == first && !hangs;
            if ((term.is(Op::knows) || term.is(Op::occurs) || term.is(Op::value)) && i + 1 < term.size()) {
                text_ += ' ';
                write(term[i], false);
                continue;
            }
            text_ += stays ? " " : "\n" + std::string(inner, ' ');
            write_wrapped(term[i], takes_formula(term, i), inner);
        }
        text_ += ')';
    }

    bool exact_;
    std::size_t width_ = 0;
    std::string text_;
};

}  // namespace

std::string print(Term term) { return Printer().flat(term, false); }
std::string print_formula(Term formula) { return Printer().flat(formula, true); }
std::string print_exact(Term formula) { return Printer(true).flat(formula, true); }

std::string print_wrapped(Term formula, std::size_t width, std::size_t indent) {
    return Printer().wrapped(formula, width, indent);
}

std::string_view keyword(Op op) { return keywords[static_cast<std::size_t>(op)]; }

std::optional<Op> operator_named(std::string_view word) {
    for (std::size_t i = 0; i < keywords.size(); ++i) {
        if (!word.empty() && keywords[i] == word) return static_cast<Op>(i);
    }
    return std::nullopt;
}

}  // namespace hence
