#include "prover/deduction/abduction/conditions.hpp"

#include "prover/deduction/axioms.hpp"
#include "prover/deduction/derive.hpp"
#include "prover/deduction/unaided.hpp"

namespace hence::deduction {
namespace {

constexpr std::uint64_t test_work = 200'000;

bool may_state_equation(const Axiom& axiom) {
    const Term formula = axiom.formula;
    return formula.has(Op::now) && (formula.has(Op::equal) || formula.has(Op::at_most) || formula.has(Op::at_least));
}

bool may_imply_atoms(const Axiom& axiom) {
    const Term formula = axiom.formula;
    return is_connective((formula.is(Op::negation) ? formula[0] : formula).op());
}

Set<Term> told_predicates(const Domain& domain) {
    Set<Term> told;
    for (const Action& action : domain.actions) {
        for (const Law& law : action.laws) {
            for (const Effect& effect : law.effects) {
                if (effect.kind == Effect::Kind::inform && effect.value.is(Op::symbol))
                    told.insert(effect.value.head());
            }
        }
    }
    return told;
}

// Whether a step may make a difference to the atom, or to what is known of it.
bool may_take_steps(Term atom, const Set<Term>& told) {
    return atom.has(Op::start) || atom.has(Op::end) || atom.is(Op::knows) || told.contains(atom.head());
}

void add_need(PartialPlan& plan, const Need& context, Need::Kind kind, Term subject, Term value = {}) {
    plan.needs.push_back({kind, context.at, subject, value, context.lineage});
}

}  // namespace

Conditions::Conditions(Query& query)
    : query_(query),
      terms_(query.terms),
      unifier_(query.terms),
      evaluator_(query),
      told_(told_predicates(query.theory.domain())),
      placeholder_(query.terms.variable("value")),
      equations_(std::ranges::any_of(query.theory.ground(), may_state_equation) ||
                 std::ranges::any_of(query.theory.domain().general, may_state_equation)),
      beyond_rules_(query.theory.domain().general.size() > query.theory.domain().rules.size() ||
                    std::ranges::any_of(query.theory.ground(), may_imply_atoms)),
      complete_(!equations_ && !beyond_rules_) {}

Term Conditions::initial_value(Term fluent) {
    if (const Term stated = query_.theory.initial_value(fluent)) return stated;
    const Term open = terms_.value(terms_.now(), fluent);
    if (!equations_) return open;
    if (!outset_) outset_.emplace(query_, Proof::Claim::plan, false);
    const narration::Writer::Draft scratch(outset_->writer);
    return outset_->simplify_term(open);
}

bool Conditions::require(PartialPlan& plan, Term formula, bool truth, const Need& context) {
    query_.budget.spend(4);
    const auto signed_as = [&](Term part, bool sign) { return sign ? part : terms_.negation(part); };
    switch (formula.op()) {
        case Op::truth: return truth;
        case Op::falsity: return !truth;
        case Op::negation: return require(plan, formula[0], !truth, context);
        case Op::implies:
            return require(plan, terms_.make(Op::disjunction, {terms_.negation(formula[0]), formula[1]}), truth,
                           context);
        case Op::iff: {
            const auto both = [&](bool left) {
                return terms_.make(Op::conjunction,
                                   {signed_as(formula[0], left), signed_as(formula[1], left == truth)});
            };
            return require(plan, terms_.make(Op::disjunction, {both(true), both(false)}), true, context);
        }
        case Op::conjunction:
        case Op::disjunction: {
            if (formula.is(Op::conjunction) == truth) {
                return std::ranges::all_of(formula.args(),
                                           [&](Term part) { return require(plan, part, truth, context); });
            }
            TermList options;
            for (const Term part : formula.args()) options.push_back(signed_as(part, truth));
            add_need(plan, context, Need::Kind::choice, terms_.make(Op::disjunction, options));
            return true;
        }
        case Op::forall:
        case Op::exists: {
            if (formula.is(Op::forall) == truth) {
                add_need(plan, context, Need::Kind::universal, signed_as(formula, truth));
                return true;
            }
            Bindings renaming;
            unifier_.rename(formula.bound(), renaming);
            return require(plan, substitute(terms_, formula.body(), renaming), truth, context);
        }
        default: return require_atom(plan, formula, truth, context);
    }
}

bool Conditions::require_atom(PartialPlan& plan, Term atom, bool truth, const Need& context) {
    // Steps are put one after another, and the narrator finds out whether the clock agrees.
    if (atom.has(Op::clock) || atom.has(Op::duration)) return true;
    if (atom.is(Op::before)) {
        const std::optional<Node> first = node_at(atom[truth ? 0 : 1]);
        const std::optional<Node> second = node_at(atom[truth ? 1 : 0]);
        if (!truth || !first || !second) note_gap();
        return first && second && ((!truth && first == second) || plan.precedence.order(*first, *second));
    }
    if (atom.is(Op::knows) && truth) {
        Need known = context;
        known.at = node_at(atom[1]).value_or(context.at);
        if (unifier_.root(atom[0]) == query_.theory.planner) return require(plan, atom[2], true, known);
        for (const Term part : conjuncts(atom[2])) {
            add_need(plan, known, Need::Kind::atom,
                     terms_.make(Op::knows, {flatten(plan, atom[0], known), atom[1], part}));
        }
        return true;
    }
    if (atom.is(Op::standard_id) && truth) {
        add_need(plan, context, Need::Kind::identified, flatten(plan, atom[0], context));
        return true;
    }
    const bool excludes = !truth && atom.is(Op::equal) && atom[0].is(Op::value) && atom[1].is_identifier();
    if (!atom.is(Op::knows)) atom = flatten(plan, atom, context);
    if (excludes && is_unknown(atom[0])) plan.needs.back().excluded = atom[1];
    if (truth && atom.is(Op::equal)) return equate(plan, atom[0], atom[1]);
    const Need::Kind kind = truth && atom.is(Op::symbol) ? Need::Kind::atom : Need::Kind::test;
    add_need(plan, context, kind, truth ? atom : terms_.negation(atom));
    return true;
}

bool Conditions::deny(PartialPlan& plan, Term condition, TermList locals, Node at) {
    const Need context{.at = at};
    const auto is_free = [&](Term term) {
        return std::ranges::any_of(locals, [&](Term local) { return contains(term, local); });
    };
    TermList options;
    for (const Term part : conjuncts(unifier_.resolve(condition))) {
        // An equation that gives a local its one value cannot fail, and the rest must fail for that value.
        const auto named = std::ranges::find_if(locals, [&](Term local) {
            return part.is(Op::equal) && std::ranges::contains(part.args(), local) &&
                   !is_free(part[part[0] == local ? 1 : 0]);
        });
        if (named != locals.end()) {
            locals.erase(named);
            if (!require(plan, part, true, context)) return false;
        } else if (is_free(part)) {
            note_gap();
        } else {
            options.push_back(part);
        }
    }
    return require(plan, terms_.conjunction(options), false, context);
}

bool Conditions::equate(PartialPlan& plan, Term a, Term b) {
    a = unifier_.root(a);
    b = unifier_.root(b);
    if (a.is(Op::symbol) && b.is(Op::symbol)) {
        return a.head() == b.head() &&
               std::ranges::equal(a.args(), b.args(), [&](Term x, Term y) { return equate(plan, x, y); });
    }
    if (!is_arithmetic(a.op()) && !is_arithmetic(b.op()) && unifier_.unifiable(a, b)) return unifier_.unify(a, b);
    if ((is_unknown(a) || is_unknown(b)) && unifier_.unify(a, b)) return true;
    if (!compatible(a, b)) return false;
    add_need(plan, {}, Need::Kind::test, terms_.equal(a, b));
    return true;
}

bool Conditions::compatible(Term a, Term b) const {
    a = unifier_.root(a);
    b = unifier_.root(b);
    const auto is_wild = [&](Term term) {
        const bool in_pattern =
            term.size() > 0 && (term.is(Op::fresh) ? term[0].is(Op::variable) : !term[0].is(Op::now));
        return term.is(Op::variable) || is_arithmetic(term.op()) || (is_symbolic(term) && (equations_ || in_pattern));
    };
    const auto computes_no_such = [&](Term sum, Term other) {
        return is_arithmetic(sum.op()) && is_constructed(other) && !other.is(Op::number);
    };
    if (!equations_ && (computes_no_such(a, b) || computes_no_such(b, a))) return false;
    if (a == b || is_wild(a) || is_wild(b)) return true;
    return a.size() > 0 && a.op() == b.op() && a.head() == b.head() &&
           std::ranges::equal(a.args(), b.args(), [&](Term x, Term y) { return compatible(x, y); });
}

Term Conditions::flatten(PartialPlan& plan, Term term, const Need& context) {
    if (!term.has(Op::value)) return term;
    TermList args;
    for (const Term arg : term.args()) args.push_back(flatten(plan, arg, context));
    const std::optional<Node> node = term.is(Op::value) ? node_at(term[0]) : std::nullopt;
    if (!node) return terms_.with_args(term, args);
    const Term value = unifier_.unknown(placeholder_);
    plan.needs.push_back({Need::Kind::value, *node, args[1], value, context.lineage});
    return value;
}

Term Conditions::current(Term term) {
    term = unifier_.resolve(term);
    return has_arithmetic(term) && !term.has(Op::variable) ? compute_unaided(evaluator_, term) : term;
}

bool Conditions::simplify(PartialPlan& plan) {
    std::size_t bound = 0;
    do {
        bound = unifier_.mark().bound;
        for (Link& link : plan.links) link.fluent = current(link.fluent);
        for (std::size_t i = 0; i < plan.needs.size();) {
            const Progress progress = advance(plan, i);
            if (progress == Progress::failed) return false;
            if (progress == Progress::met) {
                plan.needs.erase(plan.needs.begin() + static_cast<std::ptrdiff_t>(i));
            } else {
                ++i;
            }
        }
    } while (unifier_.mark().bound > bound);
    return true;
}

Conditions::Progress Conditions::advance(PartialPlan& plan, std::size_t place) {
    query_.budget.spend(2);
    if (plan.needs[place].kind == Need::Kind::choice) return Progress::waiting;
    const Term subject = plan.needs[place].subject = current(plan.needs[place].subject);
    const Need need = plan.needs[place];
    if (need.kind == Need::Kind::value) return advance_value(plan, need, place);
    if (need.kind == Need::Kind::identified) return advance_identified(plan, need);
    if (first_unknown(subject)) return Progress::waiting;
    bool met = false;
    if (need.kind == Need::Kind::unstated) {
        met = query_.theory.stated_value(subject) == nullptr && equate(plan, need.value, initial_value(subject));
    } else if (need.kind == Need::Kind::universal) {
        // What the theory's tables do not confine is left for the narrator to try.
        const Term expanded = simplify_unaided(evaluator_, subject);
        const bool confined = !is_quantifier((expanded.is(Op::negation) ? expanded[0] : expanded).op());
        if (!confined) note_gap();
        met = !confined || require(plan, expanded, true, need);
    } else if (need.kind == Need::Kind::test || !may_take_steps(subject, told_)) {
        met = passes(subject);
    } else {
        return Progress::waiting;
    }
    return met ? Progress::met : Progress::failed;
}

// A fluent has one value at a time, and keeps it for as long as it is assumed to persist.
Conditions::Progress Conditions::advance_value(PartialPlan& plan, const Need& need, std::size_t place) {
    const auto same_as = [&](Term value) { return equate(plan, need.value, value) ? Progress::met : Progress::failed; };
    for (const Link& link : plan.links) {
        if (link.fluent != need.subject || !link.value || !plan.precedence.before(link.from, need.at)) continue;
        if (need.at == link.to || plan.precedence.before(need.at, link.to)) return same_as(link.value);
    }
    for (const Need& other : std::span(plan.needs).first(place)) {
        if (other.kind == need.kind && other.at == need.at && other.subject == need.subject)
            return same_as(other.value);
    }
    return Progress::waiting;
}

Conditions::Progress Conditions::advance_identified(PartialPlan& plan, const Need& need) {
    const Term subject = need.subject;
    // Whatever a second step that reveals the value would come in time for, the first does too.
    for (const auto& [value, step] : plan.identified) {
        if (unifier_.resolve(value) == subject)
            return plan.precedence.order(step, need.at) ? Progress::met : Progress::failed;
    }
    if (is_unknown(subject) || is_symbolic(subject)) return Progress::waiting;
    for (const Term part : subject.args()) {
        if (!part.is_identifier()) add_need(plan, need, Need::Kind::identified, part);
    }
    return Progress::met;
}

bool Conditions::passes(Term test) {
    if (query_.theory.is_fact(test)) return true;
    if (const auto known = verdicts_.find(test); known != verdicts_.end()) return known->second;
    const Term simple = simplify_unaided(evaluator_, test);
    bool passed = simple.is(Op::truth);
    if (!passed && !simple.is(Op::falsity)) {
        Proof scratch;
        const Derivation derivation = derive(query_, scratch, cite_axioms(query_, scratch, simple), simple, test_work);
        passed = derivation.line.has_value();
        constexpr std::array about_the_plan{Op::knows, Op::occurs, Op::occlude, Op::occurrence, Op::end};
        const bool settled =
            derivation.saturated && std::ranges::none_of(about_the_plan, [&](Op op) { return simple.has(op); });
        if (!passed && !settled) note_gap();
    }
    return verdicts_[test] = passed;
}

std::optional<Node> Conditions::node_at(Term time) const {
    time = unifier_.root(time);
    if (time.is(Op::now)) return Node::now;
    if (time.is(Op::end)) return Node::end;
    if (!is_time_point(time.op()) || !time[0].is(Op::occurrence)) return {};
    return static_cast<Node>(*time[0][0].number().to_integer());
}

}  // namespace hence::deduction
