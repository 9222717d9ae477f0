#include "prover/deduction/chaining.hpp"

#include <functional>

#include "prover/deduction/unaided.hpp"
#include "prover/deduction/unifier.hpp"

namespace hence::deduction {
namespace {

// The search keeps the whole proof on the call stack.
constexpr std::size_t longest_chain = 128;

// A name that any two formulas share if they unify. Unnamed fluents apart, that is a predicate or a fluent.
Term topic(Terms& terms, Term formula) {
    if (formula.is(Op::negation)) return topic(terms, formula[0]);
    if (formula.is(Op::symbol)) return formula.head();
    const bool about_fluent = formula.is(Op::equal) && formula[0].is(Op::value) && formula[0][1].is(Op::symbol);
    return about_fluent ? formula[0][1].head() : terms.boolean(true);
}

// An innermost (value t f) that a literal compares or passes on, as against one whose value it states.
Term nested_value(Term term, bool stated = true) {
    if (!term.has(Op::value) || term.is(Op::knows) || term.is(Op::standard_id) || term.is(Op::occurs)) return {};
    for (std::size_t i = 0; i < term.size(); ++i) {
        if (const Term inner = nested_value(term[i], stated && term.is(Op::equal) && i == 0)) return inner;
    }
    return term.is(Op::value) && !stated ? term : Term();
}

class Chainer {
public:
    Chainer(Query& query, Scribe& scribe, std::span<const LineId> hypotheses, const Allowance& allowance)
        : terms_(query.terms),
          scribe_(scribe),
          allowance_(allowance),
          evaluator_(query),
          unifier_(query.terms),
          first_(scribe.proof().lines.size()) {
        allowance.spend(hypotheses.size());
        for (const LineId line : hypotheses) file(line, scribe.formula(line));
    }

    std::optional<LineId> prove(Term goal) {
        std::optional<LineId> proved;
        for (cut_off_ = true; cut_off_ && !proved && !allowance_.exhausted(); ++depth_limit_) {
            cut_off_ = false;
            solve(goal, nullptr, [&](LineId line) {
                proved = line;
                return true;
            });
        }
        for (Line& line : std::span(scribe_.proof().lines).subspan(first_)) {
            line.formula = settle(line.formula);
            for (Term& term : line.terms) term = settle(term);
        }
        return proved;
    }

private:
    // Takes the line that proves the goal, and says whether the rest of the proof could be found.
    using Next = std::function<bool(LineId)>;
    struct Ancestor {
        Term goal;
        const Ancestor* parent;
        std::size_t depth;
    };
    // One elimination on the way from a hypothesis to the goal.
    struct Elimination {
        Rule rule;
        Term conclusion, antecedent;
        TermList terms;
    };
    using Path = std::vector<Elimination>;

    void file(LineId line, Term formula) {
        std::vector<LineId>& lines = by_topic_[topic(terms_, formula)];
        if (lines.empty() || lines.back() != line) lines.push_back(line);
        if (formula.is(Op::forall) || formula.is(Op::implies)) file(line, formula.body());
        if (!formula.is(Op::conjunction) && !formula.is(Op::iff)) return;
        for (const Term part : formula.args()) file(line, part);
    }

    // What no step has constrained may be anything.
    Term settle(Term term) {
        while (const Term unknown = first_unknown(unifier_.resolve(term)))
            unifier_.unify(unknown, terms_.name("anything"));
        return unifier_.resolve(term);
    }

    template <class Attempt>
    bool attempt(const Attempt& body) {
        const Unifier::Mark mark = unifier_.mark();
        const std::size_t lines = scribe_.proof().lines.size();
        if (allowance_.spend(4) && lines < first_ + longest_chain && body()) return true;
        unifier_.undo(mark);
        scribe_.erase_from(lines);
        return false;
    }

    bool solve(Term goal, const Ancestor* parent, const Next& next) {
        goal = unifier_.resolve(goal);
        for (const Ancestor* above = parent; above != nullptr; above = above->parent) {
            if (unifier_.resolve(above->goal) == goal) return false;
        }
        const Ancestor self{goal, parent, parent == nullptr ? 1 : parent->depth + 1};
        if (const auto filed = by_topic_.find(topic(terms_, goal)); filed != by_topic_.end()) {
            for (const LineId line : filed->second) {
                Path path;
                if (reach(scribe_.formula(line), self, path, [&] { return follow(line, path, self, next); }))
                    return true;
            }
        }
        return attempt([&] { return introduce(goal, parent, next); });
    }

