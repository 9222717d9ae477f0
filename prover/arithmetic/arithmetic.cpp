#include "prover/arithmetic/arithmetic.hpp"

#include <z3++.h>

#include <deque>

#include "logic/containers.hpp"

namespace hence {

class Arithmetic::Solver {
public:
    Solver() : solver_(context_, z3::solver::simple()) {
        // Z3's own count of work: about a second's worth.
        constexpr unsigned work_limit = 2'000'000;
        solver_.set("rlimit", work_limit);
    }

    // Checks the formulas, with `denied` negated, and on `sat` reads the values of `unknowns`.
    z3::check_result check(std::span<const Term> formulas, Term denied, std::span<const Term> unknowns = {},
                           std::vector<Rational>* values = nullptr) {
        formulas_.clear();
        numbers_.clear();
        z3::expr_vector parts(context_);
        for (const Term formula : formulas) parts.push_back(truth_of(formula));
        if (denied) parts.push_back(!truth_of(denied));
        const z3::expr question = z3::mk_and(parts);
        if (const auto known = verdicts_.find(question.id()); known != verdicts_.end() && !values)
            return known->second.result;
        solver_.push();
        solver_.add(question);
        z3::check_result result = solver_.check();
        remember(question, result);
        if (result == z3::sat && values) {
            const z3::model model = solver_.get_model();
            for (const Term unknown : unknowns) {
                std::string text;
                const bool rational = model.eval(number_of(unknown), true).is_numeral(text);
                if (!rational) result = z3::unknown;
                values->push_back(Rational::parse(text).value_or(0));
            }
        }
        solver_.pop();
        return result;
    }

private:
    struct Verdict {
        z3::expr question;  // held, so that Z3 gives its id to no other
        z3::check_result result;
    };

    // The guide, the narrator and the kernel ask the same things, and Z3 shares equal expressions.
    void remember(const z3::expr& question, z3::check_result result) {
        constexpr std::size_t most_kept = 1024;
        if (result == z3::unknown || !verdicts_.emplace(question.id(), Verdict{question, result}).second) return;
        asked_.push_back(question.id());
        if (asked_.size() <= most_kept) return;
        verdicts_.erase(asked_.front());
        asked_.pop_front();
    }

    z3::expr unknown(const z3::sort& sort) {
        return context_.constant(context_.int_symbol(static_cast<int>(formulas_.size() + numbers_.size())), sort);
    }

    z3::expr truth_of(Term formula) {
        if (const auto found = formulas_.find(formula); found != formulas_.end()) return found->second;
        return formulas_.emplace(formula, translate_formula(formula)).first->second;
    }

    z3::expr number_of(Term term) {
        if (const auto found = numbers_.find(term); found != numbers_.end()) return found->second;
        return numbers_.emplace(term, translate_term(term)).first->second;
    }

    z3::expr translate_formula(Term formula) {
        switch (formula.op()) {
            case Op::truth:
            case Op::falsity: return context_.bool_val(formula.is(Op::truth));
            case Op::negation: return !truth_of(formula[0]);
            case Op::implies: return z3::implies(truth_of(formula[0]), truth_of(formula[1]));
            case Op::iff: return truth_of(formula[0]) == truth_of(formula[1]);
            case Op::conjunction:
            case Op::disjunction: {
                z3::expr_vector parts(context_);
                for (const Term part : formula.args()) parts.push_back(truth_of(part));
                return formula.is(Op::conjunction) ? z3::mk_and(parts) : z3::mk_or(parts);
            }
            case Op::equal: return number_of(formula[0]) == number_of(formula[1]);
            case Op::less: return number_of(formula[0]) < number_of(formula[1]);
            case Op::at_most: return number_of(formula[0]) <= number_of(formula[1]);
            case Op::greater: return number_of(formula[0]) > number_of(formula[1]);
            case Op::at_least: return number_of(formula[0]) >= number_of(formula[1]);
            default: return unknown(context_.bool_sort());
        }
    }

    z3::expr translate_term(Term term) {
        if (term.is(Op::number)) return context_.real_val(term.number().to_string().c_str());
        if (!is_arithmetic(term.op())) return unknown(context_.real_sort());
        const z3::expr left = number_of(term[0]), right = number_of(term[1]);
        switch (term.op()) {
            case Op::add: return left + right;
            case Op::subtract: return left - right;
            case Op::multiply: return left * right;
            case Op::divide: return left / right;
            case Op::minimum: return z3::ite(left <= right, left, right);
            default: return z3::ite(left >= right, left, right);
        }
    }

    z3::context context_;
    z3::solver solver_;
    Map<Term, z3::expr> formulas_, numbers_;
    Map<unsigned, Verdict> verdicts_;  // by the question's id
    std::deque<unsigned> asked_;       // those ids, oldest first
};

Arithmetic::Arithmetic() = default;
Arithmetic::~Arithmetic() = default;

Arithmetic::Solver& Arithmetic::solver() {
    if (!solver_) solver_ = std::make_unique<Solver>();
    return *solver_;
}

void Arithmetic::warm_up() { solver().check({}, {}); }

bool Arithmetic::entails(std::span<const Term> premises, Term conclusion) {
    return solver().check(premises, conclusion) == z3::unsat;
}

bool Arithmetic::satisfiable(std::span<const Term> formulas) { return solver().check(formulas, {}) == z3::sat; }

std::optional<std::vector<Rational>> Arithmetic::solve(std::span<const Term> formulas, std::span<const Term> unknowns) {
    std::vector<Rational> values;
    if (solver().check(formulas, {}, unknowns, &values) != z3::sat) return std::nullopt;
    return values;
}

}  // namespace hence
