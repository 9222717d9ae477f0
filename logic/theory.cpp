#include "logic/theory.hpp"

#include <fmt/core.h>

#include <utility>

#include "logic/laws.hpp"
#include "logic/print.hpp"
#include "logic/state_rules.hpp"

namespace hence {
namespace {

[[noreturn]] void clash(Term formula, Position where, Term other, Position other_where) {
    throw InputError(where, fmt::format("{} contradicts {}{}{}", print_formula(formula), print_formula(other),
                                        other_where.source ? " at " : "", other_where.to_string()));
}

[[noreturn]] void refuse_addition(Term closed, Position where) {
    throw InputError(
        where, fmt::format("'{}' is closed, so it holds only where a plain fact says so; use (define ...) to derive it",
                           closed.name()));
}

bool is_stated_value(Term formula) {
    return formula.is(Op::equal) && formula[0].is(Op::value) && formula[0][1].is_identifier() &&
           formula[1].is_identifier();
}

bool is_narrated_occurrence(Term formula) {
    return formula.is(Op::occurs) && formula[0].is_identifier() && formula[2].is_identifier() &&
           formula[1].is(Op::interval) && formula[1][0].is(Op::number) && formula[1][1].is(Op::number);
}

// Whether the formula says something about a state that a plan may pass through.
bool reaches_past_now(Term formula, const Rational& now) {
    bool found = formula.has(Op::occurs) || formula.has(Op::occlude) || formula.has(Op::end) ||
                 formula.has(Op::clock) || formula.has(Op::duration) || formula.has(Op::before);
    for_each_part(formula, Op::value, [&](Term value) {
        found = found || !(value[0].is(Op::now) || (value[0].is(Op::number) && value[0].number() < now));
    });
    return found;
}

// The time variables of a goal that it says come before some other time.
TermList earlier_times(Term goal) {
    TermList found;
    for_each_atom(goal, [&](Term atom, bool positive, bool) {
        if (atom.is(Op::before)) found.push_back(atom[positive ? 0 : 1]);
        if (atom.is(Op::equal) && is_time_point(atom[1].op())) found.push_back(atom[0]);
    });
    return found;
}

}  // namespace

Theory::Theory() : terms_(std::make_shared<Terms>()), domain_(std::make_shared<Domain>()) {
    planner = terms_->name("agent-self");
}

Theory Theory::branch() const {
    Theory copy(*this);
    copy.terms_ = std::make_shared<Terms>(terms_);
    return copy;
}

Theory Theory::branch_domain() const { return {*this, std::make_shared<Terms>(terms_)}; }

Theory::Theory(const Theory& other, std::shared_ptr<Terms> terms)
    : planner(other.planner),
      now(other.now),
      metric(other.metric),
      terms_(std::move(terms)),
      domain_(other.domain_),
      sources_(other.sources_) {}

const Source& Theory::keep(std::string name, std::string text) {
    return *sources_.emplace_back(std::make_shared<Source>(std::move(name), std::move(text)));
}

Domain& Theory::edit_domain() {
    if (domain_.use_count() > 1) domain_ = std::make_shared<Domain>(*domain_);
    domain_changed_ = true;
    return *domain_;
}

void Theory::add(Term formula, Position where) {
    if (formula.is(Op::conjunction)) {
        for (const Term part : formula.args()) add(part, where);
        return;
    }
    if (!formula.has(Op::variable)) return add_ground(formula, where);
    const Axiom axiom{for_all(*terms_, formula), where};
    Domain& domain = edit_domain();
    if (formula.has(Op::occurs)) {
        if (!add_laws(*terms_, domain, axiom)) domain.unsupported.push_back(axiom);
    } else if (formula.is(Op::implies) && formula[1].is(Op::conjunction)) {
        for (const Term part : formula[1].args()) add(terms_->implies(formula[0], part), where);
    } else if (!time_variables(formula).empty()) {
        unsorted_.push_back(axiom);
    } else if (reaches_past_now(formula, now)) {
        domain.unsupported.push_back(axiom);
    } else {
        domain.general.push_back(axiom);
        if (const auto rule = as_horn_rule(*terms_, axiom)) domain.rules.push_back(*rule);
    }
}

void Theory::add_ground(Term formula, Position where) {
    if (formula.is(Op::symbol) && formula.is_identifier()) {
        if (!fact_index_.try_emplace(formula, facts_.size()).second) return;
        facts_.push_back({formula, where});
        tables_[formula.head()].push_back(formula);
        return;
    }
    if (formula.has(Op::number)) formula = with_now(formula);
    const Term stated = as_assignment(*terms_, formula);
    if (is_stated_value(stated) && stated[0][0].is(Op::now)) return add_initial(stated[0][1], stated[1], where);
    if ((is_stated_value(stated) && stated[0][0].is(Op::number)) || is_narrated_occurrence(stated)) {
        return add_narrated(stated, 0, where);
    }
    if (reaches_past_now(formula, now)) return edit_domain().unsupported.push_back({formula, where});
    if (!other_axioms_.try_emplace(formula, where).second) return;
    ground_.push_back({formula, where});
    if (!is_constraint(where)) for_each_part(formula, Op::value, [&](Term value) { add_unknown(value[1]); });
}

// What a constraint says of t-now is a test of a closed world, and not an addition to it.
bool Theory::is_constraint(Position where) const {
    return std::ranges::any_of(domain_->constraints,
                               [&](const Constraint& constraint) { return constraint.axiom.where == where; });
}

// A value dated at the present clock time is a value at t-now.
Term Theory::with_now(Term formula) {
    Term result = formula;
    for_each_part(formula, Op::value, [&](Term value) {
        if (value[0].is(Op::number) && value[0].number() == now) {
            result = replace(*terms_, result, value, terms_->value(terms_->now(), value[1]));
        }
    });
    return result;
}

void Theory::add_initial(Term fluent, Term value, Position where) {
    const auto [entry, is_new] = initial_index_.try_emplace(fluent, initial_.size());
    if (is_new) return initial_.push_back({fluent, value, where});
    const InitialValue& earlier = initial_[entry->second];
    if (earlier.value == value) return;
    const Term left = terms_->value(terms_->now(), fluent);
    clash(terms_->equal(left, value), where, terms_->equal(left, earlier.value), earlier.where);
}

void Theory::add_periodic(Term formula, const Rational& period, Position where) {
    for (const Term part : conjuncts(formula)) {
        const Term stated = as_assignment(*terms_, part);
        if (!(is_stated_value(stated) && stated[0][0].is(Op::number)) && !is_narrated_occurrence(stated)) {
            throw InputError(where, "expected a value or an occurrence at a numbered time");
        }
        add_narrated(stated, period, where);
        if (stated.is(Op::occurs)) continue;
        const Rational rounds = (now - stated[0][0].number()) / period;
        if (rounds >= 0 && rounds == rounds.floor()) add_initial(stated[0][1], stated[1], where);
    }
}

void Theory::add_narrated(Term formula, const Rational& period, Position where) {
    if (formula.is(Op::occurs) && formula[1][0].number() >= formula[1][1].number()) {
        throw InputError(where, "an occurrence takes time, so it must start before it finishes");
    }
    if (formula.is(Op::equal)) {
        const Axiom& earlier = dated_.try_emplace(formula[0], Axiom{formula, where}).first->second;
        if (earlier.formula != formula) clash(formula, where, earlier.formula, earlier.where);
    }
    if (other_axioms_.try_emplace(formula, where).second || period > 0)
        narrative_.push_back({{formula, where}, period});
}

void Theory::add(const Requirement& requirement) {
    action_for(edit_domain(), requirement.occurs, requirement.where).requirements.push_back(requirement);
}

void Theory::add(const Cost& cost) { action_for(edit_domain(), cost.occurs, cost.where).costs.push_back(cost); }

void Theory::add_unknown(Term fluent) {
    if (exempt_.insert(fluent).second) unknowns_.push_back(fluent);
}

void Theory::set_goal(Term formula, Position where, Term unnamed) {
    formula = with_now(formula);
    Term body = formula;
    while (body.is(Op::exists)) body = body.body();
    TermList times = time_variables(body);
    for_each_part(body, Op::knows, [&](Term knows) { times.push_back(knows[1]); });
    for_each_part(body, Op::clock, [&](Term clock) { times.push_back(clock[0]); });
    const TermList earlier = earlier_times(body);
    Bindings at_end;
    for (const Term time : times) {
        if (time.is(Op::variable) && !std::ranges::contains(earlier, time)) at_end.bind(time, terms_->end());
    }
    body = substitute(*terms_, body, at_end);
    const Term question = unnamed ? replace(*terms_, formula, unnamed, terms_->now()) : formula;
    goal_ = {formula, for_some(*terms_, body), question, where};
}

void Theory::finish() {
    if (domain_changed_) finish_domain();
    for (const Constraint& constraint : std::vector(domain_->constraints)) {
        Bindings at_now;
        at_now.bind(constraint.time, terms_->now());
        const Term given = substitute(*terms_, constraint.body, at_now);
        if (!find_axiom(for_all(*terms_, given))) {
            add(given, constraint.axiom.where);
        }
    }
    if (domain_changed_) index_axioms();
    check_closed_worlds();
    for (const auto& [formula, where] : ground_) {
        if (formula.is(Op::negation) && is_fact(formula[0])) clash(formula, where, formula[0], *find_axiom(formula[0]));
    }
    const auto has_clock = [](Term term) { return term && term.has(Op::clock); };
    timed_ = domain_->timed || !narrative_.empty() || has_clock(goal_.formula) || has_clock(metric);
    if (goal_.formula) for_each_part(goal_.formula, Op::value, [&](Term v) { timed_ = timed_ || v[0].is(Op::number); });
}

void Theory::finish_domain() {
    Domain& domain = *domain_;
    finish_laws(*terms_, domain, !domain.concurrent && narrative_.empty());
    Set<Term> primitive;
    if (!unsorted_.empty() || !domain.definitions.empty()) {
        for (const InitialValue& initial : initial_) primitive.insert(initial.fluent.head());
        for (const auto& [value, axiom] : dated_) primitive.insert(value[1].head());
        for (const Rate& rate : domain.rates) primitive.insert(rate.fluent.head());
    }
    stratify(domain, primitive);
    for (const Definition& definition : domain.definitions) primitive.insert(definition.fluent.head());
    primitive.insert(domain.closed_fluents.begin(), domain.closed_fluents.end());
    add_state_axioms(*terms_, domain, unsorted_, primitive);
    unsorted_.clear();
}

void Theory::index_axioms() {
    Domain& domain = *domain_;
    domain.timed = !domain.rates.empty();
    domain.citable.clear();
    for (const Action& action : domain.actions) {
        domain.timed = domain.timed || action.durative;
        for (const Law& law : action.laws) {
            domain.citable.try_emplace(law.axiom.formula, law.axiom.where);
            domain.timed = domain.timed || law.axiom.formula.has(Op::clock);
        }
        for (const Requirement& required : action.requirements)
            domain.timed = domain.timed || required.condition.has(Op::clock);
    }
    for (const auto* axioms : {&domain.general, &domain.unsupported}) {
        for (const Axiom& axiom : *axioms) domain.citable.try_emplace(axiom.formula, axiom.where);
    }
    domain_changed_ = false;
}

// A closed world lists what holds. A formula that could add to the list would contradict it.
void Theory::check_closed_worlds() const {
    const auto check = [&](const Axiom& axiom) {
        if (is_constraint(axiom.where)) return;
        for_each_atom(axiom.formula, [&](Term atom, bool positive, bool) {
            if (positive && atom.is(Op::symbol) && domain_->closed_predicates.contains(atom.head()))
                refuse_addition(atom, axiom.where);
        });
    };
    for (const HornRule& rule : domain_->rules) {
        const Term head = rule.head;
        if (!head.is(Op::equal) || !head[0].is(Op::value) || head[1].is(Op::falsity) || is_constraint(rule.axiom.where))
            continue;
        if (head[0][1].is(Op::symbol) && domain_->closed_fluents.contains(head[0][1].head()))
            refuse_addition(head[0][1], rule.axiom.where);
    }
    if (domain_->closed_predicates.empty()) return;
    std::ranges::for_each(ground_, check);
    std::ranges::for_each(domain_->general, check);
}

const InitialValue* Theory::stated_value(Term fluent) const {
    const auto found = initial_index_.find(fluent);
    return found == initial_index_.end() ? nullptr : &initial_[found->second];
}

Term Theory::initial_value(Term fluent) const {
    if (const InitialValue* stated = stated_value(fluent)) return stated->value;
    const bool closed = fluent.is_identifier() && domain_->closed_fluents.contains(fluent.head());
    return closed && !exempt_.contains(fluent) ? terms_->boolean(false) : Term();
}

std::span<const Term> Theory::facts_of(Term predicate) const {
    const auto found = tables_.find(predicate);
    return found == tables_.end() ? std::span<const Term>() : found->second;
}

std::optional<Position> Theory::find_axiom(Term formula) const {
    if (is_stated_value(formula) && formula[0][0].is(Op::now)) {
        const InitialValue* stated = stated_value(formula[0][1]);
        if (stated && stated->value == formula[1]) return stated->where;
    }
    if (const auto fact = fact_index_.find(formula); fact != fact_index_.end()) return facts_[fact->second].where;
    for (const Map<Term, Position>* axioms : {&other_axioms_, &std::as_const(*domain_).citable}) {
        if (const auto found = axioms->find(formula); found != axioms->end()) return found->second;
    }
    return std::nullopt;
}

}  // namespace hence