    bool introduce(Term goal, const Ancestor* parent, const Next& next) {
        const auto by = [&](Rule rule, std::span<const Term> terms = {}) {
            return [&, rule, terms](LineId premise) { return next(scribe_.add(rule, goal, {premise}, terms)); };
        };
        if (goal.is(Op::conjunction)) return solve_each(goal, {}, parent, next);
        if (goal.is(Op::disjunction)) {
            return std::ranges::any_of(goal.args(), [&](Term part) { return solve(part, parent, by(Rule::or_intro)); });
        }
        if (goal.is(Op::exists)) {
            Bindings renaming;
            const TermList witnesses = unifier_.rename(goal.bound(), renaming);
            return solve(substitute(terms_, goal.body(), renaming), parent, by(Rule::exists_intro, witnesses));
        }
        const Term atom = goal.is(Op::negation) ? goal[0] : goal;
        if (is_connective(atom.op())) return false;
        if (const Term value = nested_value(atom, atom == goal && goal.is(Op::equal))) {
            return solve_through(value, goal, parent, next);
        }
        return evaluates(goal) && next(scribe_.add(Rule::evaluate, goal));
    }

    bool solve_each(Term conjunction, const SmallVector<LineId>& parts, const Ancestor* parent, const Next& next) {
        if (parts.size() == conjunction.size()) return next(scribe_.add(Rule::and_intro, conjunction, parts));
        return solve(conjunction[parts.size()], parent, [&](LineId part) {
            SmallVector<LineId> more = parts;
            more.push_back(part);
            return solve_each(conjunction, more, parent, next);
        });
    }

    // Finds out a value first, and then proves the goal of what it turned out to be.
    bool solve_through(Term value, Term goal, const Ancestor* parent, const Next& next) {
        const Term result = unifier_.unknown(terms_.variable("value"));
        return solve(terms_.equal(value, result), parent, [&](LineId equation) {
            if (unifier_.resolve(result).has(Op::value)) return false;
            return solve(replace(terms_, goal, value, result), parent,
                         [&](LineId line) { return next(scribe_.add(Rule::equal_elim, goal, {equation, line})); });
        });
    }

    bool evaluates(Term goal) {
        if (!first_unknown(goal)) return simplify_unaided(evaluator_, goal).is(Op::truth);
        const auto folded = [&](Term side) { return first_unknown(side) ? side : compute_unaided(evaluator_, side); };
        return goal.is(Op::equal) && unifier_.unify(folded(goal[0]), folded(goal[1]));
    }

    // Descends from a hypothesis to a part that unifies with the goal.
    bool reach(Term formula, const Ancestor& goal, Path& path, const std::function<bool()>& arrive) {
        if (attempt([&] { return unifier_.unify(formula, goal.goal) && arrive(); })) return true;
        const auto through = [&](Elimination step) {
            const Term part = step.conclusion;
            if (step.antecedent && goal.depth > depth_limit_) {
                cut_off_ = true;
                return false;
            }
            path.push_back(std::move(step));
            const bool reached = reach(part, goal, path, arrive);
            path.pop_back();
            return reached;
        };
        switch (formula.op()) {
            case Op::forall:
                return attempt([&] {
                    Bindings renaming;
                    const TermList values = unifier_.rename(formula.bound(), renaming);
                    allowance_.spend(16);
                    return through({Rule::forall_elim, substitute(terms_, formula.body(), renaming), {}, values});
                });
            case Op::conjunction:
                return std::ranges::any_of(formula.args(), [&](Term part) { return through({Rule::and_elim, part}); });
            case Op::implies: return through({Rule::implies_elim, formula[1], formula[0]});
            case Op::iff:
                return through({Rule::iff_elim, formula[1], formula[0]}) ||
                       through({Rule::iff_elim, formula[0], formula[1]});
            default: return false;
        }
    }

    // Writes the eliminations, and proves the antecedents that they need.
    bool follow(LineId line, std::span<const Elimination> path, const Ancestor& goal, const Next& next) {
        if (path.empty()) return next(line);
        const Elimination& step = path.front();
        const auto rest = path.subspan(1);
        if (!step.antecedent)
            return follow(scribe_.add(step.rule, step.conclusion, {line}, step.terms), rest, goal, next);
        return solve(step.antecedent, &goal, [&](LineId antecedent) {
            return follow(scribe_.add(step.rule, step.conclusion, {line, antecedent}), rest, goal, next);
        });
    }

    Terms& terms_;
    Scribe& scribe_;
    const Allowance& allowance_;
    Evaluator evaluator_;
    Unifier unifier_;
    std::size_t first_;
    Map<Term, std::vector<LineId>> by_topic_;
    std::size_t depth_limit_ = 0;
    bool cut_off_ = false;
};

}  // namespace

std::optional<LineId> chain_back(Query& query, Scribe& scribe, std::span<const LineId> hypotheses, Term goal,
                                 const Allowance& allowance) {
    return Chainer(query, scribe, hypotheses, allowance).prove(goal);
}

}  // namespace hence::deduction
