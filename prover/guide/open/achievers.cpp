#include "prover/guide/open/achievers.hpp"

#include "prover/guide/open/values.hpp"

namespace hence::guide::open {
namespace {

// One value compared with a number in a way that lets it be above zero.
bool is_plain_bound(Term formula) {
    if (!is_comparison(formula.op()) || !formula[0].is(Op::value) || !formula[1].is(Op::number)) return false;
    return formula[1].number() > 0 || formula.op() >= Op::greater;
}

}  // namespace

bool fits(Term pattern, Term fluent, Bindings& bindings) {
    if (pattern.is(Op::variable) || pattern.is_identifier()) return match(pattern, fluent, bindings);
    if (!pattern.is(Op::symbol)) return true;
    if (!fluent.is(Op::symbol) || pattern.head() != fluent.head() || pattern.size() != fluent.size()) return false;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (!fits(pattern[i], fluent[i], bindings)) return false;
    }
    return true;
}

Achievers::Achievers(const Theory& theory, Terms& terms)
    : theory_(theory),
      terms_(terms),
      commitment_(terms.find_name("committed")),
      interval_(terms.occurrence(0)),
      none_(terms.now()) {
    for (const Action& action : theory.domain().actions) {
        for (const Law& law : action.laws) {
            for (const Effect& effect : law.effects) add(law, effect);
        }
    }
    for (const Rate& rate : theory.domain().rates) {
        calculated_.insert(rate.fluent.head());
        narrated_.insert(rate.fluent.head());
    }
    for (const Narrated& narrated : theory.narrative()) {
        if (narrated.axiom.formula.is(Op::equal)) narrated_.insert(narrated.axiom.formula[0][1].head());
        has_narrated_actions_ = has_narrated_actions_ || narrated.axiom.formula.is(Op::occurs);
    }
}

// To the planning agent, that is. What a law's condition says was known already.
bool Achievers::tells_news(const Law& law, const Effect& effect) const {
    if (effect.kind != Effect::Kind::inform || !may_equal(effect.agent, theory_.planner)) return false;
    const Term start = terms_.make(Op::start, {law.occurs[1]}), finish = terms_.make(Op::finish, {law.occurs[1]});
    const Term told = replace(terms_, effect.value, finish, start);
    return std::ranges::none_of(conjuncts(law.condition), [&](Term part) {
        return part == told || (part.is(Op::knows) && std::ranges::contains(conjuncts(part[2]), told));
    });
}

void Achievers::add(const Law& law, const Effect& effect) {
    if (effect.kind == Effect::Kind::assign) {
        add(writers_, law, effect);
        if (is_arithmetic(effect.value.op()) && effect.fluent.is(Op::symbol)) calculated_.insert(effect.fluent.head());
    }
    for (const Effect& outcome : effect.outcomes) add(writers_, law, outcome);
    if (effect.kind == Effect::Kind::observe || effect.kind == Effect::Kind::sense) may_branch_ = true;
    if (effect.kind == Effect::Kind::observe) observers_.push_back({&law, &effect});
    if (tells_news(law, effect)) unmodelled_ = "the guide does not reason from what an action tells";
    if (effect.kind != Effect::Kind::identify || !effect.value.is(Op::fresh)) return;
    const auto sense = std::ranges::find_if(law.effects, [&](const Effect& other) {
        return other.kind == Effect::Kind::sense && other.value == effect.value;
    });
    if (sense != law.effects.end()) add(sensors_, law, *sense);
    // A value may be put where it can be sensed, as a code is on a display.
    if (sense == law.effects.end() ||
        (sense->fluent.is(Op::symbol) && may_change(sense->fluent.head()) && free_variables(law.occurs[2]).empty())) {
        teachers_.push_back(&law);
    }
}

void Achievers::add(Index& index, const Law& law, const Effect& effect) {
    const Term fluent = effect.fluent;
    const Term name = fluent.is(Op::symbol) ? fluent.head() : none_;
    index[{fluent.is_identifier() ? fluent : name, fluent.is_identifier()}].push_back({&law, &effect});
}

bool Achievers::may_change(Term name) const {
    const Set<Term>& written = theory_.domain().written;
    return written.contains(name) || written.contains(Term()) || narrated_.contains(name);
}

bool Achievers::may_write(Term fluent) const {
    bool found = false;
    for_each_writer(fluent, [&](const Achiever&, const Bindings&) { found = true; });
    return found;
}

std::uint8_t Achievers::direction(const Achiever& achiever, const Bindings& bindings) const {
    Bindings known = bindings;
    for (const Term condition : conjuncts(achiever.law->condition)) {
        const Term equation = condition.is(Op::knows) ? condition[2] : condition;
        for (std::size_t side = 0; equation.is(Op::equal) && side < 2; ++side) {
            if (!equation[side].is(Op::variable) || known[equation[side]]) continue;
            known.bind(equation[side], substitute(terms_, equation[1 - side], known));
        }
    }
    // Effects that set one fluent must agree, so it moves only as all of them say.
    const Term target = substitute(terms_, achiever.effect->fluent, known);
    std::uint8_t agreed = both_ways;
    for (const Effect& effect : achiever.law->effects) {
        if (effect.kind != Effect::Kind::assign || effect.phase != achiever.effect->phase) continue;
        if (substitute(terms_, effect.fluent, known) != target) continue;
        const Linear value(substitute(terms_, effect.value, known));
        std::uint8_t ways = value.constant > 0 ? up : value.constant < 0 ? down : neither;
        bool adds_to = false;
        for (const auto& [part, factor] : value.parts) {
            const bool is_own = part.is(Op::value) && part[1] == target && factor == 1;
            adds_to = adds_to || is_own;
            if (!is_own) ways |= !is_never_negative(part) ? both_ways : factor > 0 ? up : down;
        }
        if (adds_to) agreed &= ways;
    }
    return agreed;
}

// Whether it is the value of a fixed fluent, of a kind that nothing shows to be below zero.
bool Achievers::is_never_negative(Term amount) const {
    if (!amount.is(Op::value) || !amount[1].is(Op::symbol)) return false;
    if (!may_be_negative_) {
        Set<Term>& names = may_be_negative_.emplace(theory_.domain().derived);
        for (const InitialValue& stated : theory_.initial_values()) {
            if (stated.value.is(Op::number) && stated.value.number() < 0) names.insert(stated.fluent.head());
        }
        for (const auto axioms : {theory_.ground(), std::span<const Axiom>(theory_.domain().general)}) {
            for (const Axiom& axiom : axioms) {
                if (is_plain_bound(axiom.formula)) continue;
                for_each_part(axiom.formula, Op::value, [&](Term value) { names.insert(value[1].head()); });
            }
        }
    }
    return !may_change(amount[1].head()) && !may_be_negative_->contains(amount[1].head());
}

bool Achievers::is_steady(Term name, const Action& action) const {
    const Domain& domain = theory_.domain();
    if (!may_change(name) && !domain.derived.contains(name)) return true;
    if (domain.concurrent || commitment_ || has_narrated_actions_ || narrated_.contains(name)) return false;
    return std::ranges::none_of(action.laws, [&](const Law& law) {
        return std::ranges::any_of(law.effects, [&](const Effect& effect) {
            const bool is_early = effect.phase == Phase::start || effect.kind == Effect::Kind::occlude;
            return is_early && (domain.derived.contains(name) || effect.fluent.head() == name);
        });
    });
}

bool Achievers::begin(const Law& law, Bindings& bindings) const {
    bindings.bind(law.occurs[1], interval_);
    return commitment_ || match(law.occurs[0], theory_.planner, bindings);
}

}  // namespace hence::guide::open
