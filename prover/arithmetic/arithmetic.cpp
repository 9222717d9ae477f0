#include "prover/arithmetic/arithmetic.hpp"

#include <z3++.h>

#include <deque>
#include <utility>

#include "logic/budget.hpp"
#include "logic/containers.hpp"

namespace hence {

// Limits in Z3's own count of work. The first is about a second's worth. On products of unknowns Z3 can run for ever
// between two counts, so it gets only a few of them, little work, and its heuristics without its complete procedure.
constexpr unsigned linear_work = 2'000'000, nonlinear_work = 5'000, most_products = 3;

class Arithmetic::Solver {
public:
    Solver() : solver_(context_, z3::solver::simple()) { solver_.set("arith.nl.nra", false); }

    // Checks the formulas, with `denied` negated, and on `sat` reads the values of `unknowns`.
    z3::check_result check(std::span<const Term> formulas, Term denied, std::span<const Term> unknowns = {},
                           std::vector<Rational>* values = nullptr) try {
        formulas_.clear();
        numbers_.clear();
        products_ = 0;
        z3::expr_vector parts(context_);
        for (const Term formula : formulas) parts.push_back(truth_of(formula));
        if (denied) parts.push_back(!truth_of(denied));
        const z3::check_result result = decide(z3::mk_and(parts), values != nullptr);
        if (result == z3::unknown || (result == z3::sat && products_ > most_products)) {
            ++undecided;
            return z3::unknown;
        }
        if (result == z3::sat && values) {
            const z3::model model = solver_.get_model();
            for (const Term unknown : unknowns) {
                std::string text;
                if (!model.eval(number_of(unknown), true).is_numeral(text)) return z3::unknown;
                values->push_back(Rational::parse(text).value_or(0));
            }
        }
        return result;
    } catch (const z3::exception& error) {
        throw LimitReached(std::string("Z3 stopped: ") + error.msg());
    }

    std::size_t undecided = 0;

private:
    struct Verdict {
        z3::expr question;  // held, so that Z3 gives its id to no other
        z3::check_result result;
    };

    // The guide, the narrator and the kernel ask the same things, and Z3 shares equal expressions.
    z3::check_result decide(const z3::expr& question, bool needs_model) {
        if (const auto known = verdicts_.find(question.id()); known != verdicts_.end() && !needs_model)
            return known->second.result;
        // Here and not at the end, so that a check that throws leaves nothing behind for the next.
        if (std::exchange(is_pushed_, true)) solver_.pop();
        if (const unsigned work = products_ > 0 ? nonlinear_work : linear_work; std::exchange(work_, work) != work)
            solver_.set("rlimit", work);
        solver_.push();
        solver_.add(question);
        const z3::check_result result = solver_.check();
        remember(question, result);
        return result;
    }

    void remember(const z3::expr& question, z3::check_result result) {
        constexpr std::size_t most_kept = 1024;
        if (result == z3::unknown || !verdicts_.emplace(question.id(), Verdict{question, result}).second) return;
        asked_.push_back(question.id());
        if (asked_.size() <= most_kept) return;
        verdicts_.erase(asked_.front());
        asked_.pop_front();
    }

    static bool is_constant(const z3::expr& number) { return number.is_numeral() || number.simplify().is_numeral(); }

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
        const bool is_product =
            (term.is(Op::divide) || (term.is(Op::multiply) && !is_constant(left))) && !is_constant(right);
        if (is_product && ++products_ > most_products) return unknown(context_.real_sort());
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
    bool is_pushed_ = false;
    unsigned products_ = 0, work_ = 0;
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

std::size_t Arithmetic::undecided() const { return solver_ ? solver_->undecided : 0; }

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
